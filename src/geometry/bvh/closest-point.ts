import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { between, cross } from '../math.js';
import { NODE_COUNT, NODE_FIRST, NODE_MAX, NODE_SIZE } from './bvh.js';
import type { TriangleBvh } from './triangle-bvh.js';

export interface ClosestPoint {
  point: Vec3;
  distance: number;
  /** The triangle's number before the tree sorted it. */
  triangle: number;
}

/** Straight below `point` where that is within the triangle, and otherwise on an edge. */
function closestOnTriangle(point: Readonly<Vec3>, corners: Vec3[]): Vec3 {
  const edges = corners.map((corner, i) => between(corner, corners[(i + 1) % 3]));
  const offsets = corners.map((corner) => between(corner, point));
  const normal = cross(edges[0], edges[1]);
  const above = edges.every((edge, i) => vec3.dot(cross(normal, edge), offsets[i]) > 0);
  if (above) {
    const height = vec3.dot(normal, offsets[0]) / vec3.squaredLength(normal);
    return vec3.scaleAndAdd([0, 0, 0], point, normal, -height) as Vec3;
  }
  return edges
    .map((edge, i) => {
      const along = vec3.dot(edge, offsets[i]) / vec3.squaredLength(edge) || 0;
      return vec3.scaleAndAdd([0, 0, 0], corners[i], edge, Math.min(Math.max(along, 0), 1)) as Vec3;
    })
    .reduce((a, b) => (vec3.squaredDistance(a, point) <= vec3.squaredDistance(b, point) ? a : b));
}

/** The nearest point of any triangle, or null if none is within `maxDistance`. */
export function closestPoint(
  bvh: TriangleBvh,
  point: Readonly<Vec3>,
  maxDistance = Infinity,
): ClosestPoint | null {
  const { bounds, links, order, positions, indices } = bvh;
  let closest: ClosestPoint | null = null;

  const distanceToBox = (node: number): number =>
    Math.hypot(
      ...point.map((value, k) =>
        Math.max(bounds[node + k] - value, 0, value - bounds[node + NODE_MAX + k]),
      ),
    );

  const visit = (slot: number): void => {
    const corners = [0, 1, 2].map((corner): Vec3 => {
      const at = indices[slot * 3 + corner] * 3;
      return [positions[at], positions[at + 1], positions[at + 2]];
    });
    const candidate = closestOnTriangle(point, corners);
    const distance = vec3.distance(candidate, point);
    if (!(distance < maxDistance)) return;
    maxDistance = distance;
    closest = { point: candidate, distance, triangle: order[slot] };
  };

  const descend = (node: number): void => {
    if (!(distanceToBox(node) < maxDistance)) return;
    const first = links[node + NODE_FIRST];
    const count = links[node + NODE_COUNT];
    for (let slot = first; slot < first + count; slot++) visit(slot);
    if (count > 0) return;
    const children = [first * NODE_SIZE, (first + 1) * NODE_SIZE];
    children.sort((a, b) => distanceToBox(a) - distanceToBox(b)).forEach(descend);
  };

  if (links.length > 0) descend(0);
  return closest;
}
