import { runToEnd, type Sliced } from '../../base/sliced.js';
import { TimeSlicer } from '../../base/time-slicer.js';
import type { AlphaMap } from '../../scene/picking/coverage.js';
import type { Pixels } from '../../scene/texture.js';

/** A larger image is read at this size, which takes 4 MB. */
export const LARGEST_SIDE = 2048;
/** How many rows are read before checking whether to yield to the page. */
const STRIP_ROWS = 128;

type Drawable = Exclude<Pixels, { levels: unknown }>;

/** Gives the RGBA bytes of some of an image's rows. */
interface Rows {
  width: number;
  height: number;
  read(top: number, count: number): ArrayLike<number>;
}

function rowsOfDrawable(source: Drawable): Rows {
  const size =
    'videoWidth' in source
      ? [source.videoWidth, source.videoHeight]
      : [source.width, source.height];
  const [width, height] = size.map((side) => Math.min(side, LARGEST_SIDE));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  if (width * height > 0) context.drawImage(source, 0, 0, width, height);
  return { width, height, read: (top, count) => context.getImageData(0, top, width, count).data };
}

function rowsOf(pixels: Pixels): Rows {
  if (!('levels' in pixels)) return rowsOfDrawable(pixels);
  const { width, height, levels } = pixels;
  return {
    width,
    height,
    read: (top, count) => levels[0].subarray(top * width * 4, (top + count) * width * 4),
  };
}

/** Yields after each strip. An image that is opaque throughout gives no map. */
function* readStrips(pixels: Pixels): Sliced<AlphaMap | undefined> {
  const { width, height, read } = rowsOf(pixels);
  const alphas = new Uint8Array(width * height);
  let common = 255;
  for (let top = 0; top < height && width > 0; top += STRIP_ROWS) {
    const texels = read(top, Math.min(STRIP_ROWS, height - top));
    for (let from = 3, to = top * width; from < texels.length; from += 4) {
      common &= alphas[to++] = texels[from];
    }
    yield;
  }
  return common === 255 ? undefined : { width, height, alphas };
}

/** `pixels` must not be compressed. */
export function readAlpha(pixels: Pixels): Promise<AlphaMap | undefined> {
  return new TimeSlicer().run(readStrips(pixels));
}

export function readAlphaNow(source: Drawable): AlphaMap | undefined {
  return runToEnd(readStrips(source));
}
