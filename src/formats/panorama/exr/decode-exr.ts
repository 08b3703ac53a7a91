// OpenEXR, after "OpenEXR File Layout": the first part, at its full resolution.
import type { Panorama } from '../../../scene/scene.js';
import { PanoramaBuilder } from '../panorama-builder.js';
import { checkLimit, FormatError, type PanoramaFile } from '../panorama-file.js';
import { b44 } from './b44.js';
import { readRows, type Channel, type Codec } from './block.js';
import { ByteReader, damaged } from './byte-reader.js';
import { dwa } from './dwa.js';
import { readHeader, type Header } from './header.js';
import { piz } from './piz.js';
import { pxr24, rle, zip } from './zip.js';

const PART = 'pixel data';

/** By their number in the header, with the rows in one block of scanlines. */
const COMPRESSIONS: [name: string, rows: number, codec: Codec][] = [
  ['none', 1, readRows],
  ['RLE', 1, rle],
  ['ZIPS', 1, zip],
  ['ZIP', 16, zip],
  ['PIZ', 32, piz],
  ['PXR24', 16, pxr24],
  ['B44', 32, b44],
  ['B44A', 32, b44],
  ['DWAA', 32, dwa],
  ['DWAB', 256, dwa],
];

/** The indices of red, green and blue: of the plain layer, a render's combined one, or any. */
function colorChannels(channels: Channel[]): number[] {
  const names = channels.map(({ name }) => name.toUpperCase());
  const layers = names.map((name) => name.slice(0, name.lastIndexOf('.') + 1));
  const candidates = new Set(['', ...layers.filter((layer) => /COMBINED/.test(layer)), ...layers]);
  for (const layer of candidates) {
    for (const letters of ['RGB', 'YYY']) {
      const indices = [...letters].map((letter) => names.indexOf(layer + letter));
      if (!indices.includes(-1)) return indices;
    }
  }
  if (channels.length === 1) return [0, 0, 0];
  throw new FormatError('it has no R, G and B channels');
}

/** Checks that a block is the one at this column and row of blocks, and gives its bytes. */
function readBlock(
  input: ByteReader,
  header: Header,
  column: number,
  row: number,
  rows: number,
): ByteReader {
  const place = header.tile ? [column, row, 0, 0] : [header.top + row * rows];
  if (header.multipart) place.unshift(0);
  if (place.some((expected) => input.int32() !== expected)) throw damaged(PART);
  return new ByteReader(input.take(input.int32()), PART);
}

export async function decodeExr(file: PanoramaFile): Promise<Panorama> {
  const input = new ByteReader(file.bytes, 'EXR header');
  const header = readHeader(input);
  const { channels } = header;
  const colors = colorChannels(channels);
  if (!COMPRESSIONS[header.compression]) {
    const known = COMPRESSIONS.map(([name]) => name).join(', ');
    throw new FormatError(`its compression, number ${header.compression}, is not one of: ${known}`);
  }
  const [, rows, codec] = COMPRESSIONS[header.compression];
  const pixelBytes = channels.reduce((sum, { size }) => sum + size, 0);
  checkLimit(file, 'maxImagePixels', header.width * header.height);
  checkLimit(file, 'maxDecodedBytes', header.width * header.height * channels.length * 4);

  const blockWidth = Math.min(header.tile?.width ?? Infinity, header.width);
  const blockHeight = Math.min(header.tile?.height ?? rows, header.height);
  const builder = new PanoramaBuilder(file, header.width, header.height);
  const storage = channels.map(() => new Float32Array(blockWidth * blockHeight));

  for (let top = 0; top < header.height; top += blockHeight) {
    for (let left = 0; left < header.width; left += blockWidth) {
      const stored = new ByteReader(file.bytes, PART, input.uint64());
      const packed = readBlock(stored, header, left / blockWidth, top / blockHeight, rows);
      const width = Math.min(blockWidth, header.width - left);
      const height = Math.min(blockHeight, header.height - top);
      const planes = storage.map((plane) => plane.subarray(0, width * height));
      const block = { width, height, channels, planes, byteLength: width * height * pixelBytes };
      // A block that compression would not shrink is stored as it is.
      await (packed.bytes.length === block.byteLength ? readRows : codec)(packed, block);
      const [red, green, blue] = colors.map((index) => planes[index]);
      for (let y = 0, at = 0; y < height; y++) {
        for (let x = 0; x < width; x++, at++)
          builder.set(left + x, top + y, red[at], green[at], blue[at]);
      }
    }
  }
  return builder.panorama;
}
