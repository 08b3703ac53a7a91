import type { Gpu } from '../../gpu/gpu.js';
import type { Frame } from '../frame.js';

export const POINT_FORMAT = 'rgba32uint';

/** How the picture is divided into blocks with one point each, as in shaders/lighting/point-grid.wgsl. */
export class PointGrid {
  width = 0;
  height = 0;
  readonly buffer: GPUBuffer;
  readonly #words = new Uint32Array(4);
  readonly #floats = new Float32Array(this.#words.buffer);

  constructor(
    private readonly gpu: Gpu,
    traced: boolean,
  ) {
    this.buffer = gpu.uniformBuffer(this.#words.byteLength);
    this.#words[1] = Number(traced);
  }

  /** Makes about `points` at most, and no block narrower than `finest` pixels. */
  fit({ targets }: Frame, points: number, finest: number, reach = 0): void {
    const stride = Math.max(
      Math.ceil(Math.sqrt((targets.width * targets.height) / points)),
      finest,
    );
    this.width = Math.ceil(targets.width / stride);
    this.height = Math.ceil(targets.height / stride);
    this.#words[0] = stride;
    this.#floats[2] = reach;
    this.gpu.device.queue.writeBuffer(this.buffer, 0, this.#words);
  }

  destroy(): void {
    this.buffer.destroy();
  }
}
