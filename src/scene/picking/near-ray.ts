// Finds what passes close by a ray, for things that have no area to hit.
import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { centerOf, sizeOf } from '../../geometry/bounds.js';
import type { Ray } from '../../geometry/bvh/ray.js';
import type { Part, SceneNode } from '../node.js';
import { copyCountOf, copyMatrixOf, isMorphed, skinOf } from '../pose.js';

/** A ray of unit direction whose radius is `radius + spread * distance`, as that of a pixel is. */
export interface Beam extends Ray {
  radius: number;
  spread: number;
}

export interface PartCopy {
  node: SceneNode;
  part: Part;
  copy: number;
}

export interface Approach {
  point: Vec3;
  /** Along the beam. */
  distance: number;
  /** From the beam's middle, in its radii there. Infinite behind its origin. */
  offset: number;
}

const scratch: Vec3 = [0, 0, 0];
const side: Vec3 = [0, 0, 0];

export function radiusAt({ radius, spread }: Beam, distance: number): number {
  return radius + spread * distance;
}

export function approachOf(beam: Beam, point: Vec3): Approach {
  const distance = vec3.dot(vec3.subtract(scratch, point, beam.origin), beam.direction);
  const gap = vec3.length(vec3.scaleAndAdd(scratch, scratch, beam.direction, -distance));
  return { point, distance, offset: distance > 0 ? gap / radiusAt(beam, distance) : Infinity };
}

/** Where the line from `a` to `b` comes nearest, and how far along it that is, from 0 to 1. */
export function approachOfLine(beam: Beam, a: Vec3, b: Vec3): Approach & { share: number } {
  const { origin, direction } = beam;
  vec3.subtract(side, b, a);
  vec3.scaleAndAdd(side, side, direction, -vec3.dot(side, direction));
  const free = vec3.dot(vec3.subtract(scratch, origin, a), side) / vec3.squaredLength(side);
  const share = Math.min(Math.max(free || 0, 0), 1);
  return { ...approachOf(beam, vec3.lerp([0, 0, 0], a, b, share) as Vec3), share };
}

function mayTouch(beam: Beam, { node, part, copy }: PartCopy, reach: number): boolean {
  if (skinOf(node, part) || isMorphed(node, part)) return true;
  const { bounds } = part.mesh;
  const matrix = copyMatrixOf(node, copy);
  const radius = (Math.max(...mat4.getScaling(scratch, matrix)) * vec3.length(sizeOf(bounds))) / 2;
  vec3.subtract(scratch, vec3.transformMat4(scratch, centerOf(bounds), matrix), beam.origin);
  const distance = vec3.dot(scratch, beam.direction);
  const gap = vec3.length(vec3.scaleAndAdd(scratch, scratch, beam.direction, -distance));
  const isAhead = distance + radius > 0 && distance - radius < reach;
  return isAhead && gap <= radius + radiusAt(beam, distance + radius);
}

/** The copies of accepted parts that the beam may touch within `reach`, but for hidden ones and ghosts. */
export function partsAlong(
  root: SceneNode,
  beam: Beam,
  reach: number,
  accept: (node: SceneNode, part: Part) => boolean,
): PartCopy[] {
  const found: PartCopy[] = [];
  root.update();
  root.traverse((node) => {
    if (!node.worldVisible || node.worldGhosted) return false;
    for (const part of node.shape?.parts ?? []) {
      const copies = accept(node, part) ? copyCountOf(node, part) : 0;
      for (let copy = 0; copy < copies; copy++) {
        if (mayTouch(beam, { node, part, copy }, reach)) found.push({ node, part, copy });
      }
    }
  });
  return found;
}
