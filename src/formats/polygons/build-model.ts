import { lazy } from '../../base/lazy.js';
import type { Material } from '../../scene/material.js';
import type { ModelData, NodeData, PartData } from '../../scene/model-data.js';
import { MeshAssembler, type Assembled } from './mesh-assembler.js';
import { completeNormals } from './normals.js';
import { plainMaterial } from './plain-material.js';
import type { Group, Polygons } from './polygons.js';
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

/** One node for each group, and one part for each batch. */
export async function buildModel(polygons: Polygons): Promise<ModelData> {
  const { context } = polygons;
  const model = context.emptyModel();
  const gatherer = new VertexGatherer(polygons);
  await context.run(gatherer.survey());
  const shaded = await context.run(completeNormals(polygons));
  const assembler = new MeshAssembler(polygons, gatherer);

  const materialIndices = new Map<Material | string, number>();
  const partOf = async (assembled: Assembled, name: string): Promise<PartData> => {
    let { mesh } = assembled;
    const { color } = mesh.attributes;
    const defined = polygons.materials.get(name);
    const key = defined ?? `${!color} ${assembled.translucent} ${name}`;
    if (!materialIndices.has(key)) {
      materialIndices.set(
        key,
        model.materials.push(defined ?? defaultMaterial(name, assembled)) - 1,
      );
    }
    if (defined?.textures.normal) {
      const { withTangents } = await lazy(() => import('../../geometry/mikktspace.js'));
      mesh = await context.run(withTangents(mesh, 0));
    }
    return { mesh, material: materialIndices.get(key)! };
  };

  const roots: number[] = [];
  const nodes = new Map<Group | undefined, NodeData>();
  const addNode = (name: string, parts: PartData[], parent?: NodeData): NodeData => {
    const node: NodeData = { name, children: [] };
    if (parts.length > 0) node.mesh = model.meshes.push({ name, parts, morphNames: [] }) - 1;
    if (!parent && gatherer.origin.some(Boolean)) node.position = gatherer.origin;
    (parent?.children ?? roots).push(model.nodes.push(node) - 1);
    return node;
  };

  if (polygons.faceEnds.length === 0) {
    const cloud = await context.run(assembler.assembleCloud());
    if (cloud) addNode('', [await partOf(cloud, '')]);
  }
  for (const group of polygons.faceEnds.length > 0 ? polygons.groups : []) {
    const parts: PartData[] = [];
    for (const batch of group.batches.values()) {
      const assembled = await context.run(assembler.assemble(batch, shaded.has(batch)));
      if (assembled) parts.push(await partOf(assembled, batch.material));
      if (context.slicer.due) await context.slicer.pause();
    }
    nodes.set(group, addNode(group.name, parts, nodes.get(group.parent)));
  }
  if (model.meshes.length === 0) throw context.error('invalid-model', 'it has nothing to draw');
  model.scenes.push({ name: '', nodes: roots });
  return model;
}
