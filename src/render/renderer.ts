import { messageOf, TaosError, type Warning, type WarningSink } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import type { Vec4 } from '../base/vectors.js';
import { Gpu, GpuRejection } from '../gpu/gpu.js';
import { workDone } from '../gpu/queue.js';
import type { Camera } from '../scene/camera.js';
import type { PipelineHint } from '../scene/model-data.js';
import type { Scene } from '../scene/scene.js';
import { Changes } from './changes.js';
import type { DebugView } from './debug/debug-view.js';
import { GpuScene } from './gpu-scene/gpu-scene.js';
import { Fallback } from './fallback.js';
import type { Frame, RenderStats } from './frame.js';
import { interleavedJitterOf, jitterOf, movingJitterOf, stillSampleCount } from './jitter.js';
import { Lighting } from './lighting/lighting.js';
import { warnOfMissing } from './on-demand.js';
import { Output, type RenderTarget } from './output.js';
import { Pacer } from './pacer.js';
import { GBuffer } from './raster/gbuffer.js';
import { Resolve } from './post/resolve.js';
import { Pending } from './pending.js';
import { Picture } from './passes.js';
import { defaultSettings, type RenderSettings } from './settings.js';
import { Targets } from './targets.js';
import { View } from './view.js';
import { warmPipelines } from './raster/warm-up.js';

/**
 * `loading`: nothing was drawn; await `prepare()`. `waiting`: nothing was drawn; call again.
 * `refining`: more calls will improve the picture. `settled`: they will not.
 */
export type FrameStatus = 'loading' | 'waiting' | 'refining' | 'settled';

/** Enough to smooth the edges of a picture that traced light is about to replace. */
const INTERIM_SAMPLES = 4;
/** How long a settled canvas keeps its render targets, in case it moves again. */
const REST_MILLISECONDS = 1000;
/** From the GPU's finishing a canvas to its being on screen: a few of the browser's frames. */
const COMPOSITING_MILLISECONDS = 60;

/** Draws one view of a scene. Renderers on one device share geometry, textures and pipelines. */
export class Renderer {
  settings: RenderSettings = defaultSettings();
  /** Hears once of each thing that was left out. */
  onWarning: WarningSink = ({ message }) => console.warn(message);
  /** Hears why the scene cannot be drawn. Another try follows the next change to its structure. */
  onError: (error: TaosError) => void = (error) => console.error(error);
  /** @internal */
  debugView: DebugView | null = null;
  /** @internal How often a change has made the picture start over. */
  restarts = 0;
  /** @internal The part of a larger picture that is drawn: see `View.tile`. */
  readonly tile: Vec4 = [0, 0, 1, 1];

  readonly #frame: Frame;
  readonly #picture = new Picture();
  readonly #changes = new Changes();
  readonly #output: Output;
  readonly #resolve: Resolve;
  readonly #pacer: Pacer;
  /** What a frame waits for, what the extras and blending over time do, and newer images. */
  readonly #pending: Pending;
  readonly #extras: Pending;
  readonly #temporal: Pending;
  readonly #images: Pending;
  /** The content's `structureVersion` when each warning last applied. */
  readonly #warned = new Map<string, number>();

  #framesDrawn = 0;
  /** The still picture: which average is being gathered, and how many frames it has so far. */
  #stage: 'interim' | 'tracing' | 'final' | 'settled' = 'interim';
  #sample = 0;
  /** Some content has reached the screen, so the code for better quality may load. */
  #shown = false;
  #extrasFailed = false;
  #blendsOverTime = true;
  #failure?: { error: TaosError; structureVersion: number };
  /** The GPU's verdict on the last frame, until it has come. */
  #validation?: Promise<void>;
  #fallbackVersion = 0;
  #restTimer?: ReturnType<typeof setTimeout>;
  #destroyed = false;

