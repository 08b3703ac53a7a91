import { vec2 } from 'gl-matrix';
import type { Vec2 } from '../../base/vectors.js';
import { checkNumbers, checkVectors, FULL_TURN } from '../checks.js';
import { rectangleAround, turn } from '../outline.js';
import { attempt, type Result } from '../result.js';
import { checkFlat, type FlatMesh } from './flat-mesh.js';
import { pointOn } from './round.js';

/** A counter-clockwise turn about the origin, in radians, and then a move. */
export interface FlatPose {
  position?: Readonly<Vec2>;
  rotation?: number;
}

export interface BoundingCircle {
  center: Vec2;
  radius: number;
}

/** The smallest axis-aligned box around the posed shape's true curves. */
export function boundingBox(shape: FlatMesh, pose?: FlatPose): Result<{ min: Vec2; max: Vec2 }> {
  return attempt(() => {
    const place = readPose(pose);
    return rectangleAround(extremePoints(shape, pose?.rotation ?? 0).map(place));
  });
}

/** The smallest circle around the posed shape's true curves. */
export function boundingCircle(shape: FlatMesh, pose?: FlatPose): Result<BoundingCircle> {
  return attempt(() => {
    const place = readPose(pose);
    // Every curved shape is symmetric about Y, so its extremes along the axes fix the circle.
    const { center, radius } = smallestCircle(extremePoints(shape, 0));
    return { center: place(center), radius };
  });
}

function readPose(pose?: FlatPose): (point: Vec2) => Vec2 {
  const { position = [0, 0], rotation = 0 } = pose ?? {};
  checkVectors(2, { position });
  checkNumbers({ rotation });
  return (point) =>
    vec2.add([0, 0], vec2.rotate([0, 0], point, [0, 0], rotation), position) as Vec2;
}

/** The corners, and the points of the arcs that reach furthest along X and Y once turned. */
function extremePoints(shape: FlatMesh, rotation: number): Vec2[] {
  checkFlat(shape);
  const points = [...shape.contours[0]];
  for (const arc of shape.arcs) {
    for (let quarter = 0; quarter < 4; quarter++) {
      const towards = (quarter * Math.PI) / 2 - rotation;
      const angle = Math.atan2(arc.radii[1] * Math.sin(towards), arc.radii[0] * Math.cos(towards));
      const pastStart = (angle - arc.start + 2 * FULL_TURN) % FULL_TURN;
      if (pastStart <= arc.sweep) points.push(pointOn(arc, angle));
    }
  }
  return points;
}

/** Welzl, "Smallest enclosing disks" (1991), as loops. */
function smallestCircle(given: Vec2[]): BoundingCircle {
  // Points in order along an outline are the worst case; the golden ratio scatters them.
  const scatter = (index: number): number => (index * 0.6180339887) % 1;
  const points = [...given.keys()].sort((a, b) => scatter(a) - scatter(b)).map((i) => given[i]);
  let circle: BoundingCircle = { center: points[0], radius: 0 };
  const isOutside = (point: Vec2): boolean =>
    vec2.distance(point, circle.center) > circle.radius * (1 + 1e-10);
  points.forEach((a, i) => {
    if (!isOutside(a)) return;
    circle = { center: a, radius: 0 };
    for (let j = 0; j < i; j++) {
      const b = points[j];
      if (!isOutside(b)) continue;
      circle = { center: vec2.lerp([0, 0], a, b, 0.5) as Vec2, radius: vec2.distance(a, b) / 2 };
      for (let k = 0; k < j; k++) if (isOutside(points[k])) circle = circleThrough(a, b, points[k]);
    }
  });
  return circle;
}

function circleThrough(a: Vec2, b: Vec2, c: Vec2): BoundingCircle {
  const toB = vec2.squaredDistance(a, b) / (2 * turn(a, b, c));
  const toC = vec2.squaredDistance(a, c) / (2 * turn(a, b, c));
  const x = (c[1] - a[1]) * toB - (b[1] - a[1]) * toC;
  const y = (b[0] - a[0]) * toC - (c[0] - a[0]) * toB;
  return { center: [a[0] + x, a[1] + y], radius: Math.hypot(x, y) };
}
