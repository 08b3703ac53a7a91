import type { Sliced } from '../../base/sliced.js';
import { identityMatrix, type Quat, type Vec3 } from '../../base/vectors.js';
import type { ModelData, NodeData } from '../../scene/model-data.js';
import type { GltfFile } from './gltf-file.js';
import { asList, asText, isAbsent, isIndex, type Json } from './schema.js';

const IDENTITY = identityMatrix();
const ORIGIN: Vec3 = [0, 0, 0];
const UNTURNED: Quat = [0, 0, 0, 1];
const UNSCALED: Vec3 = [1, 1, 1];
/** What each drawn copy of a primitive costs at the least: its matrix. */
export const BYTES_PER_DRAW = 64;

function readTransform(file: GltfFile, json: Json, node: NodeData, place: string): void {
  if (json.matrix) {
    const matrix = file.numbers(json.matrix, IDENTITY, `${place}.matrix`);
    // Some exporters write an identity matrix beside the real transform.
    if (matrix.some((value, at) => value !== IDENTITY[at])) {
      node.matrix = matrix;
      return;
    }
  }
  if (json.translation)
    node.position = file.numbers(json.translation, ORIGIN, `${place}.translation`);
  if (json.scale) node.scale = file.numbers(json.scale, UNSCALED, `${place}.scale`);
  if (json.rotation) {
    const rotation = file.numbers(json.rotation, UNTURNED, `${place}.rotation`);
    const length = Math.hypot(...rotation);
    if (Math.abs(length - 1) > 0.01) file.repaired(place, 'its rotation is not a unit quaternion');
    if (length > 0) node.rotation = rotation.map((value) => value / length) as Quat;
  }
}

export function* readNodes(file: GltfFile, model: ModelData): Sliced {
  for (const json of file.list('nodes')) {
    const place = `nodes[${model.nodes.length}]`;
    const children = asList(json.children).map((child) =>
      file.index('nodes', child, `${place}.children`),
    );
    const node: NodeData = { name: asText(json.name), children };
    readTransform(file, json, node, place);
    if (!isAbsent(json.mesh)) {
      node.mesh = file.index('meshes', json.mesh, `${place}.mesh`);
      const { parts, morphNames } = model.meshes[node.mesh];
      file.context.reserve(parts.length * BYTES_PER_DRAW + morphNames.length * 8, place);
      if (morphNames.length > 0) {
        const weights = asList(json.weights ?? file.list('meshes')[node.mesh].weights);
        node.morphWeights = morphNames.map((_, at) => file.number(weights[at], 0, place));
      }
    }
    model.nodes.push(node);
    yield;
  }
}

export function readScenes(file: GltfFile, model: ModelData): void {
  model.scenes = file.list('scenes').map(({ name, nodes }, index) => ({
    name: asText(name),
    nodes: asList(nodes).map((node) => file.index('nodes', node, `scenes[${index}].nodes`)),
  }));
  const { scene } = file.json;
  if (isIndex(scene, model.scenes.length)) model.defaultScene = scene;
  else if (!isAbsent(scene)) file.repaired('scene', 'it is out of range, so the first is shown');
}

/** Whether the nodes are a forest with the scenes at its roots. Refuses one that is too deep. */
export function isForest(file: GltfFile, { nodes, scenes }: ModelData): boolean {
  const hasParent = new Uint8Array(nodes.length);
  for (const { children } of nodes) {
    for (const child of children) if (hasParent[child]++) return false;
  }
  let level = [...nodes.keys()].filter((node) => !hasParent[node]);
  let reached = 0;
  for (let depth = 1; level.length > 0; depth++) {
    file.context.check('maxDepth', depth, `nodes[${level[0]}]`);
    reached += level.length;
    level = level.flatMap((node) => nodes[node].children);
  }
  const atRoots = ({ nodes: roots }: { nodes: number[] }): boolean =>
    new Set(roots).size === roots.length && !roots.some((root) => hasParent[root]);
  return reached === nodes.length && scenes.length > 0 && scenes.every(atRoots);
}
