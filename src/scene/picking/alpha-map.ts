import type { Texture } from '../texture.js';

function wrap(texel: number, size: number, mode: GPUAddressMode): number {
  if (mode === 'clamp-to-edge') return Math.max(0, Math.min(size - 1, texel));
  const period = mode === 'repeat' ? size : 2 * size;
  const within = texel - period * Math.floor(texel / period);
  return within < size ? within : period - 1 - within;
}

/** One byte for each texel, top row first. */
export class AlphaMap {
  constructor(
    readonly width: number,
    readonly height: number,
    readonly alphas: Uint8Array,
  ) {}

  sample(texture: Texture, s: number, t: number): number {
    const { width, height, alphas } = this;
    const { offset, scale, rotation, sampler } = texture;
    const cos = Math.cos(rotation);
    const sin = Math.sin(rotation);
    const x = (cos * scale[0] * s + sin * scale[1] * t + offset[0]) * width;
    const y = (cos * scale[1] * t - sin * scale[0] * s + offset[1]) * height;
    const at = (column: number, row: number): number =>
      alphas[wrap(row, height, sampler.wrapV) * width + wrap(column, width, sampler.wrapU)];
    if (sampler.magFilter === 'nearest') return at(Math.floor(x), Math.floor(y)) / 255;

    const left = Math.floor(x - 0.5);
    const top = Math.floor(y - 0.5);
    const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
    const across = (row: number): number => mix(at(left, row), at(left + 1, row), x - 0.5 - left);
    return mix(across(top), across(top + 1), y - 0.5 - top) / 255;
  }
}
