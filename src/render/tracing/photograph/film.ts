import type { Bindable } from '../../../gpu/bind-group-cache.js';
import type { Gpu } from '../../../gpu/gpu.js';
import { runKernel, TILE } from '../../../gpu/kernel.js';
import { tracingProfileOf } from '../../../gpu/tracing-profile.js';
import type { Frame } from '../../frame.js';
import type { TraceBindings } from '../../resources.js';
import { Schedule } from '../schedule.js';
import type { StepBudget } from '../step-budget.js';
import { LIGHT_BINDINGS, type PhotographKernels } from './kernels.js';

/** As `FilmPixel` in shaders/tracing/photograph/film.wgsl. */
const PIXEL_BYTES = 48;
/** Fewer samples could all miss a small light, and pass for a clean picture. */
const LEAST_SAMPLES = 64;

/** In metres. */
export interface ThinLens {
  radius: number;
  focusDistance: number;
}

/** Some rows of the picture, which one binding can hold. */
interface Band {
  height: number;
  pixels: GPUBuffer;
  /** As `Exposure` in shaders/tracing/photograph/camera.wgsl, which starts with the `Band`. */
  uniform: GPUBuffer;
}

/** The sums of all the paths that have been traced through each pixel. */
export class Film {
  readonly schedule: Schedule;
  readonly #bands: Band[] = [];

  constructor(
    private readonly gpu: Gpu,
    readonly width: number,
    readonly height: number,
    lens: ThinLens,
  ) {
    const { limits, queue } = gpu.device;
    const { tolerance } = tracingProfileOf(gpu).photograph;
    const room = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
    const rows = TILE * Math.floor(room / (width * PIXEL_BYTES * TILE));
    for (let top = 0; top < height; top += rows) {
      const bottom = Math.min(top + rows, height);
      const words = Uint32Array.of(width, height, top, bottom, 0, 0, 0, 0);
      const exposure = [lens.radius, lens.focusDistance, LEAST_SAMPLES, tolerance];
      new Float32Array(words.buffer).set(exposure, 4);
      const uniform = gpu.uniformBuffer(words.byteLength);
      queue.writeBuffer(uniform, 0, words);
      const pixels = gpu.storageBuffer('film', width * (bottom - top) * PIXEL_BYTES);
      this.#bands.push({ height: bottom - top, pixels, uniform });
    }
    this.schedule = new Schedule(gpu, { width, height }, 1);
  }

  get bytes(): number {
    return this.width * this.height * PIXEL_BYTES;
  }

  /** Records one step towards so many `paths` a pixel. `surroundings` follow the film in bind group 2. */
  expose(
    { encoder }: Frame,
    { expose }: PhotographKernels,
    bindings: TraceBindings,
    surroundings: Bindable[],
    budget: StepBudget,
    paths: number,
  ): void {
    const { gpu, schedule } = this;
    const lights = bindings.lighting.bindings().slice(0, LIGHT_BINDINGS);
    schedule.step(encoder, bindings, budget, paths, (tiles, timestampWrites) => {
      const pass = encoder.beginComputePass({ label: 'expose', timestampWrites });
      pass.setPipeline(expose.value!);
      bindings.groups.forEach((group, index) => pass.setBindGroup(index, group));
      pass.setBindGroup(3, gpu.bindGroup(expose.layouts[3], lights));
      for (const { uniform, pixels } of this.#bands) {
        const own = [schedule.job, uniform, pixels, ...surroundings];
        pass.setBindGroup(2, gpu.bindGroup(expose.layouts[2], own));
        pass.dispatchWorkgroups(tiles);
      }
      pass.end();
    });
  }

  /** Writes the means so far into the two textures of shaders/tracing/photograph/develop.wgsl. */
  develop({ encoder }: Frame, { develop }: PhotographKernels, targets: GPUTextureView[]): void {
    for (const { uniform, pixels, height } of this.#bands) {
      const group = this.gpu.bindGroup(develop.layouts[0], [uniform, pixels, ...targets]);
      runKernel(encoder, develop, [group], { width: this.width, height });
    }
  }

  destroy(): void {
    this.schedule.destroy();
    for (const { pixels, uniform } of this.#bands) {
      pixels.destroy();
      uniform.destroy();
    }
  }
}
