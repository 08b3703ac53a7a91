import { Inflate } from 'fflate';

/** Unpacks `step` deflated bytes at a time, and throws if they are corrupt. */
export function* inflate(packed: Uint8Array, step: number): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const inflater = new Inflate((piece) => ready.push(piece));
  for (let at = 0; at < packed.length; at += step) {
    inflater.push(packed.subarray(at, at + step), at + step >= packed.length);
    yield* ready.splice(0);
  }
}
