import { vec2 } from 'gl-matrix';
import type { Vec2 } from '../../base/vectors.js';
import { checkSizes, readPoints } from '../checks.js';
import { Draft } from '../draft.js';
import { readContour, withoutRepeats, type Points2 } from '../outline.js';
import { attempt, refuse, unwrap, type Result } from '../result.js';
import { filled, type FlatMesh } from './flat-mesh.js';
import { checkSegments, pointsOn, wholeEllipse } from './round.js';

const PEAK: Points2 = [
  [-0.5, -0.5],
  [0.5, -0.5],
  [0, 0.5],
];
const ZIGZAG: Points2 = [
  [-0.5, -0.5],
  [-0.2, 0.5],
  [0.2, -0.5],
  [0.5, 0.5],
];

export function rectangle(width = 1, height = 1): Result<FlatMesh> {
  return attempt(() => {
    checkSizes({ width, height });
    const [x, y] = [width / 2, height / 2];
    return filled([
      [
        [-x, -y],
        [x, -y],
        [x, y],
        [-x, y],
      ],
    ]);
  });
}

/** `width` and `height` are its diagonals. */
export function rhombus(width = 1, height = 1): Result<FlatMesh> {
  return attempt(() => {
    checkSizes({ width, height });
    return filled([pointsOn(wholeEllipse(width / 2, height / 2), 4)]);
  });
}

/** A regular polygon with a corner at the top, or any outline given in place of the radius. */
export function polygon(radius: number | Points2 = 0.5, sides = 6): Result<FlatMesh> {
  return attempt(() => {
    if (Array.isArray(radius)) return filled([readContour('points', radius)]);
    checkSizes({ radius: radius as number });
    checkSegments(3, { sides });
    return filled([pointsOn(wholeEllipse(radius as number), sides)]);
  });
}

/** The three points may run either way. */
export function triangle(points: Points2 = PEAK): Result<FlatMesh> {
  return attempt(() => {
    if (points?.length !== 3) refuse('points', points, 'must be a list of 3 points');
    return filled([readContour('points', points)]);
  });
}

/** A line along X, or between two points given in place of the length. */
export function line(length: number | Points2 = 1): Result<FlatMesh> {
  return attempt(() => {
    if (Array.isArray(length)) {
      if (length.length !== 2) refuse('points', length, 'must be a list of 2 points');
      return unwrap(polyline(length));
    }
    checkSizes({ length: length as number });
    return unwrap(polyline([-0.5, 0.5].map((end) => [end * (length as number), 0])));
  });
}

/** u runs from 0 to 1 along it. */
export function polyline(points: Points2 = ZIGZAG): Result<FlatMesh> {
  return attempt(() => {
    const path = withoutRepeats(readPoints<Vec2>('points', points, 2, 2));
    if (path.length < 2) refuse('points', points, 'must hold at least 2 different points');
    let total = 0;
    const distances = path.map((point, i) => (total += vec2.distance(path[i - 1] ?? point, point)));
    const draft = new Draft();
    path.forEach(([x, y], index) => {
      const [from, to] = index > 0 ? [path[index - 1], path[index]] : path;
      draft.vertex(
        [x, y, 0],
        [0, 0, 1],
        [to[0] - from[0], to[1] - from[1], 0],
        [distances[index] / total, 0.5],
      );
      if (index > 0) draft.line(index - 1, index);
    });
    return { ...draft.finish('lines'), contours: [path], arcs: [] };
  });
}
