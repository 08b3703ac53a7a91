import { vec3 } from 'gl-matrix';
import shader from '../../../shaders/post/thin-parts.wgsl';
import type { Vec3 } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Kernel, runKernel } from '../../gpu/kernel.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs, Outputs } from '../resources.js';
import { MOTION_FORMAT } from '../targets.js';
import type { TargetPool } from '../targets.js';
import { viewLayout } from '../view.js';
import type { History } from './history.js';
import { toneMapperOf } from './resolve.js';

type In = Inputs<'color' | 'depth' | 'history', 'motion' | 'toneMapper'>;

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

/** A value that changes more often than this is animated, or a video. */
const QUIET_FRAMES = 6;

/** Tells when a value changes after a quiet time. */
class Onset {
  #value = 0;
  #changedAt = -Infinity;

  of(value: number, frameNumber: number): boolean {
    if (value === this.#value) return false;
    const wasQuiet = frameNumber - this.#changedAt > QUIET_FRAMES;
    this.#value = value;
    this.#changedAt = frameNumber;
    return wasQuiet;
  }
}

/** Whether the frame gets a layer, and so TAA: it needs a history, and a size that a buffer holds. */
export function hasThinLayer(frame: Frame, history: History): boolean {
  const { gpu, output } = frame;
  const bytes = output.width * output.height * SUM_BYTES;
  return history.guides(frame) && bytes <= gpu.device.limits.maxStorageBufferBindingSize;
}

/** A power of two. The smaller a picture, the larger the share of its pixels that is thin. */
function ringLength(pixels: number): number {
  return 2 ** Math.round(Math.log2(Math.max(pixels / 4, 400 * Math.sqrt(pixels), 16 * RING_WIDTH)));
}

/**
 * A wire thinner than a pixel is missed by most of a frame's samples, which then have neither its
 * colour nor its depth. This keeps the samples that met it, and draws them as a layer of their own.
 */
export default class ThinParts implements Pass<In, Outputs<'thinLayer'>> {
  readonly #gpu: Gpu;
  #layer?: { ring: GPUBuffer; marks: GPUBuffer; sums: GPUBuffer };
  readonly #materials = new Onset();
  readonly #lights = new Onset();
  readonly #environment = new Onset();
  readonly #grid = { width: RING_WIDTH, height: 0 };
  /** The frame's number, and how many frames the layer should be made of. */
  readonly #memory = new Uint32Array(4);
  /** Where the camera faced, by the frame's number. */
  readonly #directions = Array.from({ length: MOST_FRAMES }, vec3.create);
  readonly #uniform: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #blank: GPUTextureView;
  #find?: Kernel;
  #draw?: Kernel;

  constructor({ gpu }: Frame) {
    this.#gpu = gpu;
    this.#blank = gpu.blankView(MOTION_FORMAT);
    const buffers = ['uniform', 'writable', 'writable', 'writable'] as const;
    const layout = gpu.layout([...buffers, 'unfiltered', 'unfiltered', 'unfiltered', 'uint']);
    this.#groups = new BindGroupCache(gpu, layout);
    this.#uniform = gpu.uniformBuffer(this.#memory.byteLength);
  }

  get marks(): GPUBuffer {
    return this.#layer!.marks;
  }

  get sums(): GPUBuffer {
    return this.#layer!.sums;
  }

  get bytes(): number {
    return Object.values(this.#layer ?? {}).reduce((sum, { size }) => sum + size, 0);
  }

  plan({ gpu }: Frame, inputs: In, pending: Pending): Outputs<'thinLayer'> {
    const layouts = [viewLayout(gpu), this.#groups.layout];
    const compile = (entryPoint: string): Kernel =>
      pending.pipeline(
        gpu.pipelines.compute([...toneMapperOf(inputs), ...shader], entryPoint, layouts),
      );
    this.#find = compile('findThinParts');
    this.#draw = compile('drawThinParts');
    return { thinLayer: this };
  }

  skips(frame: Frame, { history }: In): boolean {
    return !hasThinLayer(frame, history);
  }

  /** Takes in this frame's samples, and draws the layer. */
  draw(frame: Frame, { color, depth, history, motion }: In): void {
    const { encoder, targets, view } = frame;
    const afterCut = history.lastShare === 1 && !history.wasStill;
    if (this.#isRecolored(frame) || afterCut) this.#forget();
    if (this.#layer?.sums.size !== targets.width * targets.height * SUM_BYTES)
      this.#allocate(targets);
    this.#remember(view.forward);
    this.#gpu.device.queue.writeBuffer(this.#uniform, 0, this.#memory);
    const group = this.#groups.of(
      this.#uniform,
      this.#layer!.ring,
      this.marks,
      this.sums,
      depth.view,
      color.mask.view,
      color.light.view,
      motion?.viewAt(0) ?? this.#blank,
    );
    const groups = [view.bindGroup, group];
    runKernel(encoder, this.#find!, groups, targets);
    runKernel(encoder, this.#draw!, groups, this.#grid);
  }

  release(): void {
    for (const buffer of Object.values(this.#layer ?? {})) buffer.destroy();
    this.#layer = undefined;
    this.#forget();
  }

  destroy(): void {
    this.release();
    this.#uniform.destroy();
  }

  #forget(): void {
    this.#memory[1] = 0;
  }

  /** Remembered points keep the colour that they had. */
  #isRecolored({ gpuScene, scene, framesDrawn }: Frame): boolean {
    const materials = this.#materials.of(gpuScene.materialVersion, framesDrawn);
    const lights = this.#lights.of(gpuScene.lights.version, framesDrawn);
    return this.#environment.of(scene.environmentIntensity, framesDrawn) || materials || lights;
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

  #allocate({ width, height, onError }: TargetPool): void {
    const gpu = this.#gpu;
    const pixels = width * height;
    const points = ringLength(pixels);
    this.#grid.height = points / RING_WIDTH;
    this.release();
    gpu
      .guardMemory(() => {
        this.#layer = {
          ring: gpu.storageBuffer('thin points', RING_HEADER_BYTES + points * POINT_BYTES),
          // The count of frames takes the room of one mark.
          marks: gpu.storageBuffer('thin marks', (pixels + 1) * MARK_BYTES),
          sums: gpu.storageBuffer('thin sums', pixels * SUM_BYTES),
        };
      })
      .catch(onError);
  }
}
