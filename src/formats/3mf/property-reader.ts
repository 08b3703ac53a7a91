// Reads base materials, and the resources of the Materials and Properties extension.
import type { Vec3, Vec4 } from '../../base/vectors.js';
import type { Material } from '../../scene/material.js';
import { DEFAULT_SAMPLER } from '../../scene/texture.js';
import { LINEAR_FROM_SRGB_BYTE } from '../srgb.js';
import { NONE, type BaseMaterial, type ModelPart, type PropertyGroup } from './resources.js';
import type { Tag } from './xml.js';

export const GREY: Vec4 = [0.4, 0.4, 0.4, 1];

/** From #RRGGBB or #RRGGBBAA to linear. */
export function parseColor(text = ''): Vec4 | undefined {
  const [, rgb, alpha = 'ff'] = /^\s*#?([\da-f]{6})([\da-f]{2})?\s*$/i.exec(text) ?? [];
  if (!rgb) return undefined;
  const levels = parseInt(rgb, 16);
  const linear = (shift: number): number => LINEAR_FROM_SRGB_BYTE[(levels >> shift) & 0xff];
  return [linear(16), linear(8), linear(0), parseInt(alpha, 16) / 255];
}

const fraction = (tag: Tag, name: string, absent: number): number =>
  Math.min(Math.max(tag.number(name, absent) || 0, 0), 1);

const finite = (value: number): number => (Math.abs(value) < 1e30 ? value : 0);

function wrapOf(style = 'wrap'): GPUAddressMode {
  if (style === 'wrap') return 'repeat';
  return style === 'mirror' ? 'mirror-repeat' : 'clamp-to-edge';
}

function displayOf(tag: Tag): Partial<Material> {
  if (tag.name === 'pbmetallic') {
    return { metallic: fraction(tag, 'metallicness', 0), roughness: fraction(tag, 'roughness', 1) };
  }
  if (tag.name === 'translucent') {
    const ior = Math.max(finite(Number(tag.words('refractiveindex')[0])), 1);
    return { transmission: 1, ior, roughness: fraction(tag, 'roughness', 0) };
  }
  const specular = parseColor(tag.text('specularcolor')) ?? parseColor('#383838')!;
  return {
    specularGlossiness: true,
    specularColor: specular.slice(0, 3) as Vec3,
    glossiness: fraction(tag, 'glossiness', 0),
  };
}

/** The display colours of `bases`, mixed in the proportions of `values`. */
function composite(bases: BaseMaterial[], values: number[]): BaseMaterial {
  const weights = bases.map((_, index) => Math.max(finite(values[index]), 0));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const share = (index: number): number => (total > 0 ? weights[index] / total : 1 / bases.length);
  const color = GREY.map((_, channel) =>
    bases.reduce((sum, base, index) => sum + base.color[channel] * share(index), 0),
  );
  return { name: '', color: bases.length > 0 ? (color as Vec4) : GREY, display: NONE };
}

/** No printer mixes more, and each composite costs as much. */
const MAX_CONSTITUENTS = 64;

export class PropertyReader {
  #group?: PropertyGroup;
  #constituents: BaseMaterial[] = [];
  #displays: Partial<Material>[] = [];

  constructor(private readonly part: ModelPart) {}

  open(tag: Tag): void {
    const group = this.#group;
    switch (tag.name) {
      case 'color':
        if (group?.kind === 'colors') group.values.push(...(parseColor(tag.text('color')) ?? GREY));
        return;
      case 'tex2coord':
        if (group?.kind !== 'coordinates') return;
        group.values.push(finite(tag.number('u')), 1 - finite(tag.number('v')));
        return;
      case 'multi':
        if (group?.kind === 'layers') group.entries.push(tag.words('pindices').map(Number));
        return;
      case 'base':
        if (group?.kind !== 'materials') return;
        group.entries.push({
          name: tag.text('name') ?? '',
          color: parseColor(tag.text('displaycolor')) ?? GREY,
          display: tag.number('displaypropertiesid', NONE),
        });
        return;
      case 'composite':
        if (group?.kind !== 'materials') return;
        group.entries.push(composite(this.#constituents, tag.words('values').map(Number)));
        return;
      case 'pbmetallic':
      case 'pbspecular':
      case 'translucent':
        this.#displays.push(displayOf(tag));
        return;
      default:
        this.#openResource(tag);
    }
  }

  #openResource(tag: Tag): void {
    const { groups, textures, displays } = this.part;
    const id = tag.number('id');
    const display = tag.number('displaypropertiesid', NONE);
    const begin = (group: PropertyGroup): void => void groups.set(id, (this.#group = group));
    if (tag.name === 'basematerials') begin({ kind: 'materials', entries: [], display });
    else if (tag.name === 'colorgroup') begin({ kind: 'colors', values: [], display });
    else if (tag.name === 'texture2dgroup') {
      begin({ kind: 'coordinates', values: [], texture: tag.number('texid') });
    } else if (tag.name === 'multiproperties') {
      const pids = tag.words('pids').map(Number);
      begin({ kind: 'layers', entries: [], pids, blendMethods: tag.words('blendmethods') });
    } else if (tag.name === 'compositematerials') {
      const bases = groups.get(tag.number('matid'));
      const entries = bases?.kind === 'materials' ? bases.entries : [];
      const indices = tag.words('matindices').slice(0, MAX_CONSTITUENTS);
      this.#constituents = indices.flatMap((index) => entries[Number(index)] ?? []);
      begin({ kind: 'materials', entries: [], display });
    } else if (tag.name === 'texture2d') {
      const filter = tag.text('filter') === 'nearest' ? 'nearest' : 'linear';
      const [wrapU, wrapV] = [wrapOf(tag.text('tilestyleu')), wrapOf(tag.text('tilestylev'))];
      const sampler = { ...DEFAULT_SAMPLER, wrapU, wrapV, magFilter: filter } as const;
      textures.set(id, { path: tag.text('path') ?? '', sampler });
    } else if (tag.name.endsWith('displayproperties')) displays.set(id, (this.#displays = []));
  }
}
