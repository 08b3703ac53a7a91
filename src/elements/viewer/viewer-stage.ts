import type { LitElement } from 'lit';
import { isBrowserFault, messageOf, TaosError, type Warning } from '../../base/errors.js';
import { unlessAborted } from '../../base/signals.js';
import type { LoadOptions } from '../../formats/load-options.js';
import { homeBeside } from '../../formats/request.js';
import { defaultSettings, type Backend } from '../../render/backend.js';
import { Camera } from '../../scene/camera.js';
import type { Model } from '../../scene/model.js';
import { SceneNode } from '../../scene/node.js';
import { Scene } from '../../scene/scene.js';
import type { Stage, StageEvent, Ticker } from '../stage.js';
import { initialValues, warnOfValue } from '../values/attributes.js';
import { ATTRIBUTES, type AttributeName, type Values } from './attributes.js';
import type { EventDetails } from './events.js';
import { sleep } from './frame-loop.js';
import { pageSettings } from './page-settings.js';
import { SecondChances } from './second-chances.js';
import { ShadowTree } from './shadow-tree.js';
import type { UpdateOrder } from './update-order.js';

/** Notifications whose order does not matter. All that does is in `UpdateOrder`. */
type Topic =
  | StageEvent
  /** Something in the scene was changed. */
  | 'invalidate'
  /** `onScreen`, `uncovered`, `loaded`, `error` or `demanded` was set, or an update ended. */
  | 'state';

export type Host = LitElement & {
  requestInit?: RequestInit | null;
  performUpdate(): void;
};

/** The state that the controllers of one `<taos-model>` share. */
export class ViewerStage implements Stage {
  readonly content = new SceneNode('content');
  readonly surroundings = new SceneNode('surroundings');
  readonly scene = new Scene().add(this.content).add(this.surroundings);
  readonly camera = new Camera();
  readonly settings = defaultSettings();
  readonly tree: ShadowTree;
  /** The parsed attributes. */
  readonly values: Values = initialValues(ATTRIBUTES);
  readonly tickers = new Set<Ticker>();
  readonly pending = new Set<Promise<unknown>>();
  backend: Backend | undefined;
  model: Model | undefined;
  width = 300;
  height = 150;
  /** Whether `width` and `height` come from the page's layout yet. */
  measured = false;
  onScreen = false;
  /** Whether the poster is out of the way. */
  uncovered = false;
  /** Whether a WebXR session has the scene. It then moves the camera and asks for the frames. */
  presenting = false;
  loaded = false;
  timeScale = 1;
  carry: Stage['carry'];
  error: TaosError | undefined;
  /** How many calls are waiting for the picture, which is then drawn even off screen. */
  demanded = 0;

  readonly #listeners: Partial<Record<Topic, Set<() => void>>> = {};
  readonly #warned = new Set<string>();
  readonly #secondChances: SecondChances;
  /** The attributes for the next update. Undefined while none is due. */
  #changed? = new Set<AttributeName>();
  #updating = false;
  #downloadsHeld = false;

  constructor(
    readonly host: Host,
    readonly order: UpdateOrder,
  ) {
    this.tree = new ShadowTree(host);
    this.#secondChances = new SecondChances(host);
  }

  get overlay(): HTMLElement {
    return this.tree.hotspots;
  }

  /** Whether people can see the content. */
  get visible(): boolean {
    return this.presenting || (this.onScreen && this.uncovered);
  }

  /** Whether nobody looks at the picture and no call waits for it. */
  get unseen(): boolean {
    return !this.onScreen && !this.demanded;
  }

