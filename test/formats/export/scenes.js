// Scenes for the writers, and what they draw.
import { mat4 } from 'gl-matrix';
import { Animator } from '../../../src/scene/animation/animator.js';
import { createMaterial } from '../../../src/scene/material.js';
import { Model } from '../../../src/scene/model.js';
import { SceneNode } from '../../../src/scene/node.js';
import { copyCountOf, posedPositions } from '../../../src/scene/pose.js';
import { meshOf, modelData } from '../../support/model-data.js';

export const triangle = (fields) =>
  meshOf([0, 0, 0, 1, 0, 0, 0, 2, 3], { topology: 'triangles', ...fields });

export function nodeWith(mesh = triangle(), material = createMaterial(), name = '') {
  return Object.assign(new SceneNode(name), { shape: { parts: [{ mesh, material }] } });
}

export const track = (target, times, values, interpolation = 'linear') => ({
  target,
  interpolation,
  times: Float32Array.from(times),
  values: Float32Array.from(values),
});

export const ofNode = (index, property) => ({ kind: 'node', index, property });

/** A skinned and morphed triangle on two joints below a scaled node, and a rigid one that morphs. */
export function riggedModel() {
  const morphTargets = [{ position: Float32Array.of(0, 0, 1, 0, 0, 0, 1, 0, 0) }];
  const influences = {
    perVertex: 2,
    joints: Uint16Array.of(0, 1, 1, 1, 1, 0),
    weights: Float32Array.of(0.3, 0.7, 0.5, 0.5, 1, 0),
  };
  const tracks = [
    track(ofNode(2, 'rotation'), [0, 1], [0, 0, 0, 1, 0, 0, Math.SQRT1_2, Math.SQRT1_2]),
    track(ofNode(1, 'scale'), [0, 1], [1, 1, 1, 2, 1, 0.5]),
    track(ofNode(3, 'morphWeights'), [0, 1], [0, 1]),
    track(ofNode(4, 'morphWeights'), [0, 1], [0, 0.5]),
    track(ofNode(4, 'position'), [0, 1], [0, 0, 0, 0, 4, 0]),
    track(ofNode(5, 'rotation'), [0, 1], [0, 0, 0, 1, Math.SQRT1_2, 0, 0, Math.SQRT1_2]),
  ];
  const inverseBindMatrices = Float32Array.of(
    ...mat4.create(),
    ...mat4.fromTranslation([], [0, -1, 0]),
  );
  return new Model(
    modelData({
      nodes: [
        { name: 'armature', children: [1], scale: [0.5, 0.5, 0.5], position: [1, 0, 0] },
        { name: 'hip', children: [2] },
        { name: 'knee', position: [0, 1, 0] },
        { name: 'leg', mesh: 0, skin: 0, morphWeights: [0] },
        { name: 'face', mesh: 1, morphWeights: [0] },
        { name: 'hand', mesh: 2, position: [0, 0, 5] },
      ],
      meshes: [triangle({ influences, morphTargets }), triangle({ morphTargets }), triangle()],
      skins: [{ joints: [1, 2], inverseBindMatrices }],
      clips: [{ name: 'kick', duration: 1, tracks }],
    }),
  );
}

export function poseAt(model, seconds) {
  new Animator(model).currentTime = seconds;
  return model.root;
}

/** The coordinates of every corner that is drawn, with the copies of parts in order of their first. */
export function cornersBelow(root) {
  const copies = [];
  root.update();
  root.traverse((node) => {
    if (!node.visible) return false;
    for (const part of node.shape?.parts ?? []) {
      for (let copy = 0; copy < copyCountOf(node, part); copy++) {
        const positions = posedPositions(node, part, undefined, copy);
        const indices = part.mesh.indices ?? Array(positions.length / 3).keys();
        copies.push([...indices].flatMap((at) => [...positions.subarray(at * 3, at * 3 + 3)]));
      }
    }
  });
  const keyOf = ([x, y, z]) => x + Math.E * y + Math.PI * z;
  return copies.sort((a, b) => keyOf(a) - keyOf(b)).flat();
}
