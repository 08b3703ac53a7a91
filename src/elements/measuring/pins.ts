import { mat4, vec3 } from 'gl-matrix';
import { identityMatrix, type Vec3 } from '../../base/vectors.js';
import type { SceneNode } from '../../scene/node.js';

/** A point in a node's space, which goes wherever the node does. */
export interface Pin {
  node: SceneNode;
  local: Vec3;
}

/** For each measure that someone has placed, the pin behind the text of each attribute. */
export const pinsOfMeasures = new WeakMap<Element, Map<string, Pin>>();

export function pinAt(node: SceneNode, point: Vec3): Pin {
  const inverse = mat4.invert(identityMatrix(), node.worldMatrix) ?? identityMatrix();
  return { node, local: vec3.transformMat4([0, 0, 0], point, inverse) as Vec3 };
}

export function placeOfPin({ node, local }: Pin): Vec3 {
  node.update();
  return vec3.transformMat4([0, 0, 0], local, node.worldMatrix) as Vec3;
}
