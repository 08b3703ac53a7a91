import type { Vec3 } from '../base/vectors.js';
import type { Bounds } from '../geometry/bounds.js';

/** The origin moves to the content when that is this many times its own size away. */
const DRIFT_LIMIT = 4;

/** Keeps `origin` near the content, where single precision is enough. Returns whether it moved. */
export function followContent(origin: Vec3, { min, max }: Bounds): boolean {
  const size = Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  const drift = Math.hypot(min[0] - origin[0], min[1] - origin[1], min[2] - origin[2]);
  if (!(size > 0 && drift > size * DRIFT_LIMIT)) return false;
  for (let axis = 0; axis < 3; axis++) origin[axis] = (min[axis] + max[axis]) / 2;
  return true;
}
