import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { vertexCountOf, type Mesh } from '../mesh.js';

const inward: Vec3 = [0, 0, 0];
const outward: Vec3 = [0, 0, 0];

/** Some of a mesh's edges as a graph. An end is an index in `ends`, so `end ^ 1` is the other end of its edge. */
export class EdgeGraph {
  /** The ends at each vertex are linked in rising order. A scan may have millions. */
  readonly #firstAt: Int32Array;
  readonly #next: Int32Array;

  /** `ends` has two vertices for each edge. */
  constructor(
    private readonly mesh: Mesh,
    readonly ends: number[],
  ) {
    this.#firstAt = new Int32Array(vertexCountOf(mesh)).fill(-1);
    this.#next = new Int32Array(ends.length);
    for (let end = ends.length - 1; end >= 0; end--) {
      this.#next[end] = this.#firstAt[ends[end]];
      this.#firstAt[ends[end]] = end;
    }
  }

  /** For each vertex that has any, the ends at it. */
  *junctions(): Generator<number[]> {
    for (const first of this.#firstAt) {
      const here: number[] = [];
      for (let end = first; end >= 0; end = this.#next[end]) here.push(end);
      if (here.length > 0) yield here;
    }
  }

  pointAt(end: number): Vec3 {
    const { position } = this.mesh.attributes;
    const at = this.ends[end] * 3;
    return [position[at], position[at + 1], position[at + 2]];
  }

  /** How far a path turns that arrives at one end and leaves from another at the same vertex. */
  turn(arrival: number, departure: number): number {
    const { ends, mesh } = this;
    const { position } = mesh.attributes;
    for (let axis = 0; axis < 3; axis++) {
      const here = position[ends[arrival] * 3 + axis];
      inward[axis] = here - position[ends[arrival ^ 1] * 3 + axis];
      outward[axis] = position[ends[departure ^ 1] * 3 + axis] - here;
    }
    return vec3.angle(inward, outward);
  }

  /** Divides the edges into paths that never turn as far as `mostTurn`. Each has one end at each of its vertices. */
  *paths(mostTurn: number): Generator<number[]> {
    const taken = new Uint8Array(this.ends.length / 2);
    for (let edge = 0; edge < taken.length; edge++) {
      if (taken[edge]) continue;
      const back = this.#follow(edge * 2, taken, mostTurn).reverse();
      yield back.concat(this.#follow(edge * 2 + 1, taken, mostTurn));
    }
  }

  /** The ends that a path arrives at, from `start` on, for as long as it turns gently onto new edges. */
  #follow(start: number, taken: Uint8Array, mostTurn: number): number[] {
    const path: number[] = [];
    for (let arrival = start; arrival >= 0;) {
      path.push(arrival);
      taken[arrival >> 1] = 1;
      let next = this.#firstAt[this.ends[arrival]];
      while (next >= 0 && (taken[next >> 1] || !(this.turn(arrival, next) < mostTurn)))
        next = this.#next[next];
      arrival = next < 0 ? next : next ^ 1;
    }
    return path;
  }
}
