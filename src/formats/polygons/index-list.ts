import type { Reading } from '../reading.js';
import { PagedList } from './paged-list.js';

const PAGE_BITS = 12;
const PAGE_SIZE = 2 ** PAGE_BITS;
/** More would not fit in one read of a word, from a bit inside a byte. */
const MOST_PACKED_BITS = 25;
/** A small file would only lose time by packing. */
const PLAIN_PAGES = 8;

/** Entry i is `lowest + i * step`, plus the i-th field of so many `bits`. */
interface Page {
  /** The entries, if they are not packed. */
  values: Int32Array | undefined;
  view: DataView;
  lowest: number;
  step: number;
  bits: number;
  mask: number;
}

const NO_FIELDS = new DataView(new ArrayBuffer(4));

function unpacked(values: Int32Array): Page {
  return { values, view: NO_FIELDS, lowest: -1, step: 0, bits: 0, mask: 0 };
}

function packed(values: Int32Array): Page {
  const first = values[0];
  const step = values[1] - first;
  let even = 2;
  while (even < PAGE_SIZE && values[even] === first + even * step) even++;
  if (even === PAGE_SIZE && step >= 0) {
    return { values: undefined, view: NO_FIELDS, lowest: first, step, bits: 0, mask: 0 };
  }
  let lowest = first;
  let highest = first;
  for (let i = 1; i < PAGE_SIZE; i++) {
    lowest = Math.min(lowest, values[i]);
    highest = Math.max(highest, values[i]);
  }
  const bits = 32 - Math.clz32(highest - lowest);
  if (bits > MOST_PACKED_BITS) return unpacked(values.slice());
  const view = new DataView(new ArrayBuffer((PAGE_SIZE * bits) / 8 + 4));
  for (let i = 0, word = 0, filled = 0, at = 0; i < PAGE_SIZE; i++) {
    const field = values[i] - lowest;
    word |= field << filled;
    if ((filled += bits) < 32) continue;
    view.setInt32(at, word, true);
    at += 4;
    filled -= 32;
    word = field >>> (bits - filled);
  }
  return { values: undefined, view, lowest, step: 0, bits, mask: (1 << bits) - 1 };
}

/**
 * A list of 32-bit integers. Those that follow each other in a mesh are mostly alike, so each full
 * page keeps only the bits in which its own differ.
 */
export class IndexList extends PagedList<Page> {
  length = 0;
  /** The values of the last page. */
  readonly #open = new Int32Array(PAGE_SIZE);
  /** The page that `set` last unpacked, and all that it has. */
  #edited?: { page: number; values: Int32Array };
  readonly #everEdited = new Set<number>();

  constructor(context: Reading) {
    super(context, PAGE_SIZE);
    this.pages.push(unpacked(this.#open));
  }

  get(index: number): number {
    const page = this.pages[index >>> PAGE_BITS];
    const at = index & (PAGE_SIZE - 1);
    if (page.values !== undefined) return page.values[at];
    const { view, lowest, step, bits, mask } = page;
    const bit = at * bits;
    return (lowest + at * step + ((view.getInt32(bit >>> 3, true) >>> (bit & 7)) & mask)) | 0;
  }

  push(value: number): void {
    this.#open[this.length & (PAGE_SIZE - 1)] = value;
    if ((++this.length & (PAGE_SIZE - 1)) > 0) return;
    const last = this.pages.push(this.pages.at(-1)!) - 2;
    this.#replace(last, last < PLAIN_PAGES ? unpacked(this.#open.slice()) : packed(this.#open));
  }

  set(index: number, value: number): void {
    const page = index >>> PAGE_BITS;
    (this.pages[page].values ?? this.#unpack(page))[index & (PAGE_SIZE - 1)] = value;
  }

  /** Gives a function from an index to a number that no entry from there on is below. */
  floors(): (index: number) => number {
    const floors = this.pages.map(({ lowest }) => lowest);
    floors[floors.length - 1] = Math.min(...this.#open.subarray(0, this.length % PAGE_SIZE));
    for (let page = floors.length - 2; page >= 0; page--) {
      floors[page] = Math.min(floors[page], floors[page + 1]);
    }
    return (index) => floors[index >>> PAGE_BITS];
  }

  /** A page is packed again when another is edited, but only once, as edits may go to and fro. */
  #unpack(page: number): Int32Array {
    const values = new Int32Array(PAGE_SIZE);
    for (let i = 0; i < PAGE_SIZE; i++) values[i] = this.get(page * PAGE_SIZE + i);
    if (this.#edited) this.#replace(this.#edited.page, packed(this.#edited.values));
    this.#edited = this.#everEdited.has(page) ? undefined : { page, values };
    this.#everEdited.add(page);
    this.#replace(page, unpacked(values));
    return values;
  }

  #replace(index: number, page: Page): void {
    this.own(index, page.bits > 0 ? page.view : page.values);
    this.pages[index] = page;
  }
}
