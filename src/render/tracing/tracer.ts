import { Watch } from '../../base/watch.js';
import { isEmpty } from '../../geometry/bounds.js';
import type { Gpu } from '../../gpu/gpu.js';
import { runKernel } from '../../gpu/kernel.js';
import { tracingProfileOf } from '../../gpu/tracing-profile.js';
import type { Frame } from '../frame.js';
import { PointGrid } from '../lighting/point-grid.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Inputs, Outputs, TraceBindings, TracedLight } from '../resources.js';
import { GiBuffer } from './gi-buffer.js';
import { GroundMap } from './ground-map.js';
import { StepBudget } from './step-budget.js';
import { TracedScene, warnOfFailure } from './traced-scene.js';
import { type TracingKernels, tracingKernels } from './tracing-kernels.js';

type In = Inputs<'gbuffer' | 'lighting' | 'ibl'>;

/** A photograph needs no GI buffer, and so no kernels unless it has a ground. */
const needsKernels = ({ settings, scene }: Frame): boolean =>
  settings.quality !== 'best' || scene.shadowIntensity > 0;

/** Traces the light of a still picture and of the ground under it, a step at a time. */
export default class Tracer implements Pass<In, Outputs<'tracedLight'>>, TracedLight {
  light?: TracedLight['light'];
  ground?: GroundMap;
  bindings?: TraceBindings;

  readonly #gpu: Gpu;
  readonly #grid: PointGrid;
  readonly #scene: TracedScene;
  readonly #budget: StepBudget;
  readonly #groundInputs = new Watch();
  #inputs!: In;
  #kernels?: TracingKernels;
  /** What is being traced. Once both are finished, `light` and `ground` hand them out. */
  #giBuffer?: GiBuffer;
  #groundMap?: GroundMap;
  #allocated = false;
  #placed = false;
  /** How many compiles and allocations the next step has to wait for. */
  #awaited = 0;
  /** A kernel did not compile or memory ran out, which another try would not mend. */
  #failed = false;

  constructor({ gpu }: Frame) {
    this.#gpu = gpu;
    this.#grid = new PointGrid(gpu, true);
    this.#scene = new TracedScene(gpu);
    this.#budget = new StepBudget(gpu, tracingProfileOf(gpu).step);
  }

  get bytes(): number {
    return this.#scene.bytes + (this.#giBuffer?.bytes ?? 0) + (this.#groundMap?.bytes ?? 0);
  }

  plan(frame: Frame, inputs: In): Outputs<'tracedLight'> {
    this.#inputs = inputs;
    this.#kernels = undefined;
    if (tracingProfileOf(this.#gpu).compilesAhead && needsKernels(frame)) tracingKernels(frame, inputs);
    return { tracedLight: this };
  }

  nextPhase(frame: Frame): 'idle' | 'placing' | 'tracing' | 'final' {
    if (this.light) this.#giBuffer!.trim();
    const { gpuScene, scene, settings } = frame;
    // Only the ground and the G-buffer's surfaces take traced light.
    const hasUse = gpuScene.deferred.length > 0 || scene.shadowIntensity > 0;
    if (this.light || this.#failed || !(hasUse || settings.quality === 'best')) return 'final';
    this.#budget.collect();
    if (!this.#kernels && needsKernels(frame)) {
      this.#waitFor(frame, (this.#kernels = tracingKernels(frame, this.#inputs)).ready);
    }
    const bindings = this.#scene.request(frame, this.#inputs);
    this.bindings = typeof bindings === 'string' ? undefined : bindings;
    if (bindings === 'untraceable') return 'final';
    if (bindings === 'loading' || this.#awaited > 0) return 'idle';
    const kernels = this.#kernels;
    if (!kernels) return 'final';
    if (!this.#allocated) {
      this.#allocated = true;
      this.#waitFor(
        frame,
        this.#gpu.guardMemory(() => this.#allocate(frame, kernels)),
      );
      return 'idle';
    }
    if (this.#giBuffer) return this.#placed ? 'tracing' : 'placing';
    if (this.#groundMap && !this.#groundMap.complete) return 'tracing';
    this.ground = this.#groundMap;
    return 'final';
  }

  draw(frame: Frame): void {
    this.#scene.follow(frame);
    if (frame.phase === 'moving') this.#restart();
    if (this.#groundChanged(frame)) this.#dropGround();
    if (frame.phase === 'placing') this.#placePoints(frame);
    if (frame.phase === 'tracing') this.#step(frame);
  }

  release(level: IdleLevel): void {
    if (level >= Idle.SETTLED) this.#restart();
  }

  destroy(): void {
    this.#restart();
    this.#dropGround();
    this.#scene.release();
    this.#budget.destroy();
    this.#grid.destroy();
  }

  /** The ground's shadow holds for as long as only the camera changes. */
  #groundChanged({ scene, gpuScene, section }: Frame): boolean {
    const watch = this.#groundInputs;
    watch.see(gpuScene.version).see(this.#inputs.ibl.environment).see(gpuScene.lights.version);
    watch.see(scene.environmentRotation).see(scene.environmentIntensity).seeEach(section);
    watch.see(scene.shadowIntensity > 0).see(scene.shadowSoftness);
    return watch.seeEach(scene.groundBounds?.min).seeEach(scene.groundBounds?.max).changed();
  }

  #restart(): void {
    this.#giBuffer?.destroy();
    this.#giBuffer = this.light = this.bindings = undefined;
    this.#allocated = this.#placed = false;
    if (this.#groundMap?.complete) this.#groundMap.trim();
    else this.#dropGround();
    this.#budget.restart();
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
    const { gpu, scene, gpuScene, targets, view } = frame;
    const { points, finestStride, picture } = tracingProfileOf(gpu);
    // A tracer that became ready after the last picture has yet to see these.
    if (this.#groundChanged(frame)) this.#dropGround();
    const bounds = scene.groundBounds ?? gpuScene.framedBounds;
    if (kernels.ground && !isEmpty(bounds))
      this.#groundMap ??= new GroundMap(frame, kernels, bounds);
    if (frame.settings.quality === 'best') return;
    const grid = this.#grid;
    grid.fit(frame, points, view.interleaved ? 2 : finestStride(targets.width * targets.height));
    this.#giBuffer = new GiBuffer(gpu, kernels, {
      width: grid.width,
      height: grid.height,
      ...picture,
    });
  }

  #placePoints({ gpu, encoder, view }: Frame): void {
    const { place } = this.#kernels!;
    const { points, pointMaterials } = this.#giBuffer!;
    const own = gpu.bindGroup(place.layouts[2], [
      this.#grid.buffer,
      points.view,
      pointMaterials.view,
    ]);
    runKernel(encoder, place, [view.bindGroup, this.#inputs.gbuffer.bindGroup(), own], this.#grid);
    this.#placed = true;
  }

  #step(frame: Frame): void {
    const ground = this.#groundMap;
    if (ground && !ground.complete) return ground.advance(frame, this.bindings!, this.#budget);
    ground?.trim();
    const giBuffer = this.#giBuffer;
    if (!giBuffer?.advance(frame, this.bindings!, this.#budget)) return;
    const grid = this.#grid.buffer;
    this.light = { grid, points: giBuffer.points.view, accumulators: giBuffer.result };
    this.ground = ground;
  }

  #dropGround(): void {
    this.#groundMap?.destroy();
    this.#groundMap = this.ground = undefined;
  }
}
