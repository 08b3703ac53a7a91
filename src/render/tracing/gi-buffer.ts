import type { Gpu } from '../../gpu/gpu.js';
import { runKernel, TILE, tilesAlong } from '../../gpu/kernel.js';
import type { TracingEffort } from '../../gpu/profile.js';
import { RenderTexture } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import { POINT_FORMAT } from '../lighting/point-grid.js';
import type { LightBindings } from '../resources.js';
import type { StepBudget } from './step-budget.js';
import { ROUND, PILOT_RAYS, type TracingKernels } from './tracing-kernels.js';

/** As `Accumulators` in shaders/tracing/accumulator.wgsl. */
const LOBE_BYTES = 24;
const SHARED_BYTES = 8;
/** One thread takes no more in a step: a GPU cannot be interrupted while it runs. */
const LONGEST_PASS = 64;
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

/** What rays meet. */
export interface TraceBindings {
  /** Bind groups 0 and 1 of shaders/tracing/trace.wgsl. */
  groups: GPUBindGroup[];
  lighting: LightBindings;
  /** The row of the TLAS's root. */
  root: number;
  /** How many rays of a round should aim at the environment's bright parts. */
  skyRays: number;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** A step that visits each of `count` places once, and spreads any run of visits evenly. */
function scatteringStep(count: number): number {
  let step = Math.ceil(count * 0.618);
  while (greatestCommonDivisor(count, step) > 1) step++;
  return step;
}

/** A grid of points, and the light that is traced to them over several steps. */
export class GiBuffer {
  /** Whoever makes the map fills these two before the first step. */
  readonly points: RenderTexture;
  readonly pointMaterials: RenderTexture;
  /** The denoised accumulators, once `advance` has returned true. */
  readonly result: GPUBuffer;

  readonly #accumulators: GPUBuffer;
  readonly #job: GPUBuffer;
  /** As `Enclosure` in shaders/tracing/job.wgsl. The ground's stays zero. */
  readonly #enclosure: GPUBuffer;
  readonly #denoiseUniforms: GPUBuffer[];
  readonly #tileCount: number;
  /** The pass under way gives each point the rays from `#firstRay` up to `#endRay`. */
  #firstRay = 0;
  #endRay = 0;
  #nextTile = 0;
  #steps = 0;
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
    this.#job = gpu.uniformBuffer(32);
    this.#job.label = 'trace job';
    this.#enclosure = gpu.device.createBuffer({
      label: 'enclosure',
      size: 8,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM,
    });
    this.#denoiseUniforms = DENOISE_ROUNDS.map(() => gpu.uniformBuffer(8));
    this.#tileCount = tilesAlong(width) * tilesAlong(height);
  }

  get bytes(): number {
    return (this.#trimmed ? 1 : 2) * (this.points.bytes + this.result.size);
  }

  get started(): boolean {
    return this.#endRay > 0;
  }

  /** Records one step. Returns true if it was the last. */
  advance(frame: Frame, bindings: TraceBindings, budget: StepBudget): boolean {
    const { paths: rays, steps } = this.options;
    const late = this.#steps >= steps && this.#firstRay >= PILOT_RAYS;
    if (!budget.probing) this.#steps++;
    if (this.#nextTile === 0 && (late || this.#firstRay >= rays)) {
      this.#denoise(frame);
      return true;
    }
    if (this.#nextTile === 0)
      this.#endRay = Math.min(this.#firstRay + this.#raysPerPass(budget), rays);
    const tileRays = TILE * TILE * (this.#endRay - this.#firstRay);
    const tiles = Math.min(Math.ceil(budget.rays / tileRays), this.#tileCount - this.#nextTile);
    budget.spend(frame.encoder, tiles * tileRays, (timestampWrites) =>
      this.#trace(frame, bindings, tiles, timestampWrites),
    );
    this.#nextTile = (this.#nextTile + tiles) % this.#tileCount;
    if (this.#nextTile === 0) this.#firstRay = this.#endRay;
    return false;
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
      this.#job,
      this.#enclosure,
      ...this.#denoiseUniforms,
    ];
    for (const part of [this.points, this.pointMaterials, ...buffers]) part.destroy();
  }

  #raysPerPass(budget: StepBudget): number {
    if (this.gpu.profile.tracing.fixedPasses) return PILOT_RAYS;
    const rounds = Math.floor(budget.rays / (this.#tileCount * TILE * TILE * ROUND));
    return Math.min(Math.max(rounds, 1) * ROUND, LONGEST_PASS);
  }

  #trace(
    { encoder }: Frame,
    { groups: shared, lighting, root, skyRays }: TraceBindings,
    tiles: number,
    timestampWrites?: GPUComputePassTimestampWrites,
  ): void {
    const { gpu } = this;
    const { enclosure, trace } = this.kernels;
    const { groundSpread } = this.options;
    // As `Job` in shaders/tracing/job.wgsl.
    const words = new Uint32Array(8);
    words.set([
      root,
      Number(groundSpread !== undefined),
      this.#nextTile,
      scatteringStep(this.#tileCount),
      this.#firstRay,
      this.#endRay,
    ]);
    new Float32Array(words.buffer).set([skyRays, groundSpread ?? 0], 6);
    gpu.device.queue.writeBuffer(this.#job, 0, words);

    if (this.#firstRay === 0 && this.#nextTile === 0 && groundSpread === undefined) {
      const result = gpu.bindGroup(enclosure.layouts[2], [this.#job, this.#enclosure]);
      runKernel(encoder, enclosure, [...shared, result], { width: TILE, height: TILE });
    }
    const own = [
      this.#job,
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
      new Float32Array(words.buffer)[1] = (tolerance * softening) / Math.sqrt(this.#firstRay);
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
