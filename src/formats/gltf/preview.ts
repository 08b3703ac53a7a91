import { MATERIAL_PROPERTIES, PROPERTY_NAMES } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { Sketch } from '../load-options.js';
import type { Sliced } from '../model-reader.js';
import type { GltfFile } from './gltf-file.js';
import {
  semanticOf,
  SEMANTICS,
  tangentUvSet,
  topologyOf,
  type PrimitivePlan,
} from './primitive-plan.js';
import { isAbsent } from './schema.js';

/** Equal for materials that differ only in amounts and in which images they use. */
function structureOf(material: Material): string {
  const { alphaMode, doubleSided, unlit, specularGlossiness } = material;
  const textures = Object.values(material.textures);
  const slots = Object.entries(material.textures).map(([slot, { image, sampler, uvSet }]) => [
    slot,
    uvSet,
    textures.findIndex((other) => other.image === image),
    textures.findIndex((other) => other.sampler === sampler),
  ]);
  const changed = PROPERTY_NAMES.filter((name) => {
    const value = material[name];
    const { initial } = MATERIAL_PROPERTIES[name];
    return typeof value === 'number' ? value !== initial : `${value}` !== `${initial}`;
  });
  return [alphaMode, doubleSided, unlit, specularGlossiness, slots, changed].join();
}

export function* sketchesOf(
  file: GltfFile,
  plans: PrimitivePlan[],
  materials: Material[],
): Sliced<Sketch[]> {
  const drawn = new Set(file.list('nodes').map(({ mesh }) => mesh));
  const structures = new Map<Material, string>();
  const sketches = new Map<string, Sketch>();
  for (const plan of plans) {
    if (!drawn.has(plan.mesh)) continue;
    const material = materials[plan.material];
    if (!structures.has(material)) structures.set(material, structureOf(material));
    const uvSet = tangentUvSet(plan, materials);
    const getsTangents =
      uvSet !== undefined && semanticOf(plan, `uv${uvSet}` as 'uv0', `TEXCOORD_${uvSet}`);
    const attributes = SEMANTICS.filter(
      ([name, own]) => semanticOf(plan, name, own) || (name === 'tangent' && getsTangents),
    ).map(([name]) => name);
    const topology = topologyOf(plan);
    const skinned = !isAbsent(plan.attributes.JOINTS_0) && file.list('skins').length > 0;
    const deformed = skinned || plan.targets.length > 0;
    const key = `${topology} ${deformed} ${attributes} ${structures.get(material)}`;
    if (!sketches.has(key)) sketches.set(key, { material, topology, attributes, deformed });
    yield;
  }
  return [...sketches.values()];
}
