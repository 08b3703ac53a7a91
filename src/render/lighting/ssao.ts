import { vec3 } from 'gl-matrix';
import shader from '../../../shaders/lighting/ssao.wgsl';
import { isEmpty } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { type Kernel, runKernel } from '../../gpu/kernel.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs, Outputs } from '../resources.js';
import { viewLayout } from '../view.js';
import { Watch } from '../../base/watch.js';
import { PointGrid, POINT_FORMAT } from './point-grid.js';

type In = Inputs<'gbuffer', 'tracedLight'>;

/** How far away a surface still occludes, as a share of the content's diagonal. */
const REACH = 0.12;

/** Ambient occlusion from the depth buffer alone, cheap enough for every frame. */
export default class Ssao implements Pass<In, Outputs<'ssao'>> {
  readonly #grid: PointGrid;
  readonly #groups: BindGroupCache;
  readonly #resources: ResourceScope;
  readonly #size = new Watch();
  readonly #bound: GPUBindGroup[] = [];
  #points: GPUTextureView[] = [];
  #find!: Kernel;
  #blur!: Kernel;

  constructor({ gpu }: Frame) {
    this.#grid = new PointGrid(gpu, false);
    this.#resources = new ResourceScope(gpu);
    this.#groups = new BindGroupCache(gpu, gpu.layout(['uniform', 'rgba32uint', 'uint']));
  }

  get bytes(): number {
    return this.#resources.bytes;
  }

  get grid(): GPUBuffer {
    return this.#grid.buffer;
  }

  /** Each with its visibility. They last for this frame. */
  get points(): GPUTextureView {
    return this.#points[1];
  }

  plan({ gpu }: Frame, { gbuffer }: In, pending: Pending): Outputs<'ssao'> {
    const layouts = [viewLayout(gpu), gbuffer.layout, this.#groups.layout];
    this.#find = pending.pipeline(gpu.pipelines.compute(shader, 'findHorizons', layouts));
    this.#blur = pending.pipeline(gpu.pipelines.compute(shader, 'blurHorizons', layouts));
    return { ssao: this };
  }

  skips({ phase }: Frame, { tracedLight }: In): boolean {
    return phase === 'final' && tracedLight?.light !== undefined;
  }

  draw(frame: Frame, { gbuffer }: In): void {
    const { gpu, gpuScene, encoder, view } = frame;
    const grid = this.#grid;
    const { min, max } = gpuScene.subjectBounds;
    const reach = isEmpty(gpuScene.bounds) ? 0 : REACH * vec3.distance(min, max);
    grid.fit(frame, gpu.profile.ssaoPoints, 2, reach);

    const [rough, blurred] = this.#pointsFor(frame);
    const groups = this.#bound;
    groups[0] = view.bindGroup;
    groups[1] = gbuffer.bindGroup();
    groups[2] = this.#groups.of(grid.buffer, rough, blurred);
    runKernel(encoder, this.#find, groups, grid);
    groups[2] = this.#groups.of(grid.buffer, blurred, rough);
    runKernel(encoder, this.#blur, groups, grid);
  }

  release(): void {
    this.#resources.release();
    this.#points.length = 0;
  }

  destroy(): void {
    this.release();
    this.#grid.destroy();
  }

  /** Views of one size share the two textures. */
  #pointsFor({ targets }: Frame): GPUTextureView[] {
    const { width, height } = this.#grid;
    const resized = this.#size.see(width).see(height).changed();
    if (!resized && this.#points.length > 0) return this.#points;
    const usage = GPUTextureUsage.STORAGE_BINDING;
    const hold = (name: string): GPUTextureView =>
      this.#resources.hold(`${name} ${width} ${height}`, () =>
        targets.create(name, { format: POINT_FORMAT, width, height, usage }),
      ).view;
    this.#resources.renew(() => (this.#points = [hold('horizons'), hold('blurred horizons')]));
    return this.#points;
  }
}
