import { runToEnd } from '../base/sliced.js';
import { boundsOfPositions } from './bounds.js';
import { allocateIndices, vertexCountOf, type Mesh } from './mesh.js';
import { attempt, refuse, type Result } from './result.js';
import { readMesh } from './validate.js';
import { selectVertices } from './vertices.js';

/** A mesh of only the vertices that `corners` lists, numbered as they first appear. */
export function compact(mesh: Mesh, corners: readonly number[]): Mesh {
  const renumbered = new Int32Array(vertexCountOf(mesh)).fill(-1);
  const sources: number[] = [];
  for (const vertex of corners) {
    if (renumbered[vertex] < 0) renumbered[vertex] = sources.push(vertex) - 1;
  }
  const result = runToEnd(selectVertices(mesh, sources));
  result.indices = allocateIndices(corners.length, sources.length);
  result.indices.set(corners.map((vertex) => renumbered[vertex]));
  result.bounds = boundsOfPositions(result.attributes.position);
  delete result.submeshes;
  return result;
}

/** One submesh, or all that share a name, as a mesh of its own that can take its own material. */
export function extractSubmesh(mesh: Mesh, submesh: string | number): Result<Mesh> {
  return attempt(() => {
    const source = readMesh(mesh);
    const { submeshes = [], indices } = source;
    const corners = submeshes
      .filter(({ name }, index) => submesh === (typeof submesh === 'string' ? name : index))
      .flatMap(({ start, count }) =>
        Array.from({ length: count }, (_, i) => indices?.[start + i] ?? start + i),
      );
    if (corners.length === 0) {
      const known = submeshes.map(({ name }, index) => name ?? index).join(', ');
      refuse('submesh', submesh, `must be one of the mesh's submeshes: ${known || 'it has none'}`);
    }
    return compact(source, corners);
  });
}
