import type { Matrix, Quat, Vec3 } from '../base/vectors.js';

/**
 * Sets the affine part of `out` to outer × translation × rotation × scale. Crowds call it for tens
 * of thousands of joints a frame, where one fused step is several times quicker than two general ones.
 */
export function compose(
  out: Matrix,
  outer: Matrix,
  position: Vec3,
  rotation: Quat,
  scale: Vec3,
): void {
  const x = rotation[0];
  const y = rotation[1];
  const z = rotation[2];
  const w = rotation[3];
  const xx = (1 - 2 * (y * y + z * z)) * scale[0];
  const xy = 2 * (x * y + w * z) * scale[0];
  const xz = 2 * (x * z - w * y) * scale[0];
  const yx = 2 * (x * y - w * z) * scale[1];
  const yy = (1 - 2 * (x * x + z * z)) * scale[1];
  const yz = 2 * (y * z + w * x) * scale[1];
  const zx = 2 * (x * z + w * y) * scale[2];
  const zy = 2 * (y * z - w * x) * scale[2];
  const zz = (1 - 2 * (x * x + y * y)) * scale[2];
  for (let row = 0; row < 3; row++) {
    const a = outer[row];
    const b = outer[4 + row];
    const c = outer[8 + row];
    out[row] = a * xx + b * xy + c * xz;
    out[4 + row] = a * yx + b * yy + c * yz;
    out[8 + row] = a * zx + b * zy + c * zz;
    out[12 + row] = a * position[0] + b * position[1] + c * position[2] + outer[12 + row];
  }
}
