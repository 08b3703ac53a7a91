import type { ReadContext } from '../model-reader.js';

type Storage = Float32ArrayConstructor | Float64ArrayConstructor | Int32ArrayConstructor;

const PAGE_BITS = 12;
const PAGE_SIZE = 2 ** PAGE_BITS;

/** Grows a page at a time, so it is never copied and is held to the limit on decoded bytes. */
export class NumberList {
  length = 0;
  /** All of its room, if that was set aside. A mesh takes this over, which ends the list. */
  block?: Float32Array;
  readonly #pages: InstanceType<Storage>[] = [];

  constructor(
    private readonly storage: Storage,
    private readonly context: ReadContext,
  ) {}

  /** For an empty list that will get just so many numbers, which one mesh then takes in their order. */
  setAside(length: number): void {
    if (this.storage !== Float32Array) return;
    this.context.reserve(length * 4);
    this.block = new Float32Array(length);
    for (let at = 0; at < length; at += PAGE_SIZE) {
      this.#pages.push(this.block.subarray(at, at + PAGE_SIZE) as InstanceType<Storage>);
    }
  }

  get(index: number): number {
    return this.#pages[index >>> PAGE_BITS][index & (PAGE_SIZE - 1)];
  }

  set(index: number, value: number): void {
    this.#pages[index >>> PAGE_BITS][index & (PAGE_SIZE - 1)] = value;
  }

  push(value: number): void {
    if (this.length === this.#pages.length * PAGE_SIZE) {
      this.context.reserve(PAGE_SIZE * this.storage.BYTES_PER_ELEMENT);
      this.#pages.push(new this.storage(PAGE_SIZE));
    }
    this.set(this.length++, value);
  }
}
