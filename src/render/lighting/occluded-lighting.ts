import shader from '../../../shaders/lighting/occluded-ambient.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Frame } from '../frame.js';
import { DeferredLighting } from './deferred.js';
import type { Pending } from '../pending.js';
import type { Refiner, TracedGround } from '../refiner.js';
import { ScreenSpaceOcclusion } from './ssao.js';
import { Tracer } from '../tracing/tracer.js';

/** Room for one point's accumulators, which is the least that the binding takes. */
const NO_TALLIES_BYTES = 128;

/** Lights the G-buffer with screen-space occlusion and, once that is ready, with traced light. */
export default class Occlusion implements Refiner {
  readonly #lighting: DeferredLighting;
  readonly #screenSpace: ScreenSpaceOcclusion;
  readonly #tracer: Tracer;
  readonly #groups: BindGroupCache;
  readonly #noTallies: GPUBuffer;

  constructor({ gpu }: Frame) {
    const layout = gpu.layout(['uniform', 'uint', 'storage']);
    this.#lighting = new DeferredLighting({ shader, layout });
    this.#screenSpace = new ScreenSpaceOcclusion(gpu);
    this.#tracer = new Tracer(gpu);
    this.#groups = new BindGroupCache(gpu, layout);
    this.#noTallies = gpu.keep('no accumulators', () =>
      gpu.storageBuffer('blank', NO_TALLIES_BYTES),
    );
  }

  get bytes(): number {
    return this.#screenSpace.bytes + this.#tracer.bytes;
  }

  get ground(): TracedGround | undefined {
    return this.#tracer.ground;
  }

  plan(frame: Frame, pending: Pending): void {
    this.#lighting.plan(frame, pending);
    this.#screenSpace.plan(frame, pending);
    this.#tracer.plan(frame);
  }

  draw(frame: Frame): void {
    this.#tracer.follow(frame);
    const { light, grid } = this.#tracer;
    const screenSpace = this.#screenSpace;
    const group = light
      ? this.#groups.of(grid.buffer, light.points.view, light.result)
      : this.#groups.of(screenSpace.grid.buffer, screenSpace.draw(frame), this.#noTallies);
    this.#lighting.draw(frame, group);
  }

  restart(): void {
    this.#tracer.restart();
  }

  refine(frame: Frame, drawSurfaces: (frame: Frame) => void): boolean {
    this.#screenSpace.release();
    return this.#tracer.refine(frame, drawSurfaces);
  }

  releaseTargets(): void {
    this.#screenSpace.release();
    this.#tracer.restart();
  }

  destroy(): void {
    this.#screenSpace.destroy();
    this.#tracer.destroy();
  }
}
