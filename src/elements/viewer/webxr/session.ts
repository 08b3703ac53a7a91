import type { TemplateResult } from 'lit';
import { messageOf } from '../../../base/errors.js';
import { follow, unlessAborted } from '../../../base/signals.js';
import type { Backend, XrDisplay } from '../../../render/backend.js';
import type { EventDetails } from '../events.js';
import type { Viewer } from '../viewer.js';
import { Input } from './input.js';
import { Overlay } from './overlay.js';
import { RoomLight } from './room-light.js';
import { DEPTH_RANGE, Staging } from './staging.js';

/** A device takes some frames to find its bearings, and is not said to have lost them meanwhile. */
const STARTING_FRAMES = 30;

type Report = (status: EventDetails['ar-status']['status']) => void;

/** Shows an element's scene in a WebXR session that was granted, until either of them ends. */
export class Session {
  readonly #viewer: Viewer;
  readonly #xr: XRSession;
  readonly #report: Report;
  readonly #overlay: Overlay;
  /** Aborts when the session is over, for whatever reason. */
  readonly #stopper: AbortController;
  /** What was changed for the session, to be undone from last to first. */
  readonly #undo: (() => void)[] = [];
  #room!: XRReferenceSpace;
  #staging!: Staging;
  /** The backend that `#display` draws with, or is being opened on. */
  #backend?: Backend;
  #display?: XrDisplay;
  #started = false;
  #failure?: unknown;
  #tracking = true;
  #frames = 0;
  #lastFrame = 0;

  /** `ended` tells of the session's end, which may come before this code has. */
  constructor(viewer: Viewer, xr: XRSession, ended: AbortSignal, report: Report) {
    this.#viewer = viewer;
    this.#xr = xr;
    this.#report = report;
    this.#stopper = follow(ended);
    this.#overlay = new Overlay(viewer.stage, () => this.#stopper.abort());
  }

  render(): TemplateResult {
    return this.#overlay.render();
  }

  /**
   * Resolves once the session runs, or if it was ended first, and rejects if it cannot be started.
   * `onEnd` is called when the element is back as it was.
   */
  start(onEnd: () => void): Promise<void> {
    const { stage } = this.#viewer;
    return new Promise((resolve, reject) => {
      const run = async (): Promise<void> => {
        await this.#run(resolve);
        onEnd();
        if (this.#started) this.#announceEnd();
        else if (this.#failure) reject(this.#failure);
        else resolve();
      };
      void stage.demand(run);
    });
  }

  async #run(onStart: () => void): Promise<void> {
    const { stage } = this.#viewer;
    const stopper = this.#stopper;
    const { signal } = stopper;
    const over = new Promise<void>((resolve) => {
      if (signal.aborted) resolve();
      signal.addEventListener('abort', () => resolve());
    });
    const stop = (): void => stopper.abort();
    if (!stage.host.isConnected) stop();
    stage.whileInPage(() => over).catch(stop);
    // It rejects if the browser has ended the session already.
    const ending = over.then(() => this.#xr.end()).catch(() => {});
    try {
      await this.#begin(signal);
      this.#started = true;
      this.#xr.requestAnimationFrame(this.#onFrame);
      stage.host.setAttribute('ar-tracking', 'tracking');
      this.#report('session-started');
      onStart();
    } catch (error) {
      this.#fail(error);
    }
    await ending;
    for (const undo of this.#undo.reverse()) undo();
  }

  async #begin(signal: AbortSignal): Promise<void> {
    const viewer = this.#viewer;
    const { stage, presenter } = viewer;
    const xr = this.#xr;
    const onWall = stage.values.arPlacement === 'wall';
    signal.throwIfAborted();
    this.#overlay.show();
    stage.presenting = true;
    this.#undo.push(() => {
      stage.presenting = false;
      this.#overlay.hide();
      presenter.viewport.measure();
      viewer.camera.source = 'none';
      stage.order.resized();
    });
    const held = presenter.link.hold('webgl');
    this.#undo.push(
      () =>
        void held.then(
          (release) => release(),
          () => {},
        ),
    );
    await unlessAborted(held, signal);
    if (stage.error) throw stage.error;

    this.#room = await xr.requestReferenceSpace('local');
    const input = new Input(xr, this.#room);
    await unlessAborted(Promise.all([input.startHitTests(onWall), this.#openDisplay()]), signal);
    // The element gets a new backend after a lost context, and after a model that failed.
    const followBackend = (): void => {
      if (stage.backend !== this.#backend) this.#openDisplay().catch((error) => this.#fail(error));
    };
    this.#undo.push(stage.on('invalidate', followBackend));
    followBackend();
    void xr.updateRenderState(DEPTH_RANGE);
    const light = stage.values.xrEnvironment ? new RoomLight(xr, this.#room) : undefined;
    this.#staging = new Staging(viewer, input, onWall, light);
    this.#undo.push(() => this.#staging.restore());
  }

  async #openDisplay(): Promise<void> {
    const { stage } = this.#viewer;
    const backend = (this.#backend = stage.backend);
    this.#display = undefined;
    const display = await backend?.openXr!(this.#xr);
    if (backend === this.#backend) this.#display = display;
  }

  #fail(error: unknown): void {
    if (this.#stopper.signal.aborted) return;
    this.#failure = error;
    this.#stopper.abort();
  }

  readonly #onFrame = (now: number, frame: XRFrame): void => {
    if (this.#stopper.signal.aborted) return;
    this.#xr.requestAnimationFrame(this.#onFrame);
    try {
      this.#draw(now, frame);
    } catch (error) {
      this.#fail(error);
    }
  };

  #draw(now: number, frame: XRFrame): void {
    const { stage, presenter } = this.#viewer;
    const staging = this.#staging;
    const { placed } = staging;
    // Once something is placed, the page may offer another model in the place of one that failed.
    if (stage.error && !placed) throw stage.error;
    const seconds = this.#frames++ ? (now - this.#lastFrame) / 1000 : 0;
    this.#lastFrame = now;

    const pose = frame.getViewerPose(this.#room);
    const eyes = pose ? staging.update(frame, pose, seconds) : [];
    this.#overlay.fit(eyes[0]?.projectionMatrix);
    const display = stage.backend === this.#backend ? this.#display : undefined;
    if (display) {
      presenter.present(now, () => {
        const status = display(stage.scene, eyes);
        // The eye moves on while something is awaited, and the hotspots have to follow it.
        if (status === 'waiting') stage.order.afterFrame();
        return status;
      });
    }

    if (!!pose !== this.#tracking && this.#frames > STARTING_FRAMES) this.#track(!!pose);
    if (staging.placed && !placed) this.#report('object-placed');
    if (eyes.length > 0) {
      stage.emit('camera-change', { source: staging.moved ? 'user-interaction' : 'none' });
    }
  }

  #track(tracking: boolean): void {
    const { stage } = this.#viewer;
    const status = tracking ? 'tracking' : 'not-tracking';
    this.#tracking = tracking;
    stage.host.setAttribute('ar-tracking', status);
    stage.emit('ar-tracking', { status });
  }

  #announceEnd(): void {
    const { stage } = this.#viewer;
    stage.host.removeAttribute('ar-tracking');
    this.#report('not-presenting');
    if (!this.#failure) return;
    const message = `<taos-model> had to leave AR: ${messageOf(this.#failure)}`;
    stage.warn({ code: 'ar-unavailable', message });
    this.#report('failed');
  }
}
