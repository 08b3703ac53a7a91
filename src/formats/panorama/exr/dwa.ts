// DWAA and DWAB: colour is coded much as in JPEG, alpha in runs, and the rest with zlib.
import { FormatError } from '../panorama-file.js';
import { FLOAT_FROM_HALF, readSamples, type Block, type Channel, type Codec } from './block.js';
import { ByteReader, damaged } from './byte-reader.js';
import { decodeHuffman } from './huffman.js';
import { expandRuns, inflate, undoPrediction } from './zip.js';

const PART = 'DWA data';
const PLAIN = 0;
const LOSSY = 1;
const RUNS = 2;
const END_OF_SQUARE = 0xff00;

interface Coding {
  scheme: number;
  /** 0, 1 or 2 for red, green or blue. */
  component: number;
}

/** Coefficients as halves: the mean of each square, and all the others. */
interface Coefficients {
  means: ByteReader;
  details: ByteReader;
}

/** The places of a square of 8 by 8, in the order that they are stored. */
const ZIGZAG = [...Array(64).keys()].sort((a, b) => {
  const diagonal = (a >> 3) + (a & 7);
  return diagonal - (b >> 3) - (b & 7) || (diagonal % 2 ? a - b : b - a);
});

/** The weight of frequency `i & 7` at position `i >> 3`. */
const COSINES = new Float32Array(64).map(
  (_, i) =>
    Math.cos((((i >> 3) * 2 + 1) * (i & 7) * Math.PI) / 16) * (i & 7 ? 0.5 : Math.SQRT1_2 / 2),
);

/** Rules match the end of a channel's name and its type. The last match holds. */
function readCodings(input: ByteReader, channels: Channel[]): Coding[] {
  const rules = new ByteReader(input.take(input.uint16() - 2), PART);
  const codings = channels.map(() => ({ scheme: PLAIN, component: -1 }));
  while (rules.at < rules.bytes.length) {
    const suffix = rules.name();
    const flags = rules.uint8();
    const type = rules.uint8();
    channels.forEach((channel, i) => {
      const own = channel.name.slice(channel.name.lastIndexOf('.') + 1);
      const matches = flags & 1 ? own.toLowerCase() === suffix.toLowerCase() : own === suffix;
      if (!matches || channel.type !== type) return;
      codings[i] = { scheme: (flags >> 2) & 3, component: (flags >> 4) - 1 };
    });
  }
  return codings;
}

/** The lossy channels in stored order: each layer's red, green and blue together, then the rest. */
function lossyGroups(channels: Channel[], codings: Coding[]): number[][] {
  const layers = new Map<string, number[]>();
  channels.forEach(({ name }, i) => {
    const layer = name.slice(0, name.lastIndexOf('.') + 1);
    const members = layers.get(layer) ?? [-1, -1, -1];
    const { scheme, component } = codings[i];
    if (scheme === LOSSY && component in members) members[component] = i;
    layers.set(layer, members);
  });
  const colors = [...layers.values()].filter((members) => !members.includes(-1));
  const grouped = new Set(colors.flat());
  const singles = [...codings.keys()].filter((i) => codings[i].scheme === LOSSY && !grouped.has(i));
  return [...colors, ...singles.map((i) => [i])];
}

/** The inverse DCT of each row, written as a column. Twice makes it two-dimensional. */
function transformRows(from: Float32Array, to: Float32Array): void {
  for (let row = 0; row < 8; row++) {
    for (let position = 0; position < 8; position++) {
      let sum = 0;
      for (let i = 0; i < 8; i++) sum += from[row * 8 + i] * COSINES[position * 8 + i];
      to[position * 8 + row] = sum;
    }
  }
}

const transposed = new Float32Array(64);

