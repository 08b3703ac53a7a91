// What a material looks like while its maps are missing: matt, grey, and with no light of its own.
import type { Vec4 } from '../../../base/vectors.js';
import type { SlotName } from '../../../scene/material-table.js';
import type { Material } from '../../../scene/material.js';
import type { TextureImage } from '../../../scene/texture.js';

type Channels = Partial<Record<0 | 1 | 2 | 3, number>>;

const rgb = (level: number): Channels => [level, level, level];
const FLAT: Channels = [128, 128, 255];
/** A blended surface may turn out to be a pane or a shadow, so it starts as a veil. */
const VEIL = 64;

/** The channels that must not be 255. Where slots share an image, the later row wins. */
const TEXELS: Partial<Record<SlotName, Channels>> = {
  emissive: rgb(0),
  sheenColor: rgb(0),
  clearcoat: { 0: 0 },
  iridescence: { 0: 0 },
  transmission: { 0: 0 },
  diffuseTransmission: { 3: 0 },
  anisotropy: [255, 128, 0],
  // 4% of the light, in sRGB.
  specularGlossiness: { ...rgb(56), 3: 64 },
  occlusion: { 0: 255 },
  metallicRoughness: { 1: 255, 2: 0 },
  clearcoatNormal: FLAT,
  normal: FLAT,
  baseColor: rgb(160),
};

/** These rise with a map, as no texel could hold them down: a grey metal is chrome. */
export const HELD_BACK: ['metallic' | 'emissiveStrength', SlotName][] = [
  ['metallic', 'baseColor'],
  ['emissiveStrength', 'emissive'],
];

/** The one texel that stands in for each image of the materials. */
export function calmTexels(materials: Material[]): Map<TextureImage, Vec4> {
  const texels = new Map<TextureImage, Vec4>();
  for (const { textures } of materials) {
    for (const { image } of Object.values(textures)) texels.set(image, [255, 255, 255, 255]);
  }
  for (const [slot, channels] of Object.entries(TEXELS)) {
    for (const { textures, alphaMode } of materials) {
      const texture = textures[slot as SlotName];
      const veiled = slot === 'baseColor' && alphaMode === 'blend';
      if (texture) Object.assign(texels.get(texture.image)!, channels, veiled && { 3: VEIL });
    }
  }
  return texels;
}
