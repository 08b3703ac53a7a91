import { lazy } from '../../base/lazy.js';
import type { Sliced } from '../../base/sliced.js';
import { cornerCountOf, CORNERS_PER_PRIMITIVE, type Mesh } from '../../geometry/mesh.js';
import type { Material } from '../../scene/material.js';
import type { MeshData } from '../../scene/model-data.js';
import { inBackground } from '../model-reader.js';
import type { GltfFile } from './gltf-file.js';
import { isListMode, tangentUvSet, type PrimitivePlan } from './primitive-plan.js';
import { isSound, readPrimitive } from './primitive.js';
import { asList, asText, isAbsent } from './schema.js';

/** One mesh for all the primitives that are identical. */
export interface Geometry {
  plan: PrimitivePlan;
  tangentUvSet?: number;
  mesh?: Mesh;
}

const isDeformed = ({ targets, attributes }: PrimitivePlan): boolean =>
  targets.length > 0 || !isAbsent(attributes.JOINTS_0);

const loadDeformation = (): Promise<typeof import('./deformation.js')> =>
  lazy(() => import('./deformation.js'));
const loadTangents = (): Promise<typeof import('./tangents.js')> =>
  lazy(() => import('./tangents.js'));

/** Fetches the code that the meshes will need while their bytes are on the way. */
export function preloadMeshCode(plans: PrimitivePlan[], materials: Material[]): void {
  const needsTangents = (plan: PrimitivePlan): boolean =>
    isAbsent(plan.attributes.TANGENT) && tangentUvSet(plan, materials) !== undefined;
  if (plans.some(needsTangents)) inBackground(loadTangents());
  if (plans.some(isDeformed)) inBackground(loadDeformation());
}

function* readGeometries(
  file: GltfFile,
  plans: PrimitivePlan[],
  materials: Material[],
  irregular: Geometry[],
): Sliced<Geometry[]> {
  // Most primitives have positions of their own, and need no closer comparison.
  const uses = new Map<unknown, number>();
  for (const { attributes } of plans) {
    uses.set(attributes.POSITION, (uses.get(attributes.POSITION) ?? 0) + 1);
  }
  const known = new Map<string, Geometry>();
  const sound = new Set<Float32Array>();
  const geometries: Geometry[] = [];
  for (const plan of plans) {
    const uvSet = tangentUvSet(plan, materials);
    const { mode, attributes, indices, targets, uvSources } = plan;
    const generated = isAbsent(attributes.TANGENT) ? uvSet : undefined;
    const shared = uses.get(attributes.POSITION)! > 1;
    const key =
      shared && JSON.stringify([mode, attributes, indices, targets, uvSources, generated]);
    let geometry = key && known.get(key);
    if (!geometry) {
      const mesh = yield* readPrimitive(file, plan);
      geometry = { plan, mesh, tangentUvSet: uvSet };
      if (key) known.set(key, geometry);
      const isList =
        mesh &&
        isListMode(mode) &&
        cornerCountOf(mesh) % CORNERS_PER_PRIMITIVE[mesh.topology] === 0;
      if (mesh && !(isList && (yield* isSound(mesh, shared ? sound : undefined)))) {
        irregular.push(geometry);
      }
    }
    geometries.push(geometry);
    yield;
  }
  return geometries;
}

function lacksTangents({ mesh, tangentUvSet }: Geometry): boolean {
  const attributes = mesh?.attributes;
  return Boolean(attributes?.normal && !attributes.tangent && `uv${tangentUvSet}` in attributes);
}

function* assemble(
  file: GltfFile,
  plans: PrimitivePlan[],
  geometries: Geometry[],
): Sliced<MeshData[]> {
  const meshes = file
    .list('meshes')
    .map(({ name }): MeshData => ({ name: asText(name), parts: [], morphNames: [] }));
  for (const [index, { mesh: owner, material, variantMaterials, targets }] of plans.entries()) {
    const { mesh } = geometries[index];
    const { parts, morphNames } = meshes[owner];
    if (mesh)
      parts.push(variantMaterials ? { mesh, material, variantMaterials } : { mesh, material });
    const names = asList(file.list('meshes')[owner].extras?.targetNames);
    for (let at = morphNames.length; at < targets.length; at++) {
      morphNames.push(asText(names[at]) || String(at));
    }
    yield;
  }
  return meshes;
}

export async function readMeshes(
  file: GltfFile,
  plans: PrimitivePlan[],
  materials: Material[],
): Promise<MeshData[]> {
  const { context } = file;
  const irregular: Geometry[] = [];
  const geometries = await context.run(readGeometries(file, plans, materials, irregular));
  const distinct = [...new Set(geometries)];
  if (irregular.length > 0) {
    await context.run((await lazy(() => import('./mesh-repairs.js'))).regularize(file, irregular));
  }
  const deformed = distinct.filter(({ plan }) => isDeformed(plan));
  if (deformed.length > 0)
    await context.run((await loadDeformation()).readDeformation(file, deformed));
  const lacking = distinct.filter(lacksTangents);
  if (lacking.length > 0) await (await loadTangents()).addTangents(context, lacking);
  return context.run(assemble(file, plans, geometries));
}
