// A usdz passes through five chunks of code, each of which would cost a round trip if it were asked
// for only on being reached. So a file's first bytes have them all fetched at once.
import { lazy } from '../base/lazy.js';
import { textOf } from './format.js';
import { USD_LAYER } from './usd/sniff-usd.js';

/** USD layers that are smaller than this together are read sooner than a worker starts. */
export const LARGE_STAGE = 2 ** 17;
/** And so is less of a 3MF's XML than this. */
export const LARGE_MODEL = 2 ** 20;
/** XML packs to a quarter of its size, or less. */
const LARGE_PACKAGE = LARGE_MODEL / 4;

/** How the files of a 3MF are named. Writers differ on which comes first. */
const IN_3MF = /^\/?(\[Content_Types\]|_rels\b|3D\/|Metadata\/)/i;
const ZIP_HEADER_BYTES = 30;

const hasWorkers = (): boolean => typeof Worker !== 'undefined';

/** Whoever needs a chunk that failed asks for it again, and reports that. */
function inAdvance(...loads: Promise<unknown>[]): void {
  void Promise.allSettled(loads);
}

/** For a root layer of about `size` bytes. */
export function prepareUsd(size: number): void {
  inAdvance(
    size > LARGE_STAGE && hasWorkers()
      ? lazy(() => import('./usd/read-in-worker.js')).then(({ workers }) => workers.warm())
      : lazy(() => import('./usd/read-stage.js')),
    lazy(() => import('./usd/read-usd.js')),
    lazy(() => import('./siblings.js')),
    lazy(() => import('./space.js')),
  );
}

function prepare3mf(size: number): void {
  inAdvance(
    lazy(() => import('./3mf/read-3mf.js')),
    lazy(() => import('./space.js')),
  );
  if (size < LARGE_PACKAGE || !hasWorkers()) return;
  inAdvance(lazy(() => import('./3mf/read-in-worker.js')).then(({ workers }) => workers.warm()));
}

/** Guesses by the zip's first file, since its directory comes last. */
export function prepareZip(start: Uint8Array, size: number): void {
  if (start.length < ZIP_HEADER_BYTES) return;
  const header = new DataView(start.buffer, start.byteOffset, ZIP_HEADER_BYTES);
  const name = textOf(start.subarray(ZIP_HEADER_BYTES).subarray(0, header.getUint16(26, true)));
  if (USD_LAYER.test(name)) prepareUsd(header.getUint32(22, true));
  else if (IN_3MF.test(name)) prepare3mf(size);
}
