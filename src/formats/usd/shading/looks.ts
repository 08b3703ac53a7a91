// A material as one gprim wears it: with that gprim's sidedness, and its primvars filled in.
import { entryOf } from '../../../base/maps.js';
import { constantOf, findPrimvar, type Primvar } from '../geometry/primvars.js';
import type { Prim } from '../stage.js';
import { Bindings } from './bindings.js';
import { readNetwork, shapedAs, type Network } from './network.js';
import { INPUT_NAMES, SURFACE_INPUTS, type InputName, type Surface } from './surface.js';

/** For a gprim with no material that can be read. Its grey is that of the other formats. */
const DISPLAY_COLOR: Network = {
  uvNames: [],
  inputs: {
    ...(Object.fromEntries(
      INPUT_NAMES.map((name) => [name, { value: SURFACE_INPUTS[name] }]),
    ) as Network['inputs']),
    diffuseColor: { value: [0.4, 0.4, 0.4], primvar: 'displayColor' },
    opacity: { value: [1], primvar: 'displayOpacity' },
  },
};

export interface Look {
  name: string;
  network: Network;
  doubleSided: boolean;
  /** The values that primvars give to inputs. */
  values: [InputName, number[]][];
  /** The primvars that vary over the surface. */
  color?: Primvar;
  opacity?: Primvar;
  uvNames: string[];
  tangentUvSet?: number;
}

export class Looks {
  /** One for each of the model's materials. */
  readonly surfaces: Surface[] = [];
  readonly #bindings = new Bindings();
  readonly #networks = new Map<Prim, Network>();
  /** By content, so that the copies of a material that instances bring are one. */
  readonly #equalNetworks = new Map<string, Network>();
  readonly #indices = new Map<Network, Map<string, number>>();

  /** `bound` is the gprim, or one of its subsets. */
  of(bound: Prim, gprim: Prim): Look {
    const material = this.#bindings.materialOf(bound);
    const network = material ? this.#networkOf(material) : DISPLAY_COLOR;
    const look: Look = {
      name: material?.name ?? '',
      network,
      doubleSided: !!gprim.number('doubleSided', Number(gprim.type === 'Plane')),
      values: [],
      uvNames: network.uvNames,
      tangentUvSet: network.inputs.normal.map?.placement.uvSet,
    };
    for (const name of INPUT_NAMES) {
      const { primvar: key, value } = network.inputs[name];
      const primvar = key === undefined ? undefined : findPrimvar(gprim, `primvars:${key}`);
      if (!primvar) continue;
      const constant = constantOf(primvar);
      if (constant) look.values.push([name, shapedAs(value, constant) ?? value]);
      else if (name === 'diffuseColor' || name === 'opacity') {
        look[name === 'opacity' ? name : 'color'] = primvar;
        look.values.push([name, value.map(() => 1)]);
      } else gprim.warn(`a primvar cannot vary the ${name} of a surface`);
    }
    return look;
  }

  /** An index into `surfaces`. */
  indexOf({ name, network, doubleSided, values, opacity }: Look): number {
    const hasVertexOpacity = !!opacity && opacity.values.some((alpha) => alpha < 1);
    const indices = entryOf(this.#indices, network, () => new Map());
    const key = `${name} ${doubleSided} ${hasVertexOpacity} ${values.join()}`;
    if (!indices.has(key)) {
      const inputs = { ...network.inputs };
      for (const [input, value] of values) inputs[input] = { value };
      indices.set(key, this.surfaces.push({ name, doubleSided, hasVertexOpacity, inputs }) - 1);
    }
    return indices.get(key)!;
  }

  #networkOf(material: Prim): Network {
    return entryOf(this.#networks, material, () => {
      const network = readNetwork(material) ?? DISPLAY_COLOR;
      return entryOf(this.#equalNetworks, JSON.stringify(network), () => network);
    });
  }
}
