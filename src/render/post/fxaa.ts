import shader from '../../../shaders/post/fxaa.wgsl';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import { Resolve, type ResolveInputs } from './resolve.js';

/** Resolves a moving frame by itself, blurring along its edges. */
export class Fxaa implements Pass<ResolveInputs> {
  readonly #resolve: Resolve;

  constructor({ gpu }: Frame) {
    this.#resolve = new Resolve(gpu);
  }

  plan(frame: Frame, inputs: ResolveInputs, pending: Pending): void {
    this.#resolve.plan(frame, inputs, pending, shader);
  }

  draw(frame: Frame, inputs: ResolveInputs): void {
    this.#resolve.draw(frame, inputs, 1);
  }

  destroy(): void {
    this.#resolve.destroy();
  }
}
