import type { DebugViewHandle } from '../backend.js';

/** Shows and hides one view in a renderer of either backend, which has room for one at a time. */
export function handleOf<View extends { destroy?(): void }>(
  renderer: { debugView?: View },
  view: View | undefined,
): DebugViewHandle {
  const setShown = (shown: boolean): void => {
    if (shown) renderer.debugView = view;
    else if (renderer.debugView === view) renderer.debugView = undefined;
  };
  const destroy = (): void => {
    setShown(false);
    view?.destroy?.();
  };
  return { setShown, destroy };
}
