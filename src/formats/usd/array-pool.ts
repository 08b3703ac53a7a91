const BLOCK_BYTES = 2 ** 16;
const MAX_POOLED_BYTES = BLOCK_BYTES / 8;

interface Storage<Numbers> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Numbers;
}

/**
 * Makes small typed arrays as views on shared blocks. Memory of its own costs a small array more
 * than its contents do: to allocate, to move from a worker and to collect.
 */
export class ArrayPool {
  #block = new ArrayBuffer(0);
  #used = 0;

  /** Filled with zeros. */
  make<Numbers>(storage: Storage<Numbers>, length: number): Numbers {
    const bytes = length * storage.BYTES_PER_ELEMENT;
    if (bytes > MAX_POOLED_BYTES || bytes === 0) {
      return new storage(new ArrayBuffer(bytes), 0, length);
    }
    if (this.#used + bytes > this.#block.byteLength) {
      this.#block = new ArrayBuffer(BLOCK_BYTES);
      this.#used = 0;
    }
    const start = this.#used;
    this.#used += Math.ceil(bytes / 8) * 8;
    return new storage(this.#block, start, length);
  }
}

/** For arrays that do not outlast the reading, and so should share no block with those that do. */
export const scratch = new ArrayPool();
