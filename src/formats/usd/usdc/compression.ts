// The two ways in which a crate file packs data: LZ4 blocks, and integers as differences.

const MIN_MATCH = 4;
/** Below this a loop is quicker than a call. */
const LONG_RUN = 32;

/** Unpacks one LZ4 block into `out` from `to` on. Gives where it ended, or -1 if it is corrupt. */
export function unpackLz4(block: Uint8Array, out: Uint8Array, to: number): number {
  for (let at = 0; at < block.length;) {
    const token = block[at++];
    let length = token >> 4;
    if (length === 15)
      do length += block[at];
      while (block[at++] === 255);
    if (!(at + length <= block.length && to + length <= out.length)) return -1;
    if (length < LONG_RUN) while (length-- > 0) out[to++] = block[at++];
    else {
      out.set(block.subarray(at, (at += length)), to);
      to += length;
    }
    if (at === block.length) break;
    let from = to - (block[at++] | (block[at++] << 8));
    length = token & 15;
    if (length === 15)
      do length += block[at];
      while (block[at++] === 255);
    const end = to + length + MIN_MATCH;
    if (from < 0 || from === to || !(end <= out.length)) return -1;
    if (length < LONG_RUN) while (to < end) out[to++] = out[from++];
    // A match may overlap itself, so each pass can copy twice as much as the last.
    for (; to < end; to += length) {
      length = Math.min(to - from, end - to);
      out.copyWithin(to, from, from + length);
    }
  }
  return to;
}

/** The most that `count` integers of `width` bytes take once coded. */
export function codedSize(count: number, width: number): number {
  return width + Math.ceil(count / 4) + count * width;
}

/** Signed, with its lowest byte first. */
function integerAt(bytes: Uint8Array, at: number, size: number): number {
  let value = (bytes[at + size - 1] << 24) >> 24;
  for (let byte = size - 2; byte >= 0; byte--) value = value * 256 + bytes[at + byte];
  return value;
}

/**
 * Fills `out` from the commonest difference, two bits for each integer that give its difference's
 * width, and then the other differences. False if they run out.
 */
export function decodeIntegers(coded: Uint8Array, out: Int32Array | Float64Array): boolean {
  const width = out.BYTES_PER_ELEMENT;
  let at = width + Math.ceil(out.length / 4);
  if (at > coded.length) return false;
  const common = integerAt(coded, 0, width);
  for (let i = 0, value = 0; i < out.length; i++) {
    const kind = (coded[width + (i >> 2)] >> ((i & 3) * 2)) & 3;
    if (kind === 0) value += common;
    else {
      const size = width >> (3 - kind);
      value += size === 1 ? (coded[at] << 24) >> 24 : integerAt(coded, at, size);
      at += size;
    }
    out[i] = value;
  }
  return at <= coded.length;
}
