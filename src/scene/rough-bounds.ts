import { vec3 } from 'gl-matrix';
import { entryOf } from '../base/maps.js';
import {
  boundsOfPositions,
  emptyBounds,
  includePoint,
  includeTransformed,
  type Bounds,
} from '../geometry/bounds.js';
import type { Mesh } from '../geometry/mesh.js';
import { copiesOf, matrixOfCopy, type FramedPart } from './framed-parts.js';
import type { Pose } from './pose.js';

// Boxes that hold a posed mesh, found without posing its vertices.

const offsetBounds = new WeakMap<Float32Array, Bounds>();
const jointBounds = new WeakMap<Mesh, Bounds[]>();

export function morphedBounds(atRest: Bounds, morphs: Pose['morphs']): Bounds {
  if (morphs.length === 0) return atRest;
  const bounds: Bounds = { min: [...atRest.min], max: [...atRest.max] };
  for (const { offsets, weight } of morphs) {
    const { min, max } = entryOf(offsetBounds, offsets, () => boundsOfPositions(offsets));
    vec3.scaleAndAdd(bounds.min, bounds.min, weight > 0 ? min : max, weight);
    vec3.scaleAndAdd(bounds.max, bounds.max, weight > 0 ? max : min, weight);
  }
  return bounds;
}

/** For each joint that moves any vertices, the box around them. */
function boundsByJoint({ attributes: { position }, influences }: Mesh): Bounds[] {
  const { perVertex, joints, weights } = influences!;
  const boxes: Bounds[] = [];
  for (let i = 0; i < joints.length; i++) {
    if (weights[i] === 0) continue;
    const at = Math.floor(i / perVertex) * 3;
    const box = (boxes[joints[i]] ??= emptyBounds());
    includePoint(box, position[at], position[at + 1], position[at + 2]);
  }
  return boxes;
}

/** In world space. */
export function roughBounds(parts: FramedPart[]): Bounds {
  const bounds = emptyBounds();
  for (const part of parts) {
    const { mesh, joints, morphs } = part;
    if (joints) {
      entryOf(jointBounds, mesh, () => boundsByJoint(mesh)).forEach((box, joint) => {
        if (joint * 16 >= joints.length) return;
        includeTransformed(bounds, morphedBounds(box, morphs), joints, joint * 16);
      });
    } else {
      const box = morphedBounds(mesh.bounds, morphs);
      for (let copy = 0; copy < copiesOf(part); copy++) {
        includeTransformed(bounds, box, matrixOfCopy(part, copy));
      }
    }
  }
  return bounds;
}
