// The second image of an UltraHDR JPEG, described in XMP (hdrgm) or as in ISO 21496-1.

/** How one colour channel is brightened. `min` and `max` are in stops. */
export interface GainCurve {
  min: number;
  max: number;
  gamma: number;
  offsetSdr: number;
  offsetHdr: number;
}

interface GainMap {
  jpeg: Uint8Array;
  curves: GainCurve[];
}

const START_OF_IMAGE = 0xd8;
const END_OF_IMAGE = 0xd9;
const APP1 = 0xe1;
const APP2 = 0xe2;
const ISO_NAME = 'urn:iso:std:iso:ts:21496:-1\0';
const ISO_FLAGS = { threeChannels: 0x80, oneDenominator: 0x08, baseIsHdr: 0x04 };

interface Jpeg {
  jpeg: Uint8Array;
  metadata: Uint8Array[];
}

/** Walks the markers, since tools that edit the first image leave the file's index stale. */
function* imagesIn(bytes: Uint8Array): Generator<Jpeg> {
  let start = -1;
  let metadata: Uint8Array[] = [];
  for (let at = 0; (at = bytes.indexOf(0xff, at)) >= 0; at++) {
    const marker = bytes[at + 1];
    if (marker === START_OF_IMAGE) {
      start = at;
      metadata = [];
    } else if (start >= 0 && marker === END_OF_IMAGE) {
      yield { jpeg: bytes.subarray(start, at + 2), metadata };
      start = -1;
    } else if (start >= 0 && marker >= 0xc0 && marker < 0xff && (marker & 0xf8) !== 0xd0) {
      const end = at + 2 + ((bytes[at + 2] << 8) | bytes[at + 3] || 2);
      if (marker === APP1 || marker === APP2) metadata.push(bytes.subarray(at + 4, end));
      at = end - 1;
    }
  }
}

function curvesFromXmp(xml: string): GainCurve[] | undefined {
  // A value is an attribute, an element, or an element with a list of three.
  const read = (name: string, channel: number, fallback: number): number => {
    const attribute = new RegExp(`:${name}\\s*=\\s*["']([^"']*)`).exec(xml)?.[1];
    const text = attribute ?? xml.split(`:${name}>`)[1]?.replace(/<[^<>]*>?/g, ' ') ?? '';
    const values = text
      .trim()
      .split(/[\s,]+/)
      .map(parseFloat);
    const value = values[channel] ?? values[0];
    return Number.isFinite(value) ? value : fallback;
  };
  if (Number.isNaN(read('GainMapMax', 0, NaN))) return;
  if (/:BaseRenditionIsHDR(\s*=\s*["']|>)true/i.test(xml)) return;
  return [0, 1, 2].map((channel) => ({
    min: read('GainMapMin', channel, 0),
    max: read('GainMapMax', channel, 0),
    gamma: read('Gamma', channel, 1),
    offsetSdr: read('OffsetSDR', channel, 1 / 64),
    offsetHdr: read('OffsetHDR', channel, 1 / 64),
  }));
}

function curvesFromIso(bytes: Uint8Array): GainCurve[] | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const flags = bytes[4];
  const shared = flags & ISO_FLAGS.oneDenominator;
  const channels = flags & ISO_FLAGS.threeChannels ? 3 : 1;
  const first = shared ? 9 : 5;
  const stride = shared ? 4 : 8;
  if (bytes.length < first + (2 + 5 * channels) * stride || flags & ISO_FLAGS.baseIsHdr) return;
  const fraction = (index: number, signed: boolean): number => {
    const at = first + index * stride;
    return (signed ? view.getInt32(at) : view.getUint32(at)) / view.getUint32(shared ? 5 : at + 4);
  };
  // The first two fractions are the headrooms of the base and of the other rendition.
  if (fraction(0, false) > fraction(1, false)) return;
  return [0, 1, 2].map((channel) => {
    const at = 2 + 5 * (channel % channels);
    return {
      min: fraction(at, true),
      max: fraction(at + 1, true),
      gamma: fraction(at + 2, false),
      offsetSdr: fraction(at + 3, true),
      offsetHdr: fraction(at + 4, true),
    };
  });
}

export function findGainMap(bytes: Uint8Array): GainMap | undefined {
  const [, ...others] = imagesIn(bytes);
  for (const { jpeg, metadata } of others) {
    for (const segment of metadata) {
      const text = new TextDecoder().decode(segment);
      const curves = text.startsWith(ISO_NAME)
        ? curvesFromIso(segment.subarray(ISO_NAME.length))
        : curvesFromXmp(text);
      if (curves) return { jpeg, curves };
    }
  }
}

/** The factor that each byte of the map stands for, on a display without a limit. */
export function gainsOf({ min, max, gamma }: GainCurve): Float32Array {
  return new Float32Array(256).map(
    (_, byte) => 2 ** (min + (max - min) * (byte / 255) ** (1 / gamma)),
  );
}
