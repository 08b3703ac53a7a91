// PIZ: the values in use are numbered, put through a Haar wavelet, and Huffman-coded.
import { readSamples, type Codec } from './block.js';
import { ByteReader, damaged } from './byte-reader.js';
import { decodeHuffman } from './huffman.js';

/** Turns the mean at `a` and the difference at `b` back into two words. */
type Unpair = (words: Uint16Array, a: number, b: number) => void;

const unpairSigned: Unpair = (words, a, b) => {
  const difference = (words[b] << 16) >> 16;
  words[a] += (difference & 1) + (difference >> 1);
  words[b] = words[a] - difference;
};

const unpairModulo: Unpair = (words, a, b) => {
  const difference = words[b];
  words[b] = words[a] - (difference >> 1);
  words[a] = difference + words[b] - 0x8000;
};

/** `stride` is the distance between the words of neighbouring pixels. */
function undoWavelet(
  words: Uint16Array,
  width: number,
  height: number,
  stride: number,
  unpair: Unpair,
): void {
  for (let cell = 2 ** (31 - Math.clz32(Math.min(width, height))); cell > 1; cell /= 2) {
    const half = cell / 2;
    const right = half * stride;
    const down = right * width;
    for (let y = 0; y + half <= height; y += cell) {
      const tall = y + cell <= height;
      for (let x = 0; x + half <= width; x += cell) {
        const wide = x + cell <= width;
        const at = (y * width + x) * stride;
        if (tall) unpair(words, at, at + down);
        if (tall && wide) unpair(words, at + right, at + right + down);
        if (wide) unpair(words, at, at + right);
        if (tall && wide) unpair(words, at + down, at + right + down);
      }
    }
  }
}

export const piz: Codec = (input, { width, height, channels, byteLength, planes }) => {
  const firstByte = input.uint16();
  const lastByte = input.uint16();
  if (lastByte >= 2 ** 13) throw damaged('PIZ data');
  const inUse = input.take(Math.max(lastByte - firstByte + 1, 0));
  // Zero is always in use.
  const values = new Uint16Array(2 ** 16);
  let highest = 0;
  for (let bit = 0; bit < inUse.length * 8; bit++) {
    const value = firstByte * 8 + bit;
    if (value > 0 && inUse[bit >> 3] & (1 << (bit & 7))) values[++highest] = value;
  }

  const words = decodeHuffman(input.take(input.int32()), byteLength / 2);
  const unpair = highest < 2 ** 14 ? unpairSigned : unpairModulo;
  let start = 0;
  for (const { size } of channels) {
    for (let word = 0; word < size / 2; word++) {
      undoWavelet(words.subarray(start + word), width, height, size / 2, unpair);
    }
    start += (width * height * size) / 2;
  }
  for (let i = 0; i < words.length; i++) words[i] = values[words[i]];
  const samples = new ByteReader(new Uint8Array(words.buffer), 'PIZ data');
  channels.forEach((channel, i) => readSamples(samples, channel, planes[i]));
};
