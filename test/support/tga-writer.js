// Writes TGA files of 3 by 2 pixels in two colours, as the Truevision specification lays them out.

/** Which of the two colours each pixel has, from the top left. */
export const TGA_PATTERN = [
  [0, 1, 1],
  [1, 1, 1],
];

const ORANGE = [255, 128, 0, 255];
const BLUE = [0, 0, 255, 255];
const RED = [255, 0, 0, 255];
const BGR = [Buffer.of(0, 128, 255), Buffer.of(255, 0, 0)];
const RGB555 = [Buffer.of(0, 0x7c), Buffer.of(0x1f, 0x80)];

/** `stored` holds the two colours as the file does, and `rgba` as they should be read. */
export const TGA_KINDS = {
  '24-bit': { type: 2, stored: BGR, rgba: [ORANGE, BLUE] },
  '32-bit': {
    type: 2,
    alphaBits: 8,
    stored: [Buffer.of(0, 128, 255, 64), Buffer.of(255, 0, 0, 255)],
    rgba: [[255, 128, 0, 64], BLUE],
  },
  '32-bit with an empty alpha': {
    type: 2,
    stored: BGR.map((color) => Buffer.of(...color, 0)),
    rgba: [ORANGE, BLUE],
  },
  '16-bit': { type: 2, stored: RGB555, rgba: [RED, BLUE] },
  '16-bit with alpha': { type: 2, alphaBits: 1, stored: RGB555, rgba: [[255, 0, 0, 0], BLUE] },
  grey: {
    type: 3,
    stored: [Buffer.of(9), Buffer.of(255)],
    rgba: [[9, 9, 9, 255], Array(4).fill(255)],
  },
  'grey with alpha': {
    type: 3,
    alphaBits: 8,
    stored: [Buffer.of(9, 9), Buffer.of(200, 200)],
    rgba: [Array(4).fill(9), Array(4).fill(200)],
  },
  paletted: { type: 1, palette: BGR, stored: [Buffer.of(0), Buffer.of(1)], rgba: [ORANGE, BLUE] },
  'paletted from entry 300': {
    type: 1,
    palette: RGB555,
    firstEntry: 300,
    stored: [Buffer.of(44, 1), Buffer.of(45, 1)],
    rgba: [RED, BLUE],
  },
};

/** Runs go on across rows. A pixel by itself is a raw packet. */
function packets(pixels) {
  const runs = [];
  for (const pixel of pixels) {
    if (runs.at(-1)?.[0] === pixel) runs.at(-1).push(pixel);
    else runs.push([pixel]);
  }
  return runs.flatMap((run) => [Buffer.of(run.length > 1 ? 127 + run.length : 0), run[0]]);
}

export function tga(kind, { packed = false, fromTop = false, fromRight = false } = {}) {
  const { type, stored, palette = [], firstEntry = 0, alphaBits = 0 } = kind;
  const id = Buffer.from('an id');
  const header = Buffer.alloc(18);
  header.set([id.length, Number(palette.length > 0), type + 8 * packed]);
  header.writeUInt16LE(firstEntry, 3);
  header.set([palette.length, 0, 8 * (palette[0]?.length ?? 0)], 5);
  header.set([3, 0, 2, 0, 8 * stored[0].length, alphaBits + 16 * fromRight + 32 * fromTop], 12);
  const pixels = (fromTop ? TGA_PATTERN : TGA_PATTERN.toReversed())
    .flatMap((row) => (fromRight ? row.toReversed() : row))
    .map((color) => stored[color]);
  return Buffer.concat([header, id, ...palette, ...(packed ? packets(pixels) : pixels)]);
}
