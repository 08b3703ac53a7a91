import { vec2 } from 'gl-matrix';
import type { Vec2 } from '../base/vectors.js';
import { edgeNormal, type Points2 } from './outline.js';

/** A bend sharper than this is a hard edge: a decagon's corners are, a dodecagon's are not. */
export const CREASE_ANGLE = (35 * Math.PI) / 180;

export interface ProfilePoint {
  point: Readonly<Vec2>;
  /** Of unit length, on the right of the way the profile runs. */
  normal: Vec2;
  /** The share of the profile's length that lies before the point. */
  along: number;
  /** The point's place in the list it came from. */
  index: number;
}

/** Splits a line at its hard edges into runs that are each shaded smoothly. */
export function smoothRuns(points: Points2, closed: boolean): ProfilePoint[][] {
  const edges = (closed ? points : points.slice(0, -1)).map((from, index) => {
    const to = points[(index + 1) % points.length];
    return { normal: edgeNormal(from, to), length: vec2.distance(from, to) };
  });
  const total = edges.reduce((sum, edge) => sum + edge.length, 0);

  // Weighting by length keeps a wide face flat beside a narrow bevel.
  const blendAt = (index: number): Vec2 | undefined => {
    const before = closed ? edges.at(index - 1) : edges[index - 1];
    const after = edges[closed ? index % edges.length : index];
    if (!before || !after) return;
    if (vec2.dot(before.normal, after.normal) < Math.cos(CREASE_ANGLE)) return;
    const sum = vec2.scale([0, 0], before.normal, before.length);
    return vec2.normalize(sum, vec2.scaleAndAdd(sum, sum, after.normal, after.length)) as Vec2;
  };

  const runs: ProfilePoint[][] = [];
  let travelled = 0;
  const pointAt = (place: number, faceNormal: Vec2): ProfilePoint => {
    const index = place % points.length;
    const normal = blendAt(place) ?? faceNormal;
    return { point: points[index], normal, along: travelled / total, index };
  };
  edges.forEach(({ normal, length }, index) => {
    if (index === 0 || !blendAt(index)) runs.push([pointAt(index, normal)]);
    travelled += length;
    runs.at(-1)!.push(pointAt(index + 1, normal));
  });
  return runs;
}
