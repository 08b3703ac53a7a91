// The texture methods that decode an image, and so need not answer at once.
import { createTexture, type Pixels, type TextureImage } from '../../scene/texture.js';
import { alphaMaps } from '../../scene/picking/coverage.js';
import type { Stage } from '../stage.js';
import { keepAlpha } from './alpha-reader.js';
import { hasCutOuts } from './cut-outs.js';
import { sharedImage } from './shared-images.js';
import { TextureBinding } from './texture-binding.js';
import { describeTexture, type ModelTexture } from './textures.js';

/** Every device takes a texture of this size. */
const DECODE_ANYWHERE = { maxSize: 8192, compressions: [] };

async function bitmapOf(pixels: Pixels): Promise<CanvasImageSource> {
  if (!('levels' in pixels)) return pixels;
  const bytes = new Uint8ClampedArray(pixels.levels[0]);
  return createImageBitmap(new ImageData(bytes, pixels.width, pixels.height));
}

export async function thumbnailOf(
  image: TextureImage,
  width: number,
  height: number,
): Promise<string> {
  const source = await bitmapOf(await image.decode(DECODE_ANYWHERE));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d')!;
  // eslint-disable-next-line baseline-js/use-baseline -- only a hint
  context.imageSmoothingQuality = 'high';
  context.drawImage(source, 0, 0, width, height);
  if (source instanceof ImageBitmap) source.close();
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  return URL.createObjectURL(blob!);
}

/** Rejects if the image cannot be fetched or decoded. */
export async function loadTexture(stage: Stage, url: string): Promise<ModelTexture> {
  const image = sharedImage(stage, url);
  const pixels = await image.decode(DECODE_ANYWHERE);
  // Its holes are read while it is decoded anyway.
  if (hasCutOuts(stage) && !alphaMaps.has(image)) await keepAlpha(image, pixels);
  if (pixels instanceof ImageBitmap) pixels.close();
  const binding = new TextureBinding(stage, createTexture(image));
  return Object.assign(describeTexture(binding, { name: image.name, uri: url }), { name: url });
}
