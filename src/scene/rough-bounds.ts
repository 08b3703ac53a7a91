import { entryOf } from '../base/maps.js';
import { emptyBounds, includePoint, includeTransformed, type Bounds } from '../geometry/bounds.js';
import type { Mesh } from '../geometry/mesh.js';
import { copiesOf, matrixOfCopy, type FramedPart } from './framed-parts.js';
import { morphedBounds } from './morphed-bounds.js';

// Boxes that hold a posed mesh, found without posing its vertices.

const jointBounds = new WeakMap<Mesh, Bounds[]>();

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
