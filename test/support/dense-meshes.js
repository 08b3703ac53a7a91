import { boundsOfPositions } from '../../src/geometry/bounds.js';

const { sin, cos, PI } = Math;

/** A grid of `side` by `side` squares. `pointAt(u, v)` gives a position, and the normals follow from it. */
export function gridMesh(side, pointAt, { wraps = false } = {}) {
  const [position, normal, uv0, indices] = [[], [], [], []];
  const placed = (u, v) => (wraps ? pointAt(u % 1, v % 1) : pointAt(u, v));
  for (let row = 0; row <= side; row++) {
    for (let column = 0; column <= side; column++) {
      const [u, v] = [column / side, row / side];
      const point = placed(u, v);
      const [a, b] = [placed(u + 1e-5, v), placed(u, v + 1e-5)].map((near) =>
        near.map((value, axis) => value - point[axis]),
      );
      const cross = [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
      position.push(...point);
      normal.push(...cross.map((value) => value / Math.hypot(...cross)));
      uv0.push(u, v);
      const at = row * (side + 1) + column;
      if (row < side && column < side)
        indices.push(at, at + 1, at + side + 2, at, at + side + 2, at + side + 1);
    }
  }
  const attributes = {
    position: new Float32Array(position),
    normal: new Float32Array(normal),
    uv0: new Float32Array(uv0),
  };
  const bounds = boundsOfPositions(attributes.position);
  return { topology: 'triangles', attributes, indices: new Uint32Array(indices), bounds };
}

/** The point of a torus around the z axis, whose ring has radius `ring` and whose tube has `tube`. */
export function torusPoint(u, v, ring = 0.7, tube = 0.3) {
  const reach = ring + tube * cos(2 * PI * v);
  return [reach * cos(2 * PI * u), reach * sin(2 * PI * u), tube * sin(2 * PI * v)];
}

/** Closed, with seams in its texture coordinates, and of radius 1. */
export const denseTorus = (side) => gridMesh(side, torusPoint, { wraps: true });
