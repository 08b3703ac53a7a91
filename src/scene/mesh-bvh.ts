import { BOX_SIZE, refit, writeTriangleBoxes, type Bvh } from '../geometry/bvh/bvh.js';
import type { Mesh } from '../geometry/mesh.js';

/** Filled by `buildMeshBvhs`. */
export const meshBvhs = new WeakMap<Mesh, Bvh>();

/** Over the mesh at rest and in its own space, so it serves every instance, for picks and for tracing. */
export function meshBvhOf(mesh: Mesh): Bvh | undefined {
  return meshBvhs.get(mesh);
}

/** The mesh's BVH, fitted to vertices that have moved. */
export function refittedBvhOf(mesh: Mesh, positions: Float32Array): Bvh | undefined {
  const atRest = meshBvhs.get(mesh);
  if (!atRest) return undefined;
  const links = atRest.links.slice();
  const bvh = { bounds: new Float32Array(links.buffer), links, order: atRest.order };
  const boxes = new Float32Array(bvh.order.length * BOX_SIZE);
  refit(bvh, writeTriangleBoxes(boxes, positions, mesh.indices));
  return bvh;
}
