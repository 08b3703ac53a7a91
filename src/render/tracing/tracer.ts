import { isEmpty } from '../../geometry/bounds.js';
import type { Gpu } from '../../gpu/gpu.js';
import { runKernel } from '../../gpu/kernel.js';
import type { Frame } from '../frame.js';
import { Watch } from '../../base/watch.js';
import { PointGrid } from '../lighting/point-grid.js';
import { GroundMap } from './ground-map.js';
import { GiBuffer } from './gi-buffer.js';
import { StepBudget } from './step-budget.js';
import { TracedScene, warnOfFailure } from './traced-scene.js';
import { type TracingKernels, tracingKernels } from './tracing-kernels.js';

/** The most points in a picture, rays for each, and the steps after which fewer rays will do. */
const HARDWARE = { points: 540_000, rays: 768, steps: 20 };
const SOFTWARE = { points: 90_000, rays: 32, steps: Infinity };
/** Without a GPU, a picture larger than this has no point for every pixel. */
const SMALL_PICTURE = 100 * 100;

/** Traces the light of a still picture and of the ground under it, a step at a time. */
export class Tracer {
  readonly grid: PointGrid;
  /** The finished light, while it holds. */
  light?: GiBuffer;
  ground?: GroundMap;

  readonly #scene: TracedScene;
  readonly #budget: StepBudget;
  readonly #groundInputs = new Watch();
  #kernels?: TracingKernels;
  /** The maps being traced. Once both are finished, `light` and `ground` name them too. */
  #giBuffer?: GiBuffer;
  #groundMap?: GroundMap;
  /** The compiles and allocations that the next step has to wait for. */
  #awaited = 0;
  /** A kernel did not compile or memory ran out, which another try would not mend. */
  #failed = false;
  #finishedIn?: GPUCommandEncoder;

  constructor(private readonly gpu: Gpu) {
    this.grid = new PointGrid(gpu, true);
    this.#scene = new TracedScene(gpu);
    this.#budget = new StepBudget(gpu);
  }

  get bytes(): number {
    return this.#scene.bytes + (this.#giBuffer?.bytes ?? 0) + (this.#groundMap?.bytes ?? 0);
  }

  plan(frame: Frame): void {
    this.#scene.follow(frame);
    this.#kernels = undefined;
    // A CPU has better things to do for a scene that may never come to rest.
    if (!this.gpu.software) tracingKernels(frame);
  }

  /** Drops the ground's shadow if more than the camera has changed. */
  follow({ scene, gpuScene, lighting, section, encoder }: Frame): void {
    // What the last step used must live until it has been submitted.
    if (encoder !== this.#finishedIn) this.light?.trim();
    const watch = this.#groundInputs;
    watch.see(gpuScene.version).see(lighting.environment).see(lighting.lights.version);
    watch.see(scene.environmentRotation).see(scene.environmentIntensity).seeEach(section);
    watch.see(scene.shadowIntensity > 0).see(scene.shadowSoftness);
    watch.seeEach(scene.groundBounds?.min).seeEach(scene.groundBounds?.max);
    if (watch.changed()) this.#dropGround();
  }

  restart(): void {
    this.#giBuffer?.destroy();
    this.#giBuffer = this.light = undefined;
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

    if (!this.#giBuffer) {
      const allocated = this.gpu.guardMemory(() => this.#allocate(frame, kernels));
      this.#waitFor(frame, allocated);
    } else if (this.#groundMap && !this.#groundMap.complete) {
      this.#groundMap.advance(frame, surroundings, this.#budget);
    } else {
      this.#groundMap?.trim();
      if (!this.#giBuffer.started) this.#placePoints(frame, kernels, drawSurfaces);
      if (!this.#giBuffer.advance(frame, surroundings, this.#budget)) return false;
      this.light = this.#giBuffer;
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
    const { scene, gpuScene, targets } = frame;
    const { points, ...effort } = gpu.software ? SOFTWARE : HARDWARE;
    const large = gpu.software && targets.width * targets.height > SMALL_PICTURE;
    grid.fit(frame, points, large || frame.view.interleaved ? 2 : 1);
    this.#giBuffer = new GiBuffer(gpu, kernels, {
      width: grid.width,
      height: grid.height,
      ...effort,
    });
    const bounds = scene.groundBounds ?? gpuScene.framedBounds;
    if (kernels.ground && !isEmpty(bounds))
      this.#groundMap ??= new GroundMap(frame, kernels, bounds);
  }

  #placePoints(
    frame: Frame,
    { place }: TracingKernels,
    drawSurfaces: (frame: Frame) => void,
  ): void {
    const { gpu, grid } = this;
    const { points, pointMaterials } = this.#giBuffer!;
    drawSurfaces(frame);
    const own = gpu.bindGroup(place.layouts[2], [grid.buffer, points.view, pointMaterials.view]);
    const groups = [frame.view.bindGroup, frame.gbuffer.bindGroup(frame), own];
    runKernel(frame.encoder, place, groups, grid);
  }

  #dropGround(): void {
    this.#groundMap?.destroy();
    this.#groundMap = this.ground = undefined;
  }
}
