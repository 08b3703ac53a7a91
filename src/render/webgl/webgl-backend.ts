import { TaosError, type Warning } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { Watch } from '../../base/watch.js';
import { lateImageListeners } from '../../gpu/streamed-image.js';
import type { Camera } from '../../scene/camera.js';
import type { Scene } from '../../scene/scene.js';
import type {
  Backend,
  BackendClient,
  DebugViewHandle,
  DebugViewName,
  FrameStatus,
  RenderStats,
  RequestBackend,
  XrDisplay,
} from '../backend.js';
import { handleOf } from '../debug/view-handle.js';
import { drawingError } from '../drawing-error.js';
import type { Sight } from '../lighting/cascades.js';
import { seeViewpoint } from '../viewpoint.js';
import { type Context, sharedContext } from './context.js';
import { limited } from './limits.js';
import { SceneRenderer } from './scene-renderer.js';

/** Fewer changes in a row are each drawn once, as a still picture. */
const FRAMES_OF_MOTION = 3;

class WebGlBackend implements Backend {
  readonly name = 'webgl';
  readonly #context: Context;
  readonly #client: BackendClient;
  readonly #renderer: SceneRenderer;
  readonly #onLost = (): void => void (this.#destroyed || this.#client.onLost());
  readonly #onChange = (): void => void (this.#destroyed || this.#client.onChange());
  readonly #picture = new Watch();
  readonly #warned = new Set<string>();
  readonly #counts = { draws: 0, triangles: 0, framesDrawn: 0 };
  /** The share of the canvas's width and height that its picture was drawn at. */
  #scale = 1;
  /** How many frames in a row have shown a change. */
  #framesMoving = 0;
  /** Whether the last sync left nothing to wait for. */
  #ready = false;
  #failure?: { error: TaosError; structureVersion: number };
  /** The last view that was asked for, which the sun's cascades follow. */
  #sight?: Sight;
  #destroyed = false;

