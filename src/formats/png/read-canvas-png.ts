import { inflateNow } from './inflate.js';

const SIGNATURE_BYTES = 8;
const ZLIB_HEADER_BYTES = 2;
const IDAT = 0x49444154;
/** Bit depth, colour type, compression and filter method, as the header has them. */
const RGBA_8 = 0x08060000;

function paeth(left: number, above: number, corner: number): number {
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  if (toLeft <= toAbove && toLeft <= toCorner) return left;
  return toAbove <= toCorner ? above : corner;
}

/** By the number of a row's filter. */
const PREDICTORS: (typeof paeth)[] = [
  () => 0,
  (left) => left,
  (_, above) => above,
  (left, above) => (left + above) >> 1,
  paeth,
];

function joinedData(png: Uint8Array, view: DataView): Uint8Array {
  const data = new Uint8Array(png.length);
  // A chunk is its length, its type, its data and a checksum.
  for (let at = SIGNATURE_BYTES, end = 0; at < png.length; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) !== IDAT) continue;
    data.set(png.subarray(at + 8, at + 8 + view.getUint32(at)), end);
    end += view.getUint32(at);
  }
  return data.subarray(ZLIB_HEADER_BYTES);
}

/** The pixels of a PNG as a canvas with alpha writes it: 8-bit RGBA. Undefined for other kinds. */
export function readCanvasPng(png: Uint8Array): Uint8ClampedArray<ArrayBuffer> | undefined {
  const view = new DataView(png.buffer, png.byteOffset);
  const interlaced = png[28];
  if (view.getUint32(24) !== RGBA_8 || interlaced) return undefined;
  const stride = 4 * view.getUint32(16);
  const height = view.getUint32(20);
  const rows = inflateNow(joinedData(png, view), (stride + 1) * height);
  const out = new Uint8Array(stride * height);
  for (let y = 0, from = 0, at = 0; y < height; y++) {
    const predict = PREDICTORS[rows[from++]];
    for (let x = 0; x < stride; x++, at++) {
      const left = x < 4 ? 0 : out[at - 4];
      const above = y ? out[at - stride] : 0;
      const corner = y && x >= 4 ? out[at - stride - 4] : 0;
      out[at] = rows[from++] + predict(left, above, corner);
    }
  }
  return new Uint8ClampedArray(out.buffer);
}
