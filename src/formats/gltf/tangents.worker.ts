import { runToEnd } from '../../base/sliced.js';
import { serve } from '../../base/worker-server.js';
import { vertexCountOf, type Indices, type Mesh } from '../../geometry/mesh.js';
import { withTangents } from '../../geometry/mikktspace.js';

export interface Tangents {
  tangent: Float32Array;
  /** If vertices had to be split: the vertex that each is a copy of, and the new indices. */
  split?: { sources: Uint32Array; indices: Indices };
}

serve((given: Mesh, transfer): Tangents => {
  const mesh = runToEnd(withTangents(given, 0));
  const tangent = mesh.attributes.tangent!;
  transfer.push(tangent.buffer);
  if (vertexCountOf(mesh) === vertexCountOf(given)) return { tangent };
  const indices = mesh.indices!;
  const sources = new Uint32Array(vertexCountOf(mesh));
  indices.forEach((vertex, corner) => (sources[vertex] = given.indices?.[corner] ?? corner));
  transfer.push(sources.buffer, indices.buffer);
  return { tangent, split: { sources, indices } };
});
