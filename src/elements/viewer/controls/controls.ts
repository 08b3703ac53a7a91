import { html, nothing, type TemplateResult } from 'lit';
import { lazy } from '../../../base/lazy.js';
import { addStyles, slotLayer } from '../dom.js';
import { ICON_STYLES } from '../icon.js';
import type { Changed } from '../update-order.js';
import type { ViewerStage } from '../viewer-stage.js';
import type { Viewer } from '../viewer.js';
import { Announcer } from './announcer.js';
import type { Demonstration, Finger } from './demonstration.js';
import { listenToKeys } from './key-input.js';
import { Moves } from './moves.js';
import { PointerInput } from './pointer-input.js';
import { Prompt } from './prompt.js';
import { STYLES } from './styles.js';
import { WheelInput } from './wheel-input.js';

/** Everything that `camera-controls` turns on. */
export class Controls {
  readonly prompt: Prompt;
  readonly announcer: Announcer;

  readonly #viewer: Viewer;
  readonly #stage: ViewerStage;
  readonly #moves: Moves;
  readonly #pointers: PointerInput;
  readonly #wheel: WheelInput;
  #demonstration?: Demonstration;
  #listening?: AbortController;

  constructor(viewer: Viewer) {
    const { stage } = viewer;
    this.#viewer = viewer;
    this.#stage = stage;
    this.#moves = new Moves(viewer);
    this.#pointers = new PointerInput(stage, this.#moves);
    this.#wheel = new WheelInput(stage, this.#moves);
    this.prompt = new Prompt(viewer);
    this.announcer = new Announcer(viewer);
    addStyles(stage.host, STYLES);
    addStyles(stage.host, ICON_STYLES);
    this.#listen();
  }

  update(changed: Changed): void {
    if (changed('cameraControls', 'touchAction', 'disableZoom')) this.#listen();
    if (changed('cameraOrbit', 'cameraTarget', 'fieldOfView')) this.#demonstration?.stop?.('none');
  }

  /** Returns true while the prompt or a played gesture moves the camera. */
  advance(seconds: number): boolean {
    const prompting = this.prompt.advance();
    return this.#demonstration?.advance(seconds) || prompting;
  }

  play(milliseconds: number, fingers: Finger[]): void {
    void this.#stage.use(
      lazy(() => import('./demonstration.js')),
      ({ Demonstration }) => {
        this.#demonstration ??= new Demonstration(this.#viewer, this.#moves, this.#pointers);
        this.#demonstration.play(milliseconds, fingers);
      },
    );
  }

  /** As the keys do. */
  zoom(steps: number): void {
    this.#moves.source = 'user-interaction';
    this.#moves.zoom(steps);
  }

  yieldToUser(): void {
    this.#wheel.hideHint();
    this.prompt.dismiss();
    this.#demonstration?.stop?.('user-interaction');
  }

  render(): TemplateResult {
    return html`<div class="layer">
      <div class="layer" aria-hidden="true">
        ${this.#wheel.render()} ${this.prompt.render()} ${slotLayer('finger0', nothing)}
        ${slotLayer('finger1', nothing)}
      </div>
      <div class="status" role="status" .textContent=${this.announcer.text}></div>
      ${slotLayer('pan-target', html`<div class="dot"></div>`)}
    </div>`;
  }

  /** Starts or stops taking input, as the attributes say. */
  #listen(): void {
    const stage = this.#stage;
    const { view } = stage.tree;
    const { cameraControls, touchAction, disableZoom } = stage.values;
    const allowed =
      disableZoom && touchAction !== 'none' ? `${touchAction} pinch-zoom` : touchAction;
    view.style.touchAction = cameraControls ? allowed : '';
    if (!cameraControls) {
      this.#listening?.abort();
      this.#listening = undefined;
    } else if (!this.#listening) {
      const { signal } = (this.#listening = new AbortController());
      this.#pointers.listen(signal);
      this.#wheel.listen(signal);
      listenToKeys(stage, this.#moves, signal);
    }
  }
}
