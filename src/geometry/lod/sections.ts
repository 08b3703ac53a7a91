// Takes a mesh apart into patches that workers can simplify by themselves.
import { inBlocks, type Sliced } from '../../base/sliced.js';
import { ATTRIBUTE_NAMES, type AttributeName, VERTEX_ATTRIBUTES } from '../attributes.js';
import { sizeOf } from '../bounds.js';
import { type Mesh, pivotOf, triangleCountOf, vertexCountOf } from '../mesh.js';
import { gather, offsetOf, type Patch, type Renumbering, strideOf } from './patch.js';

const GRID_BITS = 6;
const GRID_SIDE = 2 ** GRID_BITS;

/** Each cell number along an axis, with its bits three apart. */
const SPREAD = Uint32Array.from({ length: GRID_SIDE }, (_, cell) => {
  let spread = 0;
  for (let bit = 0; bit < GRID_BITS; bit++) spread |= ((cell >> bit) & 1) << (3 * bit);
  return spread;
});

export function attributesOf(mesh: Mesh): AttributeName[] {
  return ATTRIBUTE_NAMES.filter((name) => mesh.attributes[name]);
}

/** The mesh's triangles along a Morton curve, so that those of any run lie close together. */
export function* mortonOrder(mesh: Mesh): Sliced<Uint32Array> {
  const { indices, attributes, bounds } = mesh;
  const { position } = attributes;
  const [x, y, z] = bounds.min;
  const scale = (GRID_SIDE - 0.5) / Math.max(...sizeOf(bounds));
  const cellOf = (triangle: number): number => {
    const at = 3 * (indices ? indices[triangle * 3] : triangle * 3);
    return (
      SPREAD[((position[at] - x) * scale) & (GRID_SIDE - 1)] |
      (SPREAD[((position[at + 1] - y) * scale) & (GRID_SIDE - 1)] << 1) |
      (SPREAD[((position[at + 2] - z) * scale) & (GRID_SIDE - 1)] << 2)
    );
  };
  const order = new Uint32Array(triangleCountOf(mesh));
  const starts = new Uint32Array(GRID_SIDE ** 3 + 1);
  yield* inBlocks(order.length, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) starts[cellOf(triangle) + 1]++;
  });
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  yield* inBlocks(order.length, (start, end) => {
    for (let triangle = start; triangle < end; triangle++)
      order[starts[cellOf(triangle)]++] = triangle;
  });
  return order;
}

/** These triangles of a mesh, or all of them. Positions are measured from its pivot, as on the GPU. */
export function patchOf(mesh: Mesh, renumbering: Renumbering, triangles?: Uint32Array): Patch {
  const indices = new Uint32Array(3 * (triangles?.length ?? triangleCountOf(mesh)));
  const source = mesh.indices;
  for (let at = 0; at < indices.length; at += 3) {
    const first = triangles ? triangles[at / 3] * 3 : at;
    for (let k = 0; k < 3; k++) indices[at + k] = source ? source[first + k] : first + k;
  }
  const used = renumbering.apply(indices, vertexCountOf(mesh));
  const attributes = attributesOf(mesh);
  const stride = strideOf(attributes);
  const vertices = new Float32Array(used.length * stride);
  for (const name of attributes) {
    const out = vertices.subarray(offsetOf(attributes, name));
    gather(mesh.attributes[name]!, VERTEX_ATTRIBUTES[name].components, used, out, stride);
  }
  const pivot = pivotOf(mesh) ?? [0, 0, 0];
  // The sine of a full turn is not quite 0, which leaves many a round thing with an open seam.
  const nothing = Math.max(...sizeOf(mesh.bounds)) * 2 ** -26;
  for (let at = 0; at < vertices.length; at += stride) {
    for (let axis = 0; axis < 3; axis++) {
      const value = vertices[at + axis] - pivot[axis];
      vertices[at + axis] = Math.abs(value) < nothing ? 0 : value;
    }
  }
  return { vertices, indices };
}
