import { vec3 } from 'gl-matrix';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { runToEnd } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { bendAt, forEachEdge, isFeature, weld } from '../edges.js';
import { cornerCountOf, type Mesh } from '../mesh.js';
import { FOLD_LENGTH, ribbonsOf } from './ribbons.js';

/** Faces that bend less than this, in radians, are one flat face but for rounding. */
const FLAT = 1e-3;
/** Each takes 184 bytes. A denser mesh gets its silhouettes from a simpler copy. */
const MOST_SILHOUETTE_LINES = 450_000;

/** Of that copy, as a share of the mesh's size. It counts uneven triangles too, so the surface strays far less. */
const MOST_ERROR = 0.01;

/** A mesh's lines in a technical drawing, as ribbons. */
export interface Drawing {
  creases: Mesh;
  /** Every other edge that is a silhouette from somewhere. Absent if those cannot be made few enough. */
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

function linesOf(mesh: Mesh, angle: number): Drawing {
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

/**
 * It keeps the mesh's vertices, and so follows the same skin and morph targets. Its triangles are
 * regular, since a sliver may face any way and would show as a speck.
 */
function simplified(mesh: Mesh): Mesh {
  const { pointOf, vertexOf } = weld(mesh);
  const welded = new Uint32Array(cornerCountOf(mesh)).map(
    (_, corner) => vertexOf[pointOf[mesh.indices?.[corner] ?? corner]],
  );
  // A closed surface has half as many edges as corners.
  const corners = Math.min(welded.length, 1.5 * MOST_SILHOUETTE_LINES);
  const [indices] = MeshoptSimplifier.simplify(
    welded,
    mesh.attributes.position,
    3,
    corners,
    MOST_ERROR,
    ['Sparse', 'Regularize'],
  );
  return { ...mesh, indices };
}

/** The mesh has positions alone. */
export async function drawingOf(mesh: Mesh, angle: number): Promise<Drawing> {
  const drawing = linesOf(mesh, angle);
  if (drawing.silhouettes) return drawing;
  await MeshoptSimplifier.ready;
  return { ...drawing, silhouettes: linesOf(simplified(mesh), angle).silhouettes };
}
