import { TimeSlicer } from '../../base/time-slicer.js';
import type { Panorama } from '../../scene/scene.js';

/** Both rgb9e5 and half floats end just above this. */
const BRIGHTEST = 60000;
/** Dividing by more would push the shadows below what a half float can tell from zero. */
const LARGEST_SCALE = 1024;

const bits = new Uint32Array(1);
const asFloat = new Float32Array(bits.buffer);
const STEPS_PER_UNIT = Array.from({ length: 32 }, (_, exponent) => 2 ** (24 - exponent));

/** Channels must lie between 0 and BRIGHTEST. */
function packRgb9e5(r: number, g: number, b: number): number {
  // The margin keeps the largest mantissa from rounding up to 512.
  asFloat[0] = Math.max(r, g, b) * 1.001;
  const exponent = Math.max((bits[0] >>> 23) - 111, 0);
  const steps = STEPS_PER_UNIT[exponent];
  return (
    (r * steps + 0.5) | ((g * steps + 0.5) << 9) | ((b * steps + 0.5) << 18) | (exponent << 27)
  );
}

/** A sun too bright for the GPU's formats keeps its energy if everything is divided by this. */
async function scaleOf({ width, height, data }: Panorama, slicer: TimeSlicer): Promise<number> {
  let peak = BRIGHTEST;
  for (let y = 0; y < height; y++) {
    for (let i = y * width * 4, end = i + width * 4; i < end; i++)
      if (data[i] > peak) peak = data[i];
    if (slicer.due) await slicer.pause();
  }
  return Math.min(peak / BRIGHTEST, LARGEST_SCALE);
}

/** Packs row `y` of the panorama as it is after averaging blocks of `shrink` texels a side. */
function packRow(
  out: Uint32Array,
  panorama: Panorama,
  y: number,
  shrink: number,
  scale: number,
): void {
  const { width, height, data } = panorama;
  const weight = 1 / (scale * shrink * shrink);
  const limit = (sum: number): number => (sum > 0 ? Math.min(sum * weight, BRIGHTEST) : 0);
  for (let x = 0; x < out.length; x++) {
    let r = 0;
    let g = 0;
    let b = 0;
    for (let row = y * shrink; row < (y + 1) * shrink; row++) {
      for (let column = x * shrink; column < (x + 1) * shrink; column++) {
        const at = (Math.min(row, height - 1) * width + Math.min(column, width - 1)) * 4;
        r += data[at];
        g += data[at + 1];
        b += data[at + 2];
      }
    }
    out[x] = packRgb9e5(limit(r), limit(g), limit(b));
  }
}

/** As rgb9e5, which every GPU can filter and which takes 4 bytes a texel. */
export interface PackedPanorama {
  texels: Uint32Array<ArrayBuffer>;
  width: number;
  height: number;
  /** The texels times this are the radiance. */
  scale: number;
}

export async function packPanorama(panorama: Panorama, maxSize: number): Promise<PackedPanorama> {
  const slicer = new TimeSlicer();
  const scale = await scaleOf(panorama, slicer);
  const longest = Math.max(panorama.width, panorama.height);
  const shrink = Math.ceil(longest / maxSize);
  const width = Math.ceil(panorama.width / shrink);
  const height = Math.ceil(panorama.height / shrink);
  const texels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    packRow(texels.subarray(y * width, (y + 1) * width), panorama, y, shrink, scale);
    if (slicer.due) await slicer.pause();
  }
  return { texels, width, height, scale };
}
