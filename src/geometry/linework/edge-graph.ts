import { vec3 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import type { Mesh } from '../mesh.js';

/** Some of a mesh's edges as a graph. An end is an index in `ends`, so `end ^ 1` is the other end of its edge. */
export class EdgeGraph {
  readonly endsAt = new Map<number, number[]>();

  /** `ends` has two vertices for each edge. */
  constructor(
    private readonly mesh: Mesh,
    readonly ends: number[],
  ) {
    ends.forEach((vertex, end) => entryOf(this.endsAt, vertex, () => []).push(end));
  }

  pointAt(end: number): Vec3 {
    const { position } = this.mesh.attributes;
    const at = this.ends[end] * 3;
    return [position[at], position[at + 1], position[at + 2]];
  }

  /** How far a path turns that arrives at one end and leaves from another at the same vertex. */
  turn(arrival: number, departure: number): number {
    const [before, here] = [this.pointAt(arrival ^ 1), this.pointAt(arrival)];
    const after = this.pointAt(departure ^ 1);
    return vec3.angle(vec3.subtract(before, here, before), vec3.subtract(after, after, here));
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
    for (let end: number | undefined = start; end !== undefined;) {
      const arrival: number = end;
      path.push(arrival);
      taken[arrival >> 1] = 1;
      const next: number | undefined = this.endsAt
        .get(this.ends[arrival])!
        .find((other) => !taken[other >> 1] && this.turn(arrival, other) < mostTurn);
      end = next === undefined ? next : next ^ 1;
    }
    return path;
  }
}
