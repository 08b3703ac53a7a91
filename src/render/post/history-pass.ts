import type { Frame } from '../frame.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Outputs } from '../resources.js';
import { History } from './history.js';

/** Owns the history that FXAA, TAA and accumulation take turns to write. */
export class HistoryPass implements Pass<object, Outputs<'history'>> {
  readonly #history = new History();

  get bytes(): number {
    return this.#history.bytes;
  }

  plan(): Outputs<'history'> {
    return { history: this.#history };
  }

  draw(frame: Frame): void {
    this.#history.begin(frame);
  }

  release(level: IdleLevel): void {
    if (level >= Idle.RESTING) this.#history.release();
    else this.#history.releaseSpares();
  }

  destroy(): void {
    this.#history.release();
  }
}
