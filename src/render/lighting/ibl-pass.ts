import { ResourceScope } from '../../gpu/resource-scope.js';
import type { EnvironmentSource } from '../../scene/scene.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Outputs } from '../resources.js';
import { dfgLut } from './dfg-lut.js';
import { holdIbl, type Ibl } from './ibl.js';

/** Holds the prefiltered environment and skybox, and the DFG LUT. It draws nothing in a frame. */
export class IblPass implements Pass<object, Outputs<'ibl'>> {
  readonly #resources: ResourceScope;

  constructor({ gpu }: Frame) {
    this.#resources = new ResourceScope(gpu);
  }

  get bytes(): number {
    return this.#resources.bytes;
  }

  plan({ gpu, scene }: Frame, _inputs: object, pending: Pending): Outputs<'ibl'> {
    const hold = (source: EnvironmentSource | null): Ibl | undefined => {
      const ibl = source ? holdIbl(gpu, this.#resources, source) : undefined;
      pending.add(ibl?.loading);
      return ibl;
    };
    const { view, loading } = dfgLut(gpu);
    pending.add(loading);
    return this.#resources.renew(() => ({
      ibl: { environment: hold(scene.environment), skybox: hold(scene.skybox), dfgLut: view },
    }));
  }

  destroy(): void {
    this.#resources.release();
  }
}
