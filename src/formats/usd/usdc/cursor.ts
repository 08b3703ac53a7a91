import type { TaosError } from '../../../base/errors.js';
import type { Reading } from '../../reading.js';
import { scratch } from '../array-pool.js';
import { codedSize, decodeIntegers, unpackLz4 } from './compression.js';

/** LZ4 cannot shrink anything by more than this. */
const MAX_RATIO = 256;

/** Reads a crate file's numbers, and refuses any that lie outside it. */
export class Cursor {
  at = 0;
  readonly view: DataView;
  #unpacked = new Uint8Array();

  constructor(
    private readonly file: Uint8Array,
    readonly reading: Reading,
    /** Names the layer in messages, unless it is the model's own file. */
    readonly label: string,
  ) {
    this.view = new DataView(file.buffer, file.byteOffset, file.length);
  }

  corrupt(cause: string): TaosError {
    const place = this.label ? `byte ${this.at} of ${this.label}` : `byte ${this.at}`;
    return this.reading.error('invalid-model', cause, place);
  }

  /** Passes `length` bytes, and gives where they start. */
  skip(length: number): number {
    const { at } = this;
    if (!(at >= 0 && at + length <= this.file.length)) {
      throw this.corrupt('it is cut off, or points past its own end');
    }
    this.at += length;
    return at;
  }

  bytes(length: number): Uint8Array {
    return this.file.subarray(this.skip(length), this.at);
  }

  uint8(): number {
    return this.file[this.skip(1)];
  }

  uint32(): number {
    return this.view.getUint32(this.skip(4), true);
  }

  uint64(): number {
    return this.uint32() + this.uint32() * 2 ** 32;
  }

  float64(): number {
    return this.view.getFloat64(this.skip(8), true);
  }

  /** Follows an offset that counts from its own place. */
  jump(): void {
    this.at = this.at + this.uint64();
  }

  list<Item>(read: () => Item, count = this.uint64()): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(read());
    this.reading.reserve(count * 8);
    return items;
  }

  entry<Item>(table: ArrayLike<Item>, index = this.uint32()): Item {
    const item = table[index];
    if (item === undefined) throw this.corrupt(`index ${index} is out of range`);
    return item;
  }

  /** A size, then chunks of LZ4 that hold at most `most` bytes. The next call reuses their memory. */
  unpacked(most: number): Uint8Array {
    const size = this.uint64();
    const end = this.skip(size) + size;
    this.at = end - size;
    const room = Math.min(most, size * MAX_RATIO);
    this.reading.check('maxDecodedBytes', room);
    if (room > this.#unpacked.length) this.#unpacked = new Uint8Array(room);
    const out = this.#unpacked.subarray(0, room);
    const chunks = this.uint8();
    let length = 0;
    for (let chunk = 0; chunk < Math.max(chunks, 1); chunk++) {
      length = unpackLz4(this.bytes(chunks ? this.uint32() : Math.max(size - 1, 0)), out, length);
      if (length < 0) throw this.corrupt('its compressed data is corrupt');
    }
    this.at = end;
    return out.subarray(0, length);
  }

  integers(count: number, width: 4 | 8 = 4): Int32Array | Float64Array {
    const coded = this.unpacked(codedSize(count, width));
    if (coded.length * 4 >= count) {
      this.reading.reserve(count * width);
      const out = width === 4 ? scratch.make(Int32Array, count) : new Float64Array(count);
      if (count === 0 || decodeIntegers(coded, out)) return out;
    }
    throw this.corrupt('its compressed integers are corrupt');
  }
}
