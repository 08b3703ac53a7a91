import { TaosError } from '../base/errors.js';
import type { Gpu } from './gpu.js';
import { RangeAllocator } from './range-allocator.js';

const SMALLEST_LENGTH = 64;
/** Changes are noted by blocks of 2 to this power numbers. */
const BLOCK_BITS = 10;

/** A storage buffer with a copy on the CPU. Only the blocks that were touched are uploaded. */
export class StorageTable {
  floats = new Float32Array(0);
  uints = new Uint32Array(0);
  /** Replaced when the size changes. */
  buffer!: GPUBuffer;
  readonly #allocator = new RangeAllocator();
  #touched = new Uint8Array(0);
  #anyTouched = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly label: string,
  ) {
    this.reserve(0);
  }

  get bytes(): number {
    return this.floats.byteLength;
  }

  /** Makes the size fit `length` numbers. Those that it held before stay. */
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
    const kept = this.uints.subarray(0, capacity);
    this.uints = new Uint32Array(capacity);
    this.uints.set(kept);
    this.floats = new Float32Array(this.uints.buffer);
    this.#touched = new Uint8Array((capacity >> BLOCK_BITS) + 1);
    this.touch(0, kept.length);
  }

  /** Returns where `length` numbers start that are the caller's until it frees them. Then `fit`. */
  allocate(length: number): number {
    return this.#allocator.allocate(length);
  }

  free(start: number, length: number): void {
    this.#allocator.free(start, length);
  }

  /** Makes the size fit what is allocated. */
  fit(): void {
    const { end } = this.#allocator;
    // It shrinks late, so that a part which comes and goes at a power of two costs nothing.
    if (end > this.floats.length || end * 4 <= this.floats.length) this.reserve(end);
  }

  touch(start: number, length: number): void {
    const last = (start + length - 1) >> BLOCK_BITS;
    for (let block = start >> BLOCK_BITS; block <= last; block++) this.#touched[block] = 1;
    this.#anyTouched = true;
  }

  upload(): void {
    if (!this.#anyTouched) return;
    const touched = this.#touched;
    for (let first = touched.indexOf(1); first >= 0;) {
      const gap = touched.indexOf(0, first);
      const after = gap < 0 ? touched.length : gap;
      const start = first << BLOCK_BITS;
      const length = Math.min(after << BLOCK_BITS, this.floats.length) - start;
      this.gpu.device.queue.writeBuffer(this.buffer, start * 4, this.floats, start, length);
      first = touched.indexOf(1, after);
    }
    touched.fill(0);
    this.#anyTouched = false;
  }

  destroy(): void {
    this.buffer.destroy();
  }
}
