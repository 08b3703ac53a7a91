// A nearest-point search over the tree, which checks its boxes against another implementation.
import { vec3 } from 'gl-matrix';
import { between, cross } from '../../../src/geometry/math.js';
import { NODE_COUNT, NODE_FIRST, NODE_MAX, NODE_SIZE } from '../../../src/geometry/bvh/bvh.js';
function closestOnTriangle(point, corners) {
  const edges = corners.map((corner, i) => between(corner, corners[(i + 1) % 3]));
  const offsets = corners.map((corner) => between(corner, point));
  const normal = cross(edges[0], edges[1]);
  const above = edges.every((edge, i) => vec3.dot(cross(normal, edge), offsets[i]) > 0);
  if (above) {
    const height = vec3.dot(normal, offsets[0]) / vec3.squaredLength(normal);
    return vec3.scaleAndAdd([0, 0, 0], point, normal, -height);
  }
  return edges
    .map((edge, i) => {
      const along = vec3.dot(edge, offsets[i]) / vec3.squaredLength(edge) || 0;
      return vec3.scaleAndAdd([0, 0, 0], corners[i], edge, Math.min(Math.max(along, 0), 1));
    })
    .reduce((a, b) => (vec3.squaredDistance(a, point) <= vec3.squaredDistance(b, point) ? a : b));
}
function closestPoint(bvh, point, maxDistance = Infinity) {
  const { bounds, links, order, positions, indices } = bvh;
  let closest = null;
  const distanceToBox = (node) =>
    Math.hypot(
      ...point.map((value, k) =>
        Math.max(bounds[node + k] - value, 0, value - bounds[node + NODE_MAX + k]),
      ),
    );
  const visit = (slot) => {
    const corners = [0, 1, 2].map((corner) => {
      const at = indices[slot * 3 + corner] * 3;
      return [positions[at], positions[at + 1], positions[at + 2]];
    });
    const candidate = closestOnTriangle(point, corners);
    const distance = vec3.distance(candidate, point);
    if (!(distance < maxDistance)) return;
    maxDistance = distance;
    closest = { point: candidate, distance, triangle: order[slot] };
  };
  const descend = (node) => {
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
export { closestPoint };
