import { OwnFileError } from '../../base/lazy.js';
import { nextTask } from '../../base/time-slicer.js';
import type { Backend, FrameStatus } from '../../render/backend.js';
import { AdaptiveResolution } from './adaptive-resolution.js';
import { BackendLink } from './backend-link.js';
import { windowOf } from './dom.js';
import { requestFrame, sleep } from './frame-loop.js';
import type { ViewerStage } from './viewer-stage.js';
import { Viewport } from './viewport.js';

/** Content that a script changes in this many frames while a call waits counts as moving. */
const RESTLESS_FRAMES = 6;

const LOSS_REPORT_MILLISECONDS = 50;

interface Waiter {
  /** How many more changed frames to put up with. At 0, any drawn frame will do. */
  patience: number;
  resolve(): void;
}

/** Decides when to draw, and tells those who wait when the picture is there. */
export class Presenter {
  readonly viewport: Viewport;
  readonly link: BackendLink;
  /** Whether the canvas holds the finished picture of a scene at rest. */
  settled = false;

  readonly #stage: ViewerStage;
  readonly #resolution: AdaptiveResolution;
  readonly #waiters = new Set<Waiter>();
  /** An element that has never had anything to show draws nothing. */
  #started = false;
  /** Whether the scene has changed since the last drawn frame. */
  #changed = false;
  #paused = 0;
  /** The time of the last frame, or 0 if the loop stopped after it. */
  #lastFrame = 0;
  /** The backend whose `prepare()` is awaited. No frame is drawn meanwhile. */
  #preparing?: Backend;
  /** Pending while a backend's error is held back in case a device loss explains it. */
  #refusal?: Promise<void>;
  /** The scene's structure when the backend gave up on it. */
  #refusedStructure?: number;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    this.viewport = new Viewport(stage);
    this.link = new BackendLink(stage, (error) => this.#refuse(error));
    this.#resolution = new AdaptiveResolution(stage);
  }

  sceneChanged(): void {
    this.#changed = true;
    // The change may have taken away the very thing that is awaited, such as a stalled texture.
    this.#preparing = undefined;
    this.schedule();
  }

