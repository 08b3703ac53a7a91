import {
  MATERIAL_PROPERTIES,
  SLOT_NAMES,
  TEXTURE_SLOTS,
  type PropertyName,
  type SlotName,
} from '../../../scene/material-table.js';
import type { Material } from '../../../scene/material.js';
import type { Sampler, Texture, TextureImage } from '../../../scene/texture.js';
import type { ImageFile } from '../../export/images.js';
import { PROPERTIES } from '../materials.js';
import type { Json } from '../schema.js';
import { MIN_FILTERS, NEAREST, WRAP_MODES } from '../textures.js';
import type { GltfDocument } from './document.js';

/** The kinds of image that glTF takes, with the extension that each needs. */
export const IMAGE_TYPES: Record<string, string | null> = {
  png: null,
  jpeg: null,
  webp: 'EXT_texture_webp',
  avif: 'EXT_texture_avif',
  ktx2: 'KHR_texture_basisu',
};

const LINEAR = 9729;
const TRILINEAR = 9987;
const SPECULAR_GLOSSINESS = 'KHR_materials_pbrSpecularGlossiness';
/** Where such a material keeps what the table puts elsewhere. */
const SPECULAR_GLOSSINESS_FIELDS: Record<string, string> = {
  [MATERIAL_PROPERTIES.baseColor.gltf!]: 'diffuseFactor',
  [MATERIAL_PROPERTIES.specularColor.gltf!]: 'specularFactor',
  [TEXTURE_SLOTS.baseColor.gltf]: 'diffuseTexture',
};

/** A path of the material table, as this material has it. Undefined if it has no use for it. */
function pathIn({ specularGlossiness }: Material, path?: string): string[] | undefined {
  if (!specularGlossiness)
    return path?.includes(SPECULAR_GLOSSINESS) ? undefined : path?.split('/');
  const field = SPECULAR_GLOSSINESS_FIELDS[path ?? ''];
  if (/^pbrMetallicRoughness|KHR_materials_specular\//.test(path ?? '') && !field) return undefined;
  return field ? ['extensions', SPECULAR_GLOSSINESS, field] : path?.split('/');
}

export function slotPath(material: Material, slot: SlotName): string[] | undefined {
  return material.textures[slot] && pathIn(material, TEXTURE_SLOTS[slot].gltf);
}

export function propertyPath(material: Material, name: PropertyName): string[] | undefined {
  const path = MATERIAL_PROPERTIES[name].gltf;
  if (name === 'alphaCutoff' && material.alphaMode !== 'mask') return undefined;
  // A strength or a scale is written inside its map.
  const map = SLOT_NAMES.find((slot) => path?.startsWith(`${TEXTURE_SLOTS[slot].gltf}/`));
  return map && !material.textures[map] ? undefined : pathIn(material, path);
}

function writeSampler(document: GltfDocument, sampler: Sampler): number {
  const codeOf = <Value>(table: Map<unknown, Value>, value: Value): unknown =>
    [...table].find(([, known]) => `${known}` === `${value}`)?.[0];
  const json = {
    magFilter: sampler.magFilter === 'nearest' ? NEAREST : LINEAR,
    minFilter: codeOf(MIN_FILTERS, [sampler.minFilter, sampler.mipmapFilter]) ?? TRILINEAR,
    wrapS: codeOf(WRAP_MODES, sampler.wrapU),
    wrapT: codeOf(WRAP_MODES, sampler.wrapV),
  };
  return document.once('sampler', JSON.stringify(json), () => document.add('samplers', json));
}

function writeTexture(document: GltfDocument, texture: Texture, file: ImageFile): number {
  const source = document.once('image', file.bytes, () =>
    document.add('images', {
      mimeType: `image/${file.type}`,
      bufferView: document.addView(file.bytes),
    }),
  );
  const sampler = writeSampler(document, texture.sampler);
  return document.once('texture', `${source} ${sampler}`, () => {
    const extension = IMAGE_TYPES[file.type];
    const json: Json = extension ? { sampler } : { sampler, source };
    if (extension) {
      document.extend(json, extension, { source });
      document.require(extension);
    }
    return document.add('textures', json);
  });
}

/** glTF's emissive colour ends at 1, and its indices of refraction start there. */
function withinRanges(material: Material): Material {
  const peak = Math.max(1, ...material.emissive);
  return {
    ...material,
    emissive: material.emissive.map((level) => level / peak) as Material['emissive'],
    emissiveStrength: material.emissiveStrength * peak,
    ior: material.ior && Math.max(material.ior, 1),
    iridescenceIor: Math.max(material.iridescenceIor, 1),
    attenuationDistance: material.attenuationDistance || Infinity,
  };
}

function writeProperties(document: GltfDocument, material: Material, json: Json): void {
  for (const { name, lowest, highest } of PROPERTIES) {
    const value = material[name];
    if (`${value}` === `${MATERIAL_PROPERTIES[name].initial}`) continue;
    const path = propertyPath(material, name);
    if (!path) continue;
    // Of the colours, only KHR_materials_specular's may pass 1.
    const bounded = typeof value !== 'number' && path.at(-1) !== 'specularColorFactor';
    const clamp = (level: number): number =>
      Math.min(Math.max(level, lowest), bounded ? 1 : highest);
    document.objectAt(json, path.slice(0, -1))[path.at(-1)!] =
      typeof value === 'number' ? clamp(value) : value.map(clamp);
  }
}

export function writeMaterials(document: GltfDocument, files: Map<TextureImage, ImageFile>): void {
  for (const material of document.data.materials) {
    const json = document.describe({}, material);
    if (material.alphaMode !== 'opaque') json.alphaMode = material.alphaMode.toUpperCase();
    if (material.doubleSided) json.doubleSided = true;
    if (material.unlit) document.extend(json, 'KHR_materials_unlit', {});
    if (material.specularGlossiness) document.extend(json, SPECULAR_GLOSSINESS, {});
    for (const slot of SLOT_NAMES) {
      const path = slotPath(material, slot);
      if (!path) continue;
      const texture = material.textures[slot]!;
      const { uvSet, offset, scale, rotation } = texture;
      const info = document.objectAt(json, path);
      info.index = writeTexture(document, texture, files.get(texture.image)!);
      if (uvSet) info.texCoord = uvSet;
      if (rotation || offset.some(Boolean) || scale.some((factor) => factor !== 1)) {
        document.extend(info, 'KHR_texture_transform', { offset, scale, rotation });
      }
    }
    writeProperties(document, withinRanges(material), json);
    document.add('materials', json);
  }
}
