// A block holds meshlets of one mesh at several levels of detail, in rows of four 32-bit words, as
// shaders/culling/meshlets.wgsl reads them:
//
//   header      the box's centre, and the number of meshlets
//               the box's half size
//               a sphere around all the bounds of error
//   each chunk  the least error of its meshlets, and the greatest of their parents
//   each meshlet
//               the box's centre, and the error
//               the box's half size, and the parent's error
//               the sphere of the error, then that of the parent's
//               the first vertex's row, and the numbers of vertices and triangles
//   data        for each meshlet, a word for each triangle from the last to the first; then its vertices
import { type AttributeName, VERTEX_ATTRIBUTES } from '../attributes.js';

/** The most vertices of a meshlet, and the most triangles. */
export const MESHLET_SIZE = 128;
/** The meshlets of a chunk are passed over together when none of them has the right detail. */
export const CHUNK_SIZE = 32;
export const ROW_BYTES = 16;
/** A row's number and a count of up to `MESHLET_SIZE` share a word on the GPU. */
export const ROW_BITS = 25;
export const HEADER_ROWS = 3;
export const MESHLET_ROWS = 5;

/** A direction takes one word: ten bits for each axis, and two for a tangent's sign. */
export function isDirection(name: AttributeName): boolean {
  return name === 'normal' || name === 'tangent';
}

export function wordsOf(attributes: readonly AttributeName[]): number {
  return attributes.reduce(
    (sum, name) => sum + (isDirection(name) ? 1 : VERTEX_ATTRIBUTES[name].components),
    0,
  );
}

export function rowsOf(words: number): number {
  return Math.ceil(words / 4);
}

export function meshletCountOf(block: Uint32Array): number {
  return block[3];
}
