import type { ReadPiece } from '../transfer.js';

const PIECE_BYTES = 2 ** 20;

/**
 * Reads each piece of a body over the last. Pieces with memory of their own wait for the collector,
 * which in Chrome lets 64 MiB of them pile up.
 */
export function intoOneBuffer(): ReadPiece {
  let buffer = new ArrayBuffer(0);
  return async (body) => {
    // A read that fails keeps the buffer, and leaves this one empty.
    if (buffer.byteLength === 0) buffer = new ArrayBuffer(PIECE_BYTES);
    const [reader, fills] = readerOf(body);
    const { value, done } = await reader.read(new Uint8Array(buffer));
    reader.releaseLock();
    if (done) return;
    if (fills) buffer = value.buffer as ArrayBuffer;
    return value;
  };
}

interface Reader {
  read(room: Uint8Array<ArrayBuffer>): Promise<ReadableStreamReadResult<Uint8Array>>;
  releaseLock(): void;
}

/** In Safari, or from a page's own `fetch`, a body may be no byte stream, and fill no given buffer. */
function readerOf(body: ReadableStream<Uint8Array>): [Reader, fills: boolean] {
  try {
    return [body.getReader({ mode: 'byob' }), true];
  } catch {
    return [body.getReader(), false];
  }
}
