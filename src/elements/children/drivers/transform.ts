import type { Quat, Vec3 } from '../../../base/vectors.js';
import { rotationOfAngles, rotationToward } from '../../values/rotations.js';
import type { TRANSFORM_ATTRIBUTES } from '../attribute-tables.js';
import type { Given } from './driver.js';

export const ORIGIN: Readonly<Vec3> = [0, 0, 0];
export const UNIT_SCALE: Readonly<Vec3> = [1, 1, 1];

/** The rotation that an object at `position` is given. Its front is +Z, as in glTF. */
export function givenRotation(
  { lookAt, rotation }: Given<typeof TRANSFORM_ATTRIBUTES>,
  position: Readonly<Vec3>,
): Quat | undefined {
  return lookAt ? rotationToward(position, lookAt) : rotation && rotationOfAngles(rotation);
}
