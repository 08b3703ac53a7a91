import { limitError, type Limits } from './load-options.js';

interface ImageHeader {
  type: string;
  /** 0 when the header does not say. */
  width: number;
  height: number;
  /** The file without the metadata that would make a browser turn it or change its colours. */
  parts: Uint8Array[];
}

const JPEG_EXIF = 0xe1;
const JPEG_SCAN = 0xda;
/** Markers in the range of frame headers that are something else. */
const JPEG_NOT_FRAMES = [0xc4, 0xc8, 0xcc];

function readHeader(bytes: Uint8Array, header: ImageHeader): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = (at: number, length = 4): string =>
    String.fromCharCode(...bytes.subarray(at, at + length));
  const found = (type: string, width: number, height: number): void => {
    header.type = type;
    if (width * height > header.width * header.height) Object.assign(header, { width, height });
  };
  let kept = 0;
  const leaveOut = (start: number, end: number): void => {
    header.parts.splice(-1, 1, bytes.subarray(kept, start), bytes.subarray((kept = end)));
  };

  if (text(1, 3) === 'PNG') {
    for (let at = 8, end; text(at + 4) !== 'IDAT'; at = end) {
      end = at + 12 + view.getUint32(at);
      const chunk = text(at + 4);
      if (chunk === 'IHDR') found('png', view.getUint32(at + 8), view.getUint32(at + 12));
      if (/eXIf|gAMA|iCCP|cHRM|cICP/.test(chunk)) leaveOut(at, end);
    }
  } else if (view.getUint16(0) === 0xffd8) {
    for (let at = 2, end; view.getUint16(at) !== 0xff00 + JPEG_SCAN; at = end) {
      const marker = bytes[at + 1];
      // Decoders step over stray bytes and over markers that have no length.
      const segment =
        bytes[at] === 0xff && marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker > 0xd9);
      end = at + (segment ? 2 + view.getUint16(at + 2) : 1);
      if (segment && marker === JPEG_EXIF) leaveOut(at, end);
      if (segment && marker < 0xd0 && !JPEG_NOT_FRAMES.includes(marker)) {
        found('jpeg', view.getUint16(at + 7), view.getUint16(at + 5));
      }
    }
  } else if (text(8) === 'WEBP') {
    const bits = (at: number, shift: number, count: number): number =>
      (view.getUint32(at, true) >>> shift) % 2 ** count;
    if (text(12) === 'VP8X') found('webp', bits(24, 0, 24) + 1, bits(26, 8, 24) + 1);
    else if (text(12) === 'VP8L') found('webp', bits(21, 0, 14) + 1, bits(21, 14, 14) + 1);
    else found('webp', bits(26, 0, 14), bits(26, 16, 14));
  } else if (text(4) === 'ftyp') {
    // Each item of an AVIF has an "ispe" box with its size; the largest is the picture.
    for (const { index } of text(0, 2 ** 14).matchAll(/\0\cTispe/g)) {
      found('avif', view.getUint32(index + 10), view.getUint32(index + 14));
    }
  } else if (text(1, 6) === 'KTX 20') {
    found('ktx2', view.getUint32(20, true), view.getUint32(24, true) || 1);
  } else if (text(0) === 'GIF8') {
    found('gif', view.getUint16(6, true), view.getUint16(8, true));
  } else if (text(0, 2) === 'BM' && view.getUint32(14, true) > 12) {
    found('bmp', view.getUint32(18, true), Math.abs(view.getInt32(22, true)));
  }
}

/** Reads an image's type and size without decoding it. Throws if it has too many pixels. */
export function inspectImage(bytes: Uint8Array, name: string, limits: Limits): ImageHeader {
  const header: ImageHeader = { type: '', width: 0, height: 0, parts: [bytes] };
  try {
    readHeader(bytes, header);
  } catch {
    // The file ends early. The decoder will say so.
  }
  const pixels = header.width * header.height;
  if (pixels > limits.maxImagePixels) throw limitError(name, 'maxImagePixels', pixels, limits);
  return header;
}