  /** Whether downloads should start. */
  get wanted(): boolean {
    // Until the update has ended, it is not known what to download.
    if (this.#changed || this.#downloadsHeld) return false;
    const { loading, reveal } = this.values;
    const due = loading === 'eager' || (this.onScreen && (reveal !== 'manual' || this.uncovered));
    return this.demanded > 0 || (this.host.isConnected && due);
  }

  whenWanted(): Promise<void> {
    return new Promise((resolve) => {
      if (this.wanted) return resolve();
      const stop = this.on('state', () => this.wanted && (stop(), resolve()));
    });
  }

  /** Keeps the element loading and drawing, wherever it is, until `work` has ended. */
  async demand<Result>(work: () => Promise<Result>): Promise<Result> {
    this.demanded++;
    this.order.stateChanged();
    try {
      return await work();
    } finally {
      this.demanded--;
      this.order.stateChanged();
    }
  }

  invalidate(): void {
    this.order.sceneChanged();
  }

  /** Asks for a frame without saying that the content has changed. */
  wake(): void {
    this.order.frameWanted();
  }

  restyle(what: 'looks' | 'linework'): void {
    this.order.styleChanged(what);
  }

  reframe(): void {
    this.order.extentChanged();
  }

  track(work: Promise<unknown>): void {
    const forget = (): boolean => this.pending.delete(ended);
    const ended: Promise<unknown> = work.then(forget, forget);
    this.pending.add(ended);
  }

  use<Module, Result>(
    loading: Promise<Module>,
    start: (module: Module) => Result | Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result | undefined> {
    const work = loading.then(
      start,
      (error) => void this.warn({ code: 'network', message: messageOf(error) }),
    );
    this.track(unlessAborted(work, signal));
    return work;
  }

  retryLater(retry: () => void): void {
    this.#secondChances.add(retry);
  }

  /** Waits for `work`, but aborts it and rejects if the host leaves the page and is not just moved. */
  async whileInPage(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { host } = this;
    const stopper = new AbortController();
    const hostDisconnected = async (): Promise<void> => {
      await sleep();
      if (!host.isConnected)
        stopper.abort(new DOMException('The element left the page.', 'AbortError'));
    };
    const controller = { hostDisconnected };
    host.addController(controller);
    try {
      await unlessAborted(work(stopper.signal), stopper.signal);
    } finally {
      host.removeController(controller);
    }
  }

  warn({ code, message }: Warning): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    console.warn(message);
    const raise = (): void => this.emit('warning', { code, message });
    // Attributes in markup are read before the page's scripts have had a chance to listen.
    const later = this.host.hasUpdated ? Promise.resolve() : sleep();
    this.track(later.then(raise));
  }

  /** Reports an attribute that names nothing in the model. */
  warnOfName(attribute: string, names: string[]): void {
    const advice = `The model has ${names.length ? JSON.stringify(names.slice(0, 20)) : 'none'}.`;
    warnOfValue(this.host, attribute, advice, (warning) => this.warn(warning));
  }

  /** Lets the next model raise warnings that the last one raised. */
  forgetWarnings(): void {
    this.#warned.clear();
  }

  fail(cause: unknown): void {
    if (cause === this.error) return;
    // The loader lets through only the reason with which the page aborted `requestInit.signal`.
    const aborted = this.host.requestInit?.signal?.aborted;
    const error =
      cause instanceof TaosError
        ? cause
        : new TaosError(aborted ? 'network' : 'invalid-model', messageOf(cause), { cause });
    const { code, message } = error;
    // The element does not show this message, as it is not for visitors.
    if (isBrowserFault(error)) console.error(message);
    this.set({ error });
    const type = this.loaded ? 'renderfailure' : 'loadfailure';
    this.emit('error', { type, code, message, sourceError: error });
  }

  set(state: Partial<Pick<ViewerStage, 'onScreen' | 'uncovered' | 'loaded' | 'error'>>): void {
    Object.assign(this, state);
    this.order.stateChanged();
  }

  emit<Type extends keyof EventDetails>(type: Type, detail?: EventDetails[Type]): void {
    // A listener finds the shadow tree as the event says, and so can focus what a slot now shows.
    if (!this.#changed && !this.#updating) this.host.performUpdate();
    this.host.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** The URL that `load()` was given, and the `src` that it replaced. A new `src` ends it. */
  given?: { url: string | undefined; src: string | null };

  loadOptions(): LoadOptions {
    const { src, withCredentials } = this.values;
    const credentials = withCredentials ? 'include' : 'same-origin';
    const options: LoadOptions = {
      requestInit: { credentials, ...this.host.requestInit },
      mapUrl: pageSettings.mapUrl,
      limits: { ...pageSettings.limits },
    };
    const model = this.given?.src === src ? this.given.url : src;
    return { ...options, home: homeBeside(model || undefined, options) };
  }

  addTicker(ticker: Ticker): () => void {
    this.tickers.add(ticker);
    this.invalidate();
    return () => void this.tickers.delete(ticker);
  }

  on(topic: Topic, listener: () => void): () => void {
    const listeners = (this.#listeners[topic] ??= new Set()).add(listener);
    return () => void listeners.delete(listener);
  }

  notify(topic: Topic): void {
    this.#listeners[topic]?.forEach(call);
  }

  /** Has the controllers run in the host's next update, and tells them that `attribute` was set. */
  requestUpdate(attribute?: AttributeName): void {
    this.#changed ??= new Set();
    if (attribute) this.#changed.add(attribute);
    this.host.requestUpdate();
  }

  /** Runs the controllers if they are due, and again if an event's listener sets an attribute. */
  update(): void {
    this.#updating = true;
    try {
      while (this.#changed) {
        const changed = this.#changed;
        this.#changed = undefined;
        this.order.attributesChanged((...names) => names.some((name) => changed.has(name)));
      }
    } finally {
      this.#updating = false;
    }
  }

  /** `wanted` is false while `work` runs. */
  holdDownloads(work: () => void): void {
    const held = this.#downloadsHeld;
    this.#downloadsHeld = true;
    try {
      work();
    } finally {
      this.#downloadsHeld = held;
    }
  }
}

function call(listener: () => void): void {
  listener();
}
