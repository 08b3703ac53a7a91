import { TaosError } from '../base/errors.js';
import { nextTask } from '../base/time-slicer.js';
import type { Gpu } from './gpu.js';
import type { Resource } from './resource-scope.js';

/** What all buffers together may upload in one task before the page gets a turn. */
const BYTES_PER_TASK = 12 << 20;

let budget = BYTES_PER_TASK;
let renewal: Promise<void> | undefined;

function renewedBudget(): Promise<void> {
  return (renewal ??= nextTask().then(() => {
    budget = BYTES_PER_TASK;
    renewal = undefined;
  }));
}

/** Vertices or indices on the GPU. */
export class StoredBuffer implements Resource {
  readonly buffer: GPUBuffer;
  readonly bytes: number;
  /** Of the data, in elements, and the size of one. */
  readonly length: number;
  readonly elementSize: number;
  /** Set while the upload is spread over several tasks. */
  loading?: Promise<void>;
  #rest: Uint8Array<ArrayBuffer> | undefined;

  constructor(
    private readonly gpu: Gpu,
    data: Float32Array | Uint32Array | Uint16Array,
    usage: GPUBufferUsageFlags,
  ) {
    const size = (this.bytes = Math.ceil(data.byteLength / 4) * 4);
    const largest = gpu.device.limits.maxBufferSize;
    if (size > largest) {
      const message = `A mesh needs a buffer of ${size} bytes, and this GPU allows ${largest}. Split the mesh.`;
      throw new TaosError('limit-exceeded', message);
    }
    this.length = data.length;
    this.elementSize = data.BYTES_PER_ELEMENT;
    this.buffer = gpu.device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    const bytes = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    this.#rest = size > bytes.length ? new Uint8Array(size) : bytes;
    if (this.#rest !== bytes) this.#rest.set(bytes);
    this.#uploadSome();
    if (this.#rest) this.loading = this.#uploadRest();
  }

  destroy(): void {
    this.#rest = undefined;
    this.buffer.destroy();
  }

  #uploadSome(): void {
    const rest = this.#rest;
    if (!rest || budget === 0) return;
    const piece = rest.subarray(0, budget);
    this.gpu.device.queue.writeBuffer(this.buffer, this.bytes - rest.length, piece);
    this.#rest = rest.length > budget ? rest.subarray(budget) : undefined;
    budget -= piece.length;
    void renewedBudget();
  }

  async #uploadRest(): Promise<void> {
    while (this.#rest) {
      await renewedBudget();
      this.#uploadSome();
    }
    this.loading = undefined;
  }
}
