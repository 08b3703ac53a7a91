import { css } from '@lit/reactive-element';
import { create, slotLayer } from './dom.js';

export const STYLES = css`
  :host {
    display: block;
    position: relative;
    contain: strict;
    width: 300px;
    height: 150px;
  }
  :host([hidden]),
  .container [hidden],
  .uncovered .poster {
    display: none;
  }
  .container {
    position: relative;
    flex: none;
    overflow: clip;
  }
  .container,
  .layer,
  img {
    width: 100%;
    height: 100%;
  }
  .layer {
    position: absolute;
    inset: 0;
    pointer-events: none;
  }
  .layer > slot,
  .uncovered .view {
    pointer-events: auto;
  }
  .container:not(.uncovered) :is(canvas, .hotspots) {
    visibility: hidden;
  }
  img {
    display: block;
    object-fit: contain;
  }
  .bar {
    height: var(--progress-bar-height, 5px);
    background: var(--progress-bar-color, #0006);
    pointer-events: none;
    transform: scaleX(0);
    transform-origin: left;
    transition: transform 0.09s;
  }
  .message {
    position: absolute;
    inset: auto 0 0;
    max-height: 100%;
    box-sizing: border-box;
    padding: 8px;
    overflow-wrap: anywhere;
    white-space: pre-line;
    font: 13px system-ui;
    color: #fff;
    background: #333;
  }
`;

/** The parts that every element has, from the back to the front. */
export class ShadowTree {
  canvas = create('canvas', { class: 'layer' });
  /** Takes the focus and the input. */
  readonly view = create('div', { class: 'layer view', role: 'img', part: 'view' }, this.canvas);
  readonly posterImage = create('img', { alt: '', loading: 'lazy', part: 'default-poster' });
  /** Holds the parts that are loaded on demand. */
  readonly extras = create('div', { class: 'layer' });
  readonly hotspots = create('div', { class: 'layer hotspots' });
  readonly message = create('div', { class: 'message', role: 'alert', part: 'message' });
  readonly fallback = slotLayer('fallback', this.message);
  readonly bar = create('div', { class: 'bar', part: 'default-progress-bar' });
  readonly container = create(
    'div',
    { class: 'container' },
    this.view,
    slotLayer('poster', this.posterImage),
    this.extras,
    this.hotspots,
    this.fallback,
    create('div', { class: 'layer' }, create('slot')),
    slotLayer('progress-bar', this.bar),
  );

  /** A canvas's context never draws again once the window that it was in has closed. */
  replaceCanvas(): void {
    const fresh = this.canvas.cloneNode() as HTMLCanvasElement;
    this.canvas.replaceWith(fresh);
    this.canvas = fresh;
  }
}
