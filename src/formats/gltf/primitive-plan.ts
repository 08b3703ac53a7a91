import type { Sliced } from '../../base/sliced.js';
import type { AttributeName } from '../../geometry/attributes.js';
import type { Topology } from '../../geometry/mesh.js';
import { createMaterial, type Material } from '../../scene/material.js';
import type { GltfFile } from './gltf-file.js';
import { asList, asObject, isAbsent, isIndex, type Json } from './schema.js';

/** Our attributes, and glTF's own names for them. */
export const SEMANTICS = Object.entries({
  position: 'POSITION',
  normal: 'NORMAL',
  tangent: 'TANGENT',
  uv0: 'TEXCOORD_0',
  uv1: 'TEXCOORD_1',
  uv2: 'TEXCOORD_2',
  uv3: 'TEXCOORD_3',
  color: 'COLOR_0',
}).map(([name, own]) => ({ name: name as AttributeName, own }));

export const POINTS = 0;
const LINES = 1;
export const LINE_LOOP = 2;
export const TRIANGLES = 4;
export const TRIANGLE_FAN = 6;

/** What the JSON says of a primitive. A decoder may point it at other accessors. */
export interface PrimitivePlan {
  json: Json;
  place: string;
  /** The index of the mesh that it belongs to. */
  mesh: number;
  mode: number;
  /** Accessor indices by glTF semantic. */
  attributes: Json;
  indices: unknown;
  targets: Json[];
  material: number;
  variantMaterials?: Map<number, number>;
  /** The likely index of its mesh in `encodingSets`. */
  encodingSet?: number;
  /** Semantics that stand in for the mesh's UV sets, where those are not the file's own. */
  uvSources?: Partial<Record<AttributeName, string>>;
}

/** As opposed to a strip, a fan or a loop. */
export function isListMode(mode: number): boolean {
  return mode === POINTS || mode === LINES || mode === TRIANGLES;
}

export function topologyOf({ mode }: PrimitivePlan): Topology {
  return mode === POINTS ? 'points' : mode < TRIANGLES ? 'lines' : 'triangles';
}

/** The glTF semantic that fills an attribute, if the primitive has it. */
export function semanticOf(
  plan: PrimitivePlan,
  name: AttributeName,
  own: string,
): string | undefined {
  const semantic = plan.uvSources?.[name] ?? own;
  // Tangents mean nothing without normals.
  const useless = name === 'tangent' && isAbsent(plan.attributes.NORMAL);
  return useless || isAbsent(plan.attributes[semantic]) ? undefined : semantic;
}

export function materialsOf(plan: PrimitivePlan, materials: Material[]): Material[] {
  return [plan.material, ...(plan.variantMaterials?.values() ?? [])].map((at) => materials[at]);
}

/** The UV set that tangents have to follow, if any material of the primitive reads tangents. */
export function tangentUvSet(plan: PrimitivePlan, materials: Material[]): number | undefined {
  if (topologyOf(plan) !== 'triangles' || isAbsent(plan.attributes.NORMAL)) return undefined;
  for (const { unlit, textures, anisotropy } of materialsOf(plan, materials)) {
    const map = textures.normal ?? textures.clearcoatNormal ?? textures.anisotropy;
    if (!unlit && (map || anisotropy > 0)) return map?.uvSet ?? 0;
  }
  return undefined;
}

/** Adds glTF's default material to `materials` if a primitive has none. */
export function* planPrimitives(file: GltfFile, materials: Material[]): Sliced<PrimitivePlan[]> {
  const plans: PrimitivePlan[] = [];
  let plain: number | undefined;
  for (const [mesh, { primitives }] of file.list('meshes').entries()) {
    for (const [index, entry] of asList(primitives).entries()) {
      const json = asObject(entry);
      const place = `meshes[${mesh}].primitives[${index}]`;
      const attributes = asObject(json.attributes);
      const mode = json.mode ?? TRIANGLES;
      if (!isIndex(mode, TRIANGLE_FAN + 1)) throw file.invalid(place, 'its mode is not 0 to 6');
      if (isAbsent(attributes.POSITION)) {
        file.leftOut(place, 'it has no POSITION');
        continue;
      }
      // With no materials at all, an index can only be a writer's habit.
      const unnamed =
        isAbsent(json.material) || (json.material === 0 && !file.list('materials')[0]);
      if (unnamed && json.material === 0) file.repaired(place, 'its material does not exist');
      const material = unnamed
        ? (plain ??= materials.push(createMaterial({ name: 'Default' })) - 1)
        : file.index('materials', json.material, place);
      const targets = asList(json.targets).map(asObject);
      const plan = {
        json,
        place,
        mesh,
        mode,
        attributes,
        indices: json.indices,
        targets,
        material,
      };
      for (const extension of file.extensions) extension.primitive?.(json, plan, file);
      plans.push(plan);
      yield;
    }
  }
  return plans;
}

/** Whether a texture asks for a UV set that meshes cannot carry, or that its primitive lacks. */
export function hasOddUvSets(
  plans: PrimitivePlan[],
  materials: Material[],
  setCount: number,
): boolean {
  const highest = materials.map(({ textures }) =>
    Math.max(0, ...Object.values(textures).map(({ uvSet }) => uvSet)),
  );
  if (highest.every((set) => set === 0)) return false;
  return (
    highest.some((set) => set >= setCount) ||
    plans.some(
      ({ material, attributes }) =>
        highest[material] > 0 && isAbsent(attributes[`TEXCOORD_${highest[material]}`]),
    )
  );
}
