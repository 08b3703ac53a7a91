import { NumberList } from './number-list.js';
import { POSITION, type Polygons } from './polygons.js';

/** Looking further would take quadratic time at the tip of a cone. A miss only costs a vertex. */
const MAX_STEPS = 32;

/** Numbers the corners so that those of one position that are `alike` share a number. */
export class CornerTable {
  /** For each number, the first corner that got it. */
  readonly corners: NumberList;
  /** For each position, 1 + its latest number; for each number, 1 + the one before it there. */
  readonly #latest: Int32Array;
  readonly #earlier: NumberList;

  constructor(
    private readonly polygons: Polygons,
    private readonly alike: (entry: number, corner: number) => boolean,
  ) {
    const { context, faceEnds, positions } = polygons;
    // Without faces there are no corners to number.
    const count = faceEnds.length > 0 ? positions.length / 3 : 0;
    context.reserve(count * 4);
    this.#latest = new Int32Array(count);
    this.corners = new NumberList(Int32Array, context);
    this.#earlier = new NumberList(Int32Array, context);
  }

  numberOf(corner: number): number {
    const { corners, polygons } = this;
    const position = polygons.indexAt(corner, POSITION);
    let head = this.#latest[position];
    // After `clear`, a position may still point at a number that is gone or is another's now.
    if (head > corners.length) head = 0;
    if (head > 0 && polygons.indexAt(corners.get(head - 1), POSITION) !== position) head = 0;
    for (let link = head, step = 0; link > 0 && step < MAX_STEPS; step++) {
      if (this.alike(link - 1, corner)) return link - 1;
      link = this.#earlier.get(link - 1);
    }
    this.#earlier.push(head);
    corners.push(corner);
    this.#latest[position] = corners.length;
    return corners.length - 1;
  }

  clear(): void {
    this.corners.length = this.#earlier.length = 0;
  }
}
