import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { between, combine, cross, rightOf, unit } from '../math.js';

/** Axes at right angles, with z along the path. */
export interface PathFrame {
  x: Vec3;
  y: Vec3;
  z: Vec3;
}

/** A point of a path, with the frames that arrive at it and leave it. */
export interface Station {
  point: Vec3;
  before: PathFrame;
  after: PathFrame;
  /** The share of the path's length that lies before the point. */
  along: number;
  pathLength: number;
}

/** Turns a frame by the least rotation that points it along `z` (parallel transport). */
function transport(frame: PathFrame, z: Vec3): PathFrame {
  const halfway = combine([frame.z, 1], [z, 1]);
  const x = unit(
    combine([frame.x, 1], [halfway, -vec3.dot(frame.x, z) / (1 + vec3.dot(frame.z, z))]),
  );
  return { x, y: cross(z, x), z };
}

function twist({ x, y, z }: PathFrame, angle: number): PathFrame {
  const turned = combine([x, Math.cos(angle)], [y, Math.sin(angle)]);
  return { x: turned, y: cross(z, turned), z };
}

/** The unit direction of each leg. A closed path has one more, back to its start. */
export function headingsOf(points: Vec3[], closed: boolean): Vec3[] {
  return (closed ? points : points.slice(0, -1)).map((point, index) =>
    unit(between(point, points[(index + 1) % points.length])),
  );
}

/** Frames that do not twist about the path. A closed path ends with its first point again. */
export function stationsOf(points: Vec3[], closed: boolean): Station[] {
  const headings = headingsOf(points, closed);
  const stops = closed ? [...points, points[0]] : points;
  const first = uprightFrame(headings[0]);
  let frame = closed ? transport(first, headings.at(-1)!) : first;
  let travelled = 0;
  const stations = stops.map((point, index): Station => {
    const before = frame;
    frame = transport(before, headings[index] ?? (closed ? headings[0] : before.z));
    if (index > 0) travelled += vec3.distance(stops[index - 1], point);
    return { point, before, after: frame, along: travelled, pathLength: 0 };
  });

  // A loop in space comes back turned. Spreading the turn along it lets the ends meet.
  const mismatch = closed ? Math.atan2(vec3.dot(first.x, frame.y), vec3.dot(first.x, frame.x)) : 0;
  for (const station of stations) {
    station.pathLength = travelled;
    station.along /= travelled;
    station.before = twist(station.before, mismatch * station.along);
    station.after = twist(station.after, mismatch * station.along);
  }
  if (closed) stations[points.length] = { ...stations[0], along: 1 };
  return stations;
}

/** The frame whose y is as nearly up as `z` allows. */
export function uprightFrame(z: Vec3): PathFrame {
  const y = unit(cross(z, rightOf(z)));
  return { x: cross(y, z), y, z };
}
