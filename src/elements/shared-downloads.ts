import type { LoadOptions } from '../formats/load-options.js';

export interface Lease<Data> {
  data: Promise<Data>;
  /** Says that the data is no longer needed. It may be called more than once. */
  release(): void;
}

type Load<Data> = (options: LoadOptions) => Promise<Data>;

interface Entry<Data> {
  data: Promise<Data>;
  done: boolean;
  abort: AbortController;
  users: Set<LoadOptions>;
  mapUrl: LoadOptions['mapUrl'];
}

/** Requests share a download only if the server and the limits would treat them alike. */
function keyOf(url: string, { requestInit, limits }: LoadOptions): string {
  const absolute = URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI) : url;
  const headers = requestInit?.headers;
  return JSON.stringify([
    absolute,
    requestInit,
    headers instanceof Headers && [...headers],
    limits,
  ]);
}

/** Downloads each URL once for the page, and stops a download that nobody needs any more. */
export class SharedDownloads<Data> {
  /** The least recently released come first. */
  readonly #entries = new Map<string, Entry<Data>>();
  readonly #spare: () => number;

  /** `spare` says how many results to keep after their last user has left. */
  constructor(spare: () => number) {
    this.#spare = spare;
  }

  /** Without a `url`, nothing is shared. */
  acquire(url: string | undefined, options: LoadOptions, load: Load<Data>): Lease<Data> {
    const key = url && keyOf(url, options);
    const user = { ...options };
    const found = key ? this.#entries.get(key) : undefined;
    const entry = found && found.mapUrl === options.mapUrl ? found : this.#start(key, user, load);
    entry.users.add(user);
    return {
      data: entry.data,
      release: () => {
        if (!entry.users.delete(user) || entry.users.size) return;
        if (!entry.done) entry.abort.abort();
        if (this.#forget(key, entry) && entry.done) this.#entries.set(key!, entry);
        this.trim();
      },
    };
  }

  trim(): void {
    const unused = [...this.#entries].filter(([, entry]) => !entry.users.size);
    while (unused.length > this.#spare()) this.#entries.delete(unused.shift()![0]);
  }

  #start(key: string | undefined, first: LoadOptions, load: Load<Data>): Entry<Data> {
    const { requestInit, mapUrl, limits } = first;
    const abort = new AbortController();
    const users = new Set<LoadOptions>();
    // Only plain options are passed on, so that cached data never holds on to an element.
    const data = load({
      requestInit,
      mapUrl,
      limits,
      signal: abort.signal,
      onProgress: (fraction) => users.forEach((user) => user.onProgress?.(fraction)),
      onPreview: (sketches) => users.forEach((user) => user.onPreview?.(sketches)),
    });
    const entry = { data, done: false, abort, users, mapUrl };
    data.then(
      () => (entry.done = true),
      () => this.#forget(key, entry),
    );
    if (key) this.#entries.set(key, entry);
    return entry;
  }

  #forget(key: string | undefined, entry: Entry<Data>): boolean {
    return this.#entries.get(key!) === entry && this.#entries.delete(key!);
  }
}
