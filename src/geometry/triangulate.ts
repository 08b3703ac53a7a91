import earcut from 'earcut';
import type { Vec2, Vec3 } from '../base/vectors.js';

/**
 * Counter-clockwise triangles that fill an outline of either winding, which may be concave. The
 * indices count through the outline's points, then each hole's.
 */
export function triangulate(
  outline: readonly Readonly<Vec2>[],
  holes: readonly (readonly Readonly<Vec2>[])[] = [],
): number[] {
  let next = outline.length;
  const holeStarts = holes.map((hole) => (next += hole.length) - hole.length);
  return earcut([outline, ...holes].flat(2), holeStarts);
}

/** Triangles that fill a roughly planar polygon in space, and keep its winding. */
export function triangulateFace(points: readonly Readonly<Vec3>[]): number[] {
  // Newell's normal holds for concave and slightly warped faces.
  const normal = [0, 0, 0];
  points.forEach((point, index) => {
    const next = points[(index + 1) % points.length];
    for (let axis = 0; axis < 3; axis++) {
      const i = (axis + 1) % 3;
      const j = (axis + 2) % 3;
      normal[axis] += (point[i] - next[i]) * (point[j] + next[j]);
    }
  });
  const sizes = normal.map(Math.abs);
  const facing = sizes.indexOf(Math.max(...sizes));
  if (!normal[facing]) return [];
  const mirror = Math.sign(normal[facing]);
  return triangulate(
    points.map((point) => [point[(facing + 1) % 3] * mirror, point[(facing + 2) % 3]]),
  );
}
