import shader from '../../../shaders/post/accumulation.wgsl';
import type { Frame } from '../frame.js';
import { TURNS } from '../jitter.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import { Resolve, type ResolveInputs } from './resolve.js';

const isSample = ({ phase }: Frame): boolean => phase === 'interim' || phase === 'final';

/** Averages the jittered samples of a still picture. Between them it presents the last average. */
export class Accumulation implements Pass<ResolveInputs> {
  readonly #resolve: Resolve;

  constructor({ gpu }: Frame) {
    this.#resolve = new Resolve(gpu);
  }

  plan(frame: Frame, inputs: ResolveInputs, pending: Pending): void {
    this.#resolve.plan(frame, inputs, pending, shader);
  }

  skips(frame: Frame): boolean {
    return !isSample(frame) && frame.output.keepsPicture;
  }

  draw(frame: Frame, inputs: ResolveInputs): void {
    const { sample, fade, view } = frame;
    const side = view.interleaved ? 2 : 1;
    const turns = side * side;
    const adds = isSample(frame);
    // The first sample stands in for its whole block, until each pixel has its own.
    this.#resolve.setBlock(side, TURNS[sample % turns], Number(adds && sample === 0));
    const share = adds ? 1 / (Math.floor(sample / turns) + 1) : 0;
    this.#resolve.draw(frame, inputs, share, adds && inputs.history.fadingOut ? fade : 1);
  }

  destroy(): void {
    this.#resolve.destroy();
  }
}
