// The codecs that are built on zlib and on runs of bytes.
import { FLOAT, HALF, readRows, readSamples, type Codec } from './block.js';
import { ByteReader, damaged } from './byte-reader.js';

/** Never holds more than `length` bytes, whatever the stream expands to. */
export async function inflate(bytes: Uint8Array, length: number): Promise<Uint8Array> {
  const out = new Uint8Array(length);
  if (length === 0) return out;
  /* eslint-disable baseline-js/use-baseline -- without it, the panorama is left out */
  const stream = new DecompressionStream('deflate');
  const writer = stream.writable.getWriter();
  const reader = stream.readable.getReader();
  /* eslint-enable baseline-js/use-baseline */
  const ignore = (): undefined => {};
  // A failure shows on the reading side too.
  writer.write(bytes as BufferSource).catch(ignore);
  writer.close().catch(ignore);
  for (let filled = 0; filled < length;) {
    const chunk = (await reader.read().catch(ignore))?.value;
    if (!chunk) throw damaged('zlib data');
    out.set(chunk.subarray(0, length - filled), filled);
    filled += chunk.length;
  }
  reader.cancel().catch(ignore);
  return out;
}

export function expandRuns(bytes: Uint8Array, length: number): Uint8Array {
  const input = new ByteReader(bytes, 'run-length data');
  const out = new Uint8Array(length);
  for (let filled = 0; filled < length;) {
    const code = input.uint8();
    const count = code < 128 ? code + 1 : 256 - code;
    if (filled + count > length) throw damaged('run-length data');
    if (code < 128) out.fill(input.uint8(), filled, filled + count);
    else out.set(input.take(count), filled);
    filled += count;
  }
  return out;
}

/** Bytes are stored as differences, with the even ones before the odd ones. */
export function undoPrediction(bytes: Uint8Array): Uint8Array {
  const out = new Uint8Array(bytes.length);
  const half = (bytes.length + 1) >> 1;
  for (let i = 0, value = 128; i < bytes.length; i++) {
    value = (value + bytes[i] - 128) & 255;
    out[i < half ? i * 2 : (i - half) * 2 + 1] = value;
  }
  return out;
}

export const rle: Codec = ({ bytes }, block) =>
  readRows(new ByteReader(undoPrediction(expandRuns(bytes, block.byteLength)), 'RLE data'), block);

export const zip: Codec = async ({ bytes }, block) =>
  readRows(
    new ByteReader(undoPrediction(await inflate(bytes, block.byteLength)), 'ZIP data'),
    block,
  );

/** Each row of a channel is differences, split by byte, highest first. Floats lack their lowest. */
export const pxr24: Codec = async ({ bytes }, { width, height, channels, planes }) => {
  const sizes = channels.map(({ type, size }) => (type === FLOAT ? 3 : size));
  const stored = await inflate(bytes, width * height * sizes.reduce((sum, size) => sum + size));
  const words = new Uint32Array(width);
  const halves = new Uint16Array(words.buffer);
  for (let row = 0, at = 0; row < height * width; row += width) {
    channels.forEach((channel, i) => {
      const samples = channel.type === HALF ? halves : words;
      for (let x = 0, value = 0; x < width; x++) {
        let difference = 0;
        for (let byte = 0; byte < sizes[i]; byte++) {
          difference = (difference << 8) | stored[at + byte * width + x];
        }
        samples[x] = value = (value + (channel.type === FLOAT ? difference << 8 : difference)) | 0;
      }
      at += sizes[i] * width;
      const input = new ByteReader(new Uint8Array(words.buffer), 'PXR24 data');
      readSamples(input, channel, planes[i].subarray(row, row + width));
    });
  }
};
