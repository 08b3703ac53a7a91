import { loadModel } from '../formats/load-model.js';
import type { LoadOptions, ModelSource } from '../formats/load-options.js';
import { cacheUseOf } from '../formats/request.js';
import type { ModelData } from '../scene/model-data.js';
import { pageSettings } from './viewer/page-settings.js';

export interface Lease {
  /** The model, as last revised. */
  readonly data: Promise<ModelData>;
  /** Says that the data is no longer needed. It may be called more than once. */
  release(): void;
}

/** One download, and those who use it. */
class Entry {
  data: Promise<ModelData>;
  readonly stopper = new AbortController();
  readonly users = new Set<LoadOptions>();
  readonly mapUrl: LoadOptions['mapUrl'];
  /** The page's `requestInit.signal`. Aborting it ends the download for all its users. */
  readonly signal: RequestInit['signal'];
  done = false;
  /** A stalled download is not shared with new users, who start their own. */
  stalled = false;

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
      onPreview: (hints) => this.users.forEach((user) => user.onPreview?.(hints)),
      onSlow: (reading) => this.users.forEach((user) => user.onSlow?.(reading)),
      onStall: (reason) => {
        this.stalled = true;
        this.users.forEach((user) => user.onStall?.(reason));
      },
      onIncomplete: () => {
        this.#forget();
        this.users.forEach((user) => user.onIncomplete?.());
      },
      onRevised: (model) => {
        this.data = Promise.resolve(model);
        [...this.users].forEach((user) => user.onRevised?.(model));
      },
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
    // A model that is kept may still be fetching the images of its other variants.
    if (this.#forget() && this.done) entries.set(this.key!, this);
    else this.stopper.abort();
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

/** Drops the oldest models that nobody uses, down to `modelCacheSize`. */
export function trimModelCache(): void {
  const unused = [...entries].filter(([, entry]) => !entry.users.size);
  while (unused.length > pageSettings.modelCacheSize) entries.delete(unused.shift()![0]);
}

/** Loads a model, or joins those who use the same URL. The last to leave aborts the download. */
export function acquireModel(source: ModelSource, options: LoadOptions): Lease {
  const url = urlOf(source);
  const use = url ? cacheUseOf(url, options) : undefined;
  const found = use?.reads && entries.get(use.key);
  const fits =
    found &&
    found.mapUrl === options.mapUrl &&
    (found.done || (!found.stalled && found.signal === options.requestInit?.signal));
  const entry = fits ? found : new Entry(use?.writes ? use.key : undefined, source, options);
  const user = { ...options };
  entry.users.add(user);
  return {
    get data() {
      return entry.data;
    },
    release: () => entry.leave(user),
  };
}
