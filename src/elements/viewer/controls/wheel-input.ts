import { create, hasFocus } from '../dom.js';
import type { ViewerStage } from '../viewer-stage.js';
import type { Moves } from './moves.js';

const PIXELS_PER_STEP = 30;
const PIXELS_PER_LINE = 18;
const HINT_MILLISECONDS = 1500;

/** Zooms with the wheel, but only where that does not trap the page's scrolling. */
export class WheelInput {
  readonly #stage: ViewerStage;
  readonly #moves: Moves;
  readonly #hint = create('div', { class: 'hint', part: 'wheel-hint', 'aria-hidden': 'true' });
  #timer?: ReturnType<typeof setTimeout>;

  constructor(stage: ViewerStage, moves: Moves) {
    this.#stage = stage;
    this.#moves = moves;
    stage.tree.extras.append(this.#hint);
    stage.on('interaction', () => this.#hideHint());
  }

  listen(signal: AbortSignal): void {
    const { view, hotspots } = this.#stage.tree;
    for (const layer of [view, hotspots]) {
      // Over a hotspot, only Ctrl and the wheel are taken, which would zoom the whole page.
      const listener = (event: WheelEvent): unknown =>
        (layer === view || event.ctrlKey) && this.#turned(event);
      layer.addEventListener('wheel', listener, { signal, passive: false });
    }
  }

  #turned(event: WheelEvent): void {
    const { host, values, height } = this.#stage;
    if (values.disableZoom || values.wheelZoom === 'off' || !event.deltaY) return;
    // A trackpad's pinch arrives as the wheel with Ctrl.
    const meant = values.wheelZoom === 'always' || event.ctrlKey || event.metaKey || hasFocus(host);
    if (!meant) return this.#showHint();
    event.preventDefault();
    const pixels = event.deltaY * [1, PIXELS_PER_LINE, height][event.deltaMode];
    this.#moves.source = 'user-interaction';
    this.#moves.zoom(-pixels / PIXELS_PER_STEP);
  }

  #showHint(): void {
    const key = /Mac|iP(ad|hone)/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
    this.#hint.textContent =
      this.#stage.values.a11y['wheel-hint'] ?? `To zoom, click first or hold ${key}`;
    this.#hint.classList.add('shown');
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#hideHint(), HINT_MILLISECONDS);
  }

  #hideHint(): void {
    this.#hint.classList.remove('shown');
  }
}
