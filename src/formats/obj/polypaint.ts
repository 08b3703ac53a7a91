// ZBrush writes vertex colours in comments: "#MRGB", then MMRRGGBB in hex for each vertex.
import type { Sliced } from '../../base/sliced.js';
import type { NumberList } from '../polygons/number-list.js';

export interface PaintLine {
  digits: string;
  /** How many vertices come before it in the file. */
  vertexCount: number;
}

/** Lines that follow one another paint the last vertices before them. Any others are white. */
export function* applyPolypaint(lines: PaintLine[], colors: NumberList): Sliced {
  let block: number[] = [];
  for (const [index, { digits, vertexCount }] of lines.entries()) {
    for (const [entry] of digits.matchAll(/[\da-f]{8}/gi)) {
      block.push(parseInt(entry.slice(2), 16));
    }
    yield;
    if (lines[index + 1]?.vertexCount === vertexCount || block.length === 0) continue;
    while (colors.length < (vertexCount - block.length) * 4) colors.push(1);
    for (const rgb of block) {
      for (const shift of [16, 8, 0]) colors.push(((rgb >> shift) & 255) / 255);
      colors.push(1);
      if (colors.length % 2 ** 14 === 0) yield;
    }
    block = [];
  }
}
