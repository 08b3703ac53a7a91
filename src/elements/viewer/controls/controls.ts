import { addStyles, create, slotLayer } from '../dom.js';
import type { ViewerStage } from '../viewer-stage.js';
import type { Viewer } from '../viewer.js';
import { announceViews } from './announcer.js';
import { Demonstration } from './demonstration.js';
import { listenToKeys } from './key-input.js';
import { Moves } from './moves.js';
import { PointerInput } from './pointer-input.js';
import { Prompt } from './prompt.js';
import { STYLES } from './styles.js';
import { WheelInput } from './wheel-input.js';

/** Everything that `camera-controls` turns on. */
export class Controls {
  readonly prompt: Prompt;
  readonly demonstration: Demonstration;

  readonly #stage: ViewerStage;
  readonly #moves: Moves;
  readonly #pointers: PointerInput;
  readonly #wheel: WheelInput;
  #listening?: AbortController;

  constructor(viewer: Viewer) {
    const { stage } = viewer;
    this.#stage = stage;
    this.#moves = new Moves(viewer);
    this.#pointers = new PointerInput(stage, this.#moves);
    this.#wheel = new WheelInput(stage, this.#moves);
    this.prompt = new Prompt(viewer);
    this.demonstration = new Demonstration(viewer, this.#moves, this.#pointers);
    announceViews(viewer);
    addStyles(stage.host, STYLES);
    stage.tree.extras.append(slotLayer('pan-target', create('div', { class: 'dot' })));
    stage.watch(['cameraControls', 'touchAction', 'disableZoom'], () => this.#update());
    this.#update();
  }

  #update(): void {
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
