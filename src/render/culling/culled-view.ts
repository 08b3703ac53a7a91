import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Culler, phaseLayout, TOTALS_BYTES } from './culler.js';
import type { DepthPyramid } from './depth-pyramid.js';

/** As `Phase` in shaders/culling/lists.wgsl. */
const PHASE_LENGTH = 24;

/** What a pass asks of the kernels. */
export interface Criteria {
  /** The error that is allowed, in pixels. */
  tolerance: number;
  /** Those of the instance table that an instance must have. */
  flags: number;
  cullsBacks: boolean;
}

/** What one pass remembers of one view from frame to frame. */
export class CulledView {
  pyramid?: DepthPyramid;
  /** As last read back, a frame or two late: those drawn, and whether some found no room. */
  triangles = 0;
  overflowed = false;
  readonly #uniforms: GPUBuffer[];
  readonly #floats = new Float32Array(PHASE_LENGTH);
  readonly #uints = new Uint32Array(this.#floats.buffer);
  readonly #groups: BindGroupCache;
  readonly #staging: GPUBuffer;
  #readback: 'free' | 'copied' | 'mapping' = 'free';

  constructor(private readonly gpu: Gpu) {
    this.#uniforms = [0, 1].map(() => gpu.uniformBuffer(PHASE_LENGTH * 4));
    this.#groups = new BindGroupCache(gpu, phaseLayout(gpu));
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    this.#staging = gpu.device.createBuffer({ size: TOTALS_BYTES, usage });
  }

  /** The bind group of the early phase or, with the pyramid of what that drew, of the late one. */
  phase({ tolerance, flags, cullsBacks }: Criteria, newer?: DepthPyramid): GPUBindGroup {
    const { gpu, pyramid } = this;
    const late = Number(newer !== undefined);
    // With a matrix of zeros, nothing was hidden.
    this.#floats.fill(0);
    if (pyramid) {
      this.#floats.set(pyramid.viewProjection);
      this.#floats.set(pyramid.size, 16);
    }
    this.#floats[18] = tolerance;
    this.#uints[19] = late;
    this.#uints[20] = flags;
    this.#floats[21] = Number(cullsBacks);
    gpu.device.queue.writeBuffer(this.#uniforms[late], 0, this.#floats);
    const blank = gpu.blankView('r32uint');
    const [last, now] = [pyramid?.levels.view ?? blank, newer?.levels.view ?? blank];
    return this.#groups.of(this.#uniforms[late], last, now);
  }

  copyTotals(encoder: GPUCommandEncoder, { counters }: Culler): void {
    if (this.#readback !== 'free') return;
    encoder.copyBufferToBuffer(counters, 0, this.#staging, 0, TOTALS_BYTES);
    this.#readback = 'copied';
  }

  /** Call in a later frame than `copyTotals`, whose encoder may be a caller's. */
  readTotals(culler: Culler): void {
    if (this.#readback !== 'copied') return;
    this.#readback = 'mapping';
    const read = (): void => {
      const totals = new Uint32Array(this.#staging.getMappedRange());
      const [, earlyWanted, earlyDrawn, , , lateWanted, lateDrawn, overflowed] = totals;
      this.#staging.unmap();
      this.#readback = 'free';
      this.triangles = earlyDrawn + lateDrawn;
      this.overflowed ||= overflowed > 0;
      culler.wanted = Math.max(culler.wanted, earlyWanted, lateWanted);
    };
    // It fails only once the buffer or the device is gone.
    this.#staging
      .mapAsync(GPUMapMode.READ)
      .then(read)
      .catch(() => {});
  }

  destroy(): void {
    for (const part of [...this.#uniforms, this.#staging, this.pyramid]) part?.destroy();
  }
}
