import { messageOf } from '../../base/errors.js';
import type { SlotName } from '../../scene/material-table.js';
import type { Material } from '../../scene/material.js';
import type { Pixels, TextureImage } from '../../scene/texture.js';
import { inspectImage } from '../image-header.js';
import { DEFAULT_LIMITS } from '../load-options.js';
import type { ExportOptions } from './options.js';

export interface ImageFile {
  /** As in its media type: png, jpeg, webp, avif or ktx2. */
  type: string;
  bytes: Uint8Array;
  /** The same without the profile and orientation, which Taos ignores and other viewers may not. */
  bare: Uint8Array[];
}

/** Each holds a decoded image, so a phone can afford few. */
const ENCODERS = 3;
const LARGEST_CANVAS = 16384;
const JPEG_QUALITY = 0.92;
const NO_LIMITS = { ...DEFAULT_LIMITS, maxImagePixels: Infinity };

/** Also scales down: not every image heeds the size that it is asked for. */
async function bitmapOf(pixels: Pixels, maxSize: number): Promise<ImageBitmap> {
  const options: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
  let bitmap: ImageBitmap;
  if ('levels' in pixels) {
    const texels = new Uint8ClampedArray(pixels.levels[0]);
    bitmap = await createImageBitmap(new ImageData(texels, pixels.width, pixels.height), options);
  } else bitmap = pixels instanceof ImageBitmap ? pixels : await createImageBitmap(pixels, options);
  const scale = maxSize / Math.max(bitmap.width, bitmap.height);
  if (scale >= 1) return bitmap;
  const [resizeWidth, resizeHeight] = [bitmap.width, bitmap.height].map(
    (side) => Math.round(side * scale) || 1,
  );
  const resizing = { ...options, resizeWidth, resizeHeight, resizeQuality: 'high' as const };
  return createImageBitmap(bitmap, resizing).finally(() => bitmap.close());
}

/** A 2D context would lose the colour of see-through texels. */
async function encode(bitmap: ImageBitmap, type: string): Promise<ImageFile> {
  const { width, height } = bitmap;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('bitmaprenderer')!;
  context.transferFromImageBitmap(bitmap);
  const blob = await new Promise<Blob | null>((resolve) =>
    canvas.toBlob(resolve, `image/${type}`, type === 'jpeg' ? JPEG_QUALITY : undefined),
  );
  context.transferFromImageBitmap(null);
  if (!blob) throw new Error('this browser cannot encode an image of its size');
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return { type, bytes, bare: inspectImage(bytes, '', NO_LIMITS).parts };
}

async function fileOf(image: TextureImage, types: string[], maxSize: number): Promise<ImageFile> {
  const bytes = await image.bytes;
  const header = bytes && inspectImage(bytes, image.name, NO_LIMITS);
  if (header && types.includes(header.type) && Math.max(header.width, header.height) <= maxSize) {
    return { type: header.type, bytes, bare: header.parts };
  }
  const target = { maxSize: Math.min(maxSize, LARGEST_CANVAS), compressions: [] };
  const bitmap = await bitmapOf(await image.decode(target), target.maxSize);
  return encode(bitmap, header?.type === 'jpeg' ? 'jpeg' : 'png');
}

/**
 * A file of one of `types` for each image of the materials: its own, if that will do. An image that
 * cannot be had is taken out of them, as it is on screen.
 */
export async function imageFilesOf(
  materials: Material[],
  types: string[],
  { maxTextureSize, onWarning = ({ message }) => console.warn(message) }: ExportOptions,
): Promise<Map<TextureImage, ImageFile>> {
  const maxSize = maxTextureSize! >= 1 ? Math.floor(maxTextureSize!) : Infinity;
  const textures = materials.flatMap((material) => Object.values(material.textures));
  const waiting = [...new Set(textures.map(({ image }) => image))];
  const files = new Map<TextureImage, ImageFile>();
  const work = async (): Promise<void> => {
    for (let image; (image = waiting.shift());) {
      try {
        files.set(image, await fileOf(image, types, maxSize));
      } catch (error) {
        const message = `${image.name} is left out of the export: ${messageOf(error)}`;
        onWarning({ code: 'texture-failed', message });
      }
    }
  };
  await Promise.all(Array.from({ length: ENCODERS }, work));
  for (const { textures } of materials) {
    for (const [slot, { image }] of Object.entries(textures)) {
      if (!files.has(image)) delete textures[slot as SlotName];
    }
  }
  return files;
}
