// Closed polygons in a plane. A contour has the filled side on its left: the outer one runs
// counter-clockwise and holes run clockwise.

import { vec2 } from 'gl-matrix';
import type { Vec2 } from '../base/vectors.js';
import { readPoints } from './checks.js';
import { refuse } from './result.js';

export type Points2 = readonly Readonly<Vec2>[];

/** Twice the signed area of the triangle: positive where a, b, c turn left. */
export function turn(a: Readonly<Vec2>, b: Readonly<Vec2>, c: Readonly<Vec2>): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/** 1 where c lies left of the line from a to b, -1 on its right, and 0 on it but for rounding. */
export function sideOf(a: Readonly<Vec2>, b: Readonly<Vec2>, c: Readonly<Vec2>): number {
  const area = turn(a, b, c);
  const scale = vec2.squaredDistance(a, b) * vec2.squaredDistance(a, c);
  return area * area > 1e-20 * scale ? Math.sign(area) : 0;
}

export function signedArea(contour: Points2): number {
  let sum = 0;
  for (let i = 2; i < contour.length; i++) sum += turn(contour[0], contour[i - 1], contour[i]);
  return sum / 2;
}

/** The unit normal on the right of an edge, which for a contour is the outside. */
export function edgeNormal(from: Readonly<Vec2>, to: Readonly<Vec2>): Vec2 {
  return vec2.normalize([0, 0], [to[1] - from[1], from[0] - to[0]]) as Vec2;
}

/** How a corner moves when the edges with these unit normals each move out by 1. */
export function mitre(before: Vec2, after: Vec2): Vec2 {
  const scale = 1 / (1 + vec2.dot(before, after));
  return [(before[0] + after[0]) * scale, (before[1] + after[1]) * scale];
}

export function rectangleAround(points: Points2): { min: Vec2; max: Vec2 } {
  const min: Vec2 = [Infinity, Infinity];
  const max: Vec2 = [-Infinity, -Infinity];
  for (const point of points) {
    vec2.min(min, min, point);
    vec2.max(max, max, point);
  }
  return { min, max };
}

/** Whether two points become one in 32-bit floats, or nearly. */
export function coincide(a: readonly number[], b: readonly number[]): boolean {
  const tolerance = 1e-7 * Math.max(...a.map(Math.abs), ...b.map(Math.abs));
  return a.every((value, axis) => Math.abs(value - b[axis]) <= tolerance);
}

export function withoutRepeats<Point extends number[]>(points: Point[]): Point[] {
  const kept: Point[] = [];
  for (const point of points) if (!kept.length || !coincide(kept.at(-1)!, point)) kept.push(point);
  return kept;
}

/** Drops repeated points and those on a straight stretch, which would make empty triangles. */
export function cornersOf(contour: Vec2[]): Vec2[] {
  const points = withoutRepeats(contour);
  if (points.length > 1 && coincide(points[0], points.at(-1)!)) points.pop();
  return points.filter((point, index) => {
    const before = edgeNormal(points.at(index - 1)!, point);
    const after = edgeNormal(point, points[(index + 1) % points.length]);
    return vec2.distance(before, after) > 1e-7;
  });
}

/** Whether any two edges that are not neighbours cross or touch. */
export function hasCrossing(contours: readonly Points2[]): boolean {
  const edges = contours
    .flatMap((contour) =>
      contour.map((from, index) => {
        const to = contour[(index + 1) % contour.length];
        return { from, to, ...rectangleAround([from, to]) };
      }),
    )
    .sort((a, b) => a.min[0] - b.min[0]);
  return edges.some((a, index) => {
    for (let other = index + 1; other < edges.length; other++) {
      const b = edges[other];
      if (b.min[0] > a.max[0]) break;
      if (a.to === b.from || b.to === a.from) continue;
      if (b.min[1] > a.max[1] || a.min[1] > b.max[1]) continue;
      const straddlesA = sideOf(a.from, a.to, b.from) * sideOf(a.from, a.to, b.to) <= 0;
      if (straddlesA && sideOf(b.from, b.to, a.from) * sideOf(b.from, b.to, a.to) <= 0) return true;
    }
    return false;
  });
}

export function encloses(contour: Points2, point: Readonly<Vec2>): boolean {
  let inside = false;
  contour.forEach((to, index) => {
    const from = contour.at(index - 1)!;
    const rises = to[1] > point[1];
    if (rises !== from[1] > point[1] && rises === turn(from, to, point) > 0) inside = !inside;
  });
  return inside;
}

/** Whether the first contour holds the others, and none meets or holds another. */
export function isRegion(contours: readonly Points2[]): boolean {
  const [outer, ...holes] = contours;
  const isClear = (hole: Points2): boolean =>
    encloses(outer, hole[0]) && holes.every((other) => other === hole || !encloses(other, hole[0]));
  return !hasCrossing(contours) && holes.every(isClear);
}

/** Checks a caller's outline, of either winding, and returns its corners counter-clockwise. */
export function readContour(field: string, points: Points2): Vec2[] {
  const contour = cornersOf(readPoints<Vec2>(field, points, 2, 3));
  const { min, max } = rectangleAround(contour);
  const area = signedArea(contour);
  const flat = !(Math.abs(area) > 1e-9 * vec2.squaredDistance(min, max));
  if (hasCrossing([contour])) refuse(field, points, 'must not cross or touch itself');
  if (flat) refuse(field, points, 'must enclose an area');
  return area > 0 ? contour : contour.reverse();
}
