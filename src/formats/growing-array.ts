import type { Reading } from './reading.js';

/** A typed array that doubles as it fills, held to the limit on decoded bytes. */
export class GrowingArray<Numbers extends Float32Array | Int32Array> {
  length = 0;
  /** Longer than `length`, and replaced as it grows. */
  values: Numbers;

  constructor(
    private readonly storage: new (length: number) => Numbers,
    private readonly reading: Reading,
  ) {
    this.values = new storage(0);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.#grow();
    this.values[this.length++] = value;
  }

  pushAll(values: Iterable<number>): void {
    for (const value of values) this.push(value);
  }

  /** Gives what it holds, and keeps its room for the next use. */
  take(): Numbers {
    this.reading.reserve(this.length * 4);
    const taken = this.values.slice(0, this.length) as Numbers;
    this.length = 0;
    return taken;
  }

  #grow(): void {
    const length = Math.max(16, this.length * 2);
    this.reading.check('maxDecodedBytes', length * 4);
    const values = new this.storage(length);
    values.set(this.values);
    this.values = values;
  }
}
