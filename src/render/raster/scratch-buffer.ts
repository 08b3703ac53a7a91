import { ResourceScope } from '../../gpu/resource-scope.js';
import type { Frame } from '../frame.js';

/** A storage buffer that views share, since each is done with it when its frame ends. */
export class ScratchBuffer {
  buffer!: GPUBuffer;
  bytes = 0;
  readonly #resources: ResourceScope;

  constructor(
    private readonly frame: Frame,
    private readonly label: string,
  ) {
    this.#resources = new ResourceScope(frame.gpu, frame.targets.onError);
  }

  /** It grows by doubling, up to `most`. */
  reserve(wanted: number, most = Infinity): void {
    const bytes = Math.min(Math.max(2 ** Math.ceil(Math.log2(wanted)), this.bytes), most);
    if (bytes === this.bytes) return;
    this.bytes = bytes;
    this.buffer = this.#resources.renew(() =>
      this.#resources.hold(`${this.label} ${bytes}`, () => {
        const buffer = this.frame.gpu.storageBuffer(this.label, bytes);
        return { buffer, bytes, destroy: () => buffer.destroy() };
      }),
    ).buffer;
  }

  release(): void {
    this.#resources.release();
    this.bytes = 0;
  }
}