  constructor(readonly device: GPUDevice) {
    const gpu = Gpu.of(device);
    const replan = (): void => this.#changes.replan();
    const fail = (error: unknown): void => this.#fail(error);
    const warn = (warning: Warning): void => this.#warn(warning);
    const gpuScene = new GpuScene(gpu, warn, fail);
    this.#pending = new Pending(replan, fail);
    this.#extras = new Pending(replan, (error) => this.#doWithoutExtras(error));
    this.#temporal = new Pending(replan, (error) => {
      this.#blendsOverTime = false;
      replan();
      warnOfMissing(this.#frame, 'smoothing over time', error);
    });
    this.#images = new Pending(() => {}, fail);
    this.#output = new Output(gpu);
    this.#resolve = new Resolve(gpu);
    this.#pacer = new Pacer(device.queue);
    this.#frame = {
      gpu,
      gpuScene,
      warn,
      fallback: new Fallback(),
      gbuffer: new GBuffer(gpu),
      lighting: new Lighting(gpu),
      targets: new Targets(gpu, fail),
      view: new View(gpu, gpuScene),
      settings: this.settings,
      section: null,
      extent: [0, 0, 1, 1],
      draws: 0,
      triangles: 0,
    } as Frame;
  }

  get stats(): RenderStats {
    const { draws, triangles, gpuScene, lighting, targets } = this.#frame;
    const parts = [gpuScene, lighting, targets, this.#picture, this.#resolve, this.debugView];
    const gpuBytes = parts.reduce((sum, part) => sum + (part?.bytes ?? 0), 0);
    return { draws, triangles, gpuBytes, framesDrawn: this.#framesDrawn };
  }

  /** Resolves once `render` can draw the scene as it now is. */
  async prepare(scene: Scene): Promise<void> {
    while (!this.#destroyed && !this.#follow(scene)) {
      if (this.#failure) throw this.#failure.error;
      await this.#pending.progress();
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
    const output = this.#output;
    const retargeted = output.select(target);
    if (retargeted) this.#changes.redraw();
    if (this.#destroyed || output.width * output.height === 0) return 'settled';
    if (output.keepsPicture && !retargeted && !encoder && this.#pacer.behind) return 'waiting';
    if (!this.#follow(scene)) return this.#failure ? 'settled' : 'loading';

    camera.update();
    frame.camera = camera;
    const change = this.#changes.ofPicture(frame, this.debugView, this.tile);
    if (!change && this.#stage === 'settled' && output.keepsPicture) return this.#status();
    clearTimeout(this.#restTimer);
    try {
      this.#validated(() => {
        frame.encoder = encoder ?? this.device.createCommandEncoder();
        this.#resolve.resize(output.width, output.height);
        if (change) this.#drawMoving(change === 'cut');
        else this.#improve();
        if (!encoder) this.device.queue.submit([frame.encoder.finish()]);
      });
    } catch (error) {
      this.#fail(error);
      return 'settled';
    }
    this.#pacer.submitted();
    if (this.#stage === 'settled' && output.keepsPicture) {
      // What a caller's encoder uses must live until that is submitted.
      if (!encoder) {
        this.#picture.releaseTargets();
        this.#resolve.releaseMotion();
      }
      this.#restTimer = setTimeout(() => this.#rest(), REST_MILLISECONDS);
    }
    return this.#status();
  }

  /** The settled picture at any size, with straight alpha. What is on screen is not disturbed. */
  async capture(scene: Scene, camera: Camera, width: number, height: number): Promise<ImageData> {
    const { capture } = await lazy(() => import('./capture.js'));
    const helper = new Renderer(this.device);
    helper.settings = { ...this.settings, movingScale: 1, interleaved: false };
    helper.onWarning = (warning) => this.#warn(warning);
    // The failure reaches the caller as a rejection.
    helper.onError = () => {};
    helper.#shown = true;
    helper.#blendsOverTime = false;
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
    const drawnAt = this.#fallbackVersion;
    await Promise.all([workDone(this.device.queue), this.#validation]);
    return drawnAt === this.#frame.fallback.version || this.#failure !== undefined;
  }

  /** @internal Starts compiling for a model that is still downloading. */
  warm(hints: readonly PipelineHint[]): void {
    // A failure here comes up again, and is reported, when the model is drawn.
    warmPipelines(this.#frame, hints).catch(() => {});
  }

  /** Frees the render targets, as for a view that is off screen. The next frame starts afresh. */
  releaseTargets(): void {
    this.#rest();
    this.#frame.lighting.releaseTargets();
    this.#changes.redraw();
  }

  destroy(): void {
    this.#destroyed = true;
    this.#pending.clear();
    this.#rest();
    const { gpuScene, lighting, view } = this.#frame;
    for (const part of [this.#picture, this.#resolve, gpuScene, lighting, view]) part.destroy();
  }

  /** Brings the GPU's copy of the scene and the pipelines up to date. True if a frame can follow. */
  #follow(scene: Scene): boolean {
    const frame = this.#frame;
    const { settings, debugView } = this;
    if (this.#failure?.structureVersion === scene.structureVersion) return false;
    this.#failure = undefined;
    frame.scene = scene;
    frame.settings = settings;
    frame.section = debugView?.section ?? settings.section;
    frame.fallback.follow(scene.structureVersion);
    try {
      const forward = settings.forceForward || !frame.fallback.defersShading;
      frame.gpuScene.sync(scene, forward, this.#pending, this.#images);
      frame.lighting.lights.sync(frame.gpuScene, frame.fallback.drawsEffects);
      if (this.#changes.ofPlan(frame, debugView, this.#output)) {
        this.#picture.plan(frame, this.#pending, debugView);
        this.#resolve.plan(frame, this.#pending, this.#output, this.#framesDrawn === 0);
        this.#planExtras();
        this.#planTemporal();
      }
    } catch (error) {
      this.#fail(error);
    }
    return !this.#failure && !this.#pending.busy;
  }

  get #wantsExtras(): boolean {
    const { settings, gpuScene, fallback } = this.#frame;
    const shaded = gpuScene.draws.length > 0 && !this.debugView?.replacesScene;
    return settings.quality === 'auto' && shaded && fallback.refines && !this.#extrasFailed;
  }

  #planExtras(): void {
    const wanted = this.#shown && this.#wantsExtras;
    // The extras are built on the other passes, so they wait their turn.
    if (!wanted || !this.#pending.busy) this.#picture.planExtras(this.#frame, this.#extras, wanted);
    this.#picture.extrasReady = wanted && !this.#pending.busy && !this.#extras.busy;
  }

  #planTemporal(): void {
    // On a software GPU, blending over time costs more than `fast` may spend.
    const affordable = !this.#frame.gpu.software || this.settings.quality === 'auto';
    const wanted =
      this.#shown && this.#blendsOverTime && affordable && this.#frame.fallback.refines;
    if (!this.#pending.busy) this.#resolve.planTemporal(this.#frame, this.#temporal, wanted);
  }

  #drawMoving(cut: boolean): void {
    const { view, gpuScene } = this.#frame;
    if (cut) this.#resolve.cut();
    this.restarts++;
    this.#picture.restart();
    this.#stage = this.#wantsExtras ? 'interim' : 'final';
    this.#sample = 0;
    if (this.#resolve.hasHistory) movingJitterOf(view.jitter, this.restarts);
    else view.jitter.fill(0);
    this.#drawPicture(false, Math.min(Math.max(this.settings.movingScale, 0.1), this.#fullScale));
    this.#resolve.drawMoving(this.#frame, this.#output.acquire());
    gpuScene.materials.showing = gpuScene.draws.length > 0 && this.#output.keepsPicture;
    if (!this.#shown && gpuScene.draws.length > 0) this.#noteFirstPicture();
  }

  /** One more step towards the settled picture. */
  #improve(): void {
    const frame = this.#frame;
    if (this.#stage === 'tracing') this.#trace();
    if (this.#stage === 'tracing' || this.#stage === 'settled') {
      if (!this.#output.keepsPicture) this.#resolve.drawAgain(frame, this.#output.acquire());
      return;
    }
    const interim = this.#stage === 'interim';
    const { interleaved } = this.settings;
    const few = interleaved ? 2 * INTERIM_SAMPLES : INTERIM_SAMPLES;
    const samples = interim ? few : stillSampleCount(frame.gpu, this.#output, interleaved);
    (interleaved ? interleavedJitterOf : jitterOf)(frame.view.jitter, this.#sample, samples);
    this.#drawPicture(true, this.#fullScale);
    // Traced light comes in over the whole average; smoother edges need less hiding.
    const fade = Math.min((this.#sample + 1) / (this.#wantsExtras ? samples : few), 1);
    this.#resolve.drawStill(frame, this.#output.acquire(), this.#sample, fade);
    if (++this.#sample < samples) return;
    this.#sample = 0;
    this.#stage = interim ? 'tracing' : 'settled';
  }

  #trace(): void {
    const { refiner } = this.#picture;
    if (refiner) {
      this.#resolve.releaseSpares();
      this.#frame.view.jitter.fill(0);
      this.#beginFrame(true, this.#fullScale);
      this.#frame.lighting.draw(this.#frame);
      if (refiner.refine(this.#frame, this.#picture.drawSurfaces)) this.#stage = 'final';
    } else if (!this.#wantsExtras) this.#stage = 'final';
  }

  get #fullScale(): number {
    return this.settings.interleaved ? 0.5 : 1;
  }

  #beginFrame(still: boolean, scale: number): void {
    const frame = this.#frame;
    const width = Math.ceil(this.#output.width * scale);
    const height = Math.ceil(this.#output.height * scale);
    frame.view.still = still;
    frame.view.interleaved = still && this.settings.interleaved;
    // With an odd size, the blocks of four pixels reach past the right and bottom edges.
    const across = frame.view.interleaved ? (2 * width) / this.#output.width : 1;
    const down = frame.view.interleaved ? (2 * height) / this.#output.height : 1;
    frame.view.setTile(this.tile, across, down);
    frame.final = still && this.#stage === 'final';
    frame.targets.beginFrame(width, height);
    frame.view.update(frame.camera, width, height, frame.section);
  }

  #drawPicture(still: boolean, scale: number): void {
    this.#beginFrame(still, scale);
    this.#frame.draws = this.#frame.triangles = 0;
    this.#picture.draw(this.#frame, this.debugView);
    if (this.#framesDrawn++ === 0) this.#changes.replan();
  }

  #status(): FrameStatus {
    // Only a canvas can wait for the verdict without drawing again.
    const unproven = this.#validation && this.#output.keepsPicture;
    const arriving = this.#images.busy || this.#temporal.busy || unproven;
    return this.#stage === 'settled' && !arriving ? 'settled' : 'refining';
  }

  #noteFirstPicture(): void {
    const shown = (): void => {
      this.#shown = true;
      this.#changes.replan();
    };
    const drawn = (): unknown =>
      this.#output.keepsPicture ? setTimeout(shown, COMPOSITING_MILLISECONDS) : shown();
    // By the time a microtask runs, the frame has been submitted.
    queueMicrotask(() => void workDone(this.device.queue).then(drawn));
  }

  #rest(): void {
    clearTimeout(this.#restTimer);
    this.#frame.targets.release();
    this.#resolve.release();
    this.#picture.releaseTargets();
  }

  #warn(warning: Warning): void {
    const now = this.#frame.gpuScene.structureVersion;
    const stillStands = this.#warned.get(warning.message)! >= now - 1;
    this.#warned.set(warning.message, now);
    if (!stillStands) this.onWarning(warning);
  }

  #doWithoutExtras(error: unknown): void {
    this.#extrasFailed = true;
    this.#changes.replan();
    const message = `Drawing with quality "fast", since the rest could not start: ${messageOf(error)}`;
    this.#warn({ code: 'quality-reduced', message });
  }

  #validated(draw: () => void): void {
    const { gpu, fallback } = this.#frame;
    const version = (this.#fallbackVersion = fallback.version);
    const end = (error?: unknown): void => {
      if (this.#validation === validation) this.#validation = undefined;
      if (error && version === fallback.version) this.#fail(error);
    };
    const validation = (this.#validation = gpu.validate(draw).then(end, end));
  }

  /** Returns whether there is a simpler picture to try. */
  #simplify(cause: Error): boolean {
    const leftOut = this.#frame.fallback.simplify();
    if (!leftOut) return false;
    for (const work of [this.#pending, this.#extras, this.#temporal]) work.clear();
    // What was made along with the rejected thing may be invalid too.
    this.#releaseAll();
    const message = `Drawing without ${leftOut}, since the GPU rejected the picture: ${cause.message}`;
    this.onWarning({ code: 'quality-reduced', message });
    return true;
  }

  #releaseAll(): void {
    this.#frame.gpuScene.release();
    this.#frame.lighting.releaseEnvironments();
    this.releaseTargets();
  }

  #fail(cause: unknown): void {
    if (this.#failure || this.#destroyed) return;
    const rejected = cause instanceof GpuRejection || cause instanceof GPUPipelineError;
    if (rejected && this.#simplify(cause)) return;
    // Apart from what is typed, only a fetch of our own code or a compile can fail here.
    const code = cause instanceof TypeError ? 'network' : 'webgpu-unavailable';
    const message = `The scene cannot be drawn: ${messageOf(cause)}`;
    const error = cause instanceof TaosError ? cause : new TaosError(code, message, { cause });
    this.#failure = { error, structureVersion: this.#frame.scene.structureVersion };
    this.#releaseAll();
    this.onError(error);
  }
}