  stateChanged(): void {
    if (this.#stage.error) this.#release(true);
    this.schedule();
  }

  /** Resolves once the scene as it is now has been drawn, or the stage has an error. */
  async nextPicture(patience = 0, onDrawn?: () => void): Promise<void> {
    const stage = this.#stage;
    this.#started = true;
    await this.link.connect();
    if (stage.error) return;
    await new Promise<void>((resolve) => {
      this.#waiters.add({ patience, resolve });
      if (patience) this.schedule();
      else this.#hurry();
    });
    const { backend } = stage;
    if (!stage.error && !this.#refusal) onDrawn?.();
    const rejected = (await backend?.finish()) === false;
    const refused = this.#refusal;
    await refused;
    // After a loss, a rejected frame or a refusal that no longer stands, the picture is still to come.
    if (backend !== stage.backend || refused || rejected)
      return this.nextPicture(patience, onDrawn);
  }

  /** Call it under `stage.demand()`. */
  whenSettled(): Promise<void> {
    const stage = this.#stage;
    return stage.whileInPage(async (signal) => {
      do {
        await stage.host.updateComplete;
        signal.throwIfAborted();
        this.viewport.measure();
        this.#retry();
        void this.link.connect();
        await Promise.all(stage.pending);
        signal.throwIfAborted();
        if (this.#started && !stage.pending.size) await this.nextPicture(RESTLESS_FRAMES);
        if (stage.error) throw stage.error;
      } while (stage.pending.size);
    });
  }

  /** Frees the GPU memory of a model that failed, and lets its error stand whatever changes. */
  giveUp(): void {
    this.#refusedStructure = undefined;
    this.link.drop();
  }

  /** Keeps the scene still and the backend free until `work` has ended. */
  async pauseFor<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#paused++;
    try {
      return await work();
    } finally {
      this.#paused--;
      this.schedule();
    }
  }

  /** Asks for a frame, if anyone would see it or is waiting for it. */
  schedule(): void {
    const awaited = this.#waiters.size > 0;
    if (this.#started && (awaited || this.#stage.visible || this.#stage.error)) {
      requestFrame(this.#frame, awaited, windowOf(this.#stage.host));
    }
  }

  /** A first picture does not wait for the page's next frame to start its uploads. */
  #hurry(): void {
    void nextTask().then(() => this.#frame(performance.now()));
  }

  /** A frame of a WebXR session, which `render` draws in the canvas's stead. */
  present(now: number, render: () => FrameStatus): void {
    this.#frame(now, render);
  }

  readonly #frame = (now: number, render?: () => FrameStatus): void => {
    const stage = this.#stage;
    if (stage.presenting && !render) return;
    const seconds = this.#lastFrame ? Math.max(now - this.#lastFrame, 0) / 1000 : 1 / 60;
    this.#lastFrame = 0;
    this.#retry();
    const { backend, visible } = stage;
    if (!backend || backend === this.#preparing || this.#paused || stage.error) return;
    if (!visible && !this.#waiters.size) return;
    try {
      if (this.#draw(backend, now, visible ? seconds : 0, render)) {
        this.#lastFrame = now;
        this.schedule();
      }
    } catch (error) {
      this.#refuse(error);
    }
  };

  /** Returns whether another frame is needed. */
  #draw(backend: Backend, now: number, seconds: number, render?: () => FrameStatus): boolean {
    const stage = this.#stage;
    const motion = stage.order.beforeFrame(seconds);
    const changed = this.#changed;

    const status = render?.() ?? backend.render(stage.scene, stage.camera, this.#fitCanvas());
    this.settled = status === 'settled' && motion === 'still';
    if (status === 'loading') this.#prepare(backend);
    if (status === 'loading' || status === 'waiting') return status === 'waiting';

    this.#changed = false;
    if (!render) {
      this.link.afterFrame();
      this.#resolution.measure(now, !this.settled && (motion !== 'still' || changed));
    }
    stage.order.afterFrame();
    this.#release(this.settled || motion === 'moving', changed);
    return !this.settled;
  }

  #fitCanvas(): HTMLCanvasElement {
    const canvas = this.#stage.tree.target;
    const { pixelWidth, pixelHeight } = this.viewport;
    this.#resolution.follow(pixelWidth / this.#stage.width);
    if (canvas.width !== pixelWidth) canvas.width = pixelWidth;
    if (canvas.height !== pixelHeight) canvas.height = pixelHeight;
    return canvas;
  }

  #release(all: boolean, changed = false): void {
    for (const waiter of this.#waiters) {
      if (changed) waiter.patience--;
      if (all || waiter.patience <= 0) {
        this.#waiters.delete(waiter);
        waiter.resolve();
      }
    }
  }

  #prepare(backend: Backend): void {
    const stage = this.#stage;
    const { structureVersion } = stage.scene;
    this.#preparing = backend;
    const resume = (): void => {
      if (this.#preparing === backend) this.#preparing = undefined;
      this.schedule();
    };
    const ready = (): void => {
      resume();
      if (!stage.loaded) this.#hurry();
    };
    backend.prepare(stage.scene).then(ready, (error: unknown) => {
      const current = backend === stage.backend;
      if (current && structureVersion === stage.scene.structureVersion) this.#refuse(error);
      resume();
    });
  }

  /** Reports a backend's error after a short wait: a dying device fails work before it says it is lost. */
  #refuse(error: unknown): void {
    const stage = this.#stage;
    const { backend } = stage;
    const { structureVersion } = stage.scene;
    const stands = (): boolean =>
      backend === stage.backend &&
      structureVersion === stage.scene.structureVersion &&
      !stage.error;
    const refusal = sleep(LOSS_REPORT_MILLISECONDS).then(async () => {
      if (stands()) await this.link.moveOnFrom(error);
      if (this.#refusal === refusal) this.#refusal = undefined;
      if (!stands()) return this.schedule();
      this.#refusedStructure = structureVersion;
      stage.fail(error);
      if (error instanceof OwnFileError) stage.retryLater(() => this.#startOver(error));
    });
    stage.track((this.#refusal = refusal));
  }

  /** A new backend asks again for the code that the last one missed. `Loading` retries a load itself. */
  #startOver(error: OwnFileError): void {
    const stage = this.#stage;
    if (stage.error !== error || !stage.loaded) return;
    stage.order.backendWorthAnotherTry();
  }

  /** Clears a backend's error once the scene's structure changes, as the cause may be gone. */
  #retry(): void {
    const stage = this.#stage;
    if (!stage.error) this.#refusedStructure = undefined;
    const refused = this.#refusedStructure;
    if (refused !== undefined && refused !== stage.scene.structureVersion) {
      this.#refusedStructure = undefined;
      stage.set({ error: undefined });
    }
  }
}
