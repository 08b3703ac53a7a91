import shader from '../../../shaders/lighting/punctual.wgsl';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Outputs } from '../resources.js';
import { LightBins } from './light-bins.js';

/** Brings the shading of directional, point and spot lights, and bins those with a range. */
export default class PunctualLights implements Pass<object, Outputs<'punctualLights'>> {
  readonly #bins: LightBins;

  constructor({ gpu }: Frame) {
    this.#bins = new LightBins(gpu);
  }

  get bytes(): number {
    return this.#bins.buffer.size;
  }

  plan(): Outputs<'punctualLights'> {
    return { punctualLights: { shader, bins: this.#bins } };
  }

  draw(frame: Frame): void {
    if (frame.gpuScene.lights.hasRanged) this.#bins.fill(frame);
  }

  destroy(): void {
    this.#bins.buffer.destroy();
  }
}
