// Which of the unknown extensions that a file requires it can be shown without all the same.
import type { Sliced } from '../../base/sliced.js';
import { OLD_MATERIALS, plainMaterialOf } from './extensions/old-materials.js';
import type { GltfFile } from './gltf-file.js';
import { asList, asObject, extensionOf, isAbsent, isObject, type Json } from './schema.js';

/** These place a model on the globe or describe its parts, and change neither shape nor colour. */
const HARMLESS = [
  'CESIUM_RTC',
  'CESIUM_primitive_outline',
  'EXT_georeference',
  'EXT_geospatial_crs',
  'EXT_feature_metadata',
  'EXT_instance_features',
  'EXT_mesh_features',
  'EXT_structural_metadata',
];

/** Whether the extension appears anywhere in a piece of JSON. */
function* uses(json: unknown, name: string): Sliced<boolean> {
  const stack = [json];
  while (stack.length > 0) {
    const value = stack.pop();
    if (Object.hasOwn(asObject(asObject(value).extensions), name)) return true;
    for (const inner of Object.values(value ?? {})) {
      if (typeof inner === 'object') stack.push(inner);
    }
    yield;
  }
  return false;
}

function isOffset(extension?: Json): boolean {
  const [only, ...others] = Object.entries(extension ?? {});
  if (!only || others.length > 0) return false;
  return /cent(er|re)|offset|origin|translation/i.test(only[0]) && asList(only[1]).length === 3;
}

/** For each list whose items can have one, whether an item has a plain form beside its extensions. */
const HAS_FALLBACK: Record<'materials' | 'textures', (json: Json) => boolean> = {
  materials: (json) =>
    isObject(json.pbrMetallicRoughness) ||
    !!extensionOf(json, 'KHR_materials_pbrSpecularGlossiness') ||
    !!plainMaterialOf(json),
  textures: (json) => !isAbsent(json.source),
};

function* canDoWithout(file: GltfFile, name: string): Sliced<boolean> {
  if (HARMLESS.includes(name)) return true;
  // The old material extensions also put lights on nodes.
  const lists = OLD_MATERIALS.includes(name)
    ? []
    : (['accessors', 'animations', 'buffers', 'bufferViews', 'meshes', 'nodes', 'skins'] as const);
  for (const list of lists) if (yield* uses(file.list(list), name)) return false;
  let standsIn = isOffset(extensionOf(file.json, name));
  for (const list of ['materials', 'textures'] as const) {
    for (const item of file.list(list)) {
      if (!(yield* uses(item, name))) continue;
      if (!HAS_FALLBACK[list](item)) return false;
      standsIn = true;
    }
  }
  return standsIn;
}

/** Throws `unsupported-extension` unless the file has a right picture without each of `names`. */
export function* refuseIfNeeded(file: GltfFile, names: string[]): Sliced {
  const needed: string[] = [];
  for (const [index, name] of names.entries()) {
    if (index >= 20 || !(yield* canDoWithout(file, name))) needed.push(name);
  }
  if (needed.length === 0) return;
  const list = needed.slice(0, 20).join(' and ');
  const cause = `it cannot be shown without ${list}, which is not supported`;
  throw file.context.error('unsupported-extension', cause, 'extensionsRequired');
}
