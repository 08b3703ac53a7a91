import shader from '../../../shaders/temporal/thin-parts.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Kernel, runKernel, TILE, tilesAlong } from '../../gpu/kernel.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import type { Targets } from '../targets.js';
import { viewLayout } from '../view.js';

/** A wire that this many frames in a row have missed is too faint to matter. */
const REMEMBERED_FRAMES = 12;
const POINT_BYTES = 16;
const MARK_BYTES = 4;
/** In a small picture a larger share of the pixels is thin. */
const LEAST_RING_SIDE = 128;

/**
 * A wire thinner than a pixel is missed by most of a frame's samples, which then have neither its
 * colour nor its depth. This keeps the points where earlier samples met it, to say where it is now.
 */
export class ThinParts {
  #ring?: GPUBuffer;
  #marks?: GPUBuffer;
  /** The ring holds a point for each cell of this grid. When it is full, the oldest go. */
  readonly #grid = { width: 0, height: 0 };
  readonly #frames = Uint32Array.of(0, 1, 0, 0);
  readonly #uniform: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #find: Kernel;
  readonly #mark: Kernel;

  constructor(private readonly gpu: Gpu) {
    const layout = gpu.layout(['uniform', 'writable', 'writable', 'unfiltered', 'unfiltered']);
    this.#groups = new BindGroupCache(gpu, layout);
    this.#uniform = gpu.uniformBuffer(this.#frames.byteLength);
    this.#find = gpu.pipelines.compute(shader, 'findThinParts', [viewLayout(gpu), layout]);
    this.#mark = gpu.pipelines.compute(shader, 'markThinParts', [viewLayout(gpu), layout]);
  }

  isReadyFor(pixels: number): boolean {
    // The ring takes as much as the marks, and a little more where its sides are rounded up.
    const fits = pixels * MARK_BYTES * 1.01 <= this.gpu.device.limits.maxStorageBufferBindingSize;
    return fits && Boolean(this.#find.value && this.#mark.value);
  }

  get bytes(): number {
    return (this.#ring?.size ?? 0) + (this.#marks?.size ?? 0);
  }

  plan(pending: Pending): void {
    pending.pipeline(this.#find);
    pending.pipeline(this.#mark);
  }

  forget(): void {
    this.#frames[1] = this.#frames[0] + 1;
  }

  /** Takes in this frame's points. Returns, for each pixel, the depth of a thin part beside it or 0. */
  draw({ encoder, targets, view }: Frame): GPUBuffer {
    if (this.#marks?.size !== targets.width * targets.height * MARK_BYTES) this.#allocate(targets);
    const frames = this.#frames;
    frames[0]++;
    frames[1] = Math.max(frames[1], frames[0] - REMEMBERED_FRAMES);
    this.gpu.device.queue.writeBuffer(this.#uniform, 0, frames);
    const marks = this.#marks!;
    const group = this.#groups.of(
      this.#uniform,
      this.#ring!,
      marks,
      targets.depth.view,
      targets.mask.view,
    );
    const groups = [view.bindGroup, group];
    encoder.clearBuffer(marks);
    runKernel(encoder, this.#find, groups, targets);
    runKernel(encoder, this.#mark, groups, this.#grid);
    return marks;
  }

  release(): void {
    this.#ring?.destroy();
    this.#marks?.destroy();
    this.#ring = this.#marks = undefined;
  }

  destroy(): void {
    this.release();
    this.#uniform.destroy();
  }

  #allocate({ width, height, onError }: Targets): void {
    const { gpu } = this;
    const grid = this.#grid;
    grid.width = tilesAlong(Math.max(width / 2, LEAST_RING_SIDE)) * TILE;
    grid.height = tilesAlong(Math.max(height / 2, LEAST_RING_SIDE)) * TILE;
    // The ring's counter takes the room of one point.
    const ringBytes = (grid.width * grid.height + 1) * POINT_BYTES;
    this.release();
    gpu
      .guardMemory(() => {
        this.#ring = gpu.storageBuffer('thin points', ringBytes);
        this.#marks = gpu.storageBuffer('thin marks', width * height * MARK_BYTES);
      })
      .catch(onError);
  }
}
