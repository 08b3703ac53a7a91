import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../base/vectors.js';
import { checkCounts, checkSizes, checkVertexCount, FULL_TURN, readPoints } from '../checks.js';
import { Draft } from '../draft.js';
import { addFace } from '../fill.js';
import { between, combine, direction, divide } from '../math.js';
import type { Mesh } from '../mesh.js';
import { coincide, readContour, withoutRepeats, type Points2 } from '../outline.js';
import { CREASE_ANGLE, smoothRuns, type ProfilePoint } from '../profile.js';
import { attempt, refuse, type Result } from '../result.js';
import { headingsOf, stationsOf, type PathFrame, type Station } from './path.js';

export type Points3 = readonly Readonly<Vec3>[];

/** Past this, a mitre would reach more than a hundred radii. */
const SHARPEST_TURN = (179 * Math.PI) / 180;

function helix(): Vec3[] {
  return divide(64, (share) => {
    const [cos, sin] = direction(2 * FULL_TURN * share);
    return [0.38 * sin, 0.76 * (share - 0.5), 0.38 * cos];
  });
}

/**
 * Carries a circle, or an outline given in place of the radius, along a path without twisting it.
 * Corners are mitred and the ends have lids. A path that ends where it began is closed.
 */
export function sweep(
  points: Points3 = helix(),
  radius: number | Points2 = 0.1,
  radialSegments = 24,
  closed = false,
): Result<Mesh> {
  return attempt(() => {
    const path = withoutRepeats(readPoints<Vec3>('points', points, 3, 2));
    if (path.length < 2) refuse('points', points, 'must hold at least 2 different points');
    const returns = coincide(path[0], path.at(-1)!);
    if (returns) path.pop();
    const isLoop = closed || returns;
    headingsOf(path, isLoop).forEach((heading, index, headings) => {
      const previous = headings.at(index - 1)!;
      if ((index > 0 || isLoop) && vec3.dot(previous, heading) < Math.cos(SHARPEST_TURN)) {
        refuse('points', points, `must not turn back on itself, as at ${path[index].join(' ')}`);
      }
    });
    checkCounts(3, { radialSegments });
    checkVertexCount((radialSegments + 1) * (path.length + 1) * 2, { radialSegments });
    const { section, runs } = readSection(radius, radialSegments);

    const draft = new Draft();
    const stations = stationsOf(path, isLoop);
    for (const run of runs) addWall(draft, stations, run);
    if (!isLoop) {
      for (const end of [stations[0], stations.at(-1)!]) {
        const place = (point: Readonly<Vec2>): Vec3 => placeAt(end, point);
        addFace(draft, [section], { ...end.before, place, back: end === stations[0] });
      }
    }
    return draft.finish();
  });
}

function readSection(
  radius: number | Points2,
  segments: number,
): { section: Points2; runs: ProfilePoint[][] } {
  if (Array.isArray(radius)) {
    const section = readContour('radius', radius);
    return { section, runs: smoothRuns(section, true) };
  }
  const size = radius as number;
  checkSizes({ radius: size });
  const run = divide(segments, (along): ProfilePoint => {
    const index = Math.round(along * segments) % segments;
    // The seam is at the back of a path that rises.
    const normal = direction(FULL_TURN * (index / segments + 0.25));
    return { point: [normal[0] * size, normal[1] * size], normal, along, index };
  });
  return { section: run.slice(0, -1).map(({ point }) => point), runs: [run] };
}

function inFrame(frame: PathFrame, [x, y]: Readonly<Vec2>): Vec3 {
  return combine([frame.x, x], [frame.y, y]);
}

/** Slides a point of the section along the arriving leg, to the plane that halves the bend. */
function placeAt({ point, before, after }: Station, sectionPoint: Readonly<Vec2>): Vec3 {
  const offset = inFrame(before, sectionPoint);
  const slide = -vec3.dot(offset, after.z) / (1 + vec3.dot(before.z, after.z));
  return combine([point, 1], [offset, 1], [before.z, slide]);
}

function addWall(draft: Draft, stations: Station[], run: ProfilePoint[]): void {
  const addRow = (station: Station, frames: PathFrame[]): number[] =>
    run.map(({ point, normal, along }) => {
      const mean = (vector: Vec2): Vec3 =>
        combine(...frames.map((frame): [Vec3, number] => [inFrame(frame, vector), 1]));
      const alongU = mean([-normal[1], normal[0]]);
      const position = placeAt(station, point);
      // At a hard corner v follows the mitre, or the image would shear across each triangle.
      const slide = frames.length > 1 ? 0 : vec3.dot(between(station.point, position), frames[0].z);
      const v = Math.min(1, Math.max(0, 1 - station.along - slide / station.pathLength));
      return draft.vertex(position, mean(normal), alongU, [along, v]);
    });
  let previous: number[] | undefined;
  for (const station of stations) {
    const { before, after } = station;
    const smooth = vec3.dot(before.z, after.z) > Math.cos(CREASE_ANGLE);
    let row: number[] | undefined;
    if (previous) {
      row = addRow(station, smooth ? [before, after] : [before]);
      draft.grid([row, previous]);
    }
    if (station === stations.at(-1)) break;
    previous = smooth ? (row ?? addRow(station, [before, after])) : addRow(station, [after]);
  }
}
