import type { Vec2, Vec4 } from '../../base/vectors.js';
import { type Bounds, centerOf, sizeOf } from '../../geometry/bounds.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import type { Frame } from '../frame.js';
import { depthAt, distanceTo } from './view-depth.js';

/** How many of a pixel's nearest fragments are kept in order. */
const MOVING_LENGTH = 4;
const STILL_LENGTH = 16;
/** The words that a pixel has beside its list, as in shaders/raster/fragment-lists.wgsl. */
const OTHER_WORDS = 6;
const KEYS = 2 ** 20;
/** What every device can bind. */
const LARGEST_BUFFER = 2 ** 27;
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
  buffer!: GPUBuffer;
  /** Left, top, width and height, in pixels. */
  bands: Vec4[] = [];
  /** The first seven fields of `Lists`. */
  readonly layout = new Uint32Array(7);
  /** Views share a buffer, since each leaves it zeroed. */
  readonly #resources: ResourceScope;
  bytes = 0;

  constructor(
    private readonly gpu: Gpu,
    onError: (error: unknown) => void,
  ) {
    this.#resources = new ResourceScope(gpu, onError);
  }

  cover(frame: Frame, bounds: Bounds): void {
    const { view, targets } = frame;
    const [left, top, right, bottom] = view.extentOf(bounds, [0, 0, 1, 1]).map((edge, i) => {
      const size = i % 2 ? targets.height : targets.width;
      return Math.min(Math.max(Math.round(edge * size) + (i < 2 ? -MARGIN : MARGIN), 0), size);
    });
    this.bands = [];
    if (right <= left || bottom <= top) return;

    const length = view.still ? STILL_LENGTH : MOVING_LENGTH;
    const columns = roundUp(right - left, 4);
    const rowBytes = columns * (OTHER_WORDS + length) * 4;
    this.#reserve(frame, rowBytes * roundUp(bottom - top, 2), rowBytes * 2);
    const rows = Math.min(2 * Math.floor(this.bytes / rowBytes / 2), roundUp(bottom - top, 2));
    for (let y = top; y < bottom; y += rows) {
      this.bands.push([left, y, right - left, Math.min(rows, bottom - y)]);
    }
    const [farthest, nearest] = depthBitsOf(bounds, frame);
    const keyScale = Math.min(KEYS / (nearest - farthest), 1);
    this.layout.set([left, top, columns, rows, length, farthest, bitsOf(keyScale)]);
  }

  release(): void {
    this.#resources.release();
    this.bytes = 0;
  }

  /** It grows by doubling, but no further than a moving frame can need. */
  #reserve({ targets: { width, height } }: Frame, wanted: number, least: number): void {
    const { gpu } = this;
    const whole = roundUp(width, 4) * roundUp(height, 2) * (OTHER_WORDS + MOVING_LENGTH) * 4;
    const most = Math.min(Math.max(whole, least), LARGEST_BUFFER);
    const bytes = Math.min(Math.max(2 ** Math.ceil(Math.log2(wanted)), this.bytes), most);
    if (bytes === this.bytes) return;
    this.bytes = bytes;
    this.buffer = this.#resources.renew(() =>
      this.#resources.hold(`fragment lists ${bytes}`, () => {
        const buffer = gpu.storageBuffer('fragment lists', bytes);
        return { buffer, bytes, destroy: () => buffer.destroy() };
      }),
    ).buffer;
  }
}
