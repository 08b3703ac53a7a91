import shader from '../../../shaders/lighting/occluded-ambient.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { constants } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { DeferredLighting } from './deferred.js';

type In = Inputs<'gbuffer' | 'lighting' | 'color' | 'ssao', 'tracedLight'>;

/** Room for one point's accumulators, which is the least that the binding takes. */
const NO_ACCUMULATORS_BYTES = 128;

/** Deferred lighting with SSAO or, once that is ready, with traced light. */
export default class OccludedLighting implements Pass<In> {
  readonly #lighting = new DeferredLighting();
  readonly #groups: BindGroupCache;
  readonly #noAccumulators: GPUBuffer;

  constructor({ gpu }: Frame) {
    this.#groups = new BindGroupCache(gpu, gpu.layout(['uniform', 'uint', 'storage']));
    this.#noAccumulators = gpu.keep('no accumulators', () =>
      gpu.storageBuffer('blank', NO_ACCUMULATORS_BYTES),
    );
  }

  plan(frame: Frame, inputs: In, pending: Pending): void {
    const coat = constants({ COAT_LOBE: inputs.gbuffer.layers.includes('CLEARCOAT') });
    this.#lighting.plan(frame, inputs, pending, {
      shader: [coat, ...shader],
      layout: this.#groups.layout,
    });
  }

  draw(frame: Frame, inputs: In): void {
    const traced = inputs.tracedLight?.light;
    const { grid, points } = traced ?? inputs.ssao;
    const group = this.#groups.of(grid, points, traced?.accumulators ?? this.#noAccumulators);
    this.#lighting.draw(frame, inputs, group);
  }
}
