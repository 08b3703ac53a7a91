export type Vec2 = [number, number];
export type Vec3 = [number, number, number];
export type Vec4 = [number, number, number, number];

/** x, y, z, w. */
export type Quat = Vec4;

/** Sixteen numbers, column by column. Plain arrays hold doubles, which far-away models need. */
export type Matrix = number[];

export function identityMatrix(): Matrix {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
}
