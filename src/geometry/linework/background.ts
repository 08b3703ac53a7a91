import { TimeSlicer } from '../../base/time-slicer.js';
import { WorkerClient } from '../../base/worker-client.js';
import { buffersOf } from '../bvh/buffers.js';
import { cornerCountOf, vertexCountOf, type Mesh } from '../mesh.js';
import { selectVertices } from '../vertices.js';
import type { LineworkJob, LineworkResult } from './jobs.js';
import url from './linework.worker.js?worker';
import type { Snaps } from './snaps.js';

const MOST_WORKERS = 4;
/** Small meshes go to a worker together, about this many corners at a time. */
const CORNERS_PER_CALL = 200_000;

const workers = Array.from(
  { length: Math.max(Math.min(navigator.hardwareConcurrency - 1, MOST_WORKERS), 1) },
  () => new WorkerClient<LineworkJob[], LineworkResult[]>(url),
);

/** A copy of the mesh's shape, since its own arrays may be views of a whole file. */
async function shapeOf(mesh: Mesh, slicer: TimeSlicer): Promise<Mesh> {
  const { attributes, indices, bounds, influences, morphTargets } = mesh;
  const shape: Mesh = {
    topology: 'triangles',
    attributes: { position: attributes.position },
    bounds,
    influences,
    morphTargets: morphTargets?.map(({ position }) => ({ position })),
  };
  // Many small meshes may share one large array.
  if (indices && indices.length < vertexCountOf(mesh))
    return slicer.run(selectVertices(shape, indices));
  const all = new Uint32Array(vertexCountOf(mesh)).map((_, vertex) => vertex);
  return { ...(await slicer.run(selectVertices(shape, all))), indices: indices?.slice() };
}

async function runJobs(jobs: LineworkJob[]): Promise<LineworkResult[]> {
  const results: LineworkResult[] = [];
  const slicer = new TimeSlicer();
  let next = 0;
  const keepBusy = async (worker: (typeof workers)[number]): Promise<void> => {
    while (next < jobs.length) {
      const first = next;
      for (let corners = 0; next < jobs.length && corners < CORNERS_PER_CALL;) {
        corners += cornerCountOf(jobs[next++].mesh);
      }
      const sent: LineworkJob[] = [];
      for (const job of jobs.slice(first, next))
        sent.push({ ...job, mesh: await shapeOf(job.mesh, slicer) });
      const answers = await worker.call(sent, buffersOf(sent));
      answers.forEach((answer, i) => (results[first + i] = answer));
    }
  };
  await Promise.all(workers.map(keepBusy));
  return results;
}

export function findCreases(jobs: Required<LineworkJob>[]): Promise<Mesh[]> {
  return runJobs(jobs) as Promise<Mesh[]>;
}

export function findSnaps(meshes: Mesh[]): Promise<Snaps[]> {
  return runJobs(meshes.map((mesh) => ({ mesh }))) as Promise<Snaps[]>;
}
