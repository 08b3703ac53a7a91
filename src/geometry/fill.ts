import { refine } from 'earcut';
import type { Vec2, Vec3 } from '../base/vectors.js';
import type { Draft } from './draft.js';
import { cross } from './math.js';
import { rectangleAround, sideOf, type Points2 } from './outline.js';
import { triangulate } from './triangulate.js';

export interface Face {
  /** Where a point of the contours lies in space. */
  place(point: Readonly<Vec2>): Vec3;
  /** The directions in space of the contours' axes. */
  x: Vec3;
  y: Vec3;
  /** Faces against cross(x, y). */
  back?: boolean;
  /** The points that the image spans, if not the outer contour. */
  frame?: Points2;
}

/** Fills an outer contour around its holes with a flat face that uses every point. */
export function addFace(draft: Draft, contours: readonly Points2[], face: Face): void {
  const { min, max } = rectangleAround(face.frame ?? contours[0]);
  const right = face.back ? (face.x.map((value) => -value) as Vec3) : face.x;
  const normal = cross(right, face.y);
  const points = contours.flat();
  const vertices = points.map((point) => {
    const u = (point[0] - min[0]) / (max[0] - min[0]);
    const v = (max[1] - point[1]) / (max[1] - min[1]);
    return draft.vertex(face.place(point), normal, right, [face.back ? 1 - u : u, v]);
  });
  const triangles = triangulate(contours[0], contours.slice(1));
  // Euler's formula gives the count when no point was passed over.
  if (triangles.length / 3 < points.length + 2 * contours.length - 4) mend(triangles, points);
  refine(triangles, points.flat());
  for (let i = 0; i < triangles.length; i += 3) {
    const [a, b, c] = triangles.slice(i, i + 3).map((corner) => vertices[corner]);
    if (face.back) draft.triangle(a, c, b);
    else draft.triangle(a, b, c);
  }
}

/** Ear clipping skips points that line up with a hole. Splits the edges that run through them. */
function mend(triangles: number[], points: Points2): void {
  for (let corner = 0; corner < triangles.length; corner++) {
    const first = corner - (corner % 3);
    const next = first + ((corner + 1) % 3);
    const from = points[triangles[corner]];
    const to = points[triangles[next]];
    const passed = points.findIndex(
      (point) =>
        sideOf(from, to, point) === 0 &&
        (point[0] - from[0]) * (to[0] - point[0]) + (point[1] - from[1]) * (to[1] - point[1]) > 0,
    );
    if (passed < 0) continue;
    triangles.push(passed, triangles[next], triangles[first + ((corner + 2) % 3)]);
    triangles[next] = passed;
    corner--;
  }
}
