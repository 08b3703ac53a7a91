import type { ReactiveController } from 'lit';
import { reducedMotionQuery } from './dom.js';
import { evaluate, ONE_ANGLE } from './expressions.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';

const DEFAULT_RADIANS_PER_SECOND = Math.PI / 32;

/** Auto-rotation: how far the content seems to have turned. The camera controller shows it. */
export class Turntable implements ReactiveController {
  angle = 0;
  /** Whether a pointer is down on the content. */
  held = false;

  readonly #stage: ViewerStage;
  #speed = DEFAULT_RADIANS_PER_SECOND;
  #restingSince = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    stage.host.addController(this);
  }

  update(changed: Changed): void {
    if (changed('autoRotate')) this.rest();
    if (changed('autoRotateDelay')) this.#wakeLater();
    if (changed('rotationPerSecond')) {
      const { host, values } = this.#stage;
      const usual = DEFAULT_RADIANS_PER_SECOND;
      const [speed] = evaluate(values.rotationPerSecond, ONE_ANGLE, [usual], host)!;
      this.#speed = speed ?? usual;
    }
  }

  /** Returns true while it turns. */
  advance(seconds: number): boolean {
    const { values, visible } = this.#stage;
    const turning = values.autoRotate && !!this.#speed && !reducedMotionQuery().matches;
    const isHeld = this.held || values.cameraMode === 'walk';
    if (!turning || isHeld || !visible || this.#delayLeft > 0) return false;
    this.angle += this.#speed * seconds;
    return true;
  }

  hostConnected(): void {
    reducedMotionQuery().addEventListener('change', this.#wake);
    this.rest();
  }

  hostDisconnected(): void {
    reducedMotionQuery().removeEventListener('change', this.#wake);
    clearTimeout(this.#timer);
  }

  /** Starts the delay afresh. */
  rest(): void {
    this.#restingSince = performance.now();
    this.#wakeLater();
  }

  get #delayLeft(): number {
    return this.#restingSince + this.#stage.values.autoRotateDelay - performance.now();
  }

  readonly #wake = (): void => {
    if (this.#delayLeft > 0) this.#wakeLater();
    else this.#stage.invalidate();
  };

  #wakeLater(): void {
    clearTimeout(this.#timer);
    if (this.#stage.values.autoRotate && this.#stage.host.isConnected) {
      this.#timer = setTimeout(this.#wake, Math.min(this.#delayLeft, 1e9));
    }
  }
}
