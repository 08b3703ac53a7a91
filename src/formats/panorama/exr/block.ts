import type { ByteReader } from './byte-reader.js';

export const UINT = 0;
export const HALF = 1;
export const FLOAT = 2;

export interface Channel {
  name: string;
  type: number;
  /** Bytes in one sample. */
  size: number;
  /** Whether the values are already perceptually even, which lossy codecs take into account. */
  perceptual: boolean;
}

/** A rectangle of pixels that is compressed by itself. */
export interface Block {
  width: number;
  height: number;
  channels: Channel[];
  /** Its size when it is not compressed. */
  byteLength: number;
  /** One for each channel, row by row, for a codec to fill. */
  planes: Float32Array[];
}

export type Codec = (input: ByteReader, block: Block) => void | Promise<void>;

export const FLOAT_FROM_HALF = new Float32Array(2 ** 16).map((_, bits) => {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
});

export function readSamples(input: ByteReader, { type, size }: Channel, out: Float32Array): void {
  const { buffer, byteOffset, length } = input.take(out.length * size);
  const view = new DataView(buffer, byteOffset, length);
  for (let i = 0; i < out.length; i++) {
    if (type === HALF) out[i] = FLOAT_FROM_HALF[view.getUint16(i * 2, true)];
    else out[i] = type === FLOAT ? view.getFloat32(i * 4, true) : view.getUint32(i * 4, true);
  }
}

/** The layout without compression: each row holds every channel in turn. */
export function readRows(input: ByteReader, { width, height, channels, planes }: Block): void {
  for (let row = 0; row < height * width; row += width) {
    channels.forEach((channel, i) =>
      readSamples(input, channel, planes[i].subarray(row, row + width)),
    );
  }
}
