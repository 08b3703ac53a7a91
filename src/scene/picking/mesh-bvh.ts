import { TimeSlicer } from '../../base/time-slicer.js';
import { buildBvhInBackground } from '../../geometry/bvh/background.js';
import { BOX_SIZE, refit, writeTriangleBoxes, type Bvh } from '../../geometry/bvh/bvh.js';
import type { Mesh } from '../../geometry/mesh.js';
import { triangleCountOf } from '../snapshot.js';

/** Testing every triangle of a smaller mesh takes a few microseconds. */
const FEWEST_TRIANGLES = 128;
/** Triangles between two looks at the clock. */
const BATCH = 16384;

const built = new WeakMap<Mesh, Bvh>();
const building = new WeakMap<Mesh, Promise<unknown>>();

/** Over the mesh at rest and in its own space, so it serves every node that shows the mesh. */
export function meshBvhOf(mesh: Mesh): Bvh | undefined {
  return built.get(mesh);
}

/** The mesh's BVH, fitted to vertices that have moved. */
export function refittedBvhOf(mesh: Mesh, positions: Float32Array): Bvh | undefined {
  const atRest = built.get(mesh);
  if (!atRest) return undefined;
  const links = atRest.links.slice();
  const bvh = { bounds: new Float32Array(links.buffer), links, order: atRest.order };
  const boxes = new Float32Array(bvh.order.length * BOX_SIZE);
  refit(bvh, writeTriangleBoxes(boxes, positions, mesh.indices));
  return bvh;
}

/** Builds those that are missing, the largest first. */
export async function buildMeshBvhs(meshes: Iterable<Mesh>): Promise<void> {
  const slicer = new TimeSlicer();
  await slicer.pause();
  const large = [...new Set(meshes)].filter((mesh) => triangleCountOf(mesh) >= FEWEST_TRIANGLES);
  large.sort((a, b) => triangleCountOf(b) - triangleCountOf(a));
  for (const mesh of large) {
    if (building.has(mesh)) continue;
    let start!: (build: Promise<unknown>) => void;
    building.set(mesh, new Promise((resolve) => (start = resolve)));
    const count = triangleCountOf(mesh);
    const boxes = new Float32Array(count * BOX_SIZE);
    for (let done = 0; done < count; done += BATCH) {
      const end = Math.min(done + BATCH, count);
      writeTriangleBoxes(boxes, mesh.attributes.position, mesh.indices, done, end);
      if (slicer.due) await slicer.pause();
    }
    // Picks stay right without a BVH, so a failed build costs only speed.
    start(
      buildBvhInBackground(boxes).then(
        (bvh) => built.set(mesh, bvh),
        () => building.delete(mesh),
      ),
    );
  }
  await Promise.all(large.map((mesh) => building.get(mesh)));
}
