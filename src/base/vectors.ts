export type Vec2 = [number, number];
export type Vec3 = [number, number, number];
export type Vec4 = [number, number, number, number];

/** x, y, z, w. */
export type Quat = Vec4;

/** Sixteen numbers, column by column. Plain arrays hold doubles, which far-away models need. */
export type Matrix = number[];

/**
 * Engines store an array of whole numbers as integers until a fraction arrives, and code that meets
 * both kinds runs much slower. This settles the kind at once.
 */
export function doubles<List extends number[]>(list: List): List {
  const first = list[0];
  list[0] = 0.5;
  list[0] = first;
  return list;
}

export function identityMatrix(): Matrix {
  return doubles([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
}

/** Whether the affine matrix at `at` has a negative determinant. */
export function mirrors(m: ArrayLike<number>, at = 0): boolean {
  return (
    m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) +
      m[at + 1] * (m[at + 6] * m[at + 8] - m[at + 4] * m[at + 10]) +
      m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8]) <
    0
  );
}
