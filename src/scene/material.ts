import {
  MATERIAL_PROPERTIES,
  PROPERTY_NAMES,
  type PropertyName,
  type SlotName,
} from './material-table.js';
import type { Texture } from './texture.js';

export type AlphaMode = 'opaque' | 'mask' | 'blend';

/** From this alpha up, a blended surface hides what is behind it. Compressed images fall short of 1. */
export const SOLID_ALPHA = 0.98;

export type MaterialValues = {
  [Name in PropertyName]: (typeof MATERIAL_PROPERTIES)[Name]['initial'];
};

/** A plain value that needs no GPU. Change it with `updateMaterial`. */
export interface Material extends MaterialValues {
  name: string;
  alphaMode: AlphaMode;
  doubleSided: boolean;
  unlit: boolean;
  /** Draws the triangles' edges instead of their faces. */
  wireframe: boolean;
  /** Reads `baseColor` as the diffuse colour and `specularColor` as F0, and uses `glossiness`. */
  specularGlossiness: boolean;
  textures: { [Name in SlotName]?: Texture };
  /** Rises with each change, which is how a renderer notices one. */
  version: number;
}

const DEFAULTS = {
  name: '',
  alphaMode: 'opaque',
  doubleSided: false,
  unlit: false,
  wireframe: false,
  specularGlossiness: false,
  textures: {},
  version: 0,
  ...Object.fromEntries(PROPERTY_NAMES.map((name) => [name, MATERIAL_PROPERTIES[name].initial])),
} as Material;

/** A material with glTF's defaults. It shares only images and samplers with `values`. */
export function createMaterial(values?: Partial<Material>): Material {
  const material = { ...DEFAULTS, ...values };
  for (const name of PROPERTY_NAMES) {
    const value = material[name];
    if (typeof value !== 'number') (material[name] as number[]) = [...value];
  }
  const textures: Material['textures'] = {};
  for (const [slot, texture] of Object.entries(material.textures)) {
    if (!texture) continue;
    textures[slot as SlotName] = {
      ...texture,
      offset: [...texture.offset],
      scale: [...texture.scale],
    };
  }
  material.textures = textures;
  return material;
}

/** Applies `changes`, or with none, announces a change that was made in place. */
export function updateMaterial(material: Material, changes?: Partial<Material>): void {
  const version = material.version + 1;
  if (changes) Object.assign(material, changes);
  material.version = version;
}
