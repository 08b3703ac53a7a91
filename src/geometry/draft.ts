import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../base/vectors.js';
import { VERTEX_ATTRIBUTES } from './attributes.js';
import { boundsOfPositions } from './bounds.js';
import { allocateIndices, type Attributes, type Mesh, type Topology } from './mesh.js';

const DRAFTED = ['position', 'normal', 'tangent', 'uv0'] as const;

/** Collects the vertices and triangles of one shape. */
export class Draft {
  #vertexCount = 0;
  #capacity = 0;
  readonly #attributes = {} as Record<(typeof DRAFTED)[number], Float32Array>;
  readonly #indices: number[] = [];

  /**
   * Returns the vertex's index. `normal` and `alongU` may have any length and need not be at right
   * angles. No shape mirrors its image, so every tangent's w is 1.
   */
  vertex(position: Vec3, normal: Vec3, alongU: Vec3, uv: Vec2): number {
    if (this.#vertexCount === this.#capacity) this.#resize(this.#capacity * 2 || 64);
    const unit = vec3.normalize([0, 0, 0], normal);
    const tangent = vec3.scaleAndAdd([0, 0, 0], alongU, unit, -vec3.dot(alongU, unit));
    vec3.normalize(tangent, tangent);
    const index = this.#vertexCount++;
    const attributes = this.#attributes;
    for (let axis = 0; axis < 3; axis++) {
      // Adding 0 turns -0 into 0, so that equal points have equal bits.
      attributes.position[index * 3 + axis] = position[axis] + 0;
      attributes.normal[index * 3 + axis] = unit[axis] + 0;
      attributes.tangent[index * 4 + axis] = tangent[axis] + 0;
    }
    attributes.tangent[index * 4 + 3] = 1;
    attributes.uv0[index * 2] = uv[0];
    attributes.uv0[index * 2 + 1] = uv[1];
    return index;
  }

  triangle(a: number, b: number, c: number): void {
    this.#indices.push(a, b, c);
  }

  line(from: number, to: number): void {
    this.#indices.push(from, to);
  }

  /**
   * Joins rows of vertices, given top to bottom and left to right as seen from the front. A row
   * that is one short is an apex: each of its vertices tips one triangle.
   */
  grid(rows: readonly (readonly number[])[]): void {
    for (let row = 1; row < rows.length; row++) {
      const above = rows[row - 1];
      const below = rows[row];
      for (let i = 0; i < Math.max(above.length, below.length) - 1; i++) {
        if (above.length < below.length) this.triangle(above[i], below[i], below[i + 1]);
        else if (below.length < above.length) this.triangle(above[i], below[i], above[i + 1]);
        else {
          this.triangle(above[i], below[i], above[i + 1]);
          this.triangle(below[i], below[i + 1], above[i + 1]);
        }
      }
    }
  }

  finish(topology: Topology = 'triangles'): Mesh {
    this.#resize(this.#vertexCount);
    const indices = allocateIndices(this.#indices.length, this.#vertexCount);
    indices.set(this.#indices);
    const attributes: Attributes = { ...this.#attributes };
    return { topology, attributes, indices, bounds: boundsOfPositions(attributes.position) };
  }

  #resize(capacity: number): void {
    for (const name of DRAFTED) {
      const resized = new Float32Array(capacity * VERTEX_ATTRIBUTES[name].components);
      resized.set(this.#attributes[name]?.subarray(0, resized.length) ?? []);
      this.#attributes[name] = resized;
    }
    this.#capacity = capacity;
  }
}
