import { IndexList } from './index-list.js';
import { free } from './paged-list.js';
import type { Polygons } from './polygons.js';

/** Looking further would take quadratic time at the tip of a cone. A miss only costs a vertex. */
const MAX_STEPS = 32;

/** Numbers the corners so that those of one position that are `alike` share a number. */
export class CornerTable {
  /** For each position, 1 + its latest number. */
  readonly #latest: Int32Array;
  /** For each number, how far back the one before it at its position is, or 0. */
  readonly #earlier: IndexList;
  #first = 0;

  /** `alike` compares the corner that is being numbered with the first that got a number. */
  constructor(
    private readonly polygons: Polygons,
    private readonly alike: (number: number) => boolean,
  ) {
    const { context, positions } = polygons;
    context.reserve((positions.length / 3) * 4);
    this.#latest = new Int32Array(positions.length / 3);
    this.#earlier = new IndexList(context);
  }

  /** How many numbers it has given. */
  get length(): number {
    return this.#earlier.length;
  }

  numberAt(position: number): number {
    const latest = this.#latest[position] - 1;
    const known = latest >= this.#first;
    for (let number = latest, step = 0; known && step < MAX_STEPS; step++) {
      if (this.alike(number)) return number;
      const back = this.#earlier.get(number);
      if (back === 0) break;
      number -= back;
    }
    const number = this.#earlier.length;
    this.#earlier.push(known ? number - latest : 0);
    this.#latest[position] = number + 1;
    return number;
  }

  /** Later corners share no number with earlier ones. */
  restart(): void {
    this.#earlier.release((this.#first = this.length));
  }

  release(): void {
    this.#earlier.release();
    this.polygons.context.reserve(-this.#latest.byteLength);
    free(this.#latest);
  }
}
