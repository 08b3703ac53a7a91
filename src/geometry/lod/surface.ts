import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { AttributeName } from '../attributes.js';
import { offsetOf, type Patch, strideOf } from './patch.js';

/** Bounds the search for a twin at a point where very many vertices meet. */
const MOST_COMPARED = 32;

const UV_SETS: AttributeName[] = ['uv0', 'uv1', 'uv2', 'uv3'];

/** Patches welded into one, with what the simplifier must know of each point. */
export class Surface {
  readonly stride: number;
  readonly vertices: Float32Array;
  /** For each patch, its triangles among `vertices`. */
  readonly indices: Uint32Array[];
  /** For each vertex, the first one at the same position. That one stands for the point. */
  readonly pointOf: Uint32Array;
  /** Where the UV sets start among a vertex's numbers. */
  readonly uvOffsets: number[];
  /** By point: whether it is on an open edge, and whether texture coordinates jump there. */
  readonly onBorder: Uint8Array;
  readonly onSeam: Uint8Array;

  constructor(
    readonly attributes: AttributeName[],
    patches: Patch[],
  ) {
    this.stride = strideOf(attributes);
    this.uvOffsets = UV_SETS.filter((name) => attributes.includes(name)).map((name) =>
      offsetOf(attributes, name),
    );
    this.vertices = new Float32Array(patches.reduce((sum, it) => sum + it.vertices.length, 0));
    let length = 0;
    const firstVertices = patches.map(({ vertices }) => {
      this.vertices.set(vertices, length);
      length += vertices.length;
      return (length - vertices.length) / this.stride;
    });
    this.pointOf = MeshoptSimplifier.generatePositionRemap(this.vertices, this.stride);
    this.onSeam = new Uint8Array(this.pointOf.length);
    const twins = this.#findTwins();
    this.indices = patches.map(({ indices }, patch) =>
      indices.map((vertex) => twins[firstVertices[patch] + vertex]),
    );
    this.onBorder = this.#findBorders();
  }

  #agree(a: number, b: number, start: number, end: number): boolean {
    const { vertices, stride } = this;
    for (let k = start; k < end; k++) {
      if (vertices[a * stride + k] !== vertices[b * stride + k]) return false;
    }
    return true;
  }

  /** For each vertex, the first that equals it. Marks the seams on the way. */
  #findTwins(): Uint32Array {
    const { pointOf, stride } = this;
    const twins = new Uint32Array(pointOf.length);
    // Links the different vertices at a point. Vertex 0 is never linked to, so 0 ends a list.
    const next = new Uint32Array(pointOf.length);
    for (let vertex = 0; vertex < twins.length; vertex++) {
      const point = pointOf[vertex];
      let other = point;
      for (let tries = 1; !this.#agree(vertex, other, 3, stride) && other !== vertex; tries++) {
        other = (tries < MOST_COMPARED && next[other]) || vertex;
      }
      twins[vertex] = other;
      if (other !== vertex || vertex === point) continue;
      next[vertex] = next[point];
      next[point] = vertex;
      if (this.uvOffsets.some((at) => !this.#agree(vertex, point, at, at + 2)))
        this.onSeam[point] = 1;
    }
    return twins;
  }

  /**
   * Around an inner point, each neighbour comes once after it and once before it in a triangle.
   * So a sum of their hashes with those signs is zero there, and almost never on an open edge.
   */
  #findBorders(): Uint8Array {
    const { pointOf } = this;
    const hash = (point: number): number => {
      const mixed = Math.imul(point + 1, 0x9e3779b1);
      return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
    };
    const sums = new Int32Array(pointOf.length);
    for (const indices of this.indices) {
      for (let corner = 0; corner < indices.length; corner++) {
        const from = pointOf[indices[corner]];
        const to = pointOf[indices[corner % 3 === 2 ? corner - 2 : corner + 1]];
        sums[from] += hash(to);
        sums[to] -= hash(from);
      }
    }
    const onBorder = new Uint8Array(sums.length);
    for (let point = 0; point < sums.length; point++) onBorder[point] = Number(sums[point] !== 0);
    return onBorder;
  }
}
