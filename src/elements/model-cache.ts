import { loadModel } from '../formats/load-model.js';
import type { LoadOptions, ModelSource } from '../formats/load-options.js';
import type { ModelData } from '../scene/model-data.js';
import { pageSettings } from './viewer/page-settings.js';

export interface Lease {
  data: Promise<ModelData>;
  /** Says that the data is no longer needed. It may be called more than once. */
  release(): void;
}

interface Entry {
  data: Promise<ModelData>;
  done: boolean;
  stopper: AbortController;
  users: Set<LoadOptions>;
  mapUrl: LoadOptions['mapUrl'];
}

/** The least recently released come first. */
const entries = new Map<string, Entry>();

export function urlOf(source: ModelSource | null): string | undefined {
  return typeof source === 'string' || source instanceof URL ? String(source) : undefined;
}

/** Requests share a download only if the server and the limits would treat them alike. */
function keyOf(url: string, { requestInit, limits }: LoadOptions): string {
  const headers = requestInit?.headers;
  const listed = headers instanceof Headers && [...headers];
  const absolute = URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI) : url;
  return JSON.stringify([absolute, requestInit, listed, limits]);
}

function forget(key: string | undefined, entry: Entry): boolean {
  return entries.get(key!) === entry && entries.delete(key!);
}

function start(key: string | undefined, source: ModelSource, options: LoadOptions): Entry {
  const stopper = new AbortController();
  const users = new Set<LoadOptions>();
  // The callbacks go through `users`, so that cached data never holds on to an element.
  const data = loadModel(source, {
    ...options,
    signal: stopper.signal,
    onProgress: (fraction) => users.forEach((user) => user.onProgress?.(fraction)),
    onPreview: (sketches) => users.forEach((user) => user.onPreview?.(sketches)),
  });
  const entry = { data, done: false, stopper, users, mapUrl: options.mapUrl };
  data.then(
    () => (entry.done = true),
    () => forget(key, entry),
  );
  if (key) entries.set(key, entry);
  return entry;
}

/** Drops the oldest models that nobody uses, down to `modelCacheSize`. */
export function trimModelCache(): void {
  const unused = [...entries].filter(([, entry]) => !entry.users.size);
  while (unused.length > pageSettings.modelCacheSize) entries.delete(unused.shift()![0]);
}

/** Loads a model, or joins those who use the same URL. The last to leave aborts the download. */
export function acquireModel(source: ModelSource, options: LoadOptions): Lease {
  const url = urlOf(source);
  const key = url && keyOf(url, options);
  const found = entries.get(key!);
  const entry = found && found.mapUrl === options.mapUrl ? found : start(key, source, options);
  const user = { ...options };
  entry.users.add(user);
  return {
    data: entry.data,
    release() {
      if (!entry.users.delete(user) || entry.users.size) return;
      if (!entry.done) entry.stopper.abort();
      if (forget(key, entry) && entry.done) entries.set(key!, entry);
      trimModelCache();
    },
  };
}
