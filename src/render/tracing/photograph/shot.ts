import { tracingProfileOf } from '../../../gpu/tracing-profile.js';
import type { Frame } from '../../frame.js';
import { GROUND_BYTES, writeGround } from '../../lighting/ground-uniform.js';
import { SkyboxBindings } from '../../lighting/skybox-bindings.js';
import type { Inputs } from '../../resources.js';
import { COLOR_FORMAT } from '../../targets.js';
import type { StepBudget } from '../step-budget.js';
import { Denoiser } from './denoiser.js';
import { Film } from './film.js';
import type { PhotographKernels } from './kernels.js';
import { thinLensOf } from './lens.js';

/** The fewest paths a pixel that make a draft, and how many times as many the next draft has. */
const FIRST_DRAFT = 32;
const DRAFT_GROWTH = 4;

export type ShotInputs = Inputs<'tracedLight' | 'ibl'>;

/** The photograph of one view: it is traced in steps, and denoised each time that a draft is due. */
export class Shot {
  readonly denoiser: Denoiser;
  /** Whether the denoiser holds a picture that has yet to be shown, and whether that is the last. */
  printed = false;
  finished = false;
  readonly #film: Film;
  readonly #paths: number;
  readonly #steps: number;
  readonly #emitters: GPUBuffer;
  readonly #skybox: SkyboxBindings;
  readonly #ground: GPUBuffer;
  #nextDraft: number;

  constructor(frame: Frame, emitters: Uint32Array<ArrayBuffer>) {
    const { gpu, targets, view, captured } = frame;
    const { paths, steps, pixels } = tracingProfileOf(gpu).photograph;
    const room =
      (view.interleaved ? pixels.interleaved : pixels.usual) / targets.width / targets.height;
    // An interleaved frame has a pixel for each block of four.
    const scale = Math.min(view.interleaved ? 2 : 1, Math.sqrt(room));
    const [width, height] = [targets.width, targets.height].map((side) => Math.ceil(side * scale));
    // All tiles of a capture must get the same, or their seams would show.
    this.#paths = paths((width * height) / (view.tile[2] * view.tile[3]));
    this.#steps = captured ? Infinity : steps;
    this.#nextDraft = captured ? Infinity : FIRST_DRAFT;
    this.#film = new Film(gpu, width, height, thinLensOf(frame));
    this.denoiser = new Denoiser(gpu, this.#film);
    this.#emitters = gpu.storageBuffer('emitters', emitters.byteLength);
    gpu.device.queue.writeBuffer(this.#emitters, 0, emitters);
    this.#skybox = new SkyboxBindings(gpu);
    this.#ground = gpu.uniformBuffer(GROUND_BYTES);
  }

  get bytes(): number {
    return this.#film.bytes + this.denoiser.bytes + this.#emitters.size;
  }

  /** From 0 to 1. */
  get progress(): number {
    const { meanPaths, steps } = this.#film.schedule;
    return Math.min(Math.max(meanPaths / this.#paths, steps / this.#steps), 1);
  }

  get #isExposed(): boolean {
    const { paths, steps, betweenPasses } = this.#film.schedule;
    const late = steps >= this.#steps && paths >= FIRST_DRAFT;
    return betweenPasses && (paths >= this.#paths || late);
  }

  /** Records one step: of the denoiser if a picture is due, and otherwise of the tracer. */
  advance(frame: Frame, kernels: PhotographKernels, inputs: ShotInputs, budget: StepBudget): void {
    const { schedule, width, height } = this.#film;
    const isDue = this.#isExposed || schedule.paths >= this.#nextDraft;
    if (!isDue) return this.expose(frame, kernels, inputs, budget);
    // A round takes about as long as half a path through each pixel.
    const rounds = Math.ceil((2 * budget.rays) / (width * height));
    if (!this.denoiser.advance(frame, kernels, rounds)) return;
    this.printed = true;
    this.finished = this.#isExposed;
    this.#nextDraft = schedule.paths * DRAFT_GROWTH;
  }

  /** Records one step of the tracer, if there is any left. */
  expose(frame: Frame, kernels: PhotographKernels, inputs: ShotInputs, budget: StepBudget): void {
    if (this.#isExposed) return;
    const { ground, bindings } = inputs.tracedLight;
    if (ground) writeGround(frame, this.#ground, ground.area, true);
    const surroundings = [
      this.#emitters,
      ...this.#skybox.update(frame, inputs.ibl.skybox),
      this.#ground,
      ground?.view ?? frame.gpu.blankView(COLOR_FORMAT),
    ];
    this.#film.expose(frame, kernels, bindings!, surroundings, budget, this.#paths);
  }

  destroy(): void {
    for (const part of [this.#film, this.denoiser, this.#emitters, this.#skybox, this.#ground]) {
      part.destroy();
    }
  }
}
