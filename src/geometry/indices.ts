import { vertexCountOf, type Indices, type Mesh } from './mesh.js';

/** A mesh without indices takes its vertices in order. */
export function indicesOf(mesh: Mesh): Indices {
  return mesh.indices ?? new Uint32Array(vertexCountOf(mesh)).map((_, vertex) => vertex);
}
