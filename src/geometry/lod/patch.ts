import type { Vec4 } from '../../base/vectors.js';
import { type AttributeName, VERTEX_ATTRIBUTES } from '../attributes.js';

/** How far a level of detail strays from the full mesh, and a sphere that holds where it does. */
export interface LodBound {
  error: number;
  sphere: Vec4;
}

/** Some triangles of a mesh with vertices of their own, each with all its attributes in a row. */
export interface Patch {
  vertices: Float32Array;
  indices: Uint32Array;
  /** Absent at full detail. */
  bound?: LodBound;
}

/** How many numbers a patch has for each vertex. */
export function strideOf(attributes: readonly AttributeName[]): number {
  return attributes.reduce((sum, name) => sum + VERTEX_ATTRIBUTES[name].components, 0);
}

/** Where an attribute starts among a vertex's numbers. */
export function offsetOf(attributes: readonly AttributeName[], name: AttributeName): number {
  return strideOf(attributes.slice(0, attributes.indexOf(name)));
}

export function trianglesIn(patches: readonly { indices: ArrayLike<number> }[]): number {
  return patches.reduce((sum, { indices }) => sum + indices.length / 3, 0);
}

/** Numbers the vertices that a few triangles use, in time that does not depend on the rest. */
export class Renumbering {
  /** One more than each vertex's new number. All zero between calls. */
  #numbers = new Uint32Array(0);

  /** Changes `indices` in place, and returns the old number of each new one. */
  apply(indices: Uint32Array, vertexCount: number): Uint32Array {
    if (this.#numbers.length < vertexCount) this.#numbers = new Uint32Array(vertexCount);
    const numbers = this.#numbers;
    const used = new Uint32Array(Math.min(indices.length, vertexCount));
    let count = 0;
    for (let i = 0; i < indices.length; i++) {
      const vertex = indices[i];
      if (numbers[vertex] === 0) {
        used[count] = vertex;
        numbers[vertex] = ++count;
      }
      indices[i] = numbers[vertex] - 1;
    }
    for (let i = 0; i < count; i++) numbers[used[i]] = 0;
    return used.subarray(0, count);
  }
}

/** Copies `width` numbers for each of these vertices to `out`, whose vertices are `stride` apart. */
export function gather(
  from: Float32Array,
  width: number,
  vertices: Uint32Array,
  out: Float32Array = new Float32Array(vertices.length * width),
  stride = width,
): Float32Array {
  for (let i = 0; i < vertices.length; i++) {
    const start = vertices[i] * width;
    for (let k = 0; k < width; k++) out[i * stride + k] = from[start + k];
  }
  return out;
}
