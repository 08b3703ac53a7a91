import type { Gpu } from '../../gpu/gpu.js';
import { runKernel, TILE } from '../../gpu/kernel.js';
import { RenderTexture } from '../../gpu/render-texture.js';
import type { TracingEffort } from '../../gpu/tracing-profile.js';
import type { Frame } from '../frame.js';
import { POINT_FORMAT, type PointGrid } from '../lighting/point-grid.js';
import type { GBufferTargets, TraceBindings } from '../resources.js';
import type { TracingKernel } from './scene-kernels.js';
import { PILOT_RAYS, ROUND, Schedule } from './schedule.js';
import type { StepBudget } from './step-budget.js';
import type { TracingKernels } from './tracing-kernels.js';

/** As `Accumulators` in shaders/tracing/accumulator.wgsl. */
const LOBE_BYTES = 24;
const SHARED_BYTES = 8;
/**
 * `tolerance` is the step in visibility that would still be noise with one ray a point. The rounds
 * swap two buffers, so only an odd number of them ends in `result`.
 */
const DENOISE_ROUNDS = [
  { gap: 1, tolerance: 6 },
  { gap: 2, tolerance: 2.2 },
  { gap: 4, tolerance: 0.5 },
];

export interface GiBufferOptions extends TracingEffort {
  width: number;
  height: number;
  /** Makes it a map of the ground, whose rays stray by this many radians. */
  groundSpread?: number;
}

/** A grid of points, and the light that is traced to them over several steps. */
export class GiBuffer {
  /** Whoever makes the map fills these two before the first step. */
  readonly points: RenderTexture;
  readonly pointMaterials: RenderTexture;
  /** The denoised accumulators, once it is `complete`. */
  readonly result: GPUBuffer;
  complete = false;

  readonly #accumulators: GPUBuffer;
  readonly #schedule: Schedule;
  /** As `Enclosure` in shaders/tracing/job.wgsl. The ground's stays zero. */
  readonly #enclosure: GPUBuffer;
  readonly #denoiseUniforms: GPUBuffer[];
  #trimmed = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly kernels: TracingKernels,
    private readonly options: GiBufferOptions,
  ) {
    const { width, height } = options;
    const usage = GPUTextureUsage.STORAGE_BINDING;
    const shape = { format: POINT_FORMAT, width, height, usage } as const;
    const size = width * height * (kernels.lobes * LOBE_BYTES + SHARED_BYTES);
    this.points = new RenderTexture(gpu, 'points', shape);
    this.pointMaterials = new RenderTexture(gpu, 'pointMaterials', shape);
    this.#accumulators = gpu.storageBuffer('accumulators', size);
    this.result = gpu.storageBuffer('denoised accumulators', size);
    this.#schedule = new Schedule(gpu, options, ROUND);
    this.#enclosure = gpu.device.createBuffer({
      label: 'enclosure',
      size: 8,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM,
    });
    this.#denoiseUniforms = DENOISE_ROUNDS.map(() => gpu.uniformBuffer(8));
  }

  get bytes(): number {
    return (this.#trimmed ? 1 : 2) * (this.points.bytes + this.result.size);
  }

  get started(): boolean {
    return this.#schedule.started;
  }

  /** Takes the points from the G-buffer, with the kernel of shaders/tracing/place-points.wgsl. */
  place(frame: Frame, kernel: TracingKernel, gbuffer: GBufferTargets, grid: PointGrid): void {
    const resources = [grid.buffer, this.points.view, this.pointMaterials.view];
    const own = this.gpu.bindGroup(kernel.layouts[2], resources);
    runKernel(frame.encoder, kernel, [frame.view.bindGroup, gbuffer.bindGroup(), own], grid);
  }

  /** Records one step. The last makes it `complete`. */
  advance(frame: Frame, bindings: TraceBindings, budget: StepBudget): void {
    const { paths, steps } = this.options;
    const schedule = this.#schedule;
    const late = schedule.steps >= steps && schedule.paths >= PILOT_RAYS;
    if (schedule.betweenPasses && (late || schedule.paths >= paths)) {
      this.#denoise(frame);
      this.complete = true;
      return;
    }
    const isFirst = !schedule.started;
    schedule.step(frame.encoder, bindings, budget, paths, (tiles, timestampWrites) => {
      if (isFirst && this.options.groundSpread === undefined)
        this.#measureEnclosure(frame, bindings);
      this.#trace(frame, bindings, tiles, timestampWrites);
    });
  }

  /** Frees all but `points` and `result`. */
  trim(): void {
    if (this.#trimmed) return;
    this.#trimmed = true;
    this.pointMaterials.destroy();
    this.#accumulators.destroy();
  }

  destroy(): void {
    const buffers = [
      this.#accumulators,
      this.result,
      this.#schedule,
      this.#enclosure,
      ...this.#denoiseUniforms,
    ];
    for (const part of [this.points, this.pointMaterials, ...buffers]) part.destroy();
  }

  #measureEnclosure({ gpu, encoder }: Frame, { groups }: TraceBindings): void {
    const { enclosure } = this.kernels;
    const result = gpu.bindGroup(enclosure.layouts[2], [this.#schedule.job, this.#enclosure]);
    runKernel(encoder, enclosure, [...groups, result], { width: TILE, height: TILE });
  }

  #trace(
    { encoder }: Frame,
    { groups: shared, lighting }: TraceBindings,
    tiles: number,
    timestampWrites?: GPUComputePassTimestampWrites,
  ): void {
    const { gpu } = this;
    const { trace } = this.kernels;
    const own = [
      this.#schedule.job,
      this.points.view,
      this.pointMaterials.view,
      this.#accumulators,
      this.#enclosure,
    ];
    const groups = [...shared, gpu.bindGroup(trace.layouts[2], own), lighting.bindGroup()];
    const descriptor = { label: trace.value!.label, timestampWrites };
    runKernel(encoder, trace, groups, { width: tiles * TILE, height: TILE }, descriptor);
  }

  #denoise({ encoder }: Frame): void {
    const { gpu } = this;
    const { denoise } = this.kernels;
    // A soft shadow on the ground has no edges to keep.
    const softening = 1 + 20 * (this.options.groundSpread ?? 0);
    const buffers = [this.#accumulators, this.result];
    DENOISE_ROUNDS.forEach(({ gap, tolerance }, round) => {
      const words = Int32Array.of(gap, 0);
      new Float32Array(words.buffer)[1] = (tolerance * softening) / Math.sqrt(this.#schedule.paths);
      gpu.device.queue.writeBuffer(this.#denoiseUniforms[round], 0, words);
      const resources = [
        this.#denoiseUniforms[round],
        this.points.view,
        this.pointMaterials.view,
        ...buffers,
      ];
      runKernel(encoder, denoise, [gpu.bindGroup(denoise.layouts[0], resources)], this.options);
      buffers.reverse();
    });
  }
}
