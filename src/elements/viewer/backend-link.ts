import type { ReactiveController } from 'lit';
import { messageOf, TaosError } from '../../base/errors.js';
import { OwnFileError } from '../../base/lazy.js';
import type { Backend, BackendName } from '../../render/backend.js';
import {
  abandonWebGpu,
  canDraw,
  choiceFor,
  choiceListeners,
  requestBackend,
  type BackendChoice,
  type BackendOffer,
} from './backend-choice.js';
import { sleep } from './frame-loop.js';
import type { Stats } from './measures.js';
import type { ViewerStage } from './viewer-stage.js';

/** Waits before each try for a new device: the GPU process takes a moment to restart. */
const RETRY_MILLISECONDS = [0, 100, 500, 2000];
const REVIVAL_MILLISECONDS = 3000;
/** After this many losses, each soon after the last, `auto` leaves WebGPU. */
const LOSSES_BEFORE_MOVING = 3;
/** With no other backend to move to, this many mean that drawing itself brings the device down. */
const MAX_LOSSES_IN_A_ROW = 12;
const SOON_MILLISECONDS = 30_000;

/** Keeps the right backend on the stage while the element needs one, through any loss of the device. */
export class BackendLink implements ReactiveController {
  readonly #stage: ViewerStage;
  readonly #onError: (error: TaosError) => void;
  readonly #holds = new Set<{ name: BackendName }>();
  #connecting?: Promise<void>;
  /** The choice that the stage's backend was made for. */
  #chosenFor?: BackendChoice;
  #lastName?: BackendName;
  /** A backend that was replaced. It keeps its picture on screen until the next has drawn. */
  #outgoing?: Backend;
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
    choiceListeners.add(this.followChoice);
    void this.connect();
  }

  hostDisconnected(): void {
    choiceListeners.delete(this.followChoice);
  }

  get stats(): Stats {
    const { backend } = this.#stage;
    const { draws = 0, triangles = 0, gpuBytes = 0, framesDrawn = 0 } = backend?.stats ?? {};
    return {
      backend: backend?.name ?? null,
      draws,
      triangles,
      gpuBytes,
      framesDrawn: framesDrawn + this.#earlierFrames,
    };
  }

  get #choice(): BackendChoice {
    return [...this.#holds].pop()?.name ?? choiceFor(this.#stage.values.backend);
  }

  /** Resolves once the stage has the chosen backend or an error. */
  connect(afterLoss = false): Promise<void> {
    const stage = this.#stage;
    const suited = stage.backend && this.#chosenFor === this.#choice;
    if (!suited && !stage.error && !this.#connecting) {
      stage.track((this.#connecting = this.#acquire(afterLoss)));
    }
    return this.#connecting ?? Promise.resolve();
  }

  /** Changes the backend, if the element has one and the choice is no longer the same. */
  readonly followChoice = (): void => {
    if (this.#stage.backend) void this.connect();
  };

  /**
   * Keeps the element on this backend, whatever `backend` says, until the result is called.
   * Resolves once `stage.backend` is one. If it cannot be had, it rejects and nothing changes.
   */
  async hold(name: BackendName): Promise<() => void> {
    const stage = this.#stage;
    await requestBackend(name);
    const hold = { name };
    const release = (): void => {
      this.#holds.delete(hold);
      this.followChoice();
    };
    this.#holds.add(hold);
    await this.connect();
    if (stage.backend?.name === name) return release;
    release();
    throw stage.error ?? new DOMException('The element left the page.', 'AbortError');
  }

  /** Moves to WebGL if the backend's error shows WebGPU to be broken, and the page allows it. */
  async moveOnFrom(error: unknown): Promise<void> {
    if (!(error instanceof TaosError && error.code === 'webgpu-unavailable')) return;
    await this.#leaveWebGpu(error.message);
    await this.connect();
  }

  /** The new backend has drawn, so its canvas takes the place of the old one's. */
  afterFrame(): void {
    if (this.#stage.tree.showNextCanvas()) this.#stage.order.canvasChanged();
    this.#destroyOutgoing();
  }

  drop(): void {
    this.#detach()?.destroy();
    this.#destroyOutgoing();
  }

  async #acquire(afterLoss: boolean): Promise<void> {
    const stage = this.#stage;
    const choice = this.#choice;
    try {
      const offer = await (afterLoss ? this.#replacement() : requestBackend(choice));
      this.#connecting = undefined;
      if (!stage.host.isConnected && !stage.demanded) return;
      if (choice !== this.#choice) return this.connect();
      this.#chosenFor = choice;
      if (offer.name !== stage.backend?.name) this.#install(offer);
    } catch (error) {
      // Gives the page's scripts a chance to listen: without either API, the refusal is immediate.
      await sleep(20);
      if (afterLoss) await this.#leaveWebGpu(messageOf(error));
      this.#connecting = undefined;
      if (choice !== this.#choice) return this.connect();
      this.drop();
      stage.fail(error);
      if (error instanceof OwnFileError) {
        stage.retryLater(() => stage.error === error && stage.order.backendWorthAnotherTry());
      }
      if (afterLoss && this.#losses < MAX_LOSSES_IN_A_ROW && stage.loaded) void this.#revive(error);
    }
  }

  #install({ name, create }: BackendOffer): void {
    const stage = this.#stage;
    const previous = this.#detach();
    // If one is going out already, the picture on screen is that one's.
    if (this.#outgoing) previous?.destroy();
    else this.#outgoing = previous;
    if (this.#lastName) stage.tree.startNextCanvas();
    if (name !== this.#lastName) this.#losses = 0;
    this.#lastName = name;
    const backend: Backend = create({
      settings: stage.settings,
      onWarning: (warning) => stage.warn(warning),
      onError: (error) => backend === stage.backend && this.#onError(error),
      onProgress: (progress) => stage.emit('trace-progress', { progress }),
      onChange: () => stage.wake(),
      onLost: () => backend === stage.backend && this.#lost(),
    });
    stage.backend = backend;
    stage.order.backendChanged();
  }

  async #leaveWebGpu(reason: string): Promise<void> {
    const free = this.#lastName === 'webgpu' && this.#choice === 'auto';
    if (!free || !(await abandonWebGpu())) return;
    const message = `Drawing with WebGL, since WebGPU has failed. ${reason}`;
    this.#stage.warn({ code: 'quality-reduced', message });
  }

  /** Asks for a device every few seconds, for as long as the element shows this error. */
  async #revive(error: unknown): Promise<void> {
    const stage = this.#stage;
    while (stage.error === error && stage.host.isConnected) {
      await sleep(REVIVAL_MILLISECONDS);
      if ((await canDraw(this.#choice)) && stage.error === error) {
        stage.order.backendWorthAnotherTry();
      }
    }
  }

  /** Another backend of the kind that was lost, unless that is lost too often. */
  async #replacement(): Promise<BackendOffer> {
    let reason = 'it is lost again and again.';
    if (this.#losses >= LOSSES_BEFORE_MOVING)
      await this.#leaveWebGpu('Its device keeps being lost.');
    for (const delay of this.#losses < MAX_LOSSES_IN_A_ROW ? RETRY_MILLISECONDS : []) {
      await sleep(delay);
      const choice = this.#choice;
      try {
        return await requestBackend(choice === 'auto' ? this.#lastName! : choice);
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

  /** Takes the backend off the stage. */
  #detach(): Backend | undefined {
    const { backend } = this.#stage;
    this.#earlierFrames += backend?.stats.framesDrawn ?? 0;
    this.#stage.backend = undefined;
    return backend;
  }

  #destroyOutgoing(): void {
    this.#outgoing?.destroy();
    this.#outgoing = undefined;
  }
}
