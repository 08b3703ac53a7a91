// MTL and USD keep in separate grey images what a material here reads from the channels of one.
import { TimeSlicer } from '../base/time-slicer.js';
import type { DecodeTarget, PixelLevels, Texture, TextureImage } from '../scene/texture.js';
import { bandReader } from './band-reader.js';

const ALPHA = 3;
const PIXELS_AT_ONCE = 2 ** 18;
/** The side of the thumbnail that tells heights from normals. */
const PROBE_SIDE = 16;
/** How far white stands above black in a height map, as a share of the map's width. */
const BUMP_HEIGHT = 1 / 256;

export interface ChannelSource {
  texture: Texture;
  /** An index into RGBA. */
  channel?: number;
  /** The byte to write for each byte that is read. */
  levels?: Uint8Array;
}

const SAME_LEVELS = new Uint8Array(256).map((_, byte) => byte);

/** Materials that ask for the same image get the same one, and so one texture on the GPU. */
const derived = new WeakMap<TextureImage, { recipe: unknown[]; image: TextureImage }[]>();

function derive(from: Texture, recipe: unknown[], decode: TextureImage['decode']): Texture {
  const known = derived.get(from.image) ?? [];
  let found = known.find((entry) => recipe.every((item, i) => item === entry.recipe[i]));
  if (!found)
    known.push((found = { recipe, image: { name: from.image.name, version: 0, decode } }));
  derived.set(from.image, known);
  return { ...from, image: found.image };
}

async function bitmapOf(image: TextureImage, target: DecodeTarget): Promise<ImageBitmap> {
  const pixels = await image.decode(target);
  if (pixels instanceof ImageBitmap) return pixels;
  throw new Error(`${image.name} is GPU-compressed, so it cannot be combined with another map.`);
}

/** A canvas loses the colour of see-through pixels. Maps with alpha are otherwise used as they are. */
async function readPixels(bitmap: ImageBitmap, width: number, height: number): Promise<Uint8Array> {
  const slicer = new TimeSlicer();
  const rows = Math.ceil(PIXELS_AT_ONCE / width);
  const bandOf = bandReader(width, height, rows);
  const pixels = new Uint8Array(width * height * 4);
  for (let top = 0; top < height; top += rows) {
    pixels.set(bandOf(bitmap, top), top * width * 4);
    if (slicer.due) await slicer.pause();
  }
  return pixels;
}

async function forEachRow(height: number, work: (y: number) => void): Promise<void> {
  const slicer = new TimeSlicer();
  for (let y = 0; y < height; y++) {
    work(y);
    if (slicer.due) await slicer.pause();
  }
}

async function pack(
  maps: (ChannelSource | undefined)[],
  target: DecodeTarget,
): Promise<PixelLevels> {
  const bitmaps = new Map<TextureImage, ImageBitmap>();
  try {
    // A map that fails leaves its channels white, and the others as they are.
    let failure: unknown;
    for (const image of new Set(maps.flatMap((map) => map?.texture.image ?? []))) {
      try {
        bitmaps.set(image, await bitmapOf(image, target));
      } catch (error) {
        failure ??= error;
      }
    }
    if (bitmaps.size === 0) throw failure;
    const width = Math.max(...[...bitmaps.values()].map((bitmap) => bitmap.width));
    const height = Math.max(...[...bitmaps.values()].map((bitmap) => bitmap.height));
    const rowLength = width * 4;
    const out = new Uint8Array(rowLength * height);
    await forEachRow(height, (y) => out.fill(255, y * rowLength, (y + 1) * rowLength));
    for (const [image, bitmap] of bitmaps) {
      const pixels = await readPixels(bitmap, width, height);
      let hasAlpha = false;
      await forEachRow(height, (y) => {
        for (let at = y * rowLength; at < (y + 1) * rowLength; at += 4)
          hasAlpha ||= pixels[at + ALPHA] < 255;
      });
      for (const [to, map] of maps.entries()) {
        if (map?.texture.image !== image) continue;
        const from = map.channel ?? (to === ALPHA && !hasAlpha ? 0 : to);
        const { levels = SAME_LEVELS } = map;
        await forEachRow(height, (y) => {
          for (let at = y * rowLength; at < (y + 1) * rowLength; at += 4)
            out[at + to] = levels[pixels[at + from]];
        });
      }
    }
    return { format: 'rgba8unorm', width, height, levels: [out] };
  } finally {
    for (const bitmap of bitmaps.values()) bitmap.close();
  }
}

/** One map, or none for white, in each of R, G, B and A. The first gives the transform. */
export function packChannels(maps: (ChannelSource | undefined)[]): Texture {
  const recipe = maps.flatMap((map) => [map?.texture.image, map?.channel, map?.levels]);
  return derive(maps.find(Boolean)!.texture, recipe, (target) => pack(maps, target));
}

async function normalsFromHeights(bitmap: ImageBitmap): Promise<PixelLevels> {
  const { width, height } = bitmap;
  const heights = await readPixels(bitmap, width, height).finally(() => bitmap.close());
  const heightAt = (x: number, y: number): number =>
    heights[(((y + height) % height) * width + ((x + width) % width)) * 4];
  const steepness = (BUMP_HEIGHT * width) / (2 * 255);
  const out = new Uint8Array(heights.length);
  await forEachRow(height, (y) => {
    for (let x = 0, at = y * width * 4; x < width; x++, at += 4) {
      const right = (heightAt(x - 1, y) - heightAt(x + 1, y)) * steepness;
      const up = (heightAt(x, y + 1) - heightAt(x, y - 1)) * steepness;
      const scale = 127.5 / Math.sqrt(right * right + up * up + 1);
      out[at] = 128 + right * scale;
      out[at + 1] = 128 + up * scale;
      out[at + 2] = 128 + scale;
      out[at + ALPHA] = 255;
    }
  });
  return { format: 'rgba8unorm', width, height, levels: [out] };
}

/** An image that could be a normal map is passed on as it is. Any other holds heights. */
export function normalsFromBump(texture: Texture): Texture {
  return derive(texture, ['bump'], async (target) => {
    const pixels = await texture.image.decode(target);
    if (!(pixels instanceof ImageBitmap)) return pixels;
    const probe = await readPixels(pixels, PROBE_SIDE, PROBE_SIDE);
    let greyness = 0;
    for (let at = 0; at < probe.length; at += 4) {
      const [red, green, blue] = probe.subarray(at, at + 3);
      const grey = Math.max(red, green, blue) - Math.min(red, green, blue) < 16;
      // A normal never points into the surface.
      greyness += grey || blue < 120 ? 1 : -1;
    }
    return greyness > 0 ? normalsFromHeights(pixels) : pixels;
  });
}
