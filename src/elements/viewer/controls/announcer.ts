import { create, hasFocus } from '../dom.js';
import { PHI, THETA } from '../orbit.js';
import type { Viewer } from '../viewer.js';

const SIDES = ['front', 'right', 'back', 'left'];
const HEIGHTS = ['upper-', '', 'lower-'];

/** Tells a screen reader from which side the model is seen, while the element has the focus. */
export function announceViews({ stage, camera }: Viewer): void {
  const { host, tree, values } = stage;
  const status = create('div', { class: 'status', role: 'status' });
  tree.extras.append(status);

  function describe(): string {
    if (!stage.loaded) return values.a11y.loading ?? 'Loading';
    const { current } = camera.orbit;
    const quarters = Math.round((current[THETA] - camera.turntable.angle) / (Math.PI / 2));
    const third = Math.min(Math.floor(current[PHI] / (Math.PI / 3)), 2);
    const view = HEIGHTS[third] + SIDES[((quarters % 4) + 4) % 4];
    return values.a11y[view] ?? `View from stage ${view}`;
  }

  function announce(): void {
    const text = hasFocus(host) && !stage.error ? describe() : '';
    if (status.textContent !== text) status.textContent = text;
  }

  for (const type of ['camera-change', 'focusin', 'focusout'])
    host.addEventListener(type, announce);
  stage.on('state', announce);
}
