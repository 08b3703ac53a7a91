import { quat, vec3 } from 'gl-matrix';
import type { Quat, Vec3 } from '../../base/vectors.js';

/** Intrinsic turns about X, then Y, then Z. */
export function rotationOfAngles([x, y, z]: Readonly<Vec3>): Quat {
  const rotation: Quat = [0, 0, 0, 1];
  quat.rotateX(rotation, rotation, x);
  quat.rotateY(rotation, rotation, y);
  quat.rotateZ(rotation, rotation, z);
  return rotation;
}

/** Turns +Z to point from `from` to `to`, keeping +X level. */
export function rotationToward(from: Readonly<Vec3>, to: Readonly<Vec3>): Quat {
  const [x, y, z] = vec3.subtract([0, 0, 0], to, from);
  const rotation: Quat = [0, 0, 0, 1];
  quat.rotateY(rotation, rotation, Math.atan2(x, z));
  quat.rotateX(rotation, rotation, -Math.atan2(y, Math.hypot(x, z)));
  return rotation;
}
