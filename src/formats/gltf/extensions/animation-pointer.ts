import {
  MATERIAL_PROPERTIES,
  PROPERTY_NAMES,
  SLOT_NAMES,
  TEXTURE_SLOTS,
  type PropertyName,
  type SlotName,
} from '../../../scene/material-table.js';
import type { ModelData, TrackTarget } from '../../../scene/model-data.js';
import { asText, extensionOf, type Json } from '../schema.js';

export interface Animated {
  target: TrackTarget;
  /** The numbers in one value. */
  width: number;
}

/** Null for what is valid, but has no effect here. */
type Resolver = (index: number, path: string, model: ModelData) => Animated | null | undefined;

export const NODE_PATHS = new Map([
  ['translation', ['position', 3]],
  ['rotation', ['rotation', 4]],
  ['scale', ['scale', 3]],
  ['extensions/KHR_node_visibility/visible', ['visible', 1]],
] as const);

export const LIGHT_PATHS = new Map([
  ['color', 'color'],
  ['intensity', 'intensity'],
  ['range', 'range'],
  ['spot/innerConeAngle', 'innerAngle'],
  ['spot/outerConeAngle', 'outerAngle'],
] as const);

export const CAMERA_PATHS = new Map([
  ['perspective/yfov', 'fieldOfView'],
  ['perspective/znear', 'near'],
  ['perspective/zfar', 'far'],
  ['orthographic/ymag', 'halfHeight'],
  ['orthographic/znear', 'near'],
  ['orthographic/zfar', 'far'],
] as const);

const SPECULAR_GLOSSINESS = 'extensions/KHR_materials_pbrSpecularGlossiness';

const PROPERTY_PATHS = new Map<string | undefined, PropertyName>([
  ...PROPERTY_NAMES.map((name) => [MATERIAL_PROPERTIES[name].gltf, name] as const),
  [`${SPECULAR_GLOSSINESS}/diffuseFactor`, 'baseColor'],
  [`${SPECULAR_GLOSSINESS}/specularFactor`, 'specularColor'],
]);

const SLOT_PATHS = new Map<string, SlotName>([
  ...SLOT_NAMES.map((name) => [TEXTURE_SLOTS[name].gltf, name] as const),
  [`${SPECULAR_GLOSSINESS}/diffuseTexture`, 'baseColor'],
]);

/** `get` for any string, where a table's keys are typed as literals. */
function lookUp<Value>(table: ReadonlyMap<string, Value>, path: string): Value | undefined {
  return table.get(path);
}

const resolveNode: Resolver = (index, path, { nodes }) => {
  if (!nodes[index]) return undefined;
  const [property, width = 0] = lookUp(NODE_PATHS, path) ?? [];
  if (property) return { target: { kind: 'node', index, property }, width };
  const weights = nodes[index].morphWeights?.length ?? 0;
  if (path === 'weights' && weights > 0) {
    return { target: { kind: 'node', index, property: 'morphWeights' }, width: weights };
  }
  const morphTarget = Number(/^weights\/(\d+)$/.exec(path)?.[1]);
  return morphTarget < weights
    ? { target: { kind: 'morphWeight', index, morphTarget }, width: 1 }
    : undefined;
};

const resolveMaterial: Resolver = (index, path, { materials }) => {
  const material = materials[index];
  if (!material) return undefined;
  // The metallic-roughness values of such a material are only a fallback.
  if (material.specularGlossiness && path.startsWith('pbrMetallicRoughness/')) return null;
  const name = PROPERTY_PATHS.get(path);
  if (name)
    return {
      target: { kind: 'material', index, property: name },
      width: [material[name]].flat().length,
    };
  const [slotPath, property] = path.split('/extensions/KHR_texture_transform/');
  const slot = SLOT_PATHS.get(slotPath);
  if (!slot || !material.textures[slot]) return undefined;
  if (property !== 'offset' && property !== 'scale' && property !== 'rotation') return undefined;
  return {
    target: { kind: 'texture', index, slot, property },
    width: property === 'rotation' ? 1 : 2,
  };
};

const resolveLight: Resolver = (index, path, { lights }) => {
  const property = lights[index] && lookUp(LIGHT_PATHS, path);
  return (
    property && { target: { kind: 'light', index, property }, width: property === 'color' ? 3 : 1 }
  );
};

const resolveCamera: Resolver = (index, path, { cameras }) => {
  if (!cameras[index] || !path.startsWith(cameras[index].lens.type)) return undefined;
  // The width of the view follows the element's shape.
  if (/\/(aspectRatio|xmag)$/.test(path)) return null;
  const property = lookUp(CAMERA_PATHS, path);
  return property && { target: { kind: 'camera', index, property }, width: 1 };
};

const RESOLVERS = new Map([
  ['nodes', resolveNode],
  ['materials', resolveMaterial],
  ['cameras', resolveCamera],
  ['extensions/KHR_lights_punctual/lights', resolveLight],
]);

export function pointerOf(target: Json): string | undefined {
  const extension = extensionOf(target, 'KHR_animation_pointer');
  return extension && asText(extension.pointer);
}

/** What a pointer of glTF's object model names. A core channel is a pointer into `nodes`. */
export function resolvePointer(pointer: string, model: ModelData): Animated | null | undefined {
  const [, list, index, path] = /^\/(\D+)\/(\d+)\/(.+)$/.exec(pointer) ?? [];
  return RESOLVERS.get(list)?.(Number(index), path, model);
}
