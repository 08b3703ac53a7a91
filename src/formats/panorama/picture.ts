// Whatever the browser can decode, and the gain map of an UltraHDR JPEG.
import { TaosError } from '../../base/errors.js';
import type { Panorama } from '../../scene/scene.js';
import { bandReader } from '../band-reader.js';
import { inspectImage } from '../image-header.js';
import { LINEAR_FROM_SRGB_BYTE } from '../srgb.js';
import { findGainMap, gainsOf, type GainCurve } from './gain-map.js';
import { PanoramaBuilder } from './panorama-builder.js';
import { FormatError, type PanoramaFile } from './panorama-file.js';

const BAND_HEIGHT = 256;

async function bitmapOf(
  bytes: Uint8Array,
  { name, limits }: PanoramaFile,
  colorSpaceConversion: ColorSpaceConversion,
): Promise<ImageBitmap> {
  const { type, parts } = inspectImage(bytes, name, limits, colorSpaceConversion !== 'none');
  try {
    // In one part, since Firefox looks for the format's signature in the first alone.
    const whole = await new Blob(parts as BlobPart[]).arrayBuffer();
    return await createImageBitmap(new Blob([whole]), { colorSpaceConversion });
  } catch {
    if (type) throw new FormatError(`the browser could not decode it as ${type.toUpperCase()}`);
    const start = JSON.stringify(new TextDecoder().decode(bytes.subarray(0, 24)));
    const cause = `it is not a Radiance, EXR, JPEG, PNG, WebP or AVIF image. It starts with ${start}`;
    throw new TaosError('not-a-model', `${name}: ${cause}.`);
  }
}

function combine(
  file: PanoramaFile,
  base: ImageBitmap,
  map?: ImageBitmap,
  curves?: GainCurve[],
): Panorama {
  const { width, height } = base;
  const builder = new PanoramaBuilder(file, width, height);
  const bandOf = bandReader(width, height, BAND_HEIGHT);
  const gains = curves?.map(gainsOf);

  for (let top = 0; top < height; top += BAND_HEIGHT) {
    const colors = bandOf(base, top);
    const boosts = map && bandOf(map, top);
    const level = (pixel: number, channel: number): number => {
      const sdr = LINEAR_FROM_SRGB_BYTE[colors[pixel + channel]];
      if (!boosts) return sdr;
      const { offsetSdr, offsetHdr } = curves![channel];
      return (sdr + offsetSdr) * gains![channel][boosts[pixel + channel]] - offsetHdr;
    };
    for (let y = top, at = 0; y < Math.min(top + BAND_HEIGHT, height); y++) {
      for (let x = 0; x < width; x++, at += 4) {
        builder.set(x, y, level(at, 0), level(at, 1), level(at, 2));
      }
    }
  }
  return builder.panorama;
}

export async function decodePicture(file: PanoramaFile): Promise<Panorama> {
  const { bytes } = file;
  const base = await bitmapOf(bytes, file, 'default');
  let map: ImageBitmap | undefined;
  try {
    const gainMap = bytes[0] === 0xff ? findGainMap(bytes) : undefined;
    map = gainMap && (await bitmapOf(gainMap.jpeg, file, 'none'));
    return combine(file, base, map, gainMap?.curves);
  } finally {
    base.close();
    map?.close();
  }
}
