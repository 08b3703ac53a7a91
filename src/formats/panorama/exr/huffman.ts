// OpenEXR's canonical Huffman code for 16-bit words, which PIZ and DWA share.
import { ByteReader, damaged } from './byte-reader.js';

const PART = 'Huffman data';
const MAX_CODE_LENGTH = 58;
/** In the table of lengths, values from here on stand for runs of unused symbols. */
const SHORT_GAP = 59;
const LONG_GAP = 63;
/** Codes up to this length are found by one look-up. */
const QUICK_BITS = 14;

class BitReader {
  position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Up to 16 bits, highest first, with zeros beyond the end. */
  peek(count: number): number {
    const { bytes, position } = this;
    const at = position >>> 3;
    const window = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    return (window >> (24 - (position & 7) - count)) & ((1 << count) - 1);
  }

  read(count: number): number {
    const value = this.peek(count);
    this.position += count;
    return value;
  }
}

class Code {
  /** For each length, its lowest code and its symbols in order. */
  readonly #firstCodes: number[] = [];
  readonly #symbols = Array.from({ length: MAX_CODE_LENGTH + 1 }, (): number[] => []);
  /** A symbol times 64, plus its length; 0 where the code is longer. */
  readonly #quick = new Uint32Array(2 ** QUICK_BITS);

  constructor(bits: BitReader, firstSymbol: number, lastSymbol: number) {
    for (let symbol = firstSymbol; symbol <= lastSymbol;) {
      const length = bits.read(6);
      if (length === LONG_GAP) symbol += bits.read(8) + 6;
      else if (length >= SHORT_GAP) symbol += length - SHORT_GAP + 2;
      else this.#symbols[length].push(symbol++);
    }
    // The longest codes are the lowest numbers.
    for (let length = MAX_CODE_LENGTH, first = 0; length > 0; length--) {
      const symbols = this.#symbols[length];
      const spare = QUICK_BITS - length;
      if (first + symbols.length > 2 ** length) throw damaged(PART);
      for (let i = 0; spare >= 0 && i < symbols.length; i++) {
        this.#quick.fill(symbols[i] * 64 + length, (first + i) << spare, (first + i + 1) << spare);
      }
      this.#firstCodes[length] = first;
      first = Math.floor((first + symbols.length) / 2);
    }
  }

  next(bits: BitReader): number {
    const entry = this.#quick[bits.peek(QUICK_BITS)];
    if (entry) {
      bits.position += entry & 63;
      return entry >> 6;
    }
    let code = bits.read(QUICK_BITS);
    for (let length = QUICK_BITS + 1; length <= MAX_CODE_LENGTH; length++) {
      code = code * 2 + bits.read(1);
      const index = code - this.#firstCodes[length];
      if (index >= 0 && index < this.#symbols[length].length) return this.#symbols[length][index];
    }
    throw damaged(PART);
  }
}

export function decodeHuffman(bytes: Uint8Array, count: number): Uint16Array {
  const out = new Uint16Array(count);
  if (count === 0) return out;
  const header = new ByteReader(bytes, PART);
  const firstSymbol = header.int32();
  // The last symbol means: repeat the word before.
  const repeat = header.int32();
  header.skip(12);
  if (firstSymbol < 0 || repeat > 2 ** 16) throw damaged(PART);

  const body = bytes.subarray(header.at);
  const bits = new BitReader(body);
  const code = new Code(bits, firstSymbol, repeat);
  bits.position = Math.ceil(bits.position / 8) * 8;
  for (let filled = 0; filled < count;) {
    const symbol = code.next(bits);
    if (symbol === repeat) out.fill(out[filled - 1], filled, (filled += bits.read(8)));
    else out[filled++] = symbol;
    if (bits.position > body.length * 8) throw damaged(PART);
  }
  return out;
}
