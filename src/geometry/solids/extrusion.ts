import { vec2 } from 'gl-matrix';
import type { Vec2 } from '../../base/vectors.js';
import { checkCounts, checkSizes, checkSizesOrZero, checkVertexCount } from '../checks.js';
import { Draft } from '../draft.js';
import { addFace } from '../fill.js';
import { direction, divide } from '../math.js';
import type { Mesh } from '../mesh.js';
import { edgeNormal, isRegion, mitre, readContour, type Points2 } from '../outline.js';
import { smoothRuns } from '../profile.js';
import { attempt, refuse, type Result } from '../result.js';

export interface ExtrusionOptions {
  holes?: readonly Points2[];
  /** The radius that the front and back edges are rounded to, within the outline and depth. */
  bevel?: number;
  bevelSegments?: number;
}

const ELL: Points2 = [
  [-0.5, -0.5],
  [0.5, -0.5],
  [0.5, 0],
  [0, 0],
  [0, 0.5],
  [-0.5, 0.5],
];

/** A slice across the walls. `normal` is outwards, then towards +Z. */
interface Level {
  z: number;
  inset: number;
  normal: Vec2;
}

/** Thickens an outline in XY, which may be concave and run either way, to both sides of z = 0. */
export function extrusion(
  points: Points2 = ELL,
  depth = 1,
  options?: ExtrusionOptions,
): Result<Mesh> {
  return attempt(() => {
    const { holes = [], bevel = 0, bevelSegments = 3 } = options ?? {};
    const outer = readContour('points', points);
    if (!Array.isArray(holes)) refuse('holes', holes, 'must be a list of outlines');
    const contours = [outer, ...holes.map((hole, i) => readContour(`holes[${i}]`, hole).reverse())];
    if (!isRegion(contours)) refuse('holes', holes, 'must lie inside the outline and apart');
    checkSizes({ depth });
    checkSizesOrZero({ bevel });
    if (bevel >= depth / 2) refuse('bevel', bevel, 'must be less than half the depth');
    checkCounts(1, { bevelSegments });
    checkVertexCount(contours.flat().length * 4 * (bevelSegments + 2), { bevelSegments });

    const faces = contours.map((contour) => shrink(contour, bevel));
    if (bevel && !(faces.every((face, i) => runsAlong(face, contours[i])) && isRegion(faces))) {
      refuse('bevel', bevel, 'is too wide for the outline');
    }
    const draft = new Draft();
    const levels = levelsOf(depth, bevel, bevelSegments);
    for (const contour of contours) addWalls(draft, contour, levels, depth);
    for (const back of [false, true]) {
      const z = back ? -depth / 2 : depth / 2;
      addFace(draft, faces, {
        place: ([x, y]) => [x, y, z],
        x: [1, 0, 0],
        y: [0, 1, 0],
        back,
        frame: outer,
      });
    }
    return draft.finish();
  });
}

/** From the front to the back. */
function levelsOf(depth: number, bevel: number, segments: number): Level[] {
  const front = divide(segments, (share): Level => {
    const [cos, sin] = direction((share * Math.PI) / 2);
    return { z: depth / 2 - bevel * (1 - cos), inset: bevel * (1 - sin), normal: [sin, cos] };
  }).slice(bevel ? 0 : -1);
  const back = front.map(({ z, inset, normal }): Level => ({
    z: -z,
    inset,
    normal: [normal[0], -normal[1]],
  }));
  return [...front, ...back.reverse()];
}

function addWalls(draft: Draft, contour: Points2, levels: Level[], depth: number): void {
  const slices = levels.map(({ inset }) => shrink(contour, inset));
  for (const run of smoothRuns(contour, true)) {
    const rows = levels.map(({ z, normal: [outwards, forwards] }, level) =>
      run.map(({ index, normal: [x, y], along }) =>
        draft.vertex(
          [...slices[level][index], z],
          [x * outwards, y * outwards, forwards],
          [-y, x, 0],
          [along, 0.5 - z / depth],
        ),
      ),
    );
    draft.grid(rows);
  }
}

/** Moves every edge inwards, keeping the number of corners. */
function shrink(contour: Points2, distance: number): Vec2[] {
  return contour.map((point, index) => {
    if (!distance) return [...point];
    const before = edgeNormal(contour.at(index - 1)!, point);
    const after = edgeNormal(point, contour[(index + 1) % contour.length]);
    return vec2.scaleAndAdd([0, 0], point, mitre(before, after), -distance) as Vec2;
  });
}

/** Whether no edge has shrunk to nothing or turned around. */
function runsAlong(shrunk: Points2, contour: Points2): boolean {
  const normalAt = (points: Points2, i: number): Vec2 => edgeNormal(points.at(i - 1)!, points[i]);
  return contour.every((_, i) => vec2.dot(normalAt(shrunk, i), normalAt(contour, i)) > 0.5);
}
