import { Animator } from '../../scene/animation/animator.js';
import type { EventDetails } from './events.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Viewer } from './viewer.js';

/** Runs the animator of whichever model is on the stage. */
export class AnimationController {
  readonly #stage: ViewerStage;
  #animator?: Animator;
  /** `autoplay` and `animation-name` as they were when the clip was last framed. */
  #framedChoice?: string;

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    this.modelChanged();
  }

  update(changed: Changed): void {
    const stage = this.#stage;
    if (changed('animationName') && stage.loaded) this.#select();
    if (changed('autoplay') && this.animator?.paused) this.#autoplay();
    if (changed('animationName', 'autoplay') && stage.loaded) this.#frameClip();
  }

  /** Returns true while a clip plays. */
  advance(seconds: number): boolean {
    return this.#stage.visible && !!this.animator?.update(seconds);
  }

  /** Undefined until a model with clips has loaded. */
  get animator(): Animator | undefined {
    const { loaded, timeScale, values } = this.#stage;
    const animator = loaded ? this.#animator : undefined;
    if (animator) {
      animator.timeScale = timeScale;
      animator.crossfadeSeconds = values.animationCrossfadeDuration / 1000;
    }
    return animator;
  }

  /** Shows the clip that the attributes ask for. Call it before the first picture. */
  pose(): void {
    const { autoplay, animationName } = this.#stage.values;
    if (autoplay || animationName) this.#select();
    this.#frameClip();
  }

  /** Call when the model has loaded. */
  start(): void {
    this.pose();
    this.#autoplay();
  }

  /** Does nothing without clips. */
  control(change: (animator: Animator) => void, event?: keyof EventDetails): void {
    const { animator } = this;
    if (!animator) return;
    change(animator);
    this.#stage.invalidate();
    if (event) this.#stage.emit(event);
  }

  #frameClip(): void {
    const stage = this.#stage;
    const { autoplay, animationName } = stage.values;
    const choice = `${autoplay} ${animationName}`;
    if (!this.#animator || choice === this.#framedChoice) return;
    this.#framedChoice = choice;
    this.#animator.autoplays = autoplay;
    if (this.#animator.framing.isAffected) stage.reframe();
  }

  #autoplay(): void {
    if (this.#stage.values.autoplay) this.control((animator) => animator.play(), 'play');
  }

  modelChanged(): void {
    const stage = this.#stage;
    this.#animator = stage.model?.data.clips.length ? new Animator(stage.model) : undefined;
    this.#framedChoice = undefined;
    if (!this.#animator) return;
    this.#animator.onLoop = (detail) => stage.emit('loop', detail);
    this.#animator.onFinished = () => stage.emit('finished');
  }

  #select(): void {
    const animator = this.animator ?? this.#animator;
    if (animator?.select(this.#stage.values.animationName) === false) {
      this.#stage.warnOfName('animation-name', animator.names);
    }
  }
}
