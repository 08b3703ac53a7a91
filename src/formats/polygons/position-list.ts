import type { Vec3 } from '../../base/vectors.js';
import {
  type Bounds,
  centerOf,
  emptyBounds,
  includePoint,
  isEmpty,
  sizeOf,
} from '../../geometry/bounds.js';
import type { Reading } from '../reading.js';
import { PagedList } from './paged-list.js';

/** In positions. A multiple of 3, so that a page never ends inside a run of lone triangles. */
const PAGE_SIZE = 3072;
/** How many pages show where a model lies, before any is rounded. */
const PAGES_OF_EVIDENCE = 16;
/** Content this many times its own size from the origin would lose its detail in floats. */
const FAR = 100;
/** A small file would only lose time by shrinking them. */
const PLAIN_PAGES = 4;
const ZERO: Vec3 = [0, 0, 0];

export type Precision = Float32ArrayConstructor | Float64ArrayConstructor;

/** A coordinate is `(value - shift[axis]) / divisor`. */
interface Page {
  values: Float32Array | Float64Array | Int32Array;
  shift: Vec3;
  divisor: number;
}

const pageOf = (values: Page['values'], shift = ZERO, divisor = 1): Page => ({
  values,
  shift,
  divisor,
});

/** Whether a position fits a float, with room for sums. */
export function fitsFloats(x: number, y: number, z: number): boolean {
  return Math.abs(x) + Math.abs(y) + Math.abs(z) < 1e37;
}

/** The centre of content that lies so many times its own size away, and otherwise zero. */
export function originFor(bounds: Bounds, far = FAR): Vec3 {
  const center = centerOf(bounds);
  const size = Math.hypot(...sizeOf(bounds));
  return !isEmpty(bounds) && size > 0 && Math.hypot(...center) > far * size ? center : [0, 0, 0];
}

function asFloats(values: Float64Array): Page | undefined {
  for (let i = 0; i < values.length; i++) if (Math.fround(values[i]) !== values[i]) return;
  return pageOf(new Float32Array(values));
}

/** Most exporters print a fixed number of decimals, so that the coordinates are integers in disguise. */
function asDecimals(values: Float64Array): Page | undefined {
  const bounds = emptyBounds();
  for (let i = 0; i < values.length; i += 3)
    includePoint(bounds, values[i], values[i + 1], values[i + 2]);
  const center = centerOf(bounds);
  const room = Math.min(
    4e9 / Math.max(...sizeOf(bounds)),
    1e15 / Math.max(...center.map(Math.abs)),
    1e22,
  );
  const divisor = Number(`1e${Math.floor(Math.log10(room))}`);
  const shift = center.map((middle) => -Math.round(middle * divisor)) as Vec3;
  const integers = new Int32Array(values.length);
  for (let i = 0; i < values.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) {
      integers[i + axis] = Math.floor(values[i + axis] * divisor + 0.5) + shift[axis];
      if ((integers[i + axis] - shift[axis]) / divisor !== values[i + axis]) return;
    }
  }
  return pageOf(integers, shift, divisor);
}

/** Positions. Doubles take the room of floats where that loses nothing, or nothing that a mesh keeps. */
export class PositionList extends PagedList<Page> {
  /** In numbers. */
  length = 0;
  /** All of its room, if that was set aside. A mesh takes this over, which ends the list. */
  block?: Float32Array;
  /** Says that no face needs doubles to be cut into triangles. It may be taken back for later ones. */
  mayRound = false;
  /** What rounded positions are measured from. */
  #anchor?: Vec3;
  readonly #seen = emptyBounds();
  #open: Page['values'] = new Float32Array();
  #filled = 0;

  constructor(
    context: Reading,
    private readonly precision: Precision,
  ) {
    super(context, PAGE_SIZE * 3);
  }

  /** For an empty list that will get just so many numbers, which one mesh then takes in their order. */
  setAside(length: number): void {
    if (this.precision !== Float32Array) return;
    this.context.reserve(length * 4);
    this.block = new Float32Array(length);
  }

  push(value: number): void {
    if (this.#filled === this.#open.length) this.#turnPage();
    this.#open[this.#filled++] = value;
    this.length++;
  }

  /** Writes a position to `out`, from `at` on. */
  read(position: number, out: Float64Array, at = 0): void {
    const page = (position / PAGE_SIZE) | 0;
    const { values, shift, divisor } = this.pages[page];
    const from = (position - page * PAGE_SIZE) * 3;
    out[at] = (values[from] - shift[0]) / divisor;
    out[at + 1] = (values[from + 1] - shift[1]) / divisor;
    out[at + 2] = (values[from + 2] - shift[2]) / divisor;
  }

  /** Adds to `bounds` the positions in a range that fit floats. Returns how many do not. */
  measure(bounds: Bounds, start: number, end: number): number {
    const point = new Float64Array(3);
    let unfit = 0;
    for (let position = start; position < end; position++) {
      this.read(position, point);
      if (fitsFloats(point[0], point[1], point[2]))
        includePoint(bounds, point[0], point[1], point[2]);
      else unfit++;
    }
    return unfit;
  }

  /** Call after the last `push`. */
  finish(): void {
    const last = this.pages.length - 1;
    if (this.#anchor && this.mayRound) this.#replace(last, this.#rounded(last, this.#anchor));
  }

  #turnPage(): void {
    const { pages, block, length } = this;
    this.#filled = 0;
    if (block) {
      pages.push(pageOf((this.#open = block.subarray(length, length + PAGE_SIZE * 3))));
    } else if (this.precision === Float32Array) {
      this.#replace(pages.length, pageOf((this.#open = new Float32Array(PAGE_SIZE * 3))));
    } else {
      if (length === 0) this.#open = new Float64Array(PAGE_SIZE * 3);
      else this.#shrinkLast();
      pages.push(pageOf(this.#open));
    }
  }

  #shrinkLast(): void {
    const count = this.pages.length;
    const values = this.#open as Float64Array;
    // The earlier pages are rounded too, so that equal positions stay equal.
    const first = this.#anchor ? count - 1 : 0;
    const anchor = this.mayRound && (this.#anchor ??= this.#findAnchor());
    if (anchor) {
      for (let page = first; page < count; page++) this.#replace(page, this.#rounded(page, anchor));
    } else {
      const smaller = count > PLAIN_PAGES ? (asFloats(values) ?? asDecimals(values)) : undefined;
      this.#replace(count - 1, smaller ?? pageOf(values.slice()));
    }
  }

  /** Takes in the last page. Gives nothing until the pages show where the model lies. */
  #findAnchor(): Vec3 | undefined {
    const count = this.pages.length;
    this.measure(this.#seen, (count - 1) * PAGE_SIZE, count * PAGE_SIZE);
    if (count < PAGES_OF_EVIDENCE || isEmpty(this.#seen) || !sizeOf(this.#seen).some(Boolean))
      return;
    // With this margin, a model that is near by now is sure to end so.
    return originFor(this.#seen, FAR / 2);
  }

  #rounded(page: number, anchor: Vec3): Page {
    const floats = new Float32Array(PAGE_SIZE * 3);
    const point = new Float64Array(3);
    for (let i = 0; i < PAGE_SIZE; i++) {
      this.read(page * PAGE_SIZE + i, point);
      for (let axis = 0; axis < 3; axis++) floats[i * 3 + axis] = point[axis] - anchor[axis];
    }
    return pageOf(floats, anchor.map((value) => 0 - value) as Vec3);
  }

  #replace(index: number, page: Page): void {
    this.own(index, page.values);
    this.pages[index] = page;
  }
}
