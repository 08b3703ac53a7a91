import shader from '../../../shaders/tracing/sky-cells.wgsl';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource } from '../../gpu/resource-scope.js';
import { runKernel } from '../../gpu/kernel.js';
import { polled } from '../../gpu/queue.js';
import { tracingProfileOf } from '../../gpu/tracing-profile.js';
import type { Ibl } from '../lighting/ibl.js';
import { LIST_ROWS, listSky } from './sky-list.js';
import { ROUND } from './schedule.js';
import { type TracingKernel, tracingKernel } from './scene-kernels.js';

const FORMAT = 'rgba32float';

export function skyKernel(gpu: Gpu): TracingKernel {
  return tracingKernel(gpu, shader, 'averageSkyCells', gpu.layout(['cube', 'sampler', 'writable']));
}

/** An environment in a form that rays can look up, and aim at the bright parts of. */
export class SkyTable implements Resource {
  state: 'loading' | 'ready' | 'failed' = 'ready';
  view: GPUTextureView;
  /** How many rays of a round should aim at the bright parts. */
  rays = 0;
  bytes = 0;
  #texture?: GPUTexture;
  #destroyed = false;

  /** The kernel must be ready. The environment is read at once, and need not last. */
  constructor(
    private readonly gpu: Gpu,
    kernel: TracingKernel,
    environment?: Ibl,
  ) {
    this.view = gpu.blankView(FORMAT);
    if (!environment) return;
    this.state = 'loading';
    this.#load(kernel, environment).then(
      () => (this.state = 'ready'),
      () => (this.state = 'failed'),
    );
  }

  destroy(): void {
    this.#destroyed = true;
    this.#texture?.destroy();
  }

  async #load(kernel: TracingKernel, environment: Ibl): Promise<void> {
    const { gpu } = this;
    const side = tracingProfileOf(gpu).skySide;
    const size = side * side * 16;
    const cells = gpu.storageBuffer('sky cells', size);
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const readable = gpu.device.createBuffer({ size, usage });
    const encoder = gpu.device.createCommandEncoder();
    const group = gpu.bindGroup(kernel.layouts[0], [environment.radiance, gpu.sampler(), cells]);
    runKernel(encoder, kernel, [group], { width: side, height: side });
    encoder.copyBufferToBuffer(cells, 0, readable, 0, size);
    gpu.device.queue.submit([encoder.finish()]);
    cells.destroy();
    try {
      await polled(gpu.device.queue, readable.mapAsync(GPUMapMode.READ));
      if (!this.#destroyed) this.#upload(new Float32Array(readable.getMappedRange()), side);
    } finally {
      readable.destroy();
    }
  }

  #upload(cells: Float32Array, side: number): void {
    const { device } = this.gpu;
    const { texels, peakShare } = listSky(cells, side);
    const size = [side, side + LIST_ROWS];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = (this.#texture = device.createTexture({ format: FORMAT, size, usage }));
    device.queue.writeTexture({ texture }, texels, { bytesPerRow: side * 16 }, size);
    this.view = texture.createView();
    this.bytes = texels.byteLength;
    this.rays = Math.ceil((peakShare * ROUND) / 2);
  }
}
