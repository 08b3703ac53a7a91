import type { Animator } from '../../scene/animation/animator.js';
import type { EventDetails } from './events.js';
import type { ViewerStage } from './viewer-stage.js';

/** Runs the model's animator, whose code is fetched only for a model that has clips. */
export class Playback {
  readonly #stage: ViewerStage;
  #animator?: Animator;
  #timeScale = 1;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    stage.on('model', () => (this.#animator = undefined));
    stage.watch(['animationCrossfadeDuration', 'animationName'], () => this.#configure());
    stage.watch(['animationName'], () => stage.loaded && this.#select());
    stage.watch(['autoplay'], () => this.paused && this.autoplay());
    stage.tickers.add((seconds) => stage.visible && !!this.#animator?.update(seconds));
  }

  /** Undefined until a model with clips has loaded. */
  get animator(): Animator | undefined {
    return this.#stage.loaded ? this.#animator : undefined;
  }

  get paused(): boolean {
    return this.animator?.paused ?? true;
  }

  get timeScale(): number {
    return this.#timeScale;
  }

  set timeScale(value: number) {
    if (isFinite(value)) this.#timeScale = +value;
    this.#configure();
  }

  /** Whether the first picture shows a clip rather than the pose at rest. */
  get posed(): boolean {
    const { autoplay, animationName } = this.#stage.values;
    return autoplay || !!animationName;
  }

  /** Lets the code download along with the model. */
  preload(): void {
    if (this.posed) import('../../scene/animation/animator.js').catch(() => {});
  }

  async prepare(): Promise<void> {
    const stage = this.#stage;
    const { model } = stage;
    if (!model?.data.clips.length) return;
    await stage.use(import('../../scene/animation/animator.js'), ({ Animator }) => {
      if (model !== stage.model) return;
      const animator = (this.#animator ??= new Animator(model));
      animator.onLoop = (detail) => stage.emit('loop', detail);
      animator.onFinished = () => stage.emit('finished');
      this.#configure();
      if (this.posed) this.#select();
    });
  }

  autoplay(): void {
    if (this.#stage.values.autoplay) this.control((animator) => animator.play(), 'play');
  }

  /** Does nothing without clips. */
  control(change: (animator: Animator) => void, event?: keyof EventDetails): void {
    if (!this.animator) return;
    change(this.animator);
    this.#stage.invalidate();
    if (event) this.#stage.emit(event);
  }

  #configure(): void {
    if (!this.#animator) return;
    this.#animator.timeScale = this.#timeScale;
    this.#animator.crossfadeSeconds = this.#stage.values.animationCrossfadeDuration / 1000;
    this.#stage.invalidate();
  }

  #select(): void {
    const animator = this.#animator;
    if (animator?.select(this.#stage.values.animationName) === false) {
      this.#stage.warnOfName('animation-name', animator.names);
    }
  }
}
