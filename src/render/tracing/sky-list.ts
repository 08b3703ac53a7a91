/** Rows of listed cells under the square of cells. */
export const LIST_ROWS = 16;
/** Below this share of the light, bright parts are left to the rays of the lobes. */
const FAINTEST_PEAKS = 0.05;

export interface SkyList {
  /** The texels of `skyTable` in shaders/tracing/sky.wgsl. */
  texels: Float32Array<ArrayBuffer>;
  /** The share of the environment's light that lies above its mean. */
  peakShare: number;
}

/** Every other bit of a Morton code. Along that curve, cells close in the list are close in the sky. */
function evenBits(code: number): number {
  let value = 0;
  for (let bit = 0; code >> (2 * bit) > 0; bit++) value |= ((code >> (2 * bit)) & 1) << bit;
  return value;
}

/**
 * Lists the cells of an environment by how far they exceed its mean: the rest is found well enough
 * by the lobes (Karlík et al., "MIS Compensation"). Each cell is a colour and a solid angle.
 */
export function listSky(cells: Float32Array, side: number): SkyList {
  const count = side * side;
  const entries = side * LIST_ROWS;
  const brightness = (cell: number): number =>
    cells[cell * 4] + cells[cell * 4 + 1] + cells[cell * 4 + 2];
  let power = 0;
  for (let cell = 0; cell < count; cell++) power += brightness(cell) * cells[cell * 4 + 3];
  const excess = (cell: number): number =>
    Math.max(brightness(cell) - power / (4 * Math.PI), 0) * cells[cell * 4 + 3];

  const texels = new Float32Array((count + entries) * 4);
  texels.set(cells);
  let peaks = 0;
  for (let cell = 0; cell < count; cell++) {
    peaks += excess(cell);
    texels[cell * 4 + 3] = 0;
  }
  if (!(peaks > power * FAINTEST_PEAKS)) return { texels, peakShare: 0 };

  for (let code = 0, listed = 0, passed = 0; code < count; code++) {
    const x = evenBits(code);
    const y = evenBits(code >> 1);
    const cell = y * side + x;
    passed += (excess(cell) / peaks) * entries;
    for (; listed + 0.5 < passed; listed++) {
      texels.set([x, y], (count + listed) * 4);
      texels[cell * 4 + 3] += 1 / entries;
    }
  }
  return { texels, peakShare: peaks / power };
}
