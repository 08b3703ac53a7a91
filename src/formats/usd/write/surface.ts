import { TEXTURE_SLOTS } from '../../../scene/material-table.js';
import type { Material } from '../../../scene/material.js';
import type { Texture } from '../../../scene/texture.js';
import { asGlowing, inputsOf, type Input } from './inputs.js';
import type { Prim, Property } from './prim.js';

const WRAP_MODES = { repeat: 'repeat', 'clamp-to-edge': 'clamp', 'mirror-repeat': 'mirror' };

/** What tells apart the UVs that maps read. */
function layoutOf({ uvSet, offset, scale, rotation }: Texture): string {
  return `${uvSet} ${offset} ${scale} ${rotation}`;
}

export const uvNameOf = (index: number): string => `st${index || ''}`;

/** A material as UsdPreviewSurface can show it. */
export class Surface {
  /** It has only the maps that an input reads. */
  readonly material: Material;
  readonly #inputs: Input[];

  constructor(readonly original: Material) {
    const material = original.unlit ? asGlowing(original) : original;
    this.#inputs = inputsOf(material);
    const textures: Material['textures'] = {};
    for (const input of this.#inputs) {
      if (!input.scale.some(Boolean) || !material.textures[input.slot!]) delete input.slot;
      else textures[input.slot!] = material.textures[input.slot!];
    }
    this.material = { ...material, textures };
  }

  /**
   * One map for each set of UVs that a mesh must have. Quick Look misplaces a UsdTransform2d, so a
   * map's transform goes into the UVs.
   */
  get uvLayouts(): Texture[] {
    const maps = Object.values(this.material.textures);
    return [...new Map(maps.map((map) => [layoutOf(map), map])).values()];
  }

  /** Which back faces can be seen. */
  get backs(): 'none' | 'uncovered' | 'all' {
    if (!this.original.doubleSided) return 'none';
    return this.#inputs.some(({ name }) => name === 'opacity') ? 'all' : 'uncovered';
  }

  /** The input that vertex colours can stand in for, as no map fills it. */
  get tinted(): Input | undefined {
    const name = this.original.unlit ? 'emissiveColor' : 'diffuseColor';
    return this.#inputs.find((input) => input.name === name && !this.#mapOf(input));
  }

  /** `pathOf` gives an image's place in the package. */
  write(parent: Prim, pathOf: (map: Texture) => string, hasColors: boolean): Prim {
    const prim = parent.add('Material', this.original.name);
    const addShader = (id: string, name: string): Prim => {
      const shader = prim.add('Shader', name);
      shader.setUniform('token', 'info:id', id);
      return shader;
    };
    const addReader = (type: string, primvar: string, fallback: number[]): Property => {
      const reader = addShader(`UsdPrimvarReader_${type}`, primvar);
      reader.set('string', 'inputs:varname', primvar);
      reader.set(type, 'inputs:fallback', fallback);
      return reader.set(type, 'outputs:result');
    };
    const surface = addShader('UsdPreviewSurface', 'Surface');
    prim.connect('token', 'outputs:surface', surface.set('token', 'outputs:surface'));
    const uvs = new Map(
      this.uvLayouts.map((map, at) => [layoutOf(map), addReader('float2', uvNameOf(at), [0, 0])]),
    );
    const samplers = new Map<string, { shader: Prim; scale: number[]; bias: number[] }>();

    for (const input of this.#inputs) {
      const { type, slot, channel = 'rgb' } = input;
      const name = `inputs:${input.name}`;
      const map = this.#mapOf(input);
      if (hasColors && input === this.tinted) {
        surface.connect(type, name, addReader('float3', 'displayColor', input.scale));
      } else if (!map) {
        const value = input.scale.map((scale, at) => scale + (input.bias?.[at] ?? 0));
        surface.set(type, name, value.length > 1 ? value : value[0]);
      } else {
        if (!samplers.has(slot!)) {
          const shader = addShader('UsdUVTexture', slot!);
          const [scale, bias] = [1, 0].map((level) => [level, level, level, level]);
          shader.set('asset', 'inputs:file', pathOf(map));
          shader.set(
            'token',
            'inputs:sourceColorSpace',
            TEXTURE_SLOTS[slot!].srgb ? 'sRGB' : 'raw',
          );
          shader.set('token', 'inputs:wrapS', WRAP_MODES[map.sampler.wrapU]);
          shader.set('token', 'inputs:wrapT', WRAP_MODES[map.sampler.wrapV]);
          shader.set('float4', 'inputs:scale', scale);
          shader.set('float4', 'inputs:bias', bias);
          shader.connect('float2', 'inputs:st', uvs.get(layoutOf(map))!);
          samplers.set(slot!, { shader, scale, bias });
        }
        // Inputs that read one slot share its shader, and each has its own channels there.
        const { shader, scale, bias } = samplers.get(slot!)!;
        const first = 'rgba'.indexOf(channel);
        scale.splice(first, channel.length, ...input.scale);
        if (input.bias) bias.splice(first, channel.length, ...input.bias);
        const output = shader.set(channel === 'rgb' ? 'float3' : 'float', `outputs:${channel}`);
        surface.connect(type, name, output);
      }
    }
    return prim;
  }

  #mapOf({ slot }: Input): Texture | undefined {
    return slot && this.material.textures[slot];
  }
}
