import type { Gpu } from '../../gpu/gpu.js';
import { TILE, tilesAlong } from '../../gpu/kernel.js';
import { tracingProfileOf } from '../../gpu/tracing-profile.js';
import type { TraceBindings } from '../resources.js';
import type { StepBudget } from './step-budget.js';

/** Rays come in rounds, each of which samples every lobe and the sky. */
export const ROUND = 8;
/** A point's first rays. Where none of them meets anything, no more are sent. */
export const PILOT_RAYS = 16;
/** One thread takes no more in a step: a GPU cannot be interrupted while it runs. */
const LONGEST_PASS = 64;
/** WebGPU's limit for one dispatch. */
const MOST_TILES = 65535;

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** A step that visits each of `count` places once, and spreads any run of visits evenly. */
function scatteringStep(count: number): number {
  // The shader multiplies it by a place, in 32 bits.
  let step = Math.ceil(Math.min(count * 0.618, 2 ** 31 / count));
  while (greatestCommonDivisor(count, step) > 1) step++;
  return step;
}

/** Records a dispatch of so many workgroups, once the job is written. */
type Dispatch = (tiles: number, timestampWrites?: GPUComputePassTimestampWrites) => void;

/** Deals out the paths of a grid in steps. Each pass over its tiles gives every point a few more. */
export class Schedule {
  /** As `Job` in shaders/tracing/job.wgsl. */
  readonly job: GPUBuffer;
  /** How many paths every point has had, and how many steps that took once they were of full size. */
  paths = 0;
  steps = 0;
  readonly #tileCount: number;
  /** The pass under way brings each point up to so many. */
  #goal = 0;
  #nextTile = 0;

  /**
   * A pass has a multiple of `round` paths. `groundSpread` makes it a map of the ground, whose rays
   * stray by this many radians.
   */
  constructor(
    private readonly gpu: Gpu,
    private readonly grid: { width: number; height: number; groundSpread?: number },
    private readonly round: number,
  ) {
    this.#tileCount = tilesAlong(grid.width) * tilesAlong(grid.height);
    this.job = gpu.uniformBuffer(32);
    this.job.label = 'trace job';
  }

  get started(): boolean {
    return this.#goal > 0;
  }

  get betweenPasses(): boolean {
    return this.#nextTile === 0;
  }

  /** Counting a pass under way for its share. */
  get meanPaths(): number {
    return this.paths + ((this.#goal - this.paths) * this.#nextTile) / this.#tileCount;
  }

  /** Records one step. No pass takes a point beyond `mostPaths`. */
  step(
    encoder: GPUCommandEncoder,
    { root, skyRays }: TraceBindings,
    budget: StepBudget,
    mostPaths: number,
    dispatch: Dispatch,
  ): void {
    if (!budget.probing) this.steps++;
    if (this.betweenPasses) this.#goal = Math.min(this.paths + this.#passLength(budget), mostPaths);
    const tileRays = TILE * TILE * (this.#goal - this.paths);
    const left = this.#tileCount - this.#nextTile;
    const tiles = Math.min(Math.ceil(budget.rays / tileRays), left, MOST_TILES);

    const { groundSpread } = this.grid;
    const order = [this.#nextTile, scatteringStep(this.#tileCount)];
    const words = new Uint32Array(8);
    words.set([root, Number(groundSpread !== undefined), ...order, this.paths, this.#goal]);
    new Float32Array(words.buffer).set([skyRays, groundSpread ?? 0], 6);
    this.gpu.device.queue.writeBuffer(this.job, 0, words);

    budget.spend(encoder, tiles * tileRays, (timestampWrites) => dispatch(tiles, timestampWrites));
    this.#nextTile = (this.#nextTile + tiles) % this.#tileCount;
    if (this.betweenPasses) this.paths = this.#goal;
  }

  destroy(): void {
    this.job.destroy();
  }

  #passLength(budget: StepBudget): number {
    if (tracingProfileOf(this.gpu).fixedPasses) return PILOT_RAYS;
    const rounds = Math.floor(budget.rays / (this.#tileCount * TILE * TILE * this.round));
    return Math.min(Math.max(rounds, 1) * this.round, LONGEST_PASS);
  }
}
