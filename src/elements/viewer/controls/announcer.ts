import { hasFocus } from '../dom.js';
import { PHI, THETA } from '../orbit.js';
import type { Viewer } from '../viewer.js';

const SIDES = ['front', 'right', 'back', 'left'];
const HEIGHTS = ['upper-', '', 'lower-'];

/** Tells a screen reader from which side the model is seen, while the element has the focus. */
export class Announcer {
  /** What the live region says. */
  text = '';

  readonly #viewer: Viewer;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    for (const type of ['camera-change', 'focusin', 'focusout']) {
      viewer.stage.host.addEventListener(type, () => this.announce());
    }
  }

  announce(): void {
    const { host, error } = this.#viewer.stage;
    const text = hasFocus(host) && !error ? this.#describe() : '';
    if (text === this.text) return;
    this.text = text;
    host.requestUpdate();
  }

  #describe(): string {
    const { stage, camera } = this.#viewer;
    const { a11y } = stage.values;
    if (!stage.loaded) return a11y.loading ?? 'Loading';
    const { current } = camera.orbit;
    const quarters = Math.round((current[THETA] - camera.turntable.angle) / (Math.PI / 2));
    const third = Math.min(Math.floor(current[PHI] / (Math.PI / 3)), 2);
    const view = HEIGHTS[third] + SIDES[((quarters % 4) + 4) % 4];
    return a11y[view] ?? `View from stage ${view}`;
  }
}
