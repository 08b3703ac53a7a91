import { vec3 } from 'gl-matrix';
import shader from '../../../shaders/occlusion/screen-space.wgsl';
import { isEmpty } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import { viewLayout } from '../view.js';
import { Grid } from './grid.js';
import { type Kernel, kernelLayout, runKernel, SITE_FORMAT } from './kernel.js';

const SITES = { hardware: 400_000, software: 30_000 };
/** How far away a surface still occludes, as a share of the content's diagonal. */
const REACH = 0.12;

/** Occlusion from the depth buffer alone, cheap enough for every frame. */
export class ScreenSpaceOcclusion {
  readonly grid: Grid;
  readonly #groups: BindGroupCache;
  #find!: Kernel;
  #blur!: Kernel;

  constructor(gpu: Gpu) {
    this.grid = new Grid(gpu, false);
    this.#groups = new BindGroupCache(gpu, kernelLayout(gpu, 'uniform', 'newSites', 'sites'));
  }

  plan({ gpu, gbuffer }: Frame, pending: Pending): void {
    const layouts = [viewLayout(gpu), gbuffer.layout, this.#groups.layout];
    this.#find = pending.pipeline(gpu.pipelines.compute(shader, 'findHorizons', layouts));
    this.#blur = pending.pipeline(gpu.pipelines.compute(shader, 'blurHorizons', layouts));
  }

  /** Returns the sites, each with its visibility. They last for this frame. */
  draw(frame: Frame): GPUTextureView {
    const { gpu, content, encoder, targets, view, gbuffer } = frame;
    const { grid } = this;
    const { min, max } = isEmpty(content.framedBounds) ? content.bounds : content.framedBounds;
    const reach = isEmpty(content.bounds) ? 0 : REACH * vec3.distance(min, max);
    grid.fit(frame, gpu.software ? SITES.software : SITES.hardware, 2, reach);

    const shape = {
      width: grid.width,
      height: grid.height,
      usage: GPUTextureUsage.STORAGE_BINDING,
    };
    const rough = targets.get('horizons', SITE_FORMAT, shape).view;
    const blurred = targets.get('blurred horizons', SITE_FORMAT, shape).view;
    const groups = [view.bindGroup, gbuffer.bindGroup(frame)];
    groups[2] = this.#groups.of(grid.buffer, rough, blurred);
    runKernel(encoder, this.#find, groups, grid);
    groups[2] = this.#groups.of(grid.buffer, blurred, rough);
    runKernel(encoder, this.#blur, groups, grid);
    return blurred;
  }

  destroy(): void {
    this.grid.destroy();
  }
}
