import { lazy } from '../../base/lazy.js';
import { forEach, type Sliced } from '../../base/sliced.js';
import { allocateIndices, cornerCountOf, vertexCountOf, type Mesh } from '../../geometry/mesh.js';
import { withTangents } from '../../geometry/mikktspace.js';
import { selectVertices } from '../../geometry/vertices.js';
import { inBackground, type ReadContext } from '../model-reader.js';
import type { Geometry } from './meshes.js';

/** From here on, the work is worth the start of a worker. */
const WORKER_CORNERS = 300_000;

/** Many primitives may each use a little of one big accessor, and must not each pay for it all. */
function* withoutUnusedVertices(mesh: Mesh): Sliced<Mesh> {
  const { indices } = mesh;
  if (!indices || indices.length >= vertexCountOf(mesh)) return mesh;
  const renumbered = new Map<number, number>();
  const compact = allocateIndices(indices.length, indices.length);
  yield* forEach(indices.length, (corner) => {
    if (!renumbered.has(indices[corner])) renumbered.set(indices[corner], renumbered.size);
    compact[corner] = renumbered.get(indices[corner])!;
  });
  return { ...(yield* selectVertices(mesh, [...renumbered.keys()])), indices: compact };
}

function* addOnThisThread(geometries: Geometry[]): Sliced {
  for (const geometry of geometries) {
    const mesh = yield* withoutUnusedVertices(geometry.mesh!);
    geometry.mesh = yield* withTangents(mesh, geometry.tangentUvSet!);
  }
}

async function addInWorker(context: ReadContext, geometries: Geometry[]): Promise<void> {
  for (const geometry of geometries) {
    try {
      const { tangentsFromWorker } = await lazy(() => import('./tangent-client.js'));
      geometry.mesh = await tangentsFromWorker(context, geometry.mesh!, geometry.tangentUvSet!);
    } catch {
      // Workers may be forbidden, and the model does not depend on them.
      context.options.signal?.throwIfAborted();
      await context.run(addOnThisThread([geometry]));
    }
  }
}

export async function addTangents(context: ReadContext, geometries: Geometry[]): Promise<void> {
  for (const { mesh, plan } of geometries) {
    const corners = cornerCountOf(mesh!);
    context.reserve(Math.min(vertexCountOf(mesh!), corners) * 16 + corners * 4, plan.place);
  }
  const isLarge = ({ mesh }: Geometry): boolean =>
    cornerCountOf(mesh!) >= Math.max(WORKER_CORNERS, vertexCountOf(mesh!));
  const small = geometries.filter((geometry) => !isLarge(geometry));
  const large = inBackground(addInWorker(context, geometries.filter(isLarge)));
  await context.run(addOnThisThread(small));
  await large;
}