function readSquare({ means, details }: Coefficients, square: Float32Array): void {
  square.fill(0);
  square[0] = FLOAT_FROM_HALF[means.uint16()];
  for (let i = 1; i < 64;) {
    const word = details.uint16();
    if (word === END_OF_SQUARE) break;
    if (word > END_OF_SQUARE) i += word - END_OF_SQUARE;
    else square[ZIGZAG[i++]] = FLOAT_FROM_HALF[word];
  }
  transformRows(square, transposed);
  transformRows(transposed, square);
}

/** Values are stored with a gamma of 2.2 up to 1, and as logarithms above it. */
function toLinear(value: number): number {
  const size = Math.abs(value);
  return Math.sign(value) * (size <= 1 ? size ** 2.2 : Math.exp(2.2 * (size - 1)));
}

function readLossy(group: number[], { means, details }: Coefficients, block: Block): void {
  const { width, height, channels, planes } = block;
  const squareCount = Math.ceil(width / 8) * Math.ceil(height / 8);
  const sources = group.map(() => ({
    means: new ByteReader(means.take(squareCount * 2), PART),
    details,
  }));
  const squares = group.map(() => new Float32Array(64));
  const [first, second, third] = group.map((channel) => planes[channel]);
  const { perceptual } = channels[group[0]];
  for (let top = 0; top < height; top += 8) {
    for (let left = 0; left < width; left += 8) {
      squares.forEach((square, i) => readSquare(sources[i], square));
      for (let i = 0; i < 64; i++) {
        if (left + (i & 7) >= width || top + (i >> 3) >= height) continue;
        const at = (top + (i >> 3)) * width + left + (i & 7);
        const luma = squares[0][i];
        if (third) {
          first[at] = toLinear(luma + 1.5747 * squares[2][i]);
          second[at] = toLinear(luma - 0.1873 * squares[1][i] - 0.4682 * squares[2][i]);
          third[at] = toLinear(luma + 1.8556 * squares[1][i]);
        } else first[at] = perceptual ? luma : toLinear(luma);
      }
    }
  }
}

/** A channel in runs has all its first bytes, then all its second bytes, and so on. */
function readSplitBytes(input: ByteReader, channel: Channel, plane: Float32Array): void {
  const { size } = channel;
  const split = input.take(plane.length * size);
  const joined = split.map((_, i) => split[(i % size) * plane.length + Math.floor(i / size)]);
  readSamples(new ByteReader(joined, PART), channel, plane);
}

export const dwa: Codec = async (input, block) => {
  const { width, height, channels, planes } = block;
  const [version, plainLength, ...fields] = Array.from({ length: 11 }, () => input.uint64());
  const [packedRunsLength, runsLength, detailCount, meanCount, detailsAreZipped] = fields.slice(4);
  if (version !== 2) throw new FormatError(`its DWA data is of version ${version}, not 2`);
  const maxLength = (width + 7) * (height + 7) * channels.length * 8;
  if (Math.max(plainLength, packedRunsLength, runsLength, detailCount, meanCount) > maxLength) {
    throw damaged(PART);
  }
  const codings = readCodings(input, channels);
  const [plain, details, means, runs] = fields.slice(0, 4).map((length) => input.take(length));

  const readerOf = (bytes: Uint8Array): ByteReader => new ByteReader(bytes, PART);
  const coefficients = {
    means: readerOf(undoPrediction(await inflate(means, meanCount * 2))),
    details: readerOf(
      detailsAreZipped
        ? await inflate(details, detailCount * 2)
        : new Uint8Array(decodeHuffman(details, detailCount).buffer),
    ),
  };
  for (const group of lossyGroups(channels, codings)) readLossy(group, coefficients, block);

  const plainSamples = readerOf(await inflate(plain, plainLength));
  const runSamples = readerOf(expandRuns(await inflate(runs, packedRunsLength), runsLength));
  codings.forEach(({ scheme }, i) => {
    if (scheme === PLAIN) readSamples(plainSamples, channels[i], planes[i]);
    if (scheme === RUNS) readSplitBytes(runSamples, channels[i], planes[i]);
  });
};
