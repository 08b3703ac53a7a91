import type { Gpu } from '../../gpu/gpu.js';
import { polled } from '../../gpu/queue.js';
import type { Frame } from '../frame.js';

/** Frames between two counts, when the last one was too high for the pool. */
const RECOUNT_FRAMES = 16;

interface Count {
  /** The frame's `framesDrawn`. */
  frame: number;
  pixels: number;
  fragments: number;
}

/** How many fragments a recent frame had. The GPU tells that only some frames later. */
export class FragmentCount {
  readonly #readable: GPUBuffer;
  #last?: Count;
  #awaited?: Count;
  /** The last frames that were unlike those before them: in what they show, and in any way. */
  #recastAt = 0;
  #movedAt = 0;
  #followedAt = -1;
  #materialVersion = -1;

  constructor(private readonly gpu: Gpu) {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    this.#readable = gpu.device.createBuffer({ size: 4, usage });
  }

  /** Call at the start of each frame. By then the last one has been submitted. */
  follow({ framesDrawn, phase, cut, gpuScene: { materialVersion } }: Frame): void {
    // Frames go on without the pool while it compiles, and anything may have happened in them.
    const missed = framesDrawn > this.#followedAt + 1;
    const recast = cut || missed || materialVersion !== this.#materialVersion;
    if (recast) this.#recastAt = framesDrawn;
    if (recast || phase === 'moving') this.#movedAt = framesDrawn;
    this.#followedAt = framesDrawn;
    this.#materialVersion = materialVersion;
    if (this.#awaited && this.#readable.mapState === 'unmapped') void this.#read(this.#awaited);
  }

  /**
   * For a frame whose blended meshes span so many pixels, if any count is a guide to it. A still
   * picture stays, so it goes only by a count of itself.
   */
  estimate({ view }: Frame, pixels: number): number | undefined {
    const last = this.#last;
    if (!last || last.frame < (view.still ? this.#movedAt : this.#recastAt)) return undefined;
    return (last.fragments * pixels) / last.pixels;
  }

  /** Whether it is worth a pass that only counts. */
  isDue(frame: Frame, pixels: number): boolean {
    if (this.#awaited) return false;
    if (this.estimate(frame, pixels) === undefined) return frame.framesDrawn > this.#recastAt;
    return frame.framesDrawn > this.#last!.frame + RECOUNT_FRAMES;
  }

  /** Asks for the first word of `counter`, unless an answer is still to come. */
  take({ encoder, framesDrawn }: Frame, counter: GPUBuffer, pixels: number): void {
    if (this.#awaited) return;
    encoder.copyBufferToBuffer(counter, 0, this.#readable, 0, 4);
    this.#awaited = { frame: framesDrawn, pixels, fragments: 0 };
  }

  destroy(): void {
    this.#readable.destroy();
  }

  async #read(count: Count): Promise<void> {
    try {
      await polled(this.gpu.device.queue, this.#readable.mapAsync(GPUMapMode.READ));
      [count.fragments] = new Uint32Array(this.#readable.getMappedRange());
      this.#readable.unmap();
      this.#last = count;
    } catch {
      // The pass was destroyed or the device lost, and nobody needs the count.
    }
    this.#awaited = undefined;
  }
}
