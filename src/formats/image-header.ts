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
const JPEG_PROFILE = 0xe2;
const JPEG_SCAN = 0xda;
/** Markers in the range of frame headers that are something else. */
const JPEG_NOT_FRAMES = [0xc4, 0xc8, 0xcc];
/** The bits of a VP8X chunk that announce a profile and EXIF data. */
const WEBP_PROFILE = 0x20;
const WEBP_EXIF = 0x08;

/** A TGA has no signature, but few values are valid for its palette flag, type and depth. */
function isTga([, hasPalette, type, ...rest]: Uint8Array): boolean {
  return hasPalette < 2 && [1, 2, 3].includes(type & ~8) && [8, 15, 16, 24, 32].includes(rest[13]);
}

function readHeader(bytes: Uint8Array, header: ImageHeader, keepProfile: boolean): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = (at: number, length = 4): string =>
    String.fromCharCode(...bytes.subarray(at, at + length));
  const found = (type: string, width: number, height: number): void => {
    header.type = type;
    if (width * height > header.width * header.height) Object.assign(header, { width, height });
  };
  let kept = 0;
  const leaveOut = (start: number, end: number, ...instead: Uint8Array[]): void => {
    const before = bytes.subarray(kept, start);
    header.parts.splice(-1, 1, before, ...instead, bytes.subarray((kept = end)));
  };

  if (text(1, 3) === 'PNG') {
    for (let at = 8, end; text(at + 4) !== 'IEND'; at = end) {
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
      const isProfile = marker === JPEG_PROFILE && text(at + 4, 11) === 'ICC_PROFILE';
      if (segment && (marker === JPEG_EXIF || (isProfile && !keepProfile))) leaveOut(at, end);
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
    if (text(12) !== 'VP8X') return;
    // A copy of the start, whose flags and length must agree with the chunks that remain.
    const start = new Uint8Array(bytes.subarray(0, 21));
    start[20] &= ~(WEBP_EXIF | (keepProfile ? 0 : WEBP_PROFILE));
    leaveOut(0, start.length, start);
    const riffSize = view.getUint32(4, true);
    for (let at = 12, end, size = riffSize; at < riffSize; at = end) {
      end = at + 8 + 2 * Math.ceil(view.getUint32(at + 4, true) / 2);
      if (text(at) !== 'EXIF' && (text(at) !== 'ICCP' || keepProfile)) continue;
      leaveOut(at, end);
      size -= Math.min(end, riffSize + 8) - at;
      new DataView(start.buffer).setUint32(4, size, true);
    }
  } else if (text(4) === 'ftyp') {
    // Each item of an AVIF has an "ispe" box with its size; the largest is the picture.
    const boxes = text(0, 2 ** 14);
    for (const { index } of boxes.matchAll(/\0\cTispe/g)) {
      found('avif', view.getUint32(index + 10), view.getUint32(index + 14));
    }
    // Boxes are found by their offsets, so a profile's is renamed and not cut out.
    for (const { index } of keepProfile ? [] : boxes.matchAll(/colr(prof|rICC)/g)) {
      leaveOut(index, index + 4, new TextEncoder().encode('free'));
    }
  } else if (text(1, 6) === 'KTX 20') {
    found('ktx2', view.getUint32(20, true), view.getUint32(24, true) || 1);
  } else if (text(0) === 'GIF8') {
    found('gif', view.getUint16(6, true), view.getUint16(8, true));
  } else if (text(0, 2) === 'BM' && view.getUint32(14, true) > 12) {
    found('bmp', view.getUint32(18, true), Math.abs(view.getInt32(22, true)));
  } else if (isTga(bytes.subarray(0, 17))) {
    found('tga', view.getUint16(12, true), view.getUint16(14, true));
  }
}

function headerOf(bytes: Uint8Array, keepProfile: boolean): ImageHeader {
  const header: ImageHeader = { type: '', width: 0, height: 0, parts: [bytes] };
  try {
    readHeader(bytes, header, keepProfile);
  } catch {
    // The file ends early. The decoder will say so.
  }
  return header;
}

/** A JPEG's size may come only after megabytes of metadata, so its first marker is enough. */
export function startsLikeImage(start: Uint8Array): boolean {
  return (start[0] === 0xff && start[1] === 0xd8) || headerOf(start, true).type !== '';
}

/**
 * Reads an image's type and size without decoding it. Throws if it has too many pixels. Safari
 * applies a colour profile whatever it is asked, so only a photograph should `keepProfile`.
 */
export function inspectImage(
  bytes: Uint8Array,
  name: string,
  limits: Limits,
  keepProfile = false,
): ImageHeader {
  const header = headerOf(bytes, keepProfile);
  const pixels = header.width * header.height;
  if (pixels > limits.maxImagePixels) throw limitError(name, 'maxImagePixels', pixels, limits);
  return header;
}
