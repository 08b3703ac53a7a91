import type { Vec2 } from '../base/vectors.js';

/**
 * Sample `index` of `count` (a power of two) within a pixel, from its centre. No two share a row
 * or a column, and any first few are spread out.
 */
export function jitterOf(out: Vec2, index: number, count: number): void {
  let column = 0;
  for (let bit = 1; bit < count; bit *= 2) column = column * 2 + (index & bit ? 1 : 0);
  const row = (index * (Math.round(count * 0.38) | 1)) % count;
  out[0] = (column + 0.5) / count - 0.5;
  out[1] = (row + 0.5) / count - 0.5;
}
