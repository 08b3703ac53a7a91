import { inBlocks, type Sliced } from '../../base/sliced.js';
import type { NumberList } from '../polygons/number-list.js';
import type { Element } from './header.js';
import type { Row } from './rows.js';

const FULL_BYTE = 255;

/** The colours that one element added. */
interface Block {
  start: number;
  end: number;
  /** For each channel, what its type calls full and the highest value that it held. */
  fulls: number[];
  highest: number[];
}

/** Adds the colours of a file's elements to one list, as RGBA from 0 to 1. */
export class PlyColors {
  readonly #blocks: Block[] = [];

  constructor(private readonly colors: NumberList) {}

  /** Gives a function that adds a row's colour and returns its index. `channels` index properties. */
  reader({ properties }: Element, channels: number[]): (row: Row) => number {
    const { colors } = this;
    const types = channels.map((property) => properties[property].type);
    const fulls = types.map(({ full }) => full);
    const block = { start: colors.length, end: colors.length, fulls, highest: fulls.map(() => 0) };
    this.#blocks.push(block);
    return ({ values }) => {
      for (let i = 0; i < channels.length; i++) {
        let value = values[channels[i]];
        // Some files call their bytes `char`.
        if (value < 0 && types[i].size === 1) value += 256;
        if (value > block.highest[i]) block.highest[i] = value;
        colors.push(value / fulls[i]);
      }
      if (channels.length < 4) colors.push(1);
      block.end = colors.length;
      return colors.length / 4 - 1;
    };
  }

  /** Scanners often store bytes in 16-bit properties, which would be black or unseen as they are. */
  *finish(): Sliced {
    const { colors } = this;
    for (const { start, end, fulls, highest } of this.#blocks) {
      const brightest = Math.max(...highest.slice(0, 3));
      for (const [channel, full] of fulls.entries()) {
        if (full <= FULL_BYTE || (channel < 3 ? brightest : highest[3]) > FULL_BYTE) continue;
        yield* inBlocks(end - start, (from, to) => {
          for (let at = start + from + channel; at < start + to; at += 4) {
            colors.set(at, Math.round(colors.get(at) * full) / FULL_BYTE);
          }
        });
      }
    }
  }
}
