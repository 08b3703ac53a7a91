import { html, type ReactiveController, type TemplateResult } from 'lit';
import { reducedMotionQuery, slotLayer } from '../dom.js';
import { icon } from '../icon.js';
import type { Viewer } from '../viewer.js';
import { valueAt, type Path } from './timeline.js';

const CYCLE_MILLISECONDS = 5000;
const SWAY_RADIANS = Math.PI / 16;
/** As a share of the element's width. */
const SWAY_DISTANCE = 0.05;

/** Left, right and back. It takes the first part of each cycle, and the rest is still. */
const SWAY: Path = {
  initialValue: 0,
  keyframes: [
    { frames: 5, value: -1 },
    { frames: 1, value: -1 },
    { frames: 8, value: 1 },
    { frames: 1, value: 1 },
    { frames: 5, value: 0 },
  ],
};
const SWAY_MILLISECONDS = 2600;

const HAND =
  'M10 14V7.5a1.5 1.5 0 0 1 3 0V12l4 .8a2 2 0 0 1 1.6 2.3L17.7 21H10.5L7 16.3c-.9-1.3.7-2.5 1.8-1.5L10 16zM6.5 4h-4M4 2.5 2.5 4 4 5.5M16.5 4h4M19 2.5 20.5 4 19 5.5';

/** Shows that the model can be dragged, until someone has done so. */
export class Prompt implements ReactiveController {
  readonly #viewer: Viewer;
  /** The prompt moves in every frame, so it is styled directly rather than rendered again. */
  #layer?: HTMLElement;
  #interacted = false;
  #loadedAt?: number;
  #offset = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.stage.host.addController(this);
  }

  render(): TemplateResult {
    return slotLayer('interaction-prompt', html`<div class="hand">${icon(HAND)}</div>`);
  }

  dismiss(): void {
    this.#interacted = true;
    this.#offset = 0;
  }

  hostDisconnected(): void {
    clearTimeout(this.#timer);
  }

  reset(): void {
    this.#interacted = false;
    this.#viewer.stage.wake();
  }

  /** Returns true while it sways the camera. */
  advance(): boolean {
    const { stage } = this.#viewer;
    const {
      cameraControls,
      interactionPrompt,
      interactionPromptStyle,
      interactionPromptThreshold,
      camera,
    } = stage.values;
    const now = performance.now();
    this.#loadedAt = stage.loaded ? (this.#loadedAt ?? now) : undefined;
    const wanted =
      cameraControls &&
      interactionPrompt === 'auto' &&
      !this.#interacted &&
      !reducedMotionQuery().matches;
    const due = wanted && stage.loaded && stage.visible;
    const age = due ? now - this.#loadedAt! - interactionPromptThreshold : -Infinity;
    // A file's camera holds the view, so there is nothing to sway.
    const wiggles = interactionPromptStyle === 'wiggle' && !camera;
    const phase = age % CYCLE_MILLISECONDS;
    const swaying = age >= 0 && wiggles && phase < SWAY_MILLISECONDS;

    this.#layer ??= stage.tree.find('.interaction-prompt');
    this.#layer.classList.toggle('shown', wiggles ? swaying : age >= 0);
    this.#sway(swaying ? valueAt(SWAY, phase / SWAY_MILLISECONDS) : 0);
    clearTimeout(this.#timer);
    if (due && !swaying && (age < 0 || wiggles)) {
      const wait = age < 0 ? -age : CYCLE_MILLISECONDS - phase;
      this.#timer = setTimeout(() => stage.wake(), Math.min(wait, 1e9));
    }
    return swaying;
  }

  #sway(offset: number): void {
    if (offset === this.#offset) return;
    const { camera, stage } = this.#viewer;
    camera.orbit.turn((this.#offset - offset) * SWAY_RADIANS, 0);
    camera.moved('automatic');
    this.#layer!.style.transform = `translateX(${offset * SWAY_DISTANCE * stage.width}px)`;
    this.#offset = offset;
  }
}
