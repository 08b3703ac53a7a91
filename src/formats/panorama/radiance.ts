// Radiance pictures (.hdr, .pic), after Greg Ward's "Radiance File Formats".
import type { Vec3 } from '../../base/vectors.js';
import type { Panorama } from '../../scene/scene.js';
import { PanoramaBuilder } from './panorama-builder.js';
import { FormatError, type PanoramaFile } from './panorama-file.js';

const MAX_HEADER_BYTES = 2 ** 16;
const RESOLUTION = /^[ \t]*([-+])([XY])[ \t]+(\d+)[ \t]+([-+])([XY])[ \t]+(\d+)[ \t]*\r?\n/m;
const CUT_OFF = 'it is cut off before its last pixel';

/** What a mantissa is worth under each exponent byte. */
const SCALES = new Float64Array(256).map((_, exponent) => (exponent ? 2 ** (exponent - 136) : 0));

/** EXPOSURE and COLORCORR record factors that the pixels were multiplied by, one after another. */
function gainsOf(header: string): Vec3 {
  const gains: Vec3 = [1, 1, 1];
  for (const [, text] of header.matchAll(/^(?:EXPOSURE|COLORCORR)[ \t]*=(.*)/gim)) {
    const factors = text.trim().split(/\s+/).map(Number);
    for (let i = 0; i < 3; i++) {
      const factor = factors[i] ?? factors[0];
      if (factor > 0 && factor < Infinity) gains[i] /= factor;
    }
  }
  return gains;
}

/** Each of the four components is stored apart, in runs. Returns where the scanline ends. */
function readSplitRuns(bytes: Uint8Array, at: number, line: Uint8Array): number {
  for (let component = 0; component < 4; component++) {
    for (let out = component; out < line.length;) {
      const code = bytes[at++];
      const stride = code > 128 ? 0 : 1;
      const count = stride ? code : code - 128;
      if (!(at + (stride ? count : 1) <= bytes.length)) throw new FormatError(CUT_OFF);
      const end = out + count * 4;
      if (end > line.length + component) throw new FormatError('a run is longer than its scanline');
      for (; out < end; out += 4, at += stride) line[out] = bytes[at];
      at += 1 - stride;
    }
  }
  return at;
}

/** Whole pixels, where (1, 1, 1, n) repeats the last one. Returns where the scanline ends. */
function readPixelRuns(bytes: Uint8Array, at: number, line: Uint8Array): number {
  for (let out = 0, unit = 1; out < line.length; at += 4) {
    if (at + 4 > bytes.length) throw new FormatError(CUT_OFF);
    if (bytes[at] === 1 && bytes[at + 1] === 1 && bytes[at + 2] === 1) {
      const end = Math.min(out + bytes[at + 3] * unit * 4, line.length);
      // At the start of a scanline, the pixel to repeat is the end of the one before.
      for (; out < end; out++) line[out] = line[(out < 4 ? line.length : 0) + out - 4];
      unit = Math.min(unit * 256, line.length);
    } else {
      for (let i = 0; i < 4; i++) line[out++] = bytes[at + i];
      unit = 1;
    }
  }
  return at;
}

function readScanline(bytes: Uint8Array, at: number, line: Uint8Array): number {
  const length = line.length / 4;
  const marked = bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 128;
  if (marked && bytes[at + 2] * 256 + bytes[at + 3] === length) {
    return readSplitRuns(bytes, at + 4, line);
  }
  if (marked && length >= 8 && length < 2 ** 15) {
    throw new FormatError('a scanline has another length than the header gives');
  }
  return readPixelRuns(bytes, at, line);
}

export function decodeRadiance(file: PanoramaFile): Panorama {
  const { bytes } = file;
  // One character for each byte, so that positions in the text hold in the file.
  const text = new TextDecoder('latin1').decode(bytes.subarray(0, MAX_HEADER_BYTES));
  const found = RESOLUTION.exec(text);
  if (!found || found[2] === found[5]) {
    throw new FormatError('its Radiance header has no size, such as "-Y 512 +X 1024"');
  }
  const header = text.slice(0, found.index);
  const format = /^FORMAT[ \t]*=[ \t]*(\S+)/im.exec(header)?.[1] ?? 'rgbe';
  if (!/(rgbe|xyze)$/i.test(format)) {
    throw new FormatError(`its pixel format is ${format.slice(0, 40)}, not RGBE or XYZE`);
  }
  const xyz = /xyze$/i.test(format);
  const gains = gainsOf(header);

  const [, lineSign, lineAxis, , pixelSign] = found;
  const lineCount = +found[3];
  const length = +found[6];
  const inColumns = lineAxis === 'X';
  // Radiance's Y points up, and a panorama's rows go down.
  const linesReversed = lineSign === (inColumns ? '-' : '+');
  const pixelsReversed = pixelSign === (inColumns ? '+' : '-');
  const builder = inColumns
    ? new PanoramaBuilder(file, lineCount, length)
    : new PanoramaBuilder(file, length, lineCount);

  const line = new Uint8Array(length * 4);
  for (let index = 0, at = found.index + found[0].length; index < lineCount; index++) {
    at = readScanline(bytes, at, line);
    const across = linesReversed ? lineCount - 1 - index : index;
    for (let pixel = 0; pixel < length; pixel++) {
      const along = pixelsReversed ? length - 1 - pixel : pixel;
      const scale = SCALES[line[pixel * 4 + 3]];
      const a = line[pixel * 4] * scale * gains[0];
      const b = line[pixel * 4 + 1] * scale * gains[1];
      const c = line[pixel * 4 + 2] * scale * gains[2];
      builder.set(
        inColumns ? across : along,
        inColumns ? along : across,
        xyz ? 3.2404542 * a - 1.5371385 * b - 0.4985314 * c : a,
        xyz ? -0.969266 * a + 1.8760108 * b + 0.041556 * c : b,
        xyz ? 0.0556434 * a - 0.2040259 * b + 1.0572252 * c : c,
      );
    }
  }
  return builder.panorama;
}
