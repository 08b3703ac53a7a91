import { TaosError } from '../base/errors.js';
import type { Vec4 } from '../base/vectors.js';

/** Larger pictures are drawn in tiles, which bounds the memory that their targets take. */
const LARGEST_TILE = 4096;
/** Effects that read neighbouring pixels get this much beyond each tile's edge. */
const TILE_MARGIN = 128;
/** What a 2D canvas, and so an encoder, can take. */
const LARGEST_SIDE = 16384;

/** One part of a captured picture. All in pixels, but for `region`. */
export interface Tile {
  left: number;
  top: number;
  width: number;
  height: number;
  /** What is drawn: the tile, and a margin on each side. */
  drawn: { width: number; height: number; marginX: number; marginY: number };
  /** The centre and half size of what is drawn, in the whole picture's clip units. */
  region: Vec4;
}

function tilingOf(size: number, largest: number): { step: number; margin: number } {
  const tiles = Math.ceil(size / largest);
  return { step: Math.ceil(size / tiles), margin: tiles > 1 ? TILE_MARGIN : 0 };
}

/** All are drawn at one size, which is at most `maxSize` a side. */
export function tilesOf(width: number, height: number, maxSize = Infinity): Tile[] {
  if (
    ![width, height].every((side) => Number.isInteger(side) && side > 0 && side <= LARGEST_SIDE)
  ) {
    const message = `Cannot capture ${width} x ${height} pixels: each side must be a whole number from 1 to ${LARGEST_SIDE}.`;
    throw new TaosError('limit-exceeded', message);
  }
  const largest = Math.min(LARGEST_TILE, maxSize - 2 * TILE_MARGIN);
  const columns = tilingOf(width, largest);
  const rows = tilingOf(height, largest);
  const drawn = {
    width: columns.step + 2 * columns.margin,
    height: rows.step + 2 * rows.margin,
    marginX: columns.margin,
    marginY: rows.margin,
  };
  const tiles: Tile[] = [];
  for (let top = 0; top < height; top += rows.step) {
    for (let left = 0; left < width; left += columns.step) {
      const centreX = (2 * left + columns.step) / width - 1;
      const centreY = 1 - (2 * top + rows.step) / height;
      tiles.push({
        left,
        top,
        width: Math.min(columns.step, width - left),
        height: Math.min(rows.step, height - top),
        drawn,
        region: [centreX, centreY, drawn.width / width, drawn.height / height],
      });
    }
  }
  return tiles;
}
