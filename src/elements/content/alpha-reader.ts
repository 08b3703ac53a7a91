import { runToEnd, type Sliced } from '../../base/sliced.js';
import { TimeSlicer } from '../../base/time-slicer.js';
import type { Material } from '../../scene/material.js';
import { AlphaMap } from '../../scene/picking/alpha-map.js';
import { alphaMaps } from '../../scene/picking/coverage.js';
import type { PixelLevels, Pixels, TextureImage } from '../../scene/texture.js';

/** A larger image is read at this size, which takes 4 MB. */
const LARGEST_SIDE = 2048;
/** How many rows are read before checking whether to yield to the page. */
const STRIP_ROWS = 128;

type Drawable = Exclude<Pixels, { levels: unknown }>;

/** Gives the RGBA bytes of some of an image's rows. */
interface Rows {
  width: number;
  height: number;
  read(top: number, count: number): ArrayLike<number>;
}

function rowsOfDrawable(source: Drawable, largestSide: number): Rows {
  const size =
    'videoWidth' in source
      ? [source.videoWidth, source.videoHeight]
      : [source.width, source.height];
  const [width, height] = size.map((side) => Math.min(side, largestSide));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  if (width * height > 0) context.drawImage(source, 0, 0, width, height);
  return { width, height, read: (top, count) => context.getImageData(0, top, width, count).data };
}

function rowsOf(pixels: Pixels, largestSide = LARGEST_SIDE): Rows {
  if (!('levels' in pixels)) return rowsOfDrawable(pixels, largestSide);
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
  return common === 255 ? undefined : new AlphaMap(width, height, alphas);
}

/** `pixels` must not be compressed. An image that cannot be read stays solid to picks. */
export async function keepAlpha(image: TextureImage, pixels: Pixels): Promise<void> {
  const map = await new TimeSlicer().run(readStrips(pixels)).catch(() => undefined);
  alphaMaps.set(image, () => map);
}

export async function decodeAlpha(image: TextureImage): Promise<void> {
  const target = { maxSize: LARGEST_SIDE, compressions: [] };
  const pixels = await image.decode(target).catch(() => undefined);
  if (!pixels) return;
  await keepAlpha(image, pixels);
  if (pixels instanceof ImageBitmap) pixels.close();
}

/** White texels with the alpha of `pixels`, which must not be compressed, and which it closes. */
export async function whiten(pixels: Pixels, largestSide: number): Promise<PixelLevels> {
  const { width, height, read } = rowsOf(pixels, largestSide);
  if (pixels instanceof ImageBitmap) pixels.close();
  const white = new Uint8Array(width * height * 4).fill(255);
  const slicer = new TimeSlicer();
  for (let top = 0; top < height; top += STRIP_ROWS) {
    const texels = read(top, Math.min(STRIP_ROWS, height - top));
    for (let at = 3; at < texels.length; at += 4) white[top * width * 4 + at] = texels[at];
    if (slicer.due) await slicer.pause();
  }
  return { format: 'rgba8unorm', width, height, levels: [white] };
}

export function hasClearImage({ alphaMode, alphaCutoff, textures }: Material): boolean {
  if (alphaMode === 'opaque' || !textures.baseColor) return false;
  const least = alphaMode === 'mask' ? alphaCutoff * 255 : 1;
  // The loader has warned of a cutoff that nothing can reach.
  if (least > 255) return false;
  const map = alphaMaps.get(textures.baseColor.image)?.();
  return !!map?.alphas.every((alpha) => alpha < least);
}

/** A canvas or a video can be read at once, so that waits until a pick needs its latest version. */
export function readWhenPicked(
  image: TextureImage,
  element: HTMLCanvasElement | HTMLVideoElement,
): void {
  let map: AlphaMap | undefined;
  let version = -1;
  alphaMaps.set(image, () => {
    if (version === image.version) return map;
    version = image.version;
    try {
      return (map = runToEnd(readStrips(element)));
    } catch {
      // Another origin's pixels can be neither read nor drawn.
      return (map = undefined);
    }
  });
}
