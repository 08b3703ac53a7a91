import type { Vec3 } from '../base/vectors.js';

/** An axis-aligned box. It is empty while min exceeds max. */
export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export function emptyBounds(): Bounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

export function clearBounds(bounds: Bounds): Bounds {
  // This runs for each part that moves, and `fill` is many times slower on so short an array.
  for (let axis = 0; axis < 3; axis++) {
    bounds.min[axis] = Infinity;
    bounds.max[axis] = -Infinity;
  }
  return bounds;
}

export function isEmpty(bounds: Bounds): boolean {
  return !(bounds.min[0] <= bounds.max[0]);
}

export function centerOf({ min, max }: Bounds): Vec3 {
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];
}

export function sizeOf({ min, max }: Bounds): Vec3 {
  return [max[0] - min[0], max[1] - min[1], max[2] - min[2]];
}

export function includePoint({ min, max }: Bounds, x: number, y: number, z: number): void {
  if (x < min[0]) min[0] = x;
  if (y < min[1]) min[1] = y;
  if (z < min[2]) min[2] = z;
  if (x > max[0]) max[0] = x;
  if (y > max[1]) max[1] = y;
  if (z > max[2]) max[2] = z;
}

export function includeBounds(bounds: Bounds, other: Bounds): void {
  for (let axis = 0; axis < 3; axis++) {
    if (other.min[axis] < bounds.min[axis]) bounds.min[axis] = other.min[axis];
    if (other.max[axis] > bounds.max[axis]) bounds.max[axis] = other.max[axis];
  }
}

/** Grows `bounds` to hold `box` under the affine matrix at `offset` (Arvo, Graphics Gems, 1990). */
export function includeTransformed(
  bounds: Bounds,
  box: Bounds,
  matrix: ArrayLike<number>,
  offset = 0,
): void {
  if (isEmpty(box)) return;
  for (let row = 0; row < 3; row++) {
    let low = matrix[offset + 12 + row];
    let high = low;
    for (let column = 0; column < 3; column++) {
      const factor = matrix[offset + column * 4 + row];
      const a = factor * box.min[column];
      const b = factor * box.max[column];
      low += a < b ? a : b;
      high += a < b ? b : a;
    }
    if (low < bounds.min[row]) bounds.min[row] = low;
    if (high > bounds.max[row]) bounds.max[row] = high;
  }
}

/** Grows `bounds` to hold `box` under each of a skin's matrices, and so under any blend of them. */
export function includeBlended(bounds: Bounds, box: Bounds, matrices: ArrayLike<number>): void {
  for (let at = 0; at < matrices.length; at += 16) includeTransformed(bounds, box, matrices, at);
}

export function boundsOfPositions(positions: ArrayLike<number>): Bounds {
  const bounds = emptyBounds();
  for (let i = 0; i < positions.length; i += 3) {
    includePoint(bounds, positions[i], positions[i + 1], positions[i + 2]);
  }
  return bounds;
}
