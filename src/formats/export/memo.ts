import { entryOf } from '../../base/maps.js';

/** Lets a writer make each thing once, however many parts of the scene share it. */
export class Memo {
  readonly #kinds = new Map<string, Map<unknown, unknown>>();

  once<Result>(kind: string, key: unknown, make: () => Result): Result {
    const known = entryOf(this.#kinds, kind, () => new Map<unknown, unknown>());
    if (!known.has(key)) known.set(key, make());
    return known.get(key) as Result;
  }
}
