import type { Reading } from '../reading.js';

const HEADER_BYTES = 6;

/** A 3DS file is a tree of these: an id, a length, some fields and then further chunks. */
export class Chunk {
  readonly #view: DataView;
  #at = 0;

  constructor(
    readonly id: number,
    private readonly bytes: Uint8Array,
    private readonly reading: Reading,
  ) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  byte(): number {
    return this.#view.getUint8(this.#take(1));
  }

  short(): number {
    return this.#view.getUint16(this.#take(2), true);
  }

  long(): number {
    return this.#view.getUint32(this.#take(4), true);
  }

  floats(count: number): number[] {
    const start = this.#take(4 * count);
    const values = Array.from({ length: count }, (_, i) =>
      this.#view.getFloat32(start + 4 * i, true),
    );
    if (values.every(Number.isFinite)) return values;
    throw this.reading.error('invalid-model', 'a number is not finite', this.#place);
  }

  text(): string {
    const end = this.bytes.indexOf(0, this.#at);
    const start = this.#take((end < 0 ? this.bytes.length : end) + 1 - this.#at);
    return new TextDecoder('latin1').decode(this.bytes.subarray(start, end));
  }

  /** Those that follow the fields that were read. */
  children(): Chunk[] {
    const chunks: Chunk[] = [];
    while (this.#at + HEADER_BYTES <= this.bytes.length) {
      const id = this.short();
      const length = Math.max(this.long() - HEADER_BYTES, 0);
      const start = this.#take(length);
      // For the object, which is many times larger than an empty chunk.
      this.reading.reserve(200);
      chunks.push(new Chunk(id, this.bytes.subarray(start, start + length), this.reading));
    }
    return chunks;
  }

  get #place(): string {
    return `chunk 0x${this.id.toString(16)}`;
  }

  #take(length: number): number {
    this.#at += length;
    if (this.#at <= this.bytes.length) return this.#at - length;
    throw this.reading.error('invalid-model', 'it is cut short or damaged', this.#place);
  }
}

export const allWith = (chunks: Chunk[], id: number): Chunk[] =>
  chunks.filter((chunk) => chunk.id === id);

export const firstWith = (chunks: Chunk[], id: number): Chunk | undefined =>
  chunks.find((chunk) => chunk.id === id);
