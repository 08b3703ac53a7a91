import type { Vec3 } from '../../base/vectors.js';
import { NODE_COUNT, NODE_FIRST, NODE_MAX, NODE_SIZE, type Bvh } from './bvh.js';

/** Lets neighbouring triangles and boxes overlap by more than rounding, so no ray slips between. */
const OVERLAP = 1e-9;

export interface Ray {
  origin: Readonly<Vec3>;
  direction: Readonly<Vec3>;
}

/** The part of a ray from `near` to `far`, both in multiples of its direction. */
export interface Segment extends Ray {
  near: number;
  far: number;
}

export interface TriangleCrossing {
  distance: number;
  /** The weights of the second and third corners. */
  u: number;
  v: number;
  /** Whether the corners run clockwise as seen along the ray. */
  clockwise: boolean;
}

/** Where the segment enters the box whose corners start at `min` and `max`; Infinity if never. */
export function enterBox(
  segment: Segment,
  numbers: ArrayLike<number>,
  min: number,
  max: number,
): number {
  let { near, far } = segment;
  for (let axis = 0; axis < 3; axis++) {
    const origin = segment.origin[axis];
    const inverse = 1 / segment.direction[axis];
    const entry = (numbers[(inverse < 0 ? max : min) + axis] - origin) * inverse;
    const exit = (numbers[(inverse < 0 ? min : max) + axis] - origin) * inverse;
    // A ray within one of the box's planes gives NaN, which these comparisons pass over.
    if (entry > near) near = entry;
    if (exit < far) far = exit;
  }
  return near <= far * (1 + OVERLAP) ? near : Infinity;
}

/**
 * Visits the items of each leaf that the segment meets, nearer nodes first. `visit` shortens the
 * search by lowering `segment.far`, and ends it by making that negative.
 */
export function traverseRay(bvh: Bvh, segment: Segment, visit: (item: number) => void): void {
  const { bounds, links, order } = bvh;
  const enter = (node: number): number => enterBox(segment, bounds, node, node + NODE_MAX);
  const descend = (node: number, entry: number): void => {
    if (entry === Infinity || entry > segment.far) return;
    const first = links[node + NODE_FIRST];
    const count = links[node + NODE_COUNT];
    for (let slot = first; slot < first + count; slot++) visit(order[slot]);
    if (count > 0) return;
    const left = first * NODE_SIZE;
    const right = left + NODE_SIZE;
    const leftEntry = enter(left);
    const rightEntry = enter(right);
    if (leftEntry <= rightEntry) descend(left, leftEntry);
    descend(right, rightEntry);
    if (leftEntry > rightEntry) descend(left, leftEntry);
  };
  if (links.length > 0) descend(0, enter(0));
}

/** Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. */
export function crossTriangle(
  segment: Segment,
  positions: ArrayLike<number>,
  indices: ArrayLike<number> | undefined,
  triangle: number,
): TriangleCrossing | null {
  const { origin, direction } = segment;
  const corner = triangle * 3;
  const a = 3 * (indices ? indices[corner] : corner);
  const b = 3 * (indices ? indices[corner + 1] : corner + 1);
  const c = 3 * (indices ? indices[corner + 2] : corner + 2);
  const abX = positions[b] - positions[a];
  const abY = positions[b + 1] - positions[a + 1];
  const abZ = positions[b + 2] - positions[a + 2];
  const acX = positions[c] - positions[a];
  const acY = positions[c + 1] - positions[a + 1];
  const acZ = positions[c + 2] - positions[a + 2];
  const toX = origin[0] - positions[a];
  const toY = origin[1] - positions[a + 1];
  const toZ = origin[2] - positions[a + 2];

  const pX = direction[1] * acZ - direction[2] * acY;
  const pY = direction[2] * acX - direction[0] * acZ;
  const pZ = direction[0] * acY - direction[1] * acX;
  const determinant = abX * pX + abY * pY + abZ * pZ;
  const u = (toX * pX + toY * pY + toZ * pZ) / determinant;
  if (!(u >= -OVERLAP && u <= 1 + OVERLAP)) return null;

  const qX = toY * abZ - toZ * abY;
  const qY = toZ * abX - toX * abZ;
  const qZ = toX * abY - toY * abX;
  const v = (direction[0] * qX + direction[1] * qY + direction[2] * qZ) / determinant;
  if (!(v >= -OVERLAP && u + v <= 1 + OVERLAP)) return null;

  const distance = (acX * qX + acY * qY + acZ * qZ) / determinant;
  if (!(distance >= segment.near && distance <= segment.far)) return null;
  return { distance, u, v, clockwise: determinant < 0 };
}
