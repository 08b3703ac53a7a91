// Hands a file to its reader as it comes: a large one in a worker, a small one whole and at once.
import { lazy } from '../../base/lazy.js';
import type { Download } from '../download.js';
import { SNIFFED_BYTES, type Format } from '../format.js';
import { inBackground } from '../model-reader.js';
import { Finisher } from './finisher.js';
import type { Unfinished } from './looks.js';
import { intoOneBuffer } from './one-buffer.js';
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

/**
 * The rest of a file, from `piece` on. Each block has memory of its own, which can be given to a
 * worker. The first is no larger than it must be, so that a header is judged without waiting for more.
 */
async function* blocksOf(
  file: Download,
  piece: Uint8Array | undefined,
  spares: Uint8Array[],
): AsyncGenerator<Uint8Array, undefined> {
  let block: Uint8Array = new Uint8Array(BLOCK);
  let filled = 0;
  let enough = SNIFFED_BYTES;
  const read = intoOneBuffer();
  for (let received = 0, end; piece;) {
    received += piece.length;
    while (piece.length > 0) {
      const part = piece.subarray(0, BLOCK - filled);
      block.set(part, filled);
      piece = piece.subarray(part.length);
      if ((filled += part.length) < enough) break;
      yield block.subarray(0, filled);
      block = new Uint8Array(spares.pop()?.buffer ?? new ArrayBuffer(BLOCK));
      [filled, enough] = [0, BLOCK];
    }
    [piece, end] = await file.take(read);
    if (end !== received + (piece?.length ?? 0)) throw new Restart(piece);
  }
  yield block.subarray(0, filled);
}

export function streamed(
  format: WorkerJob['format'],
  load: () => Promise<StreamReader>,
): Format['read'] {
  return async (file, context) => {
    const loading = inBackground(load());
    const finisher = new Finisher(context);
    const readHere = async (stream: FileStream): Promise<Unfinished> =>
      (await loading)(stream, context, finisher.answer);
    if (file.leastSize < LARGE_FILE) await file.read(LARGE_FILE);
    const { leastSize, ended: isExact } = file;
    if (leastSize < LARGE_FILE) {
      const whole = [await file.soFar()];
      const next = (): Promise<Uint8Array | undefined> => Promise.resolve(whole.pop());
      return finisher.finish(await readHere({ leastSize: whole[0].length, isExact, next }));
    }
    const offThread = typeof Worker !== 'undefined';
    const code = offThread ? await lazy(() => import('./read-in-worker.js')) : undefined;
    const spares: Uint8Array[] = [];
    for (let blocks = blocksOf(file, await file.soFar(), spares); ;) {
      const stream: FileStream = {
        leastSize,
        isExact,
        next: async () => (await blocks.next()).value,
        recycle: (block) => spares.push(block),
      };
      try {
        const model =
          (await code?.readInWorker(format, stream, context, finisher.answer)) ??
          (await readHere(stream));
        // A response that is left unfinished is not cached.
        while (await stream.next());
        return finisher.finish(model);
      } catch (error) {
        if (!(error instanceof Restart)) throw error;
        blocks = blocksOf(file, error.start, spares);
      }
    }
  };
}
