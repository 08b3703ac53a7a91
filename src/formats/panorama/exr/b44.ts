// B44 and B44A: halves in squares of 4 by 4, in 14 bytes, or in 3 if all are equal.
import { FLOAT_FROM_HALF, HALF, readSamples, type Codec } from './block.js';
import type { ByteReader } from './byte-reader.js';

/** A shift this large marks a flat square. */
const FLAT_SHIFT = 13;

/** The words are ordered as the numbers that they stand for. */
function readSquare(input: ByteReader, words: Uint16Array): void {
  const { bytes } = input;
  const at = input.skip(3);
  const shift = bytes[at + 2] >> 2;
  words.fill((bytes[at] << 8) | bytes[at + 1]);
  if (shift >= FLAT_SHIFT) return;
  input.skip(11);
  // Six-bit steps go down the first column, then across from each column to the next.
  for (let i = 1; i < 16; i++) {
    const bit = 16 + i * 6;
    const pair = (bytes[at + (bit >> 3)] << 8) | bytes[at + (bit >> 3) + 1];
    const difference = ((pair >> (10 - (bit & 7))) & 63) - 32;
    const pixel = (i % 4) * 4 + (i >> 2);
    words[pixel] = words[pixel - (i < 4 ? 4 : 1)] + (difference << shift);
  }
}

export const b44: Codec = (input, { width, height, channels, planes }) => {
  const words = new Uint16Array(16);
  channels.forEach((channel, index) => {
    const plane = planes[index];
    if (channel.type !== HALF) return readSamples(input, channel, plane);
    for (let top = 0; top < height; top += 4) {
      for (let left = 0; left < width; left += 4) {
        readSquare(input, words);
        for (let i = 0; i < 16; i++) {
          const x = left + (i % 4);
          const y = top + (i >> 2);
          if (x >= width || y >= height) continue;
          const value = FLOAT_FROM_HALF[words[i] & 0x8000 ? words[i] & 0x7fff : words[i] ^ 0xffff];
          plane[y * width + x] = channel.perceptual ? 8 * Math.log(value) : value;
        }
      }
    }
  });
};
