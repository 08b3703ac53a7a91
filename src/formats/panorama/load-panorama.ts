import type { Panorama } from '../../scene/scene.js';
import { nameOfUrl, resolveUrl } from '../download.js';
import { limitsOf, type LoadOptions } from '../load-options.js';
import { download, signalOf } from '../whole-file.js';
import { decodePanorama } from './decode-panorama.js';

/** How much of the latest panoramas is kept although nothing may be using them. */
const KEPT_BYTES = 2 ** 26;

interface Load {
  panorama: Promise<Panorama>;
  stopper: AbortController;
  /** The options of each call that is waiting for it. */
  callers: Set<LoadOptions>;
}

const loading = new Map<string, Load>();
const loaded = new Map<string, WeakRef<Panorama>>();
/** Oldest first. */
const kept = new Set<Panorama>();

function keep(panorama: Panorama): Panorama {
  kept.delete(panorama);
  kept.add(panorama);
  let bytes = 0;
  for (const recent of [...kept].reverse()) {
    bytes += recent.data.byteLength;
    if (bytes > KEPT_BYTES) kept.delete(recent);
  }
  for (const [key, reference] of loaded) if (!reference.deref()) loaded.delete(key);
  return panorama;
}

/** Holds all that could change the outcome of a load. */
function keyOf(url: string, options: LoadOptions): string {
  const { credentials = 'same-origin', headers } = options.requestInit ?? {};
  return JSON.stringify([credentials, [...new Headers(headers)], limitsOf(options)]) + url;
}

function start(key: string, url: string, name: string, options: LoadOptions): Load {
  const stopper = new AbortController();
  const callers = new Set<LoadOptions>();
  const shared: LoadOptions = {
    // The first caller's signal must not stop it for the others.
    requestInit: { ...options.requestInit, signal: undefined },
    limits: options.limits,
    signal: stopper.signal,
    onProgress: (fraction) => callers.forEach((caller) => caller.onProgress?.(fraction)),
  };
  const panorama = download(url, shared)
    .then((bytes) => decodePanorama({ bytes, name, limits: limitsOf(options) }))
    .then((decoded) => {
      if (stopper.signal.aborted) return decoded;
      loaded.set(key, new WeakRef(decoded));
      return keep(decoded);
    });
  const load = { panorama, stopper, callers };
  loading.set(key, load);
  return load;
}

/**
 * Loads a Radiance, EXR, UltraHDR or ordinary image. Callers of one URL get the same panorama for
 * as long as any holds it. Rejects only with a TaosError or the reason of the signal.
 */
export async function loadPanorama(
  source: string | URL,
  options: LoadOptions = {},
): Promise<Panorama> {
  const signal = signalOf(options);
  signal?.throwIfAborted();
  const url = resolveUrl(String(source), options);
  const key = keyOf(url, options);
  const known = loaded.get(key)?.deref();
  if (known) {
    options.onProgress?.(1);
    return keep(known);
  }

  const load = loading.get(key) ?? start(key, url, nameOfUrl(String(source)), options);
  const caller = { ...options };
  const left = new AbortController();
  load.callers.add(caller);
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: left.signal });
      load.panorama.then(resolve, reject);
    });
  } finally {
    left.abort();
    load.callers.delete(caller);
    if (load.callers.size === 0) {
      loading.delete(key);
      load.stopper.abort();
    }
  }
}
