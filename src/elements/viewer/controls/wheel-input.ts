import { html, type TemplateResult } from 'lit';
import type { Vec2 } from '../../../base/vectors.js';
import { hasFocus } from '../dom.js';
import type { ViewerStage } from '../viewer-stage.js';
import type { Moves } from './moves.js';

/** What one notch scrolls by, for each `deltaMode`: pixels, lines and pages. */
const NOTCH = [100, 3, 1];
/** Browsers report a trackpad's pinch as this many pixels times the logarithm of its scale. */
const PINCH_PIXELS = -100;
const HINT_MILLISECONDS = 1500;

let controlIsHeld = false;

/** One listener serves the page, and keeps no element alive. */
function noteControl(event: Event): void {
  controlIsHeld = !!(event as KeyboardEvent).ctrlKey;
}

/** A trackpad's pinch arrives as small turns of the wheel with Ctrl, though nobody holds the key. */
function isPinch({ ctrlKey, deltaMode, deltaY }: WheelEvent): boolean {
  return ctrlKey && !controlIsHeld && deltaMode === 0 && Math.abs(deltaY) < NOTCH[0] / 2;
}

/** Zooms with the wheel, but only where that does not trap the page's scrolling. */
export class WheelInput {
  readonly #stage: ViewerStage;
  readonly #moves: Moves;
  #hintText = '';
  #hintShown = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(stage: ViewerStage, moves: Moves) {
    this.#stage = stage;
    this.#moves = moves;
  }

  render(): TemplateResult {
    const shown = this.#hintShown ? 'shown' : '';
    return html`<div class="hint ${shown}" part="wheel-hint" .textContent=${this.#hintText}></div>`;
  }

  listen(signal: AbortSignal): void {
    const { view, hotspots } = this.#stage.tree;
    // The pointer tells of a key that went down while another window had the focus.
    for (const type of ['keydown', 'keyup', 'pointermove'])
      addEventListener(type, noteControl, true);
    for (const layer of [view, hotspots]) {
      // Over a hotspot, only Ctrl and the wheel are taken, which would zoom the whole page.
      const listener = (event: WheelEvent): unknown =>
        (layer === view || event.ctrlKey) && this.#turned(event);
      layer.addEventListener('wheel', listener, { signal, passive: false });
    }
  }

  #turned(event: WheelEvent): void {
    const { host, values } = this.#stage;
    if (values.disableZoom || values.wheelZoom === 'off' || !event.deltaY) return;
    const meant = values.wheelZoom === 'always' || event.ctrlKey || event.metaKey || hasFocus(host);
    if (!meant) return this.#showHint();
    event.preventDefault();
    this.#moves.source = 'user-interaction';
    const point: Vec2 = [event.clientX, event.clientY];
    if (isPinch(event)) this.#moves.magnify(Math.exp(event.deltaY / PINCH_PIXELS), point);
    else this.#moves.zoom(-event.deltaY / NOTCH[event.deltaMode], point);
  }

  #showHint(): void {
    const key = /Mac|iP(ad|hone)/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
    this.#hintText = this.#stage.values.a11y['wheel-hint'] ?? `To zoom, click first or hold ${key}`;
    this.#hintShown = true;
    this.#stage.host.requestUpdate();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.hideHint(), HINT_MILLISECONDS);
  }

  hideHint(): void {
    if (!this.#hintShown) return;
    this.#hintShown = false;
    this.#stage.host.requestUpdate();
  }
}
