import { nextTask } from '../base/time-slicer.js';

/** What all uploads together may copy in one task before the page gets a turn. */
const BYTES_PER_TASK = 12 << 20;

let budget = BYTES_PER_TASK;
let renewal: Promise<void> | undefined;

function renewedBudget(): Promise<void> {
  return (renewal ??= nextTask().then(() => {
    budget = BYTES_PER_TASK;
    renewal = undefined;
  }));
}

/** The queue takes whole words only. */
function paddedBytesOf({
  buffer,
  byteOffset,
  byteLength,
}: ArrayBufferView): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
  if (byteLength % 4 === 0) return bytes;
  const padded = new Uint8Array(Math.ceil(byteLength / 4) * 4);
  padded.set(bytes);
  return padded;
}

/**
 * Hands `data` to `write` a piece at a time, until that returns false. Returns a promise only if it
 * takes more than this task.
 */
export function uploadInSlices(
  data: ArrayBufferView,
  write: (at: number, piece: Uint8Array<ArrayBuffer>) => boolean,
): Promise<void> | undefined {
  const bytes = paddedBytesOf(data);
  const from = (start: number): Promise<void> | undefined => {
    const piece = bytes.subarray(start, start + budget);
    budget -= piece.length;
    const renewed = renewedBudget();
    const end = start + piece.length;
    const wanted = piece.length === 0 || write(start, piece);
    return wanted && end < bytes.length ? renewed.then(() => from(end)) : undefined;
  };
  return from(0);
}
