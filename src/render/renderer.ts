import { vec4 } from 'gl-matrix';
import type { TaosError, Warning, WarningSink } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import type { Vec4 } from '../base/vectors.js';
import { Gpu, GpuRejection } from '../gpu/gpu.js';
import { workDone } from '../gpu/queue.js';
import type { Camera } from '../scene/camera.js';
import type { PipelineHint } from '../scene/model-data.js';
import type { Scene } from '../scene/scene.js';
import type { FrameStatus, RenderStats } from './backend.js';
import { Changes, type PictureChange } from './changes.js';
import type { DebugView } from './debug/debug-view.js';
import { drawingError } from './drawing-error.js';
import { Fallback } from './fallback.js';
import type { Frame } from './frame.js';
import { setUpView } from './frame-view.js';
import { GpuScene } from './gpu-scene/gpu-scene.js';
import { Output, type RenderTarget } from './output.js';
import { Pacer } from './pacer.js';
import { Idle, type IdleLevel } from './pass.js';
import { PassList } from './pass-list.js';
import { PICTURE_PHASES } from './passes.js';
import { Pending } from './pending.js';
import { Progressive } from './progressive.js';
import { warmPipelines } from './raster/warm-up.js';
import { defaultSettings, type RenderSettings } from './settings.js';
import { TargetPool } from './targets.js';
import { View } from './view.js';

/** How long a settled canvas keeps its render targets, in case it moves again. */
const REST_MILLISECONDS = 1000;

/** Draws one view of a scene. Renderers on one device share geometry, textures and pipelines. */
export class Renderer {
  settings: RenderSettings = defaultSettings();
  /** Hears once of each thing that was left out. */
  onWarning: WarningSink = ({ message }) => console.warn(message);
  /** Hears why the scene cannot be drawn. Another try follows the next change to its structure. */
  onError: (error: TaosError) => void = (error) => console.error(error);
  /** Hears how far a path-traced picture has come, from 0 to 1. */
  onProgress: (progress: number) => void = () => {};
  /** @internal Hears that a settled picture may be improved after all, so `render` is due. */
  onChange: () => void = () => {};
  /** @internal */
  debugView?: DebugView;
  /** @internal The part of a larger picture that is drawn: see `View.tile`. */
  readonly tile: Vec4 = [0, 0, 1, 1];

  readonly #frame: Frame;
  readonly #changes = new Changes();
  readonly #passes: PassList;
  readonly #progressive: Progressive;
  readonly #pacer: Pacer;
  /** Code, pipelines and uploads that must finish before the next frame. */
  readonly #blocking: Pending;
  /** Newer images, which frames go on without. */
  readonly #imageUpdates: Pending;
  /** The GPU scene's `structureVersion` when each warning last applied. */
  readonly #warned = new Map<string, number>();
  #failure?: { error: TaosError; structureVersion: number };
  #restTimer?: ReturnType<typeof setTimeout>;
  /** A new pass may sit out a frame or two before it first draws. */
  #framesSincePlan = 0;
  #destroyed = false;

  constructor(readonly device: GPUDevice) {
    const gpu = Gpu.of(device);
    const replan = (): void => this.#changes.replan();
    const fail = (error: unknown): void => this.#fail(error);
    const warn = (warning: Warning): void => this.#warn(warning);
    const reconsider = (arrived: boolean): void => {
      replan();
      if (arrived) this.#changes.redraw();
      if (!this.#destroyed) this.onChange();
    };
    const gpuScene = new GpuScene(gpu, warn, fail);
    this.#frame = {
      gpu,
      gpuScene,
      warn,
      onProgress: (progress) => this.onProgress(progress),
      targets: new TargetPool(gpu, fail),
      view: new View(gpu, gpuScene),
      output: new Output(gpu),
      fallback: new Fallback(gpu, fail),
      settings: this.settings,
      section: null,
      shown: false,
      captured: false,
      framesDrawn: 0,
      restarts: 0,
      extent: [0, 0, 1, 1],
      draws: 0,
      triangles: 0,
    } as Frame;
    this.#passes = new PassList(this.#frame, { replan, reconsider });
    this.#progressive = new Progressive(this.#frame, this.#passes);
    this.#pacer = new Pacer(device.queue);
    this.#blocking = new Pending(replan, fail);
    this.#imageUpdates = new Pending(() => {}, fail);
  }

