import { css, html, type TemplateResult } from 'lit';
import { addStyles, slotLayer, windowOf } from '../dom.js';
import { icon } from '../icon.js';
import type { ViewerStage } from '../viewer-stage.js';

const CROSS = 'M6 6l12 12M18 6L6 18';

/** A touch on one of these is meant for it, and does not move the content. */
const INTERACTIVE =
  'a, button, input, select, textarea, label, summary, .interactive, [data-pointer-coalesce], .hotspot, .exit-webxr-ar-button';

const STYLES = css`
  [data-presenting] {
    touch-action: none;
  }
  [data-presenting] :is(.view, .poster, .ar-button, [aria-hidden].layer) {
    display: none;
  }
  .container[data-presenting] > .layer.hotspots {
    visibility: visible;
  }
  .exit-webxr-ar-button {
    z-index: 1;
  }
  .exit-webxr-ar-button button {
    position: absolute;
    top: calc(16px + env(safe-area-inset-top, 0px));
    right: calc(16px + env(safe-area-inset-right, 0px));
    width: 44px;
    height: 44px;
    padding: 10px;
    border: 0;
    border-radius: 50%;
    color: #fff;
    background: #0008;
    cursor: pointer;
  }
`;

/**
 * The element's container, which the browser lays over the whole screen during a session. The
 * hotspots, the default slot and the exit button stay in it; the picture and its controls hide.
 */
export class Overlay {
  readonly #stage: ViewerStage;
  readonly #exit: () => void;
  #pageSize?: { width: number; height: number };

  constructor(stage: ViewerStage, exit: () => void) {
    this.#stage = stage;
    this.#exit = exit;
  }

  render(): TemplateResult {
    const label = this.#stage.values.a11y['exit-ar-button'] ?? 'Exit AR';
    const button = html`<button part="default-exit-webxr-ar-button" aria-label=${label}>
      ${icon(CROSS)}
    </button>`;
    const layer = slotLayer('exit-webxr-ar-button', button);
    return html`<div class="layer" @click=${this.#exit}>${layer}</div>`;
  }

  show(): void {
    const { host, tree, width, height } = this.#stage;
    this.#pageSize = { width, height };
    addStyles(host, STYLES);
    tree.container.toggleAttribute('data-presenting', true);
    tree.container.addEventListener('beforexrselect', keepForPage);
    this.fit();
    host.requestUpdate();
  }

  /** Lines the hotspots up with a view, or hides them while there is none. */
  fit(projection?: ArrayLike<number>): void {
    const stage = this.#stage;
    stage.overlay.hidden = !projection;
    if (!projection) return;
    const { innerWidth: width, innerHeight: height } = windowOf(stage.host);
    if (width !== stage.width || height !== stage.height) {
      Object.assign(stage, { width, height });
      stage.host.requestUpdate();
    }
    // A phone's lens is not quite centred on its screen.
    stage.overlay.style.transform = `translate(${-50 * projection[8]}%, ${50 * projection[9]}%)`;
  }

  hide(): void {
    const stage = this.#stage;
    const { container } = stage.tree;
    Object.assign(stage, this.#pageSize);
    container.removeAttribute('data-presenting');
    container.removeEventListener('beforexrselect', keepForPage);
    stage.overlay.style.transform = '';
    stage.overlay.hidden = false;
    stage.host.requestUpdate();
  }
}

function keepForPage(event: Event): void {
  const path = event.composedPath() as Partial<Element>[];
  // The element as a whole may lie in a link or a label.
  const inside = path.slice(0, path.indexOf(event.currentTarget as Element));
  if (inside.some((node) => node.matches?.(INTERACTIVE))) event.preventDefault();
}
