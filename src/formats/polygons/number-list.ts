import type { Reading } from '../reading.js';
import { PagedList } from './paged-list.js';

const PAGE_BITS = 12;
const PAGE_SIZE = 2 ** PAGE_BITS;

/** A list of 32-bit floats. */
export class NumberList extends PagedList<Float32Array> {
  length = 0;
  /** All of its room, if that was set aside. A mesh takes this over, which ends the list. */
  block?: Float32Array;

  constructor(context: Reading) {
    super(context, PAGE_SIZE);
  }

  /** For an empty list that will get just so many numbers, which one mesh then takes in their order. */
  setAside(length: number): void {
    this.context.reserve(length * 4);
    this.block = new Float32Array(length);
    for (let at = 0; at < length; at += PAGE_SIZE) {
      this.pages.push(this.block.subarray(at, at + PAGE_SIZE));
    }
  }

  get(index: number): number {
    return this.pages[index >>> PAGE_BITS][index & (PAGE_SIZE - 1)];
  }

  set(index: number, value: number): void {
    this.pages[index >>> PAGE_BITS][index & (PAGE_SIZE - 1)] = value;
  }

  push(value: number): void {
    if (this.length === this.pages.length * PAGE_SIZE) {
      const page = new Float32Array(PAGE_SIZE);
      this.own(this.pages.push(page) - 1, page);
    }
    this.set(this.length++, value);
  }
}
