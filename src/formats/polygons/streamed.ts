// Hands a file to its reader as it comes: a large one in a worker, a small one whole and at once.
import { lazy } from '../../base/lazy.js';
import type { Download } from '../download.js';
import { SNIFFED_BYTES, textOf, type Format } from '../format.js';
import { inBackground } from '../model-reader.js';
import { joined } from './joined.js';
import type { WorkerJob } from './polygons.worker.js';
import type { FileStream, StreamReader } from './stream-scanner.js';

/** A smaller file is read sooner than a worker starts. */
const LARGE_FILE = 2 ** 22;
/** Large enough that a busy page, which hands over one for each frame, keeps up with any link. */
const BLOCK = 2 ** 21;

/** The download was cut off, and has begun again with this piece. */
class Restart extends Error {
  constructor(readonly start: Uint8Array = new Uint8Array()) {
    super();
  }
}

/** The rest of a file, from `piece` on. */
async function* piecesOf(file: Download, piece?: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let received = 0, end; piece;) {
    received += piece.length;
    for (let at = 0; at < piece.length; at += BLOCK) yield piece.subarray(at, at + BLOCK);
    [piece, end] = await file.take();
    if (end !== received + (piece?.length ?? 0)) throw new Restart(piece);
  }
}

/**
 * Each block has memory of its own, which can be given to a worker. The first is no larger than it
 * must be, so that a header is judged without waiting for more.
 */
async function* blocksOf(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, undefined> {
  const waiting: Uint8Array[] = [];
  let missing = SNIFFED_BYTES;
  for await (const piece of pieces) {
    waiting.push(piece);
    if ((missing -= piece.length) > 0) continue;
    missing = BLOCK;
    yield joined(waiting.splice(0));
  }
  yield joined(waiting);
}

/** `staysHere` tells from its start a file that names others, which a worker cannot fetch. */
export function streamed(
  format: WorkerJob['format'],
  load: () => Promise<StreamReader>,
  staysHere?: (text: string) => boolean,
): Format['read'] {
  return async (file, context) => {
    const loading = inBackground(load());
    if (file.leastSize < LARGE_FILE) await file.read(LARGE_FILE);
    const { leastSize, ended: isExact } = file;
    if (leastSize < LARGE_FILE) {
      const whole = [await file.soFar()];
      const next = (): Promise<Uint8Array | undefined> => Promise.resolve(whole.pop());
      return (await loading)({ leastSize: whole[0].length, isExact, next }, context);
    }
    const offThread = typeof Worker !== 'undefined' && !staysHere?.(textOf(await file.soFar()));
    const code = offThread ? await lazy(() => import('./read-in-worker.js')) : undefined;
    for (let blocks = blocksOf(piecesOf(file, await file.soFar())); ;) {
      const stream: FileStream = {
        leastSize,
        isExact,
        next: async () => (await blocks.next()).value,
      };
      try {
        const model =
          (await code?.readInWorker(format, stream, context)) ??
          (await (
            await loading
          )(stream, context));
        // A response that is left unfinished is not cached.
        while (await stream.next());
        return model;
      } catch (error) {
        if (!(error instanceof Restart)) throw error;
        blocks = blocksOf(piecesOf(file, error.start));
      }
    }
  };
}
