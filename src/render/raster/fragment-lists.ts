import type { Vec2, Vec4 } from '../../base/vectors.js';
import { type Bounds, centerOf, sizeOf } from '../../geometry/bounds.js';
import type { Frame } from '../frame.js';
import { ScratchBuffer } from './scratch-buffer.js';
import { depthAt, distanceTo } from './view-depth.js';

/** How many of a pixel's nearest fragments are kept in order. */
const MOVING_LENGTH = 4;
export const STILL_LENGTH = 16;
/** The words that a pixel has beside its list, as in shaders/raster/k-buffer.wgsl. */
const OTHER_WORDS = 6;
const KEYS = 2 ** 20;
/** Half of what every device can bind. */
const LARGEST_BUFFER = 2 ** 26;
/** In pixels: room for the jitter, and for the width of a line. */
const MARGIN = 2;

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;
const bitsOf = (value: number): number => new Uint32Array(Float32Array.of(value).buffer)[0];

/** The bits of a farther and a nearer depth than any within the bounds, as `keyOf` reads them. */
function depthBitsOf(bounds: Bounds, frame: Frame): Vec2 {
  // Lines and decals are drawn a little nearer than they are.
  const reach = 0.6 * Math.hypot(...sizeOf(bounds));
  const middle = distanceTo(centerOf(bounds), frame);
  const offset = Number(frame.camera.lens.type === 'orthographic');
  const bitsAt = (distance: number): number => bitsOf(depthAt(distance, frame) + offset);
  return [bitsAt(middle + reach), bitsAt(middle - reach)];
}

/**
 * The memory for a short list of fragments at each pixel that some bounds cover. If it cannot hold
 * them all, the picture is drawn in bands.
 */
export class FragmentLists {
  /** Each frame leaves it zeroed. */
  readonly memory: ScratchBuffer;
  /** Left, top, width and height, in pixels. */
  bands: Vec4[] = [];
  /** The first seven fields of `Lists`. */
  readonly layout = new Uint32Array(7);

  constructor(frame: Frame) {
    this.memory = new ScratchBuffer(frame, 'fragment lists');
  }

  get pixels(): number {
    return this.bands.reduce((sum, [, , width, height]) => sum + width * height, 0);
  }

  cover(frame: Frame, bounds: Bounds): void {
    const { view } = frame;
    const { width, height } = frame.targets;
    const [left, top, right, bottom] = view.extentOf(bounds, [0, 0, 1, 1]).map((edge, i) => {
      const size = i % 2 ? height : width;
      return Math.min(Math.max(Math.round(edge * size) + (i < 2 ? -MARGIN : MARGIN), 0), size);
    });
    this.bands = [];
    if (right <= left || bottom <= top) return;

    const length = view.still ? STILL_LENGTH : MOVING_LENGTH;
    const columns = roundUp(right - left, 4);
    const rowBytes = columns * (OTHER_WORDS + length) * 4;
    const allRows = roundUp(bottom - top, 2);
    // A still picture's longer lists make do with what a moving frame can need.
    const moving = roundUp(width, 4) * roundUp(height, 2) * (OTHER_WORDS + MOVING_LENGTH) * 4;
    this.memory.reserve(
      rowBytes * allRows,
      Math.min(Math.max(moving, rowBytes * 2), LARGEST_BUFFER),
    );
    const rows = Math.min(2 * Math.floor(this.memory.bytes / rowBytes / 2), allRows);
    for (let y = top; y < bottom; y += rows) {
      this.bands.push([left, y, right - left, Math.min(rows, bottom - y)]);
    }
    const [farthest, nearest] = depthBitsOf(bounds, frame);
    const keyScale = Math.min(KEYS / (nearest - farthest), 1);
    this.layout.set([left, top, columns, rows, length, farthest, bitsOf(keyScale)]);
  }
}
