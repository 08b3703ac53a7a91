import type { Frame } from '../frame.js';
import { DeferredLighting } from '../passes/deferred.js';
import type { Pending } from '../pending.js';
import type { Refiner } from '../refiner.js';

/** Lights the G-buffer with the occlusion that its materials carry. */
export default class Occlusion implements Refiner {
  readonly #lighting = new DeferredLighting();

  plan(frame: Frame, pending: Pending): void {
    this.#lighting.plan(frame, pending);
  }

  draw(frame: Frame): void {
    this.#lighting.draw(frame);
  }

  restart(): void {}

  refine(): boolean {
    return true;
  }

  releaseTargets(): void {}
}
