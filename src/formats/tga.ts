// Truevision TGA 2.0, which browsers do not decode and game tools use for maps.
import { TaosError } from '../base/errors.js';
import { TimeSlicer } from '../base/time-slicer.js';

const HEADER_BYTES = 18;
const PALETTED = 1;
const GREY = 3;
/** Added to the type of an image that is run-length encoded. */
const PACKED = 8;
const MAX_RUN = 128;
const RIGHT_TO_LEFT = 0x10;
const TOP_TO_BOTTOM = 0x20;
const ALPHA_BITS = 0x0f;
const OPAQUE = 0xff000000;

/** Gives the pixel that is stored at an offset, as RGBA with red in the lowest byte. */
type PixelReader = (at: number) => number;

const broken = (cause: string): TaosError => new TaosError('invalid-model', `${cause}.`);

function colorReader(bytes: Uint8Array, bits: number, hasAlpha: boolean): PixelReader {
  const rgb: PixelReader = (at) => bytes[at + 2] | (bytes[at + 1] << 8) | (bytes[at] << 16);
  if (bits === 24) return (at) => rgb(at) | OPAQUE;
  // Many writers store alpha here without saying so in the header.
  if (bits === 32) return (at) => rgb(at) | (bytes[at + 3] << 24);
  if (bits !== 15 && bits !== 16) throw broken(`its colours have ${bits} bits`);
  const level = (five: number): number => Math.round(((five & 31) * 255) / 31);
  return (at) => {
    const word = bytes[at] | (bytes[at + 1] << 8);
    const alpha = hasAlpha && word < 0x8000 ? 0 : OPAQUE;
    return level(word >> 10) | (level(word >> 5) << 8) | (level(word) << 16) | alpha;
  };
}

/** Gives the reader for this kind of file, and the offset of its first pixel. */
function layoutOf(bytes: Uint8Array, view: DataView): [PixelReader, number] {
  const kind = bytes[2] & ~PACKED;
  const bits = bytes[16];
  const hasAlpha = (bytes[17] & ALPHA_BITS) > 0;
  const palette = HEADER_BYTES + bytes[0];
  const entries = bytes[1] ? view.getUint16(5, true) : 0;
  const entrySize = Math.ceil(bytes[7] / 8);
  const start = palette + entries * entrySize;
  if (kind === GREY) {
    return [(at) => (bytes[at] * 0x010101) | (bits > 8 ? bytes[at + 1] << 24 : OPAQUE), start];
  }
  if (kind !== PALETTED) return [colorReader(bytes, bits, hasAlpha), start];
  const colorAt = colorReader(bytes, bytes[7], hasAlpha);
  const firstEntry = view.getUint16(3, true);
  const lookUp: PixelReader = (at) => {
    const entry = (bits > 8 ? view.getUint16(at, true) : bytes[at]) - firstEntry;
    if (entry < 0 || entry >= entries) throw broken('a pixel is not in its palette');
    return colorAt(palette + entry * entrySize);
  };
  return [lookUp, start];
}

/** RGBA bytes from the top left. `inspectImage` must have accepted the file as a TGA. */
export async function decodeTga(bytes: Uint8Array): Promise<Uint8ClampedArray<ArrayBuffer>> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const width = view.getUint16(12, true);
  const height = view.getUint16(14, true);
  const packed = (bytes[2] & PACKED) > 0;
  const size = Math.ceil(bytes[16] / 8);
  const [pixelAt, start] = layoutOf(bytes, view);
  const room = (bytes.length - start) * (packed ? MAX_RUN / (size + 1) : 1 / size);
  if (width * height === 0) throw broken('it has no pixels');
  if (width * height > room) throw broken('it is cut off');

  const slicer = new TimeSlicer();
  const texels = new Uint32Array(width * height);
  let at = start;
  // What is left of the current packet, which may go on into the next row.
  let left = packed ? 0 : Infinity;
  let repeats = false;
  let seen = 0;
  for (let y = 0; y < height; y++) {
    const first = (bytes[17] & TOP_TO_BOTTOM ? y : height - 1 - y) * width;
    const row = texels.subarray(first, first + width);
    for (let x = 0; x < width; x++) {
      if (left === 0) {
        repeats = bytes[at] >= MAX_RUN;
        left = (bytes[at++] % MAX_RUN) + 1;
      }
      if (at + size > bytes.length) throw broken('it is cut off');
      seen |= row[x] = pixelAt(at);
      if (--left === 0 || !repeats) at += size;
    }
    if (bytes[17] & RIGHT_TO_LEFT) row.reverse();
    if (slicer.due) await slicer.pause();
  }
  // An alpha of 0 everywhere is a channel that was never filled.
  for (let y = 0; y < height && !(seen & OPAQUE); y++) {
    for (let i = y * width; i < (y + 1) * width; i++) texels[i] |= OPAQUE;
    if (slicer.due) await slicer.pause();
  }
  return new Uint8ClampedArray(texels.buffer);
}
