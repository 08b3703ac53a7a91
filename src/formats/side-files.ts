import { lazy } from '../base/lazy.js';
import type { DownloadMeter } from './download.js';
import type { Origin, PutOff, SiblingLoader, SiblingRequest } from './siblings.js';
import { stallError } from './watchdog.js';

/** The files that one model names, some of which may come after it has been read. */
export class SideFiles {
  /** The URIs whose files were not at the place that they name. */
  readonly strays = new Set<string>();
  /** How to put off each file that is on its way, by URI. */
  readonly underWay = new Map<string, PutOff>();
  #loader?: Promise<SiblingLoader>;
  readonly #loads: Promise<unknown>[] = [];
  /** The files that a reader has stopped waiting for, by URI. */
  readonly #overdue = new Map<string, Promise<Uint8Array>>();
  readonly #arrivals: Promise<unknown>[] = [];

  constructor(
    private readonly model: string,
    readonly origin: Origin,
    readonly meter: DownloadMeter,
  ) {}

  /** Waits for as long as it takes. Only a file with a `size` is essential. */
  load(uri: string, request?: SiblingRequest): Promise<Uint8Array> {
    const { model, origin, meter } = this;
    this.#loader ??= lazy(() => import('./siblings.js')).then(({ siblingLoader }) =>
      siblingLoader(model, origin, meter, this.underWay),
    );
    const onStray = (): void => void this.strays.add(uri);
    const bytes = this.#loader.then((load) => load(uri, { ...request, onStray }));
    this.track(bytes);
    return bytes;
  }

  /** Keeps the load's downloads going until this one has ended. */
  track(download: Promise<unknown>): void {
    const ended = download.then(
      () => {},
      () => this.meter.options.onIncomplete?.(),
    );
    this.#loads.push(ended);
  }

  async unlessStalled(uri: string): Promise<Uint8Array> {
    const loading = this.#overdue.get(uri) ?? this.load(uri);
    const bytes = await Promise.race([loading, this.whenStalled()]);
    if (bytes) return bytes;
    this.#overdue.set(uri, loading);
    this.#arrivals.push(loading);
    this.meter.options.onIncomplete?.();
    throw stallError(`${uri.slice(0, 200)} of ${this.model}`);
  }

  async whenStalled(): Promise<void> {
    // Once the loader is there the requests are made, and an earlier stall no longer counts.
    await this.#loader?.catch(() => {});
    return this.meter.watchdog.whenStalled();
  }

  /** Resolves to true when a file has come that the last reading did without, if one does. */
  nextArrival(): Promise<boolean> {
    return Promise.any(this.#arrivals.splice(0)).then(
      () => true,
      () => false,
    );
  }

  ended(): Promise<unknown> {
    return Promise.all(this.#loads);
  }
}
