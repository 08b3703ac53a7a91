import type { Vec2 } from '../base/vectors.js';

/**
 * Sample `index` of `count` (a power of two) within a pixel, from its centre. No two share a row
 * or a column, and any first few are spread out.
 */
export function jitterOf(out: Vec2, index: number, count: number): void {
  let column = 0;
  for (let bit = 1; bit < count; bit *= 2) column = column * 2 + (index & bit ? 1 : 0);
  // Four samples lie on a rotated grid; more lie on a lattice.
  const row = count === 4 ? [1, 0, 3, 2][index] : (index * (Math.round(count * 0.38) | 1)) % count;
  out[0] = (column + 0.5) / count - 0.5;
  out[1] = (row + 0.5) / count - 0.5;
}

/** Which pixel of its block of four an interleaved frame shades, by the frame's number. */
export const TURNS: readonly Vec2[] = [
  [0, 0],
  [1, 1],
  [1, 0],
  [0, 1],
];

/** As `jitterOf`, in blocks of four pixels that take their samples in turn. */
export function interleavedJitterOf(out: Vec2, index: number, count: number): void {
  const [column, row] = TURNS[index % 4];
  jitterOf(out, index >> 2, count / 4);
  // The picture is shifted away from the sample, and its y points up.
  out[0] = (out[0] + 0.5 - column) / 2;
  out[1] = (out[1] - 0.5 + row) / 2;
}

/**
 * Roberts's R2 sequence, with a sway. At an even pace it would fall into step with wires that move
 * at certain speeds, and meet the same dashes of them in every frame.
 */
export function movingJitterOf(out: Vec2, frame: number): void {
  out[0] = ((frame * 0.56984 + 0.5 * Math.sin(frame * 0.4)) % 1) - 0.5;
  out[1] = ((frame * 0.75488) % 1) - 0.5;
}
