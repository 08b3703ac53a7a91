import { isEmpty } from '../../geometry/bounds.js';
import type { Gpu } from '../../gpu/gpu.js';
import { runKernel } from '../../gpu/kernel.js';
import type { Frame } from '../frame.js';
import { Watch } from '../watch.js';
import { Grid } from './grid.js';
import { GroundMap } from './ground-map.js';
import { LightMap } from './light-map.js';
import { StepBudget } from './step-budget.js';
import { TracedScene, warnOfFailure } from './traced-scene.js';
import { type TracingKernels, tracingKernels } from './tracing-kernels.js';

/** The most sites in a picture, rays for each, and the steps after which fewer rays will do. */
const HARDWARE = { sites: 540_000, rays: 768, steps: 20 };
const SOFTWARE = { sites: 90_000, rays: 32, steps: Infinity };
/** Without a GPU, a picture larger than this has no site for every pixel. */
const SMALL_PICTURE = 100 * 100;

/** Traces the light of a still picture and of the ground under it, a step at a time. */
export class Tracer {
  readonly grid: Grid;
  /** The finished light, while it holds. */
  light?: LightMap;
  ground?: GroundMap;

  readonly #scene: TracedScene;
  readonly #budget: StepBudget;
  readonly #groundInputs = new Watch();
  #kernels?: TracingKernels;
  /** The maps being traced. Once both are finished, `light` and `ground` name them too. */
  #lightMap?: LightMap;
  #groundMap?: GroundMap;
  /** The compiles and allocations that the next step has to wait for. */
  #awaited = 0;
  /** A kernel did not compile or memory ran out, which another try would not mend. */
  #failed = false;
  #finishedIn?: GPUCommandEncoder;

  constructor(private readonly gpu: Gpu) {
    this.grid = new Grid(gpu, true);
    this.#scene = new TracedScene(gpu);
    this.#budget = new StepBudget(gpu);
  }

  get bytes(): number {
    return this.#scene.bytes + (this.#lightMap?.bytes ?? 0) + (this.#groundMap?.bytes ?? 0);
  }

  plan(frame: Frame): void {
    this.#scene.follow(frame);
    this.#kernels = undefined;
    // A CPU has better things to do for a scene that may never come to rest.
    if (!this.gpu.software) tracingKernels(frame);
  }

  /** Drops the ground's shadow if more than the camera has changed. */
  follow({ scene, content, lighting, section, encoder }: Frame): void {
    // What the last step used must live until it has been submitted.
    if (encoder !== this.#finishedIn) this.light?.trim();
    const watch = this.#groundInputs;
    watch.see(content.version).see(lighting.environment).see(lighting.lights.version);
    watch.see(scene.environmentRotation).see(scene.environmentIntensity).seeEach(section);
    watch.see(scene.shadowIntensity > 0).see(scene.shadowSoftness);
    watch.seeEach(scene.groundBounds?.min).seeEach(scene.groundBounds?.max);
    if (watch.changed()) this.#dropGround();
  }

  restart(): void {
    this.#lightMap?.destroy();
    this.#lightMap = this.light = undefined;
    if (this.#groundMap?.complete) this.#groundMap.trim();
    else this.#dropGround();
    this.#budget.restart();
  }

  /** Returns true when `light` is ready, or when there will be none. */
  refine(frame: Frame, drawSurfaces: (frame: Frame) => void): boolean {
    if (this.#failed) return true;
    this.follow(frame);
    this.#budget.collect();
    if (!this.#kernels) this.#waitFor(frame, (this.#kernels = tracingKernels(frame)).ready);
    const kernels = this.#kernels;
    const surroundings = this.#scene.request(frame, kernels);
    if (surroundings === 'untraceable') return true;
    if (surroundings === 'loading' || this.#awaited > 0) return false;

    if (!this.#lightMap) {
      const allocated = this.gpu.guardMemory(() => this.#allocate(frame, kernels));
      this.#waitFor(frame, allocated);
    } else if (this.#groundMap && !this.#groundMap.complete) {
      this.#groundMap.advance(frame, surroundings, this.#budget);
    } else {
      this.#groundMap?.trim();
      if (!this.#lightMap.started) this.#placeSites(frame, kernels, drawSurfaces);
      if (!this.#lightMap.advance(frame, surroundings, this.#budget)) return false;
      this.light = this.#lightMap;
      this.#finishedIn = frame.encoder;
      this.ground = this.#groundMap;
      return true;
    }
    return false;
  }

  destroy(): void {
    this.restart();
    this.#dropGround();
    this.#scene.release();
    this.#budget.destroy();
    this.grid.destroy();
  }

  #waitFor(frame: Frame, work: Promise<unknown>): void {
    this.#awaited++;
    const fail = (error: unknown): void => {
      this.#failed = true;
      warnOfFailure(frame, error);
    };
    void work.catch(fail).then(() => this.#awaited--);
  }

  /** Records nothing, since a command with a buffer that there was no room for spoils the frame. */
  #allocate(frame: Frame, kernels: TracingKernels): void {
    const { gpu, grid } = this;
    const { scene, content, targets } = frame;
    const { sites, ...effort } = gpu.software ? SOFTWARE : HARDWARE;
    const large = gpu.software && targets.width * targets.height > SMALL_PICTURE;
    grid.fit(frame, sites, large || frame.view.interleaved ? 2 : 1);
    this.#lightMap = new LightMap(gpu, kernels, {
      width: grid.width,
      height: grid.height,
      ...effort,
    });
    const bounds = scene.groundBounds ?? content.framedBounds;
    if (kernels.ground && !isEmpty(bounds))
      this.#groundMap ??= new GroundMap(frame, kernels, bounds);
  }

  #placeSites(frame: Frame, { place }: TracingKernels, drawSurfaces: (frame: Frame) => void): void {
    const { gpu, grid } = this;
    const { sites, finishes } = this.#lightMap!;
    drawSurfaces(frame);
    const own = gpu.bindGroup(place.layouts[2], [grid.buffer, sites.view, finishes.view]);
    const groups = [frame.view.bindGroup, frame.gbuffer.bindGroup(frame), own];
    runKernel(frame.encoder, place, groups, grid);
  }

  #dropGround(): void {
    this.#groundMap?.destroy();
    this.#groundMap = this.ground = undefined;
  }
}
