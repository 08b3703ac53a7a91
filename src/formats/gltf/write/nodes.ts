import type { Sliced } from '../../../base/sliced.js';
import type { Lens } from '../../../scene/camera.js';
import type { Light } from '../../../scene/light.js';
import type { NodeData } from '../../../scene/model-data.js';
import { decompose } from '../../export/transforms.js';
import { asObject, type Json } from '../schema.js';
import type { GltfDocument } from './document.js';
import { writeMesh } from './meshes.js';
import { affineMatrices } from './valid-values.js';

export const LIGHTS = 'KHR_lights_punctual';
/** A spot's inner cone must be narrower than its outer one. */
const LEAST_ANGLE = 1e-6;
/** An orthographic camera must have a far plane. */
const FARTHEST = 1e9;

/** Undefined for the kinds that glTF lacks. */
function lightJson(light: Light): Json | undefined {
  const { type, color, intensity, range } = light;
  if (type === 'ambient' || type === 'hemisphere') return undefined;
  const peak = Math.max(1, ...color);
  const outerConeAngle = Math.min(Math.max(light.outerAngle, LEAST_ANGLE), Math.PI / 2);
  const innerConeAngle = Math.min(light.innerAngle, outerConeAngle - LEAST_ANGLE);
  return {
    type,
    color: color.map((level) => Math.max(level / peak, 0)),
    intensity: Math.max(intensity * peak, 0),
    range: type !== 'directional' && range > 0 && range < Infinity ? range : undefined,
    spot: type === 'spot' ? { innerConeAngle, outerConeAngle } : undefined,
  };
}

/** A lens has no width, so that is taken from its `source`. */
function cameraJson(lens: Lens, source?: Json): Json {
  const { type, near, far } = lens;
  const given = asObject(source?.[type]);
  const positive = (value: unknown): number | undefined =>
    typeof value === 'number' && value > 0 && value < Infinity ? value : undefined;
  const fields =
    lens.type === 'perspective'
      ? { yfov: lens.fieldOfView, aspectRatio: positive(given.aspectRatio), zfar: positive(far) }
      : {
          xmag: positive(given.xmag) ?? lens.halfHeight,
          ymag: lens.halfHeight,
          zfar: positive(far) ?? FARTHEST,
        };
  return { type, [type]: { ...fields, znear: Math.max(near, 0) } };
}

function transformJson({ position, rotation, scale }: Partial<NodeData>): Json {
  const length = rotation && Math.hypot(...rotation);
  return {
    translation: position,
    rotation: length ? rotation.map((value) => value / length) : undefined,
    scale,
  };
}

/** A node may not shear, but two together can. Returns the index to give to the node's parent. */
function place(document: GltfDocument, index: number, matrix: ArrayLike<number>): number {
  const { turn, ...outer } = decompose(matrix);
  Object.assign(document.list('nodes')[index], transformJson(turn ? { rotation: turn } : outer));
  return turn ? document.add('nodes', { ...transformJson(outer), children: [index] }) : index;
}

/** Undefined if a copy is sheared. */
function instanceAttributes(document: GltfDocument, matrices: Float32Array): Json | undefined {
  const count = matrices.length / 16;
  const [positions, rotations, scales] = [3, 4, 3].map((size) => new Float32Array(count * size));
  for (let copy = 0; copy < count; copy++) {
    const { position, rotation, scale, turn } = decompose(matrices, copy * 16);
    if (turn) return undefined;
    positions.set(position, copy * 3);
    rotations.set(rotation, copy * 4);
    scales.set(scale, copy * 3);
  }
  return {
    TRANSLATION: document.addAccessor(positions, 3),
    ROTATION: document.addAccessor(rotations, 4),
    SCALE: document.addAccessor(scales, 3),
  };
}

/** Returns the children that stand in for instances which the extension cannot hold. */
function writeInstances(document: GltfDocument, json: Json, matrices: Float32Array): number[] {
  const attributes = instanceAttributes(document, matrices);
  if (attributes) {
    document.extend(json, 'EXT_mesh_gpu_instancing', { attributes });
    document.require('EXT_mesh_gpu_instancing');
    return [];
  }
  const { mesh, weights } = json;
  json.mesh = json.weights = undefined;
  return Array.from({ length: matrices.length / 16 }, (_, copy) => {
    const matrix = matrices.subarray(copy * 16, copy * 16 + 16);
    return place(document, document.add('nodes', { mesh, weights }), matrix);
  });
}

/** Returns where each of the capture's lights is in the file, or -1. All else keeps its index. */
export function* writeNodes(document: GltfDocument): Sliced<number[]> {
  const { nodes, meshes, skins, cameras, lights, scenes, sources } = document.data;
  const written: Json[] = [];
  const lightIndices = lights.map((light) => {
    const json = lightJson(light);
    return json ? written.push(document.describe(json, light)) - 1 : -1;
  });
  if (written.length > 0) document.extend(document.json, LIGHTS, { lights: written });
  for (const camera of cameras) {
    document.add(
      'cameras',
      document.describe(cameraJson(camera.lens, sources.get(camera)), camera),
    );
  }
  for (const { joints, inverseBindMatrices: matrices } of skins) {
    const inverseBindMatrices = document.once('inverse bind matrices', matrices, () =>
      document.addAccessor(affineMatrices(matrices), 16),
    );
    document.add('skins', { joints, inverseBindMatrices });
  }

  const meshIndices = { rigid: [] as number[], skinned: [] as number[] };
  for (const node of nodes) {
    const { mesh, skin, camera, light = -1, matrix } = node;
    const json = document.describe({ ...(!matrix && transformJson(node)), skin, camera }, node);
    if (mesh !== undefined) {
      const skinned = skin !== undefined;
      json.mesh = meshIndices[skinned ? 'skinned' : 'rigid'][mesh] ??= yield* writeMesh(
        document,
        meshes[mesh],
        skinned,
      );
      json.weights = node.morphWeights;
    }
    if (lightIndices[light] >= 0) document.extend(json, LIGHTS, { light: lightIndices[light] });
    if (node.hidden) document.extend(json, 'KHR_node_visibility', { visible: false });
    document.add('nodes', json);
    yield;
  }

  const outermost = nodes.map(({ matrix }, at) => (matrix ? place(document, at, matrix) : at));
  const listOf = (indices: number[], others: number[] = []): number[] | undefined => {
    const all = others.concat(indices.map((index) => outermost[index]));
    return all.length > 0 ? all : undefined;
  };
  for (const [index, { children, instances }] of nodes.entries()) {
    const json = document.list('nodes')[index];
    json.children = listOf(children, instances && writeInstances(document, json, instances));
    if (instances) yield;
  }
  document.json.scene = document.add('scenes', { nodes: listOf(scenes[0].nodes) });
  return lightIndices;
}
