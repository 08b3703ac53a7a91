import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { vertexCountOf } from '../../geometry/mesh.js';
import type { Model } from '../../scene/model.js';
import type { SceneNode } from '../../scene/node.js';
import { copyCountOf, copyMatrixOf, posedVertices } from '../../scene/pose.js';
import type { Stage } from '../stage.js';
import { parseQuantities } from '../values/quantities.js';
import { modelsOf } from './stage-models.js';
import { firstNodeWith } from './surface-id.js';

/** A point that moves with its triangle. */
export interface SurfaceAnchor {
  node: SceneNode;
  partIndex: number;
  instance: number;
  vertices: number[];
  weights: number[];
}

/** The model that an id refers to, and the rest of its numbers. */
export interface SurfaceId {
  modelIndex: number;
  numbers: number[];
}

/** Undefined if it is no id. */
export function parseSurfaceId(id: string): SurfaceId | undefined {
  const numbers = parseQuantities(id);
  if (!numbers || ![8, 9, 11].includes(numbers.length)) return undefined;
  return { modelIndex: numbers.length > 8 ? numbers.shift()! : 0, numbers };
}

/** Undefined if the model has no such triangle. */
function findAnchor(model: Model, numbers: number[]): SurfaceAnchor | undefined {
  const [mesh, partIndex] = numbers;
  const vertices = numbers.slice(2, 5);
  const [nodeIndex, instance = 0] = numbers.slice(8);
  const node = nodeIndex === undefined ? firstNodeWith(model, mesh) : model.nodes[nodeIndex];
  const part = node?.shape?.parts[partIndex];
  if (!node || !part) return undefined;
  const isBelow = (index: number, count: number): boolean => index >>> 0 === index && index < count;
  if (!isBelow(instance, copyCountOf(node, part))) return undefined;
  if (!vertices.every((vertex) => isBelow(vertex, vertexCountOf(part.mesh)))) return undefined;
  // Rounded weights miss a sum of 1, which far from the origin would move the point by much.
  const total = numbers[5] + numbers[6] + numbers[7] || 1;
  const weights = numbers.slice(5, 8).map((weight) => weight / total);
  return { node, partIndex, instance, vertices, weights };
}

/** Gives an id's anchor on whichever model has its index now. `warn` hears of each model that has none. */
export function followAnchor(
  stage: Stage,
  { modelIndex, numbers }: SurfaceId,
  warn: (advice: string) => void,
): () => SurfaceAnchor | undefined {
  let structureVersion = -1;
  let model: Model | undefined;
  let anchor: SurfaceAnchor | undefined;
  return () => {
    if (structureVersion === stage.scene.structureVersion) return anchor;
    structureVersion = stage.scene.structureVersion;
    const present = modelsOf(stage)[modelIndex];
    if (present === model) return anchor;
    model = present;
    anchor = model && findAnchor(model, numbers);
    if (model && !anchor) warn('The model has no such triangle.');
    return anchor;
  };
}

/** Writes the anchor's place and the normal of its triangle's front, as they are posed now. */
export function locateAnchor(anchor: SurfaceAnchor, position: Vec3, normal: Vec3): void {
  const { node, instance, weights } = anchor;
  const part = node.shape!.parts[anchor.partIndex];
  node.update();
  const corners = posedVertices(node, part, anchor.vertices, instance);
  position.fill(0);
  corners.forEach((corner, i) => vec3.scaleAndAdd(position, position, corner, weights[i]));
  const [a, b, c] = corners;
  vec3.normalize(normal, vec3.cross(normal, vec3.subtract(b, b, a), vec3.subtract(c, c, a)));
  if (mat4.determinant(copyMatrixOf(node, instance)) < 0) vec3.negate(normal, normal);
}
