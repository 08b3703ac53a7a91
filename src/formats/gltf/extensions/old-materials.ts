// Converters from glTF 1.0, COLLADA and 3D Tiles keep a material's colour in these extensions.
import type { GltfExtension } from '../extension.js';
import { asList, asObject, extensionOf, isIndex, isObject, type Json } from '../schema.js';

export const OLD_MATERIALS = [
  'KHR_materials_common',
  'KHR_techniques_webgl',
  'KHR_technique_webgl',
];

const COLOR_VALUE = /^(u_)?(diffuse|basecolor)(_?(color|factor|tex|texture|map))?$/i;

/** The core fields that say the same as a material's old-style values, if it has a colour there. */
export function plainMaterialOf(json: Json): Json | undefined {
  const values = OLD_MATERIALS.flatMap((name) =>
    Object.entries(asObject(extensionOf(json, name)?.values)),
  );
  const plain: Json = {};
  for (const [, value] of values.filter(([name]) => COLOR_VALUE.test(name))) {
    const numbers = asList(value);
    const index = isObject(value) ? value.index : (numbers[0] ?? value);
    if (numbers.length >= 3) plain.baseColorFactor = [...numbers, 1].slice(0, 4);
    else if (isIndex(index, Infinity)) plain.baseColorTexture = { ...asObject(value), index };
  }
  return Object.keys(plain).length > 0 ? { ...plain, metallicFactor: 0 } : undefined;
}

/** Such a material may get tangents, whose vertices hotspots name. An unlit one would not. */
function asksForLight(json: Json): boolean {
  const layers = ['KHR_materials_clearcoat', 'KHR_materials_anisotropy'];
  return !!json.normalTexture || layers.some((name) => extensionOf(json, name));
}

export default {
  material(json, values) {
    const plain = !json.pbrMetallicRoughness && plainMaterialOf(json);
    if (!plain) return json;
    const common = extensionOf(json, 'KHR_materials_common');
    if (common?.doubleSided) values.doubleSided = true;
    if (common?.transparent) values.alphaMode = 'blend';
    if (common?.technique === 'CONSTANT' && !asksForLight(json)) values.unlit = true;
    return { ...json, pbrMetallicRoughness: plain };
  },
} satisfies GltfExtension;
