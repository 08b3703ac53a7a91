import type { Vec2 } from '../../base/vectors.js';
import {
  checkArcs,
  checkCounts,
  checkRange,
  checkSizes,
  checkSizesOrZero,
  FULL_TURN,
  isFullTurn,
} from '../checks.js';
import { direction, divide } from '../math.js';
import { isRegion } from '../outline.js';
import { attempt, refuse, type Result } from '../result.js';
import { filled, type Arc, type FlatMesh } from './flat-mesh.js';

const DEFAULT_SEGMENTS = 64;

/** With more, neighbouring edges are parallel as far as 32-bit floats can tell. */
const MAX_SEGMENTS = 4096;

export function checkSegments(min: number, fields: Record<string, number>): void {
  checkCounts(min, fields);
  checkRange(min, MAX_SEGMENTS, fields);
}

export function pointOn({ center, radii }: Arc, angle: number): Vec2 {
  const [cos, sin] = direction(angle);
  return [center[0] + radii[0] * cos, center[1] + radii[1] * sin];
}

export function pointsOn(arc: Arc, segments: number): Vec2[] {
  const points = divide(segments, (share) => pointOn(arc, arc.start + share * arc.sweep));
  return isFullTurn(arc.sweep) ? points.slice(0, -1) : points;
}

/** Starts at the top. */
export function wholeEllipse(radiusX: number, radiusY = radiusX): Arc {
  return { center: [0, 0], radii: [radiusX, radiusY], start: Math.PI / 2, sweep: FULL_TURN };
}

function oval(radiusX: number, radiusY: number, segments: number): FlatMesh {
  checkSegments(3, { segments });
  const arc = wholeEllipse(radiusX, radiusY);
  return filled([pointsOn(arc, segments)], [arc]);
}

export function circle(radius = 0.5, segments = DEFAULT_SEGMENTS): Result<FlatMesh> {
  return attempt(() => {
    checkSizes({ radius });
    return oval(radius, radius, segments);
  });
}

export function ellipse(
  radiusX = 0.5,
  radiusY = 0.25,
  segments = DEFAULT_SEGMENTS,
): Result<FlatMesh> {
  return attempt(() => {
    checkSizes({ radiusX, radiusY });
    return oval(radiusX, radiusY, segments);
  });
}

/** An arc that is symmetric about +Y, closed through `corners`. */
function slice(radius: number, angle: number, segments: number, corners: Vec2[]): Result<FlatMesh> {
  return attempt(() => {
    checkSizes({ radius });
    checkArcs({ angle });
    if (isFullTurn(angle)) return oval(radius, radius, segments);
    checkSegments(corners.length > 0 && angle < Math.PI ? 1 : 2, { segments });
    if (corners.length === 0 && angle / segments < FULL_TURN / MAX_SEGMENTS / 2) {
      refuse('angle', angle, `is too small for ${segments} segments`);
    }
    const arc = { ...wholeEllipse(radius), start: (Math.PI - angle) / 2, sweep: angle };
    return filled([[...corners, ...pointsOn(arc, segments)]], [arc]);
  });
}

/** A slice of a disc that opens towards +Y from the origin. */
export function sector(
  radius = 0.5,
  angle = FULL_TURN / 3,
  segments = DEFAULT_SEGMENTS / 2,
): Result<FlatMesh> {
  // A half disc's centre is no corner.
  return slice(radius, angle, segments, Math.abs(angle - Math.PI) < 1e-7 ? [] : [[0, 0]]);
}

/** The top of a disc around the origin, cut off by the chord that spans `angle`. */
export function segment(
  radius = 0.5,
  angle = FULL_TURN / 3,
  segments = DEFAULT_SEGMENTS / 2,
): Result<FlatMesh> {
  return slice(radius, angle, segments, []);
}

export function annulus(
  innerRadius = 0.25,
  outerRadius = 0.5,
  segments = DEFAULT_SEGMENTS,
): Result<FlatMesh> {
  return attempt(() => {
    checkSizes({ innerRadius, outerRadius });
    checkSegments(3, { segments });
    const outer = wholeEllipse(outerRadius);
    const contours = [
      pointsOn(outer, segments),
      pointsOn(wholeEllipse(innerRadius), segments).reverse(),
    ];
    if (!isRegion(contours)) {
      refuse('innerRadius', innerRadius, `must be less than the outer radius, ${outerRadius}`);
    }
    return filled(contours, [outer]);
  });
}

/** Stands along Y. `length` is that of the straight part, and `segments` are for both ends. */
export function stadium(
  radius = 0.25,
  length = 0.5,
  segments = DEFAULT_SEGMENTS,
): Result<FlatMesh> {
  return attempt(() => {
    checkSizes({ radius });
    checkSizesOrZero({ length });
    checkSegments(3, { segments });
    if (length === 0) return oval(radius, radius, segments);
    const ends = [0, 1].map((half): Arc => ({
      center: [0, length * (0.5 - half)],
      radii: [radius, radius],
      start: half * Math.PI,
      sweep: Math.PI,
    }));
    return filled([ends.flatMap((end) => pointsOn(end, Math.ceil(segments / 2)))], ends);
  });
}