  get stats(): RenderStats {
    const { draws, triangles, framesDrawn, gpuScene, targets } = this.#frame;
    const gpuBytes =
      gpuScene.bytes + targets.bytes + this.#passes.bytes + (this.debugView?.bytes ?? 0);
    return { draws, triangles, gpuBytes, framesDrawn };
  }

  /** @internal How often a change has made the picture start over. */
  get restarts(): number {
    return this.#frame.restarts;
  }

  /** Resolves once `render` can draw the scene as it now is. Give it a target that has a `depthView`. */
  async prepare(scene: Scene, target?: RenderTarget): Promise<void> {
    if (target && this.#frame.output.select(target)) this.#changes.redraw();
    while (!this.#destroyed && !this.#syncAndPlan(scene)) {
      if (this.#failure) throw this.#failure.error;
      await this.#blocking.progress();
    }
  }

  /**
   * Draws the next frame. It notices by itself what has changed; while nothing does, each call
   * improves the picture. With `encoder`, it only records: submit that before the next call.
   */
  render(
    scene: Scene,
    camera: Camera,
    target: RenderTarget,
    encoder?: GPUCommandEncoder,
  ): FrameStatus {
    const frame = this.#frame;
    const { output } = frame;
    const retargeted = output.select(target);
    if (retargeted) this.#changes.redraw();
    if (this.#destroyed || output.width * output.height === 0) return 'settled';
    if (output.keepsPicture && !retargeted && !encoder && this.#pacer.behind) return 'waiting';
    if (!this.#syncAndPlan(scene)) return this.#failure ? 'settled' : 'loading';

    camera.update();
    frame.camera = camera;
    const change = this.#changes.ofPicture(frame, this.debugView, this.tile);
    if (!change && this.#progressive.settled && output.keepsPicture) return this.#status();

    clearTimeout(this.#restTimer);
    try {
      const likeTheLast =
        change === 'move' && frame.phase === 'moving' && this.#framesSincePlan > 2;
      this.#framesSincePlan++;
      frame.fallback.check(() => this.#drawFrame(change, encoder), likeTheLast);
    } catch (error) {
      this.#fail(error);
      return 'settled';
    }
    this.#pacer.submitted();
    if (this.#progressive.settled && output.keepsPicture) {
      // What a caller's encoder uses must live until that is submitted.
      if (!encoder) this.#release(Idle.SETTLED);
      this.#restTimer = setTimeout(() => this.#release(Idle.RESTING), REST_MILLISECONDS);
    }
    return this.#status();
  }

  /** The settled picture at any size, with straight alpha. What is on screen is not disturbed. */
  async capture(scene: Scene, camera: Camera, width: number, height: number): Promise<ImageData> {
    const { capture } = await lazy(() => import('./capture.js'));
    const helper = new Renderer(this.device);
    helper.settings = { ...this.settings, movingScale: 1, interleaved: false };
    helper.onWarning = (warning) => this.#warn(warning);
    helper.onProgress = this.onProgress;
    // The failure reaches the caller as a rejection.
    helper.onError = () => {};
    helper.#frame.shown = helper.#frame.captured = true;
    try {
      return await capture(helper, scene, camera, width, height, () => this.debugView);
    } finally {
      helper.destroy();
      // A debug view keeps the plan of whoever drew with it last.
      this.#changes.replan();
    }
  }

  /** @internal Waits for the GPU. False if it rejected the last frame, and a simpler one is due. */
  async finish(): Promise<boolean> {
    return (await this.#frame.fallback.lastFrameStands()) || this.#failure !== undefined;
  }

  /** @internal Starts compiling for a model that is still downloading. */
  warm(hints: readonly PipelineHint[]): void {
    // A failure here comes up again, and is reported, when the model is drawn.
    warmPipelines(this.#frame, hints).catch(() => {});
  }

  /** Frees the render targets, as for a view that is off screen. The next frame starts afresh. */
  releaseTargets(): void {
    this.#release(Idle.HIDDEN);
    this.#changes.redraw();
  }

  destroy(): void {
    this.#destroyed = true;
    this.#releaseAll();
    this.#frame.gpuScene.destroy();
    this.#frame.view.destroy();
  }

  /** Brings the GPU scene and the passes up to date. Returns whether a frame can follow. */
  #syncAndPlan(scene: Scene): boolean {
    const frame = this.#frame;
    const { settings, debugView } = this;
    if (this.#failure?.structureVersion === scene.structureVersion) return false;
    this.#failure = undefined;
    frame.scene = scene;
    frame.settings = settings;
    frame.section = debugView?.section ?? settings.section;
    frame.shadesScene = !debugView?.replacesScene;
    frame.fallback.follow(scene.structureVersion);
    try {
      const forward = settings.forceForward || !frame.fallback.defersShading;
      frame.gpuScene.sync(scene, forward, this.#blocking, this.#imageUpdates);
      if (this.#changes.ofPlan(frame, debugView)) {
        const { color, depth } = frame.targets;
        this.#framesSincePlan = 0;
        this.#passes.plan({ color, depth, debugView }, this.#blocking);
      }
    } catch (error) {
      this.#fail(error);
    }
    return !this.#failure && !this.#blocking.busy;
  }

  #drawFrame(change: PictureChange, encoder?: GPUCommandEncoder): void {
    const frame = this.#frame;
    const { gpuScene, output } = frame;
    frame.encoder = encoder ?? this.device.createCommandEncoder();
    if (!change && this.#progressive.startsTracing) this.#release(Idle.STILL);
    this.#progressive.advance(change);
    setUpView(frame, this.tile);
    if (PICTURE_PHASES.includes(frame.phase)) {
      frame.framesDrawn++;
      frame.draws = frame.triangles = 0;
      // Other frames present the last picture again, and so keep its extent.
      frame.view.extentOf(gpuScene.bounds, frame.extent);
      // Wide lines reach beyond the bounds.
      if (frame.settings.lineWidth > 0) vec4.set(frame.extent, 0, 0, 1, 1);
    }
    this.#passes.draw();
    if (!encoder) this.device.queue.submit([frame.encoder.finish()]);

    gpuScene.endFrame();
    gpuScene.materials.showing = gpuScene.draws.length > 0 && output.keepsPicture;
    if (change && !frame.shown && gpuScene.draws.length > 0) {
      // By the time a microtask runs, a caller's encoder has been submitted too.
      queueMicrotask(() => void workDone(this.device.queue).then(() => (frame.shown = true)));
    }
  }

  #status(): FrameStatus {
    const { fallback, output } = this.#frame;
    // Only a canvas can wait for the verdict without drawing again.
    const unproven = fallback.awaitsVerdict && output.keepsPicture;
    const arriving = this.#imageUpdates.busy || this.#passes.arriving;
    return this.#progressive.settled && !arriving && !unproven ? 'settled' : 'refining';
  }

  #release(level: IdleLevel): void {
    this.#passes.release(level);
    if (level < Idle.RESTING) return;
    clearTimeout(this.#restTimer);
    this.#frame.targets.release();
  }

  #releaseAll(): void {
    this.releaseTargets();
    this.#blocking.clear();
    this.#passes.clear();
    this.#frame.gpuScene.release();
  }

  #warn(warning: Warning): void {
    const now = this.#frame.gpuScene.structureVersion;
    const stillStands = this.#warned.get(warning.message)! >= now - 1;
    this.#warned.set(warning.message, now);
    if (!stillStands) this.onWarning(warning);
  }

  /** Tries a simpler picture if the GPU rejected this one, and otherwise gives the scene up. */
  #fail(cause: unknown): void {
    if (this.#failure || this.#destroyed) return;
    // What was made along with the failed thing may be invalid too.
    this.#releaseAll();
    const rejected = cause instanceof GpuRejection || cause instanceof GPUPipelineError;
    const leftOut = rejected && this.#frame.fallback.simplify();
    if (leftOut) {
      const message = `Drawing without ${leftOut}, since the GPU rejected the picture: ${cause.message}`;
      return this.onWarning({ code: 'quality-reduced', message });
    }
    const error = drawingError(cause, 'webgpu-unavailable', rejected);
    this.#failure = { error, structureVersion: this.#frame.scene.structureVersion };
    this.onError(error);
  }
}
