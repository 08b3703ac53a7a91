import { vec3 } from 'gl-matrix';
import shader from '../../../shaders/post/thin-parts.wgsl';
import type { Vec3 } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Kernel, runKernel } from '../../gpu/kernel.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import type { Targets } from '../targets.js';
import { viewLayout } from '../view.js';

/** Sizes in shaders/post/thin-parts.wgsl. */
const RING_HEADER_BYTES = 16 + 32 * 32;
const POINT_BYTES = 16;
const MARK_BYTES = 4;
const SUM_BYTES = 12;
/** The ring's points are drawn by a grid of threads this wide. */
const RING_WIDTH = 1024;

/** A pixel's marks have a bit for each frame. */
const MOST_FRAMES = 30;
const LEAST_FRAMES = 6;
/** Seen from farther round than this, in radians, a wire has another length and other highlights. */
const MOST_TURN = 0.4;

/** A power of two. The smaller a picture, the larger the share of its pixels that is thin. */
function ringLength(pixels: number): number {
  return 2 ** Math.round(Math.log2(Math.max(pixels / 4, 400 * Math.sqrt(pixels), 16 * RING_WIDTH)));
}

/**
 * A wire thinner than a pixel is missed by most of a frame's samples, which then have neither its
 * colour nor its depth. This keeps the samples that met it, and draws them as a layer of their own.
 */
export class ThinParts {
  /** The layer, as in shaders/post/thin-layer.wgsl. Set by `draw`. */
  marks?: GPUBuffer;
  sums?: GPUBuffer;

  #ring?: GPUBuffer;
  readonly #grid = { width: RING_WIDTH, height: 0 };
  /** The frame's number, and how many frames the layer should be made of. */
  readonly #memory = new Uint32Array(4);
  /** Where the camera faced, by the frame's number. */
  readonly #directions = Array.from({ length: MOST_FRAMES }, vec3.create);
  readonly #uniform: GPUBuffer;
  readonly #groups: BindGroupCache;
  #find?: Kernel;
  #draw?: Kernel;

  constructor(private readonly gpu: Gpu) {
    const buffers = ['uniform', 'writable', 'writable', 'writable'] as const;
    const layout = gpu.layout([...buffers, 'unfiltered', 'unfiltered', 'unfiltered']);
    this.#groups = new BindGroupCache(gpu, layout);
    this.#uniform = gpu.uniformBuffer(this.#memory.byteLength);
  }

  isReadyFor(pixels: number): boolean {
    const fits = pixels * SUM_BYTES <= this.gpu.device.limits.maxStorageBufferBindingSize;
    return fits && Boolean(this.#find?.value && this.#draw?.value);
  }

  get bytes(): number {
    return (this.#ring?.size ?? 0) + (this.marks?.size ?? 0) + (this.sums?.size ?? 0);
  }

  /** `toneMapper` defines `toneMap`. */
  plan(pending: Pending, toneMapper: ShaderSource): void {
    const { gpu } = this;
    const layouts = [viewLayout(gpu), this.#groups.layout];
    const compile = (entryPoint: string): Kernel =>
      pending.pipeline(gpu.pipelines.compute([...toneMapper, ...shader], entryPoint, layouts));
    this.#find = compile('findThinParts');
    this.#draw = compile('drawThinParts');
  }

  forget(): void {
    this.#memory[1] = 0;
  }

  /** Takes in this frame's samples, and draws the layer. */
  draw({ encoder, targets, view }: Frame): void {
    if (this.sums?.size !== targets.width * targets.height * SUM_BYTES) this.#allocate(targets);
    this.#remember(view.forward);
    this.gpu.device.queue.writeBuffer(this.#uniform, 0, this.#memory);
    const group = this.#groups.of(
      this.#uniform,
      this.#ring!,
      this.marks!,
      this.sums!,
      targets.depth.view,
      targets.mask.view,
      targets.color.view,
    );
    const groups = [view.bindGroup, group];
    runKernel(encoder, this.#find!, groups, targets);
    runKernel(encoder, this.#draw!, groups, this.#grid);
  }

  release(): void {
    for (const buffer of [this.#ring, this.marks, this.sums]) buffer?.destroy();
    this.#ring = this.marks = this.sums = undefined;
    this.forget();
  }

  destroy(): void {
    this.release();
    this.#uniform.destroy();
  }

  #remember(direction: Vec3): void {
    const now = ++this.#memory[0];
    vec3.copy(this.#directions[now % MOST_FRAMES], direction);
    let frames = Math.min(this.#memory[1] + 1, MOST_FRAMES);
    for (; frames > LEAST_FRAMES; frames--) {
      const oldest = this.#directions[(now + 1 - frames) % MOST_FRAMES];
      if (vec3.dot(oldest, direction) > Math.cos(MOST_TURN)) break;
    }
    this.#memory[1] = frames;
  }

  #allocate({ width, height, onError }: Targets): void {
    const { gpu } = this;
    const pixels = width * height;
    const points = ringLength(pixels);
    this.#grid.height = points / RING_WIDTH;
    this.release();
    gpu
      .guardMemory(() => {
        this.#ring = gpu.storageBuffer('thin points', RING_HEADER_BYTES + points * POINT_BYTES);
        // The count of frames takes the room of one mark.
        this.marks = gpu.storageBuffer('thin marks', (pixels + 1) * MARK_BYTES);
        this.sums = gpu.storageBuffer('thin sums', pixels * SUM_BYTES);
      })
      .catch(onError);
  }
}
