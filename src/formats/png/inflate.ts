// RFC 1951, for a caller that cannot await a DecompressionStream.

/** A canonical Huffman code: how many codes there are of each length, and their symbols in order. */
interface Code {
  counts: Uint16Array;
  symbols: number[];
}

const LONGEST_CODE = 15;
const END_OF_BLOCK = 256;
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

function codeOf(lengths: number[]): Code {
  const counts = new Uint16Array(LONGEST_CODE + 1);
  for (const length of lengths) counts[length]++;
  const used = [...lengths.keys()].filter((symbol) => lengths[symbol]);
  return { counts, symbols: used.sort((a, b) => lengths[a] - lengths[b]) };
}

class BitReader {
  #at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  bits(count: number): number {
    let value = 0;
    for (let i = 0; i < count; i++) value |= this.#bit() << i;
    return value;
  }

  symbol({ counts, symbols }: Code): number {
    for (let length = 1, code = 0, index = 0; length <= LONGEST_CODE; length++) {
      code = 2 * code + this.#bit();
      if (code < counts[length]) return symbols[index + code];
      code -= counts[length];
      index += counts[length];
    }
    throw new RangeError('The compressed data is corrupt.');
  }

  /** A length or a distance, less the least one. Each `group` of symbols has one more extra bit. */
  amount(symbol: number, group: number): number {
    const extra = Math.floor(symbol / group) - 1;
    return extra > 0 ? ((group + (symbol % group)) << extra) + this.bits(extra) : symbol;
  }

  alignToByte(): void {
    this.bits(-this.#at & 7);
  }

  #bit(): number {
    const byte = this.bytes[this.#at >>> 3];
    if (byte === undefined) throw new RangeError('The compressed data is cut off.');
    return (byte >> (this.#at++ & 7)) & 1;
  }
}

function fixedCodes(): [Code, Code] {
  const lengthOf = (symbol: number): number =>
    symbol < 144 || symbol >= 280 ? 8 : symbol < 256 ? 9 : 7;
  const literals = Array.from({ length: 288 }, (_, symbol) => lengthOf(symbol));
  return [codeOf(literals), codeOf(Array(30).fill(5))];
}

function readCodes(reader: BitReader): [Code, Code] {
  const literalCount = reader.bits(5) + 257;
  const total = literalCount + reader.bits(5) + 1;
  const header: number[] = Array(LENGTH_ORDER.length).fill(0);
  for (const symbol of LENGTH_ORDER.slice(0, reader.bits(4) + 4)) header[symbol] = reader.bits(3);
  const code = codeOf(header);
  const lengths: number[] = [];
  const repeat = (length: number, times: number): number =>
    lengths.push(...Array(times).fill(length));
  while (lengths.length < total) {
    const symbol = reader.symbol(code);
    if (symbol < 16) lengths.push(symbol);
    else if (symbol === 16) repeat(lengths.at(-1)!, 3 + reader.bits(2));
    else repeat(0, symbol === 17 ? 3 + reader.bits(3) : 11 + reader.bits(7));
  }
  return [codeOf(lengths.slice(0, literalCount)), codeOf(lengths.slice(literalCount))];
}

/** Expands raw deflate data that comes to `size` bytes. */
export function inflateNow(bytes: Uint8Array, size: number): Uint8Array {
  const reader = new BitReader(bytes);
  const out = new Uint8Array(size);
  for (let at = 0, isLast = 0; !isLast;) {
    isLast = reader.bits(1);
    const type = reader.bits(2);
    if (type === 0) {
      reader.alignToByte();
      // The length is followed by its complement.
      for (let left = reader.bits(32) & 0xffff; left--;) out[at++] = reader.bits(8);
      continue;
    }
    const [literals, distances] = type === 1 ? fixedCodes() : readCodes(reader);
    for (let symbol; (symbol = reader.symbol(literals)) !== END_OF_BLOCK;) {
      if (symbol < END_OF_BLOCK) {
        out[at++] = symbol;
        continue;
      }
      const end = at + (symbol === 285 ? 258 : 3 + reader.amount(symbol - 257, 4));
      const distance = 1 + reader.amount(reader.symbol(distances), 2);
      for (; at < end; at++) out[at] = out[at - distance];
    }
  }
  return out;
}
