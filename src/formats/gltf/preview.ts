import type { Sliced } from '../../base/sliced.js';
import { MATERIAL_PROPERTIES, PROPERTY_NAMES } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { TextureImage } from '../../scene/texture.js';
import type { PipelineHint } from '../../scene/model-data.js';
import type { GltfFile } from './gltf-file.js';
import {
  semanticOf,
  SEMANTICS,
  tangentUvSet,
  topologyOf,
  type PrimitivePlan,
} from './primitive-plan.js';
import { asList, isAbsent, isIndex } from './schema.js';

/** The primitives of the default scene, from JSON that is not yet checked. */
export function* drawnPlans(file: GltfFile, plans: PrimitivePlan[]): Sliced<PrimitivePlan[]> {
  const scenes = file.list('scenes');
  if (scenes.length < 2) return plans;
  const nodes = file.list('nodes');
  const chosen = isIndex(file.json.scene, scenes.length) ? file.json.scene : 0;
  const reached = new Set(asList(scenes[chosen].nodes));
  const meshes = new Set<unknown>();
  for (const node of reached) {
    if (!isIndex(node, nodes.length)) continue;
    meshes.add(nodes[node].mesh);
    for (const child of asList(nodes[node].children)) reached.add(child);
    yield;
  }
  return plans.filter(({ mesh }) => meshes.has(mesh));
}

export function imagesOf(plans: PrimitivePlan[], materials: Material[]): Set<TextureImage> {
  const used = [...new Set(plans.map(({ material }) => materials[material]))];
  return new Set(used.flatMap(({ textures }) => Object.values(textures).map(({ image }) => image)));
}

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
): Sliced<PipelineHint[]> {
  // Structures go by number, since their descriptions are long.
  const numbers = new Map<string, number>();
  const structures = new Map<Material, number>();
  const hints = new Map<string, PipelineHint>();
  for (const plan of plans) {
    const material = materials[plan.material];
    if (!structures.has(material)) {
      const structure = structureOf(material);
      if (!numbers.has(structure)) numbers.set(structure, numbers.size);
      structures.set(material, numbers.get(structure)!);
    }
    const uvSet = tangentUvSet(plan, materials);
    const getsTangents =
      uvSet !== undefined && semanticOf(plan, `uv${uvSet}` as 'uv0', `TEXCOORD_${uvSet}`);
    const attributes = SEMANTICS.filter(
      ({ name, own }) => semanticOf(plan, name, own) || (name === 'tangent' && getsTangents),
    ).map(({ name }) => name);
    const topology = topologyOf(plan);
    const skinned = !isAbsent(plan.attributes.JOINTS_0) && file.list('skins').length > 0;
    const deformed = skinned || plan.targets.length > 0;
    const { encodingSet } = plan;
    const key = `${topology} ${deformed} ${attributes} ${encodingSet} ${structures.get(material)}`;
    if (!hints.has(key)) hints.set(key, { material, topology, attributes, deformed, encodingSet });
    yield;
  }
  return [...hints.values()];
}