  constructor(context: Context, client: BackendClient) {
    this.#context = context;
    this.#client = client;
    const warn = (warning: Warning): void => this.#warn(warning);
    this.#renderer = new SceneRenderer(context, client.settings, warn, this.#onChange);
    context.lossListeners.add(this.#onLost);
    lateImageListeners.add(this.#onChange);
  }

  get stats(): RenderStats {
    return { ...this.#counts, gpuBytes: this.#renderer.bytes };
  }

  get #inMotion(): boolean {
    return this.#framesMoving >= FRAMES_OF_MOTION;
  }

  /** Whether the picture on screen is fit only for motion. */
  get #interim(): boolean {
    return this.#scale < 1 || this.#inMotion || this.#context.canvas.isLentTo(this);
  }

  warm(): void {
    this.#renderer.warm();
  }

  async prepare(scene: Scene): Promise<void> {
    for (let awaited; !this.#destroyed && (awaited = this.#sync(scene)).length > 0;) {
      await Promise.race(awaited);
    }
    if (this.#failure) throw this.#failure.error;
  }

  render(scene: Scene, camera: Camera, canvas: HTMLCanvasElement): FrameStatus {
    const renderer = this.#renderer;
    const { width, height } = canvas;
    if (this.#destroyed || width * height === 0) return 'settled';
    if (this.#context.lost) {
      // No event tells of a context that ended with the window that its canvas was in.
      queueMicrotask(this.#onLost);
      return 'waiting';
    }
    if (this.#client.settings.quality === 'best') this.#warn(limited('path tracing'));
    camera.update();
    this.#sight = { camera, aspect: width / height };
    if (this.#sync(scene).length > 0) {
      this.#context.canvas.interrupt(this);
      return 'loading';
    }
    if (this.#failure) return 'settled';

    const picture = this.#picture.see(renderer.version).see(canvas).see(width).see(height);
    seeViewpoint(picture.see(camera.lens.type), scene, camera);
    const changed = picture.changed();
    if (changed || this.#interim) {
      const moving = changed && renderer.showing;
      this.#framesMoving = moving ? this.#framesMoving + 1 : 0;
      this.#scale = moving ? this.#client.settings.movingScale : 1;
      this.#show(scene, camera, canvas, moving);
    }
    return !this.#failure && (this.#interim || renderer.updating) ? 'refining' : 'settled';
  }

  /** WebGL tells of a fault as it draws, and a canvas is shown only once it has been drawn. */
  async finish(): Promise<boolean> {
    return !this.#context.lost;
  }

  flush(): void {
    if (this.#context.canvas.isLentTo(this)) this.#context.canvas.recall();
  }

  async capture(scene: Scene, camera: Camera, width: number, height: number): Promise<ImageData> {
    const { capture } = await lazy(() => import('./capture.js'));
    this.#sight = { camera, aspect: width / height };
    await this.prepare(scene);
    if (this.#context.lost || this.#destroyed) {
      throw new TaosError('device-lost', 'The GPU was lost while a picture was read.');
    }
    return capture(this.#renderer, camera, width, height);
  }

  async createDebugView(name: DebugViewName): Promise<DebugViewHandle> {
    const renderer = this.#renderer;
    const { debugViewFor } = await lazy(() => import('./debug/views.js'));
    const view = debugViewFor(name, renderer.frame);
    if (!view) this.#warn(limited(`debug="${name}"`));
    return handleOf(renderer, view);
  }

  async openXr(session: XRSession): Promise<XrDisplay> {
    const { XrLayer } = await lazy(() => import('./xr.js'));
    const renderer = this.#renderer;
    const layer = await XrLayer.open(this.#context, session);
    return (scene, eyes) => {
      if (!layer || this.#destroyed || this.#context.lost) return 'waiting';
      this.#context.canvas.recall();
      const waiting = this.#sync(scene, true).length > 0;
      if (!this.#failure && (!waiting || renderer.drawable)) {
        this.#attempt(scene, () => this.#counted(() => layer.draw(renderer, eyes)));
      }
      return waiting ? 'waiting' : renderer.updating ? 'refining' : 'settled';
    };
  }

  releaseTargets(): void {
    this.#context.canvas.forget(this);
    this.#renderer.releaseTargets();
  }

  destroy(): void {
    this.#destroyed = true;
    this.#context.lossListeners.delete(this.#onLost);
    lateImageListeners.delete(this.#onChange);
    this.#context.canvas.forget(this);
    this.#renderer.release();
  }

  #sync(scene: Scene, forXr = false): Promise<unknown>[] {
    this.#renderer.forXr = forXr;
    if (this.#failure?.structureVersion === scene.structureVersion) return [];
    this.#failure = undefined;
    const awaited = this.#attempt(scene, () => this.#renderer.sync(scene, this.#sight));
    this.#ready = awaited?.length === 0;
    return awaited ?? [];
  }

  #show(scene: Scene, camera: Camera, to: HTMLCanvasElement, moving: boolean): void {
    const renderer = this.#renderer;
    const draw = (width: number, height: number): boolean => {
      if (!this.#ready || this.#context.lost) return false;
      renderer.inMotion = this.#inMotion;
      this.#attempt(scene, () => renderer.drawFrom(camera, width, height, to.width / to.height));
      renderer.inMotion = false;
      return !this.#failure;
    };
    this.#counted(() => this.#context.canvas.show(this, { to, scale: this.#scale, moving, draw }));
  }

  #counted(draw: () => void): void {
    const renderer = this.#renderer;
    const { info } = this.#context.renderer;
    info.reset();
    draw();
    this.#counts.draws = info.render.calls;
    this.#counts.triangles = info.render.triangles;
    this.#counts.framesDrawn++;
    renderer.showing = renderer.frame.mirror.drawables.length > 0;
  }

  /** After a failure, the scene is given up until its structure changes. */
  #attempt<Result>({ structureVersion }: Scene, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (cause) {
      const error = drawingError(cause, 'webgl-unavailable');
      this.#renderer.release();
      this.#ready = false;
      this.#failure = { error, structureVersion };
      this.#client.onError(error);
      return undefined;
    }
  }

  #warn(warning: Warning): void {
    if (this.#destroyed || this.#warned.has(warning.message)) return;
    this.#warned.add(warning.message);
    this.#client.onWarning(warning);
  }
}

export const requestWebGlBackend: RequestBackend = async () => {
  const context = sharedContext();
  return (client) => new WebGlBackend(context, client);
};
