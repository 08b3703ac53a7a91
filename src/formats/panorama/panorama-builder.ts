import type { Panorama } from '../../scene/scene.js';
import { checkLimit, FormatError, type PanoramaFile } from './panorama-file.js';

/** Larger panoramas are averaged down to about this side as they are read. It takes 128 MiB. */
const TARGET_SIDE = 4096;

/** Far above the sun, yet safe to square and sum in floats. */
const MAX_RADIANCE = 1e12;

/** NaN and negative values become 0. */
function finite(value: number): number {
  return value > 0 ? (value < MAX_RADIANCE ? value : MAX_RADIANCE) : 0;
}

/** The cell that each of `count` pixels falls in, and each cell's share of one pixel. */
function reduceAxis(count: number, factor: number): { cells: Uint32Array; shares: Float32Array } {
  const sizes = new Float32Array(Math.ceil(count / factor));
  const cells = new Uint32Array(count).map((_, pixel) => (pixel * sizes.length) / count);
  for (const cell of cells) sizes[cell]++;
  return { cells, shares: sizes.map((size) => 1 / size) };
}

/** Collects a decoder's pixels, in any order, into a finite panorama of bounded size. */
export class PanoramaBuilder {
  readonly panorama: Panorama;
  readonly #columns;
  readonly #rows;

  constructor(file: PanoramaFile, width: number, height: number) {
    if (!(width > 0 && height > 0)) throw new FormatError('it has no pixels');
    checkLimit(file, 'maxImagePixels', width * height);
    const factor = Math.max(1, Math.round(Math.max(width, height) / TARGET_SIDE));
    const length = Math.ceil(width / factor) * Math.ceil(height / factor) * 4;
    checkLimit(file, 'maxDecodedBytes', (length + width + height) * 4);
    this.#columns = reduceAxis(width, factor);
    this.#rows = reduceAxis(height, factor);
    this.panorama = {
      width: this.#columns.shares.length,
      height: this.#rows.shares.length,
      data: new Float32Array(length),
    };
  }

  /** Call once for each pixel. */
  set(x: number, y: number, red: number, green: number, blue: number): void {
    const { width, data } = this.panorama;
    const column = this.#columns.cells[x];
    const row = this.#rows.cells[y];
    const share = this.#columns.shares[column] * this.#rows.shares[row];
    const at = (row * width + column) * 4;
    data[at] += finite(red) * share;
    data[at + 1] += finite(green) * share;
    data[at + 2] += finite(blue) * share;
    data[at + 3] = 1;
  }
}
