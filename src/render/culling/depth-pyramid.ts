import shader from '../../../shaders/culling/depth-pyramid.wgsl';
import { identityMatrix, type Vec2 } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Kernel, tilesAlong } from '../../gpu/kernel.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import type { View } from '../view.js';

/** Texels are 2 to 128 pixels wide. A box that is much larger than that counts as visible. */
const LEVELS = 7;
/** So that every level is exactly half of the one before. */
const SIDE_STEP = 2 ** (LEVELS - 1);

const layoutOf = (gpu: Gpu): GPUBindGroupLayout => gpu.layout(['unfiltered', 'uint', 'r32uint']);

/** The kernel of the first level, and that of the others. */
export function pyramidKernels(gpu: Gpu): Kernel[] {
  return ['reduceDepth', 'reduceLevel'].map((name) =>
    gpu.pipelines.compute(shader, name, [layoutOf(gpu)]),
  );
}

/** A hierarchical depth buffer (Hi-Z), with the camera that it was seen from. */
export class DepthPyramid {
  readonly viewProjection = identityMatrix();
  readonly size: Vec2;
  readonly levels: RenderTexture;
  readonly #first: BindGroupCache;
  readonly #others: GPUBindGroup[] = [];

  constructor({ gpu, targets }: Frame, size: Vec2) {
    const [width, height] = size.map((side) => SIDE_STEP * Math.ceil(side / 2 / SIDE_STEP));
    const usage = GPUTextureUsage.STORAGE_BINDING;
    const shape = { format: 'r32uint', width, height, levels: LEVELS, usage } as const;
    this.size = [...size];
    this.levels = targets.create('depth pyramid', shape);
    this.#first = new BindGroupCache(gpu, layoutOf(gpu));
    for (let level = 1; level < LEVELS; level++) {
      const views = [this.levels.slice(level - 1), this.levels.slice(level)];
      this.#others.push(gpu.bindGroup(layoutOf(gpu), [gpu.blankView('r8unorm'), ...views]));
    }
  }

  fits({ size }: View): boolean {
    return size[0] === this.size[0] && size[1] === this.size[1];
  }

  build(
    gpu: Gpu,
    pass: GPUComputePassEncoder,
    kernels: Kernel[],
    depth: GPUTextureView,
    view: View,
  ): void {
    const { width, height } = this.levels.texture;
    const first = this.#first.of(depth, gpu.blankView('r32uint'), this.levels.slice(0));
    for (let level = 0; level < LEVELS; level++) {
      if (level < kernels.length) pass.setPipeline(kernels[level].value!);
      pass.setBindGroup(0, level === 0 ? first : this.#others[level - 1]);
      pass.dispatchWorkgroups(tilesAlong(width >> level), tilesAlong(height >> level));
    }
    for (let i = 0; i < 16; i++) this.viewProjection[i] = view.viewProjection[i];
  }

  destroy(): void {
    this.levels.destroy();
  }
}
