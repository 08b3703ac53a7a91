import type { Sliced } from '../../base/sliced.js';
import {
  MATERIAL_PROPERTIES,
  PROPERTY_NAMES,
  SLOT_NAMES,
  TEXTURE_SLOTS,
} from '../../scene/material-table.js';
import { createMaterial, type Material } from '../../scene/material.js';
import type { GltfFile } from './gltf-file.js';
import { asObject, asText, isObject, type Json } from './schema.js';
import type { TextureReader } from './textures.js';

export const PROPERTIES = PROPERTY_NAMES.map((name) => ({
  name,
  path: MATERIAL_PROPERTIES[name].gltf?.split('/'),
  lowest: /Scale|Rotation/.test(name) ? -Infinity : 0,
  highest:
    /^(metallic|glossiness|specular|clearcoat|anisotropy|iridescence)$|oughness|ransmission$|occlusion/.test(
      name,
    )
      ? 1
      : Infinity,
}));

const SLOTS = SLOT_NAMES.map((name) => ({ name, path: TEXTURE_SLOTS[name].gltf.split('/') }));

function valueAt(json: Json, path: string[]): unknown {
  let value: unknown = json;
  for (let i = 0; i < path.length && value !== undefined; i++) value = asObject(value)[path[i]];
  return value;
}

function readMaterial(
  file: GltfFile,
  json: Json,
  place: string,
  textures: TextureReader,
): Material {
  const mode = asText(json.alphaMode).toLowerCase();
  const material = createMaterial({
    name: asText(json.name),
    alphaMode: mode === 'mask' || mode === 'blend' ? mode : 'opaque',
    doubleSided: Boolean(json.doubleSided) && json.doubleSided !== 'false',
  });
  for (const extension of file.extensions) json = extension.material?.(json, material) ?? json;

  for (const { name, path, lowest, highest } of PROPERTIES) {
    const given = path && valueAt(json, path);
    if (given === undefined) continue;
    const at = `${place}.${path!.at(-1)}`;
    const clamp = (value: number): number => {
      const clamped = Math.min(Math.max(value, lowest), highest);
      if (Math.abs(clamped - value) > 1e-4) file.repaired(at, 'a value is clamped to its range');
      return clamped;
    };
    const initial = material[name];
    (material[name] as number | number[]) =
      typeof initial === 'number'
        ? // Exporters write the largest double for "no attenuation".
          clamp(
            initial === Infinity && parseFloat(asText(given)) > 1e38
              ? initial
              : file.number(given, initial, at),
          )
        : file.numbers(given, initial, at).map(clamp);
  }
  // 0 is not allowed, and is written for "none".
  material.attenuationDistance ||= Infinity;

  for (const { name, path } of SLOTS) {
    const info = valueAt(json, path);
    const texture = isObject(info) && textures.read(info, `${place}.${path.at(-1)}`);
    if (texture) material.textures[name] = texture;
  }
  return material;
}

export function* readMaterials(file: GltfFile, textures: TextureReader): Sliced<Material[]> {
  const materials: Material[] = [];
  for (const json of file.list('materials')) {
    materials.push(readMaterial(file, json, `materials[${materials.length}]`, textures));
    yield;
  }
  return materials;
}
