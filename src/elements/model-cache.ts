import { loadModel } from '../formats/load-model.js';
import type { LoadOptions, ModelSource } from '../formats/load-options.js';
import type { ModelData } from '../scene/model-data.js';
import { pageSettings } from './viewer/page-settings.js';

export interface Lease {
  data: Promise<ModelData>;
  /** Says that the data is no longer needed. It may be called more than once. */
  release(): void;
}

/** One download, and those who use it. */
class Entry {
  readonly data: Promise<ModelData>;
  readonly stopper = new AbortController();
  readonly users = new Set<LoadOptions>();
  readonly mapUrl: LoadOptions['mapUrl'];
  /** The page's, which ends the download for all its users. */
  readonly signal: RequestInit['signal'];
  done = false;

  constructor(
    readonly key: string | undefined,
    source: ModelSource,
    options: LoadOptions,
  ) {
    // The callbacks go through `users`, so that cached data never holds on to an element.
    this.data = loadModel(source, {
      ...options,
      signal: this.stopper.signal,
      onProgress: (fraction) => this.users.forEach((user) => user.onProgress?.(fraction)),
      onPreview: (sketches) => this.users.forEach((user) => user.onPreview?.(sketches)),
    });
    this.data.then(
      () => (this.done = true),
      () => this.#forget(),
    );
    this.mapUrl = options.mapUrl;
    this.signal = options.requestInit?.signal;
    if (key) entries.set(key, this);
  }

  leave(user: LoadOptions): void {
    if (!this.users.delete(user) || this.users.size) return;
    if (!this.done) this.stopper.abort();
    if (this.#forget() && this.done) entries.set(this.key!, this);
    trimModelCache();
  }

  #forget(): boolean {
    return entries.get(this.key!) === this && entries.delete(this.key!);
  }
}

/** The least recently released come first. */
const entries = new Map<string, Entry>();

export function urlOf(source: ModelSource | null): string | undefined {
  return typeof source === 'string' || source instanceof URL ? String(source) : undefined;
}

/** Requests share a download only if the server and the limits would treat them alike. */
export function requestKeyOf(url: string, { requestInit, limits }: LoadOptions): string {
  const headers = requestInit?.headers;
  const listed = headers instanceof Headers && [...headers];
  const absolute = URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI) : url;
  return JSON.stringify([absolute, requestInit, listed, limits]);
}

/** Drops the oldest models that nobody uses, down to `modelCacheSize`. */
export function trimModelCache(): void {
  const unused = [...entries].filter(([, entry]) => !entry.users.size);
  while (unused.length > pageSettings.modelCacheSize) entries.delete(unused.shift()![0]);
}

/** Loads a model, or joins those who use the same URL. The last to leave aborts the download. */
export function acquireModel(source: ModelSource, options: LoadOptions): Lease {
  const url = urlOf(source);
  const key = url && requestKeyOf(url, options);
  const found = entries.get(key!);
  const fits =
    found &&
    found.mapUrl === options.mapUrl &&
    (found.done || found.signal === options.requestInit?.signal);
  const entry = fits ? found : new Entry(key, source, options);
  const user = { ...options };
  entry.users.add(user);
  return { data: entry.data, release: () => entry.leave(user) };
}
