import { TaosError } from '../base/errors.js';
import type { Gpu } from './gpu.js';

const SMALLEST_LENGTH = 64;

/** A storage buffer with a copy on the CPU. Only the span that was touched is uploaded. */
export class StorageTable {
  floats = new Float32Array(0);
  uints = new Uint32Array(0);
  /** Replaced when `reserve` changes the size. */
  buffer!: GPUBuffer;
  #touchedStart = Infinity;
  #touchedEnd = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly label: string,
  ) {
    this.reserve(0);
  }

  get bytes(): number {
    return this.floats.byteLength;
  }

  /** Makes room for `length` numbers. The content is lost if the size changes. */
  reserve(length: number): void {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(length, SMALLEST_LENGTH)));
    if (capacity === this.floats.length) return;
    const { device } = this.gpu;
    if (capacity * 4 > device.limits.maxStorageBufferBindingSize) {
      throw new TaosError(
        'limit-exceeded',
        `The scene has more ${this.label} than this GPU holds.`,
      );
    }
    this.buffer?.destroy();
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    this.buffer = device.createBuffer({ label: this.label, size: capacity * 4, usage });
    this.floats = new Float32Array(capacity);
    this.uints = new Uint32Array(this.floats.buffer);
    this.#touchedStart = Infinity;
    this.#touchedEnd = 0;
  }

  touch(start: number, length: number): void {
    this.#touchedStart = Math.min(this.#touchedStart, start);
    this.#touchedEnd = Math.max(this.#touchedEnd, start + length);
  }

  upload(): void {
    const start = this.#touchedStart;
    const length = this.#touchedEnd - start;
    if (length > 0) {
      this.gpu.device.queue.writeBuffer(this.buffer, start * 4, this.floats, start, length);
    }
    this.#touchedStart = Infinity;
    this.#touchedEnd = 0;
  }

  destroy(): void {
    this.buffer.destroy();
  }
}
