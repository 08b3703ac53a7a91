import { vec3 } from 'gl-matrix';
import { runToEnd } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { bendAt, forEachEdge, isFeature } from '../edges.js';
import type { Mesh } from '../mesh.js';
import { FOLD_LENGTH, ribbonsOf } from './ribbons.js';

/** Faces that bend less than this, in radians, are one flat face but for rounding. */
const FLAT = 1e-3;
/** Each takes 184 bytes. */
export const MOST_SILHOUETTE_LINES = 500_000;

/** A mesh's lines in a technical drawing, as ribbons. */
export interface Drawing {
  creases: Mesh;
  /** Every other edge that is a silhouette from somewhere. Absent if those are too many. */
  silhouettes?: Mesh;
}

/** Whether the second triangle's far corner lies below the first triangle. */
function isConvex(
  { indices, attributes: { position } }: Mesh,
  [, corner]: number[],
  up: Vec3,
): boolean {
  const far = corner - (corner % 3) + ((corner + 2) % 3);
  const [from, to] = [corner, far].map((at) => 3 * (indices?.[at] ?? at));
  return (
    up.reduce((sum, part, axis) => sum + part * (position[to + axis] - position[from + axis]), 0) <
    0
  );
}

/** The mesh has positions alone. */
export function drawingOf(mesh: Mesh, angle: number): Drawing {
  const sharp: number[] = [];
  // Convex, then concave.
  const smooth = [0, 1].map(() => ({ ends: [] as number[], folds: [] as number[] }));
  const a: Vec3 = [0, 0, 0];
  const b: Vec3 = [0, 0, 0];
  let isOpen = false;
  forEachEdge(mesh, (from, to, corners) => {
    const bend = bendAt(mesh, corners, a, b);
    isOpen ||= corners.length === 1;
    if (isFeature(bend, angle)) return void sharp.push(from, to);
    if (bend < FLAT) return;
    const side = isConvex(mesh, corners, a) ? 1 : -1;
    const { ends, folds } = smooth[side > 0 ? 0 : 1];
    if (folds.length > MOST_SILHOUETTE_LINES * FOLD_LENGTH) return;
    ends.push(from, to);
    folds.push(...vec3.normalize(a, vec3.scale(a, vec3.add(a, a, b), side)), Math.tan(bend / 2));
  });
  // A solid hides its own concave silhouettes.
  const shown = isOpen ? smooth : smooth.slice(0, 1);
  const ends = shown.flatMap((it) => it.ends);
  const folds = shown.flatMap((it) => it.folds);
  const fits = ends.length <= 2 * MOST_SILHOUETTE_LINES;
  return {
    creases: runToEnd(ribbonsOf(mesh, sharp)),
    silhouettes: fits ? runToEnd(ribbonsOf(mesh, ends, folds)) : undefined,
  };
}
