import { Watch } from '../../base/watch.js';
import { isEmpty } from '../../geometry/bounds.js';
import type { Gpu } from '../../gpu/gpu.js';
import { tracingProfileOf } from '../../gpu/tracing-profile.js';
import type { Frame } from '../frame.js';
import { PointGrid } from '../lighting/point-grid.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import { MeshPass } from '../raster/mesh-pass.js';
import type { Inputs, Outputs, TraceBindings, TracedLight } from '../resources.js';
import { GiBuffer } from './gi-buffer.js';
import { GroundMap } from './ground-map.js';
import { StepBudget } from './step-budget.js';
import { TracedScene, warnOfFailure } from './traced-scene.js';
import { litTransparentOf, type TracingKernels, tracingKernels } from './tracing-kernels.js';
import { TRANSPARENT_SURFACE, TransparentLight } from './transparent-light.js';

type In = Inputs<'gbuffer' | 'lighting' | 'ibl'>;

/** A photograph needs no GI buffer, and so no kernels unless it has a ground. */
const needsKernels = ({ settings, scene }: Frame): boolean =>
  settings.quality !== 'best' || scene.shadowIntensity > 0;

/** Traces the light of a still picture and of the ground under it, a step at a time. */
export default class Tracer implements Pass<In, Outputs<'tracedLight'>>, TracedLight {
  light?: TracedLight['light'];
  transparent?: GPUBuffer;
  ground?: GroundMap;
  bindings?: TraceBindings;

  readonly #gpu: Gpu;
  readonly #grid: PointGrid;
  readonly #scene: TracedScene;
  readonly #budget: StepBudget;
  /** Most of that grid is often empty, so its steps say nothing of the others'. */
  readonly #transparentBudget: StepBudget;
  readonly #restarts = new Watch();
  readonly #transparentSurfaces = new MeshPass();
  readonly #groundInputs = new Watch();
  #inputs!: In;
  #kernels?: TracingKernels;
  /** What is being traced. Once all are finished, the public fields hand them out. */
  #giBuffer?: GiBuffer;
  #transparentLight?: TransparentLight;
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
    this.#transparentBudget = new StepBudget(gpu, tracingProfileOf(gpu).step);
  }

  get bytes(): number {
    return this.#parts.reduce((sum, { bytes }) => sum + bytes, this.#scene.bytes);
  }

  plan(frame: Frame, inputs: In, pending: Pending): Outputs<'tracedLight'> {
    this.#inputs = inputs;
    this.#kernels = undefined;
    if (tracingProfileOf(this.#gpu).compilesAhead && needsKernels(frame))
      tracingKernels(frame, inputs);
    const transparent = frame.settings.quality === 'best' ? [] : litTransparentOf(frame.gpuScene);
    this.#transparentSurfaces.plan(frame, pending, transparent, TRANSPARENT_SURFACE);
    return { tracedLight: this };
  }

  nextPhase(frame: Frame): 'idle' | 'placing' | 'tracing' | 'final' {
    this.#follow(frame);
    const { gpuScene, scene, settings } = frame;
    // Lines, points and rare mixes of layers take no traced light.
    const surfaces = gpuScene.deferred.length + this.#transparentSurfaces.draws.length;
    const hasUse = surfaces > 0 || scene.shadowIntensity > 0 || settings.quality === 'best';
    if (this.#failed || !hasUse) return 'final';
    if (this.#isTraced && settings.quality !== 'best') return this.#handOut();
    this.#budget.collect();
    this.#transparentBudget.collect();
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
    if (this.#isTraced) return this.#handOut();
    return this.#placed ? 'tracing' : 'placing';
  }

  draw(frame: Frame): void {
    this.#scene.follow(frame);
    this.#follow(frame);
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
    this.#transparentBudget.destroy();
    this.#grid.destroy();
  }

  /** It goes by the count, since a pass sits out the frames in which it compiles. */
  #follow({ restarts }: Frame): void {
    if (this.#restarts.see(restarts).changed()) this.#restart();
  }

  /** In the order in which they are traced. */
  get #parts(): (GroundMap | TransparentLight | GiBuffer)[] {
    return [this.#groundMap, this.#transparentLight, this.#giBuffer].filter((part) => !!part);
  }

  get #isTraced(): boolean {
    return this.#placed && this.#parts.every(({ complete }) => complete);
  }

  #handOut(): 'final' {
    const giBuffer = this.#giBuffer;
    for (const part of this.#parts) part.trim();
    this.ground = this.#groundMap;
    this.transparent = this.#transparentLight?.buffer;
    this.light = giBuffer && {
      grid: this.#grid.buffer,
      points: giBuffer.points.view,
      accumulators: giBuffer.result,
    };
    return 'final';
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
    this.#transparentLight?.destroy();
    this.#giBuffer = this.#transparentLight = undefined;
    this.light = this.transparent = this.bindings = undefined;
    this.#allocated = this.#placed = false;
    if (this.#groundMap?.complete) this.#groundMap.trim();
    else this.#dropGround();
    this.#budget.restart();
    this.#transparentBudget.restart();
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
    const { width, height } = grid;
    if (gpuScene.deferred.length > 0)
      this.#giBuffer = new GiBuffer(gpu, kernels, { width, height, ...picture });
    if (kernels.transparent) this.#transparentLight = new TransparentLight(gpu, kernels, grid);
  }

  #placePoints(frame: Frame): void {
    const { gbuffer } = this.#inputs;
    this.#giBuffer?.place(frame, this.#kernels!.place, gbuffer, this.#grid);
    this.#transparentLight?.place(frame, gbuffer, this.#transparentSurfaces);
    this.#placed = true;
  }

  /** Each part gives up its scratch memory when it is finished. */
  #step(frame: Frame): void {
    for (const part of this.#parts) {
      const budget = part === this.#transparentLight ? this.#transparentBudget : this.#budget;
      if (!part.complete) return part.advance(frame, this.bindings!, budget);
      part.trim();
    }
  }

  #dropGround(): void {
    this.#groundMap?.destroy();
    this.#groundMap = this.ground = undefined;
  }
}
