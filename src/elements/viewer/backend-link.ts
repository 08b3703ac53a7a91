import type { ReactiveController } from 'lit';
import { messageOf, TaosError } from '../../base/errors.js';
import type { BackendName, RequestBackend } from '../../render/backend.js';
import { requestWebGpuBackend } from '../../render/webgpu-backend.js';
import { sleep } from './frame-loop.js';
import type { Stats } from './measures.js';
import type { ViewerStage } from './viewer-stage.js';

/** Waits before each try for a new device: the GPU process takes a moment to restart. */
const RETRY_MILLISECONDS = [0, 100, 500, 2000];
const REVIVAL_MILLISECONDS = 3000;
/** This many losses, each soon after the last, mean that drawing itself brings the device down. */
const MAX_LOSSES_IN_A_ROW = 12;
const SOON_MILLISECONDS = 10_000;

/** The one place where the elements choose a backend. */
const requestBackend: RequestBackend = requestWebGpuBackend;

/** Whether this browser has a backend. */
export function canDraw(): Promise<boolean> {
  return requestBackend().then(Boolean, () => false);
}

/** Keeps a backend on the stage while the element needs one, through any loss of the device. */
export class BackendLink implements ReactiveController {
  readonly #stage: ViewerStage;
  readonly #onError: (error: TaosError) => void;
  #connecting?: Promise<void>;
  /** Frames drawn by backends that are gone. */
  #earlierFrames = 0;
  #losses = 0;
  #lastLoss = 0;

  /** `onError` hears why the backend cannot draw the scene. */
  constructor(stage: ViewerStage, onError: (error: TaosError) => void) {
    this.#stage = stage;
    this.#onError = onError;
    stage.host.addController(this);
  }

  hostConnected(): void {
    void this.connect();
  }

  get stats(): Stats {
    const {
      draws = 0,
      triangles = 0,
      gpuBytes = 0,
      framesDrawn = 0,
    } = this.#stage.backend?.stats ?? {};
    return { draws, triangles, gpuBytes, framesDrawn: framesDrawn + this.#earlierFrames };
  }

  /** Resolves once the stage has a backend or an error. */
  connect(afterLoss = false): Promise<void> {
    if (!this.#stage.backend && !this.#stage.error && !this.#connecting) {
      this.#stage.track((this.#connecting = this.#acquire(afterLoss)));
    }
    return this.#connecting ?? Promise.resolve();
  }

  /**
   * Keeps the element on this backend, whatever `backend` says, until the result is called.
   * Resolves once `stage.backend` is one. If it cannot be had, it rejects and nothing changes.
   */
  async hold(name: BackendName): Promise<() => void> {
    await this.connect();
    if (this.#stage.backend?.name === name) return () => {};
    throw new TaosError('webgpu-unavailable', `The ${name} backend is not available.`);
  }

  async #acquire(afterLoss: boolean): Promise<void> {
    const stage = this.#stage;
    try {
      const createBackend = await (afterLoss ? this.#replacement() : requestBackend());
      this.#connecting = undefined;
      if (!stage.host.isConnected && !stage.demanded) return;
      stage.backend = createBackend({
        settings: stage.settings,
        onWarning: (warning) => stage.warn(warning),
        onError: this.#onError,
        onChange: () => stage.wake(),
        onLost: () => this.#lost(),
      });
      stage.order.backendChanged();
    } catch (error) {
      // Gives the page's scripts a chance to listen: without WebGPU, the refusal is immediate.
      await sleep(20);
      this.#connecting = undefined;
      stage.fail(error);
      if (afterLoss && this.#losses < MAX_LOSSES_IN_A_ROW && stage.loaded) void this.#revive(error);
    }
  }

  /** Asks for a device every few seconds, for as long as the element shows this error. */
  async #revive(error: unknown): Promise<void> {
    const stage = this.#stage;
    while (stage.error === error && stage.host.isConnected) {
      await sleep(REVIVAL_MILLISECONDS);
      if ((await canDraw()) && stage.error === error) {
        stage.set({ error: undefined });
        void this.connect();
      }
    }
  }

  async #replacement(): ReturnType<RequestBackend> {
    let reason = 'it is lost again and again.';
    for (const delay of this.#losses < MAX_LOSSES_IN_A_ROW ? RETRY_MILLISECONDS : []) {
      await sleep(delay);
      try {
        return await requestBackend();
      } catch (error) {
        reason = messageOf(error);
      }
    }
    throw new TaosError('device-lost', `The GPU device cannot be restored: ${reason}`);
  }

  #lost(): void {
    const now = performance.now();
    this.#losses = now - this.#lastLoss < SOON_MILLISECONDS ? this.#losses + 1 : 1;
    this.#lastLoss = now;
    this.drop();
    void this.connect(true);
  }

  drop(): void {
    const stage = this.#stage;
    if (!stage.backend) return;
    this.#earlierFrames += stage.backend.stats.framesDrawn;
    stage.backend.destroy();
    stage.backend = undefined;
  }
}
