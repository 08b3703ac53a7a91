import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { readPoints } from '../checks.js';
import { between, combine, cross, unit } from '../math.js';
import { refuse } from '../result.js';
import type { Points3 } from '../solids/sweep.js';
import type { MeshInput } from '../validate.js';

/** The sine of the smallest angle that tells one side of a quad from the other. */
const SIDE_TOLERANCE = 1e-6;

export interface Quad {
  /** Counter-clockwise from the image's bottom left. */
  corners: Vec3[];
  normal: Vec3;
}

export function readQuad(given: Points3): Quad {
  const corners = readPoints<Vec3>('corners', given, 3, 4);
  const [a, b, c, d] = corners;
  const normal = cross(unit(between(a, c)), unit(between(b, d)));
  if (vec3.length(normal) < SIDE_TOLERANCE) refuse('corners', given, 'must enclose an area');
  return { corners, normal: unit(normal) };
}

/** The quad with its front towards `direction`, or undefined if it is edge-on to that. */
export function facing(quad: Quad, direction: Vec3): Quad | undefined {
  const side = vec3.dot(quad.normal, unit(direction));
  if (Math.abs(side) < SIDE_TOLERANCE) return;
  if (side > 0) return quad;
  const [a, b, c, d] = quad.corners;
  return { corners: [b, a, d, c], normal: combine([quad.normal, -1]) };
}

/** The way from a point to the quad's centre, which is nothing if only rounding parts them. */
export function towardsCenter({ corners }: Quad, point: Readonly<Vec3>): Vec3 {
  const way = between(point, combine(...corners.map((corner): [Vec3, number] => [corner, 0.25])));
  return vec3.length(way) > SIDE_TOLERANCE * vec3.distance(corners[0], corners[2])
    ? way
    : [0, 0, 0];
}

export function quadMesh({ corners, normal }: Quad): MeshInput {
  const facesFront = (a: number, b: number, c: number): boolean =>
    vec3.dot(cross(between(corners[a], corners[b]), between(corners[a], corners[c])), normal) > 0;
  // A concave quad has only one diagonal inside it.
  let indices: number[];
  if (facesFront(0, 1, 2) && facesFront(0, 2, 3)) indices = [0, 1, 2, 0, 2, 3];
  else if (facesFront(1, 2, 3) && facesFront(1, 3, 0)) indices = [1, 2, 3, 1, 3, 0];
  else refuse('corners', corners, 'must be 4 different points in order around the quad');
  const attributes = {
    position: corners.flat(),
    normal: corners.flatMap(() => normal),
    uv0: [0, 1, 1, 1, 1, 0, 0, 0],
  };
  return { attributes, indices };
}
