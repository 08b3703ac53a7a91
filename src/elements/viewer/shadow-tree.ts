import { entryOf } from '../../base/maps.js';
import { create } from './dom.js';
import type { Host } from './viewer-stage.js';

const createCanvas = (): HTMLCanvasElement => create('canvas', { class: 'layer' });

/** The nodes of `template.ts` that controllers listen to, measure, or move in every frame. */
export class ShadowTree {
  /** Made outside the template, since it is observed before the first render and may be replaced. */
  canvas = createCanvas();

  readonly #host: Host;
  #nextCanvas?: HTMLCanvasElement;
  readonly #found = new Map<string, HTMLElement>();

  constructor(host: Host) {
    this.#host = host;
  }

  get container(): HTMLElement {
    return this.find('.container');
  }

  /** Takes the focus and the input. */
  get view(): HTMLElement {
    return this.find('.view');
  }

  get hotspots(): HTMLElement {
    return this.find('.hotspots');
  }

  /** A node that stays once it is rendered. If it is not there yet, the host renders now. */
  find(selector: string): HTMLElement {
    return entryOf(this.#found, selector, () => {
      const query = (): HTMLElement | null => this.#host.renderRoot.querySelector(selector);
      if (!query()) this.#host.performUpdate();
      return query()!;
    });
  }

  /** The canvas to draw on. It is not on screen before a new backend's first picture. */
  get target(): HTMLCanvasElement {
    return this.#nextCanvas ?? this.canvas;
  }

  /**
   * Each backend needs its own: a canvas keeps its first kind of context, and a 2D one that was lost
   * with the GPU comes back blank, some time later.
   */
  startNextCanvas(): void {
    this.#nextCanvas = createCanvas();
  }

  /** Returns whether there was one. */
  showNextCanvas(): boolean {
    if (!this.#nextCanvas) return false;
    this.canvas = this.#nextCanvas;
    this.#nextCanvas = undefined;
    this.#host.requestUpdate();
    return true;
  }

  /** A canvas's context never draws again once the window that it was in has closed. */
  replaceCanvas(): void {
    this.startNextCanvas();
    this.showNextCanvas();
  }
}
