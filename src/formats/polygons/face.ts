import type { Sliced } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { triangulateFace } from '../../geometry/triangulate.js';
import { NORMAL, POSITION } from './corners.js';
import type { Batch, Polygons } from './polygons.js';

/** Ear clipping cannot be paused, and takes more than linear time on a tangled outline. */
const MAX_CLIPPED_CORNERS = 4096;
const CORNERS_BETWEEN_PAUSES = 4096;

/** A view of one face at a time. */
export class Face {
  index = 0;
  /** Its first corner, and how many it has. */
  start = 0;
  size = 0;
  /** Of unit length, or zero for a face without area. Set by `measure`. */
  readonly normal = new Float64Array(3);
  #points = new Float64Array(48);
  #work = 0;

  constructor(private readonly polygons: Polygons) {}

  moveTo(index: number): void {
    this.index = index;
    this.start = this.polygons.faceStart(index);
    this.size = this.polygons.faceEnds.get(index) - this.start;
  }

  /** Moves to each face of a batch in turn. */
  *visit({ runs }: Batch, work: () => void): Sliced {
    for (let run = 0; run < runs.length; run += 2) {
      for (let index = runs[run]; index < runs[run + 1]; index++) {
        this.moveTo(index);
        work();
        this.#work += this.size + 1;
        if (this.#work < CORNERS_BETWEEN_PAUSES) continue;
        this.#work = 0;
        yield;
      }
    }
  }

  get isFinite(): boolean {
    const { polygons, start } = this;
    if (polygons.allFinite) return true;
    for (let corner = start; corner < start + this.size; corner++) {
      if (!polygons.isFinite(polygons.indexAt(corner, POSITION))) return false;
    }
    return true;
  }

  get hasNormals(): boolean {
    const { polygons, start } = this;
    for (let corner = start; corner < start + this.size; corner++) {
      if (!polygons.hasDirection(polygons.indexAt(corner, NORMAL))) return false;
    }
    return this.size > 0;
  }

  /** Reads the corners' positions and finds the normal. The methods below need it first. */
  measure(): void {
    const { polygons, size, normal } = this;
    if (this.#points.length < size * 3) this.#points = new Float64Array(size * 6);
    const p = this.#points;
    for (let i = 0; i < size; i++) {
      polygons.positions.read(polygons.indexAt(this.start + i, POSITION), p, i * 3);
    }
    let x = 0;
    let y = 0;
    let z = 0;
    for (let a = 3, b = 6; b < size * 3; a += 3, b += 3) {
      x += this.#cross(0, a, b, 1, 2);
      y += this.#cross(0, a, b, 2, 0);
      z += this.#cross(0, a, b, 0, 1);
    }
    const length = Math.sqrt(x * x + y * y + z * z);
    normal[0] = x / length || 0;
    normal[1] = y / length || 0;
    normal[2] = z / length || 0;
  }

  /** The inner angle at a corner; above π where the face is concave. */
  angleAt(i: number): number {
    const p = this.#points;
    const next = ((i + 1) % this.size) * 3;
    const previous = ((i + this.size - 1) % this.size) * 3;
    let dot = 0;
    for (let axis = 0; axis < 3; axis++) {
      dot += (p[next + axis] - p[i * 3 + axis]) * (p[previous + axis] - p[i * 3 + axis]);
    }
    const angle = Math.atan2(this.#turnAt(i), dot) || 0;
    return angle < 0 ? angle + 2 * Math.PI : angle;
  }

  /** Whether the corners' normals point behind the face, so that its winding is the wrong one. */
  get facesAway(): boolean {
    const { polygons, start, normal } = this;
    let dot = 0;
    for (let corner = start; corner < start + this.size; corner++) {
      const at = polygons.indexAt(corner, NORMAL) * 3;
      for (let axis = 0; axis < 3; axis++) dot += polygons.normals.get(at + axis) * normal[axis];
    }
    return dot < 0;
  }

  /** Calls `emit` with the three corners of each triangle. */
  triangulate(emit: (a: number, b: number, c: number) => void): void {
    const { start, size } = this;
    let dents = 0;
    let hub = 0;
    for (let i = 0; size > 3 && i < size; i++) {
      // A repeated corner has no turn, and may hide a dent.
      if (this.#turnAt(i) > 0) continue;
      dents++;
      hub = i;
    }
    if (dents > 1 && size <= MAX_CLIPPED_CORNERS) {
      const points = Array.from(
        { length: size },
        (_, i) => [...this.#points.subarray(i * 3, i * 3 + 3)] as Vec3,
      );
      const corners = triangulateFace(points);
      for (let i = 0; i < corners.length; i += 3) {
        emit(start + corners[i], start + corners[i + 1], start + corners[i + 2]);
      }
      this.#work += size * size;
      return;
    }
    if (dents > 1) {
      const cause = `a face of more than ${MAX_CLIPPED_CORNERS} corners was filled as if convex`;
      this.polygons.context.warn('repaired', cause);
    }
    // All of a face with one dent can be seen from that dent.
    for (let i = hub + 1; i < hub + size - 1; i++) {
      emit(start + hub, start + (i % size), start + ((i + 1) % size));
    }
  }

  /** One component of the cross product of the edges from `origin` to `a` and to `b`. */
  #cross(origin: number, a: number, b: number, u: number, v: number): number {
    const p = this.#points;
    return (
      (p[a + u] - p[origin + u]) * (p[b + v] - p[origin + v]) -
      (p[a + v] - p[origin + v]) * (p[b + u] - p[origin + u])
    );
  }

  /** Positive at a convex corner. */
  #turnAt(i: number): number {
    const { normal, size } = this;
    const next = ((i + 1) % size) * 3;
    const previous = ((i + size - 1) % size) * 3;
    return (
      this.#cross(i * 3, next, previous, 1, 2) * normal[0] +
      this.#cross(i * 3, next, previous, 2, 0) * normal[1] +
      this.#cross(i * 3, next, previous, 0, 1) * normal[2]
    );
  }
}
