import { vec3 } from 'gl-matrix';
import type { Matrix } from '../base/vectors.js';

/** Wide enough for a matrix that has been through 32-bit floats a few times. */
const TOLERANCE = 1e-4;

/** The factor by which a matrix scales every length, or 0 if there is no one such factor. */
export function uniformScaleOf(matrix: Matrix): number {
  const isAffine = [0, 0, 0, 1].every(
    (value, i) => Math.abs(matrix[i * 4 + 3] - value) < TOLERANCE,
  );
  if (matrix.length !== 16 || !isAffine || !matrix.every(Number.isFinite)) return 0;
  const axes = [0, 4, 8].map((at) => matrix.slice(at, at + 3));
  const squared = vec3.squaredLength(axes[0]);
  const isUniform = axes.every((a) =>
    axes.every((b) => Math.abs(vec3.dot(a, b) - (a === b ? squared : 0)) <= TOLERANCE * squared),
  );
  return isUniform ? Math.sqrt(squared) : 0;
}
