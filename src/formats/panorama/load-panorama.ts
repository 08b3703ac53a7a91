import { unlessAborted } from '../../base/signals.js';
import type { Panorama } from '../../scene/scene.js';
import { nameOfUrl } from '../download.js';
import { limitsOf, type LoadOptions } from '../load-options.js';
import { cacheUseOf, resolveUrl, type CacheUse } from '../request.js';
import { download } from '../whole-file.js';
import { decodePanorama, startsLikePanorama } from './decode-panorama.js';

/** How much of the latest panoramas is kept although nothing may be using them. */
const KEPT_BYTES = 2 ** 26;

interface Load {
  panorama: Promise<Panorama>;
  stopper: AbortController;
  /** The options of each call that is waiting for it. */
  callers: Set<LoadOptions>;
}

/** The loads that a caller may join. */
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

function forget(key: string, load: Load): void {
  if (loading.get(key) === load) loading.delete(key);
}

function start({ key, writes }: CacheUse, url: string, name: string, options: LoadOptions): Load {
  const stopper = new AbortController();
  const callers = new Set<LoadOptions>();
  const shared: LoadOptions = {
    // The first caller's signal must not stop it for the others.
    requestInit: { ...options.requestInit, signal: undefined },
    home: options.home,
    limits: options.limits,
    signal: stopper.signal,
    onProgress: (fraction) => callers.forEach((caller) => caller.onProgress?.(fraction)),
    onStall: (reason) => {
      forget(key, load);
      callers.forEach((caller) => caller.onStall?.(reason));
    },
  };
  const panorama = download(url, shared, startsLikePanorama)
    .then((bytes) => decodePanorama({ bytes, name, limits: limitsOf(options) }))
    .then((decoded) => {
      if (stopper.signal.aborted || !writes) return decoded;
      loaded.set(key, new WeakRef(decoded));
      return keep(decoded);
    });
  const load: Load = { panorama, stopper, callers };
  if (writes) loading.set(key, load);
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
  const signals = [options.signal, options.requestInit?.signal];
  for (const signal of signals) signal?.throwIfAborted();
  const url = resolveUrl(String(source), options);
  const use = cacheUseOf(url, options);
  const { key, reads } = use;
  const known = reads && loaded.get(key)?.deref();
  if (known) {
    options.onProgress?.(1);
    return keep(known);
  }

  const load = (reads && loading.get(key)) || start(use, url, nameOfUrl(String(source)), options);
  const caller = { ...options };
  load.callers.add(caller);
  try {
    return await unlessAborted(load.panorama, ...signals);
  } finally {
    load.callers.delete(caller);
    if (load.callers.size === 0) {
      forget(key, load);
      load.stopper.abort();
    }
  }
}
