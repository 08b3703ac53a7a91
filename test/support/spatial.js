import { boundsOfPositions } from '../../src/geometry/bounds.js';
import { createMaterial } from '../../src/scene/material.js';
import { SceneNode } from '../../src/scene/node.js';

/** Repeatable numbers from -1 to 1 (Park and Miller's generator). */
export function randomSource(seed = 1) {
  const next = () => (2 * (seed = (seed * 48271) % 2147483647)) / 2147483647 - 1;
  next.vector = (scale = 1) => [next() * scale, next() * scale, next() * scale];
  return next;
}

export function meshOf(positions, indices, extras) {
  const position = Float32Array.from(positions);
  return {
    topology: 'triangles',
    attributes: { position },
    indices: indices && Uint32Array.from(indices),
    bounds: boundsOfPositions(position),
    ...extras,
  };
}

export function nodeOf(mesh, { material, ...shape } = {}) {
  const node = new SceneNode();
  node.shape = { parts: [{ mesh, material: createMaterial(material) }], ...shape };
  return node;
}

/** A node whose whole mesh follows one joint, which is its only child. */
export function skinnedNodeOf(mesh) {
  const count = mesh.attributes.position.length / 3;
  const weights = new Float32Array(count).fill(1);
  const influences = { perVertex: 1, joints: new Uint16Array(count), weights };
  const joint = new SceneNode();
  const skin = { joints: [joint], inverseBindMatrices: Float32Array.from(joint.worldMatrix) };
  return nodeOf({ ...mesh, influences }, { skin }).add(joint);
}

export function groupOf(...nodes) {
  return nodes.reduce((group, node) => group.add(node), new SceneNode());
}
