// Unpacks deflated data a piece at a time.
import { lazy } from '../../base/lazy.js';

/* eslint-disable baseline-js/use-baseline -- without it, fflate does the work */
async function* inflateNatively(packed: Uint8Array, step: number): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('deflate-raw');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const feed = async (): Promise<void> => {
    for (let at = 0; at < packed.length; at += step)
      await writer.write(packed.slice(at, at + step));
    await writer.close();
  };
  // A failure shows on the reading side too.
  feed().catch(() => {});
  try {
    for (let piece; (piece = (await reader.read()).value);) yield piece;
  } finally {
    reader.cancel().catch(() => {});
  }
}
/* eslint-enable baseline-js/use-baseline */

/**
 * Takes `step` bytes at a time, and throws if they are corrupt. The browser's decoder is the quicker
 * and needs no download, but Safari before 16.4 has none, and it refuses any bytes after the end.
 */
export async function* inflate(packed: Uint8Array, step: number): AsyncGenerator<Uint8Array> {
  let given = 0;
  try {
    for await (const piece of inflateNatively(packed, step)) {
      given += piece.length;
      yield piece;
    }
  } catch {
    const { inflateInScript } = await lazy(() => import('./inflate-in-script.js'));
    for (const piece of inflateInScript(packed, step)) {
      if (given < piece.length) yield piece.subarray(given);
      given = Math.max(given - piece.length, 0);
    }
  }
}
