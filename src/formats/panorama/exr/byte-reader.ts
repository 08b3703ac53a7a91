import { FormatError } from '../panorama-file.js';

export function damaged(part: string): FormatError {
  return new FormatError(`its ${part} is damaged or cut off`);
}

/** Reads little-endian fields in turn, and refuses to pass the end. */
export class ByteReader {
  readonly #view: DataView;

  constructor(
    readonly bytes: Uint8Array,
    /** Names what is being read, for the error. */
    private readonly part: string,
    public at = 0,
  ) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    const start = this.at;
    if (!(length >= 0 && start + length <= this.bytes.length)) throw damaged(this.part);
    this.at += length;
    return start;
  }

  uint8(): number {
    return this.bytes[this.skip(1)];
  }

  uint16(): number {
    return this.#view.getUint16(this.skip(2), true);
  }

  int32(): number {
    return this.#view.getInt32(this.skip(4), true);
  }

  uint64(): number {
    return Number(this.#view.getBigUint64(this.skip(8), true));
  }

  /** Text that ends with a zero byte. */
  name(): string {
    const text = this.take(this.bytes.indexOf(0, this.at) - this.at);
    this.skip(1);
    return String.fromCharCode(...text.subarray(0, 255));
  }
}
