import type { ReactiveController } from '@lit/reactive-element';
import { messageOf, TaosError } from '../../base/errors.js';
import { sharedDevice } from '../../gpu/shared-device.js';
import { Renderer } from '../../render/renderer.js';
import { sleep } from './frame-loop.js';
import type { Stats } from './measures.js';
import type { ViewerStage } from './viewer-stage.js';

/** Waits before each try for a new device: the GPU process takes a moment to restart. */
const RETRY_MILLISECONDS = [0, 100, 500, 2000];
const REVIVAL_MILLISECONDS = 3000;
/** This many losses, each soon after the last, mean that drawing itself brings the device down. */
const MAX_LOSSES_IN_A_ROW = 12;
const SOON_MILLISECONDS = 10_000;

/** `device.lost` cannot be unsubscribed from, so it must not hold the elements itself. */
const lossListeners = new WeakMap<GPUDevice, Set<() => void>>();

function onLoss(device: GPUDevice, listener: () => void): () => void {
  if (!lossListeners.has(device)) awaitLoss(device, new Set());
  const listeners = lossListeners.get(device)!.add(listener);
  return () => listeners.delete(listener);
}

function awaitLoss(device: GPUDevice, listeners: Set<() => void>): void {
  lossListeners.set(device, listeners);
  void device.lost.then(() => [...listeners].forEach((listener) => listener()));
}

/** Keeps a renderer on the stage while the element needs one, through any loss of the device. */
export class DeviceLink implements ReactiveController {
  readonly #stage: ViewerStage;
  #connecting?: Promise<void>;
  #unwatch?: () => void;
  /** Drawn by renderers that are gone. */
  #earlierFrames = 0;
  #losses = 0;
  #lastLoss = 0;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    stage.host.addController(this);
    stage.on('unseen', () =>
      stage.host.isConnected ? stage.renderer?.releaseTargets() : this.drop(),
    );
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
    } = this.#stage.renderer?.stats ?? {};
    return { draws, triangles, gpuBytes, framesDrawn: framesDrawn + this.#earlierFrames };
  }

  /** Resolves once the stage has a renderer or an error. */
  connect(afterLoss = false): Promise<void> {
    if (!this.#stage.renderer && !this.#stage.error && !this.#connecting) {
      this.#stage.track((this.#connecting = this.#acquire(afterLoss)));
    }
    return this.#connecting ?? Promise.resolve();
  }

  async #acquire(afterLoss: boolean): Promise<void> {
    const stage = this.#stage;
    try {
      const device = await (afterLoss ? this.#replacement() : sharedDevice());
      this.#connecting = undefined;
      if (!stage.host.isConnected && !stage.demanded) return;
      const renderer = (stage.renderer = new Renderer(device));
      renderer.settings = stage.settings;
      renderer.onWarning = (warning) => stage.warn(warning);
      this.#unwatch = onLoss(device, () => this.#lost());
      stage.notify('renderer');
      stage.invalidate();
    } catch (error) {
      // Gives the page's scripts a chance to listen: without WebGPU, the refusal is immediate.
      await sleep(20);
      this.#connecting = undefined;
      stage.fail(error);
      if (afterLoss && this.#losses < MAX_LOSSES_IN_A_ROW && stage.loaded) void this.#revive(error);
    }
  }

  /** Keeps asking, at leisure, for as long as the error stands. */
  async #revive(error: unknown): Promise<void> {
    const stage = this.#stage;
    while (stage.error === error && stage.host.isConnected) {
      await sleep(REVIVAL_MILLISECONDS);
      if ((await sharedDevice().catch(() => {})) && stage.error === error) {
        stage.set({ error: undefined });
        void this.connect();
      }
    }
  }

  async #replacement(): Promise<GPUDevice> {
    let reason = 'it is lost again and again.';
    for (const delay of this.#losses < MAX_LOSSES_IN_A_ROW ? RETRY_MILLISECONDS : []) {
      await sleep(delay);
      try {
        return await sharedDevice();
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
    if (!stage.renderer) return;
    this.#unwatch?.();
    this.#earlierFrames += stage.renderer.stats.framesDrawn;
    stage.renderer.destroy();
    stage.tree.canvas.getContext('webgpu')?.unconfigure();
    stage.renderer = undefined;
  }
}
