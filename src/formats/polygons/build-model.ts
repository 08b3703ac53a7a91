import type { TaosError } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { entryOf } from '../../base/maps.js';
import type { Material } from '../../scene/material.js';
import type { NodeData, PartData } from '../../scene/model-data.js';
import type { Look, Unfinished } from './looks.js';
import { assembleBatches, assembleLoose, type Assembled } from './mesh-assembler.js';
import { completeNormals } from './normals.js';
import { listOffshootFaces, withoutCorners } from './offshoots.js';
import { plainMaterial } from './plain-material.js';
import type { Batch, Group, Offshoot, Polygons } from './polygons.js';
import { VertexGatherer } from './vertex-gatherer.js';

/** Where the file defines no material, vertex colours are shown as they are. */
function defaultMaterial(name: string, { mesh, translucent }: Assembled): Material {
  if (!mesh.attributes.color) return plainMaterial({ name });
  return plainMaterial({
    name,
    baseColor: [1, 1, 1, 1],
    alphaMode: translucent ? 'blend' : 'opaque',
  });
}

function emptyError({ context, positions }: Polygons): TaosError {
  const cause =
    positions.length === 0
      ? 'it has no vertices'
      : 'its vertices are not finite numbers, or its faces have too few corners';
  return context.error('invalid-model', `it has nothing to draw: ${cause}`);
}

/** One node for each group, and one part for each batch. It uses up the polygons. */
export async function buildModel(polygons: Polygons): Promise<Unfinished> {
  const { context } = polygons;
  const model = context.emptyModel();
  const gatherer = new VertexGatherer(polygons);
  await context.run(gatherer.survey());
  const shaded = await context.run(completeNormals(polygons));
  const materials: Unfinished['materials'] = [];
  const withByteColors: Unfinished['withByteColors'] = [];

  const materialIndices = new Map<Look | string, number>();
  const partOf = async (assembled: Assembled, batch?: Batch): Promise<PartData> => {
    let { mesh } = assembled;
    const { color } = mesh.attributes;
    const defined = polygons.materials.get(batch?.material ?? '');
    const name = polygons.materialNames.get(batch?.material ?? '') ?? '';
    const key = defined ?? `${!color} ${assembled.translucent} ${name}`;
    if (!materialIndices.has(key)) {
      const material = defined ?? defaultMaterial(name, assembled);
      materialIndices.set(key, materials.push(material) - 1);
    }
    const label = batch?.label;
    if (label === undefined ? defined?.hasNormalMap : polygons.labelsWithTangents?.has(label)) {
      const { withTangents } = await lazy(() => import('../../geometry/mikktspace.js'));
      mesh = await context.run(withTangents(mesh, 0));
    }
    if (assembled.handedOver?.length) {
      mesh = await context.run(withoutCorners(mesh, assembled.handedOver, context));
    }
    if (batch?.oneSided) mesh = { ...mesh, oneSided: true };
    if (color && assembled.byteColors) withByteColors.push(mesh);
    return { mesh, material: materialIndices.get(key)! };
  };

  const roots: number[] = [];
  const nodes = new Map<Group, NodeData>();
  const nodeOf = (group: Group): NodeData =>
    entryOf(nodes, group, () => {
      const node: NodeData = { name: group.name, children: [] };
      const parent = group.parent && nodeOf(group.parent);
      if (!parent && gatherer.origin.some(Boolean)) node.position = gatherer.origin;
      (parent?.children ?? roots).push(model.nodes.push(node) - 1);
      return node;
    });
  const addPart = (group: Group, part: PartData): void => {
    const node = nodeOf(group);
    node.mesh ??= model.meshes.push({ name: node.name, parts: [], morphNames: [] }) - 1;
    model.meshes[node.mesh].parts.push(part);
  };

  if (polygons.faceEnds.length === 0) {
    const loose = await context.run(assembleLoose(polygons, gatherer));
    if (loose) addPart({ name: '', batches: new Map() }, await partOf(loose));
  } else {
    const { groups, offshoots } = polygons;
    await context.run(listOffshootFaces(polygons));
    const batches = [...groups.flatMap((group) => [...group.batches.values()]), ...offshoots];
    const isShaded = (batch: Batch): boolean => shaded.has((batch as Offshoot).source ?? batch);
    const meshes = await context.run(assembleBatches(polygons, gatherer, batches, isShaded));
    const addBatch = async (group: Group, batch: Batch): Promise<void> => {
      const assembled = meshes.get(batch);
      // Tangents may replace the mesh.
      meshes.delete(batch);
      if (assembled) addPart(group, await partOf(assembled, batch));
      if (context.slicer.due) await context.slicer.pause();
    };
    for (const group of groups) {
      nodeOf(group);
      for (const batch of group.batches.values()) await addBatch(group, batch);
    }
    for (const offshoot of offshoots) await addBatch(offshoot.group, offshoot);
  }
  if (model.meshes.length === 0) throw emptyError(polygons);
  model.scenes.push({ name: '', nodes: roots });
  return { model, materials, withByteColors };
}
