import { TimeSlicer } from '../base/time-slicer.js';
import {
  buildBvhsInBackground,
  buildTriangleBvhInBackground,
  gainsFromWorkers,
} from '../geometry/bvh/background.js';
import { BOX_SIZE, writeTriangleBoxes } from '../geometry/bvh/bvh.js';
import { triangleCountOf, type Mesh } from '../geometry/mesh.js';
import { meshBvhs } from './mesh-bvh.js';

/** Triangles between two looks at the clock. */
const BATCH = 16384;
/** Small meshes go to a worker together, about this many triangles at a time. */
const TRIANGLES_PER_JOB = 65536;
/** Sharing a larger mesh among workers takes too much memory. */
const MOST_TO_SHARE = 2 ** 22;

const building = new WeakMap<Mesh, Promise<unknown>>();

async function boxesOf(mesh: Mesh, slicer: TimeSlicer): Promise<Float32Array> {
  const count = triangleCountOf(mesh);
  const boxes = new Float32Array(count * BOX_SIZE);
  for (let done = 0; done < count; done += BATCH) {
    const end = Math.min(done + BATCH, count);
    writeTriangleBoxes(boxes, mesh.attributes.position, mesh.indices, done, end);
    if (slicer.due) await slicer.pause();
  }
  return boxes;
}

async function buildOnAllWorkers(mesh: Mesh, slicer: TimeSlicer): Promise<void> {
  await slicer.pause();
  const positions = mesh.attributes.position.slice();
  await slicer.pause();
  const indices = new Uint32Array(triangleCountOf(mesh) * 3);
  if (mesh.indices) indices.set(mesh.indices.subarray(0, indices.length));
  else for (let i = 0; i < indices.length; i++) indices[i] = i;
  const { bounds, links, order } = await buildTriangleBvhInBackground({ positions, indices });
  meshBvhs.set(mesh, { bounds, links, order });
}

async function build(meshes: Mesh[]): Promise<void> {
  const slicer = new TimeSlicer();
  await slicer.pause();
  const total = meshes.reduce((sum, mesh) => sum + triangleCountOf(mesh), 0);
  const jobs: Promise<unknown>[] = [];
  const waiting: [Mesh, Float32Array][] = [];
  let triangles = 0;
  const send = (): void => {
    const job = waiting.splice(0);
    const trees = buildBvhsInBackground(
      job.map(([, boxes]) => boxes),
      jobs.length,
      total,
    );
    jobs.push(trees.then((list) => list.forEach((bvh, i) => meshBvhs.set(job[i][0], bvh))));
    // It is awaited below, which may be after it has failed.
    jobs.at(-1)!.catch(() => {});
    triangles = 0;
  };
  for (const mesh of meshes) {
    const count = triangleCountOf(mesh);
    if (gainsFromWorkers(count) && count <= MOST_TO_SHARE) await buildOnAllWorkers(mesh, slicer);
    else {
      waiting.push([mesh, await boxesOf(mesh, slicer)]);
      if ((triangles += count) >= TRIANGLES_PER_JOB) send();
    }
  }
  if (waiting.length > 0) send();
  await Promise.all(jobs);
}

/** Has workers make the trees that are missing, the largest first. A build that fails is forgotten. */
export async function buildMeshBvhs(meshes: Iterable<Mesh>): Promise<void> {
  const wanted = [...new Set(meshes)].filter((mesh) => !meshBvhs.has(mesh));
  const missing = wanted.filter((mesh) => !building.has(mesh));
  if (missing.length > 0) {
    missing.sort((a, b) => triangleCountOf(b) - triangleCountOf(a));
    const work = build(missing).finally(() => missing.forEach((mesh) => building.delete(mesh)));
    for (const mesh of missing) building.set(mesh, work);
  }
  await Promise.all(new Set(wanted.map((mesh) => building.get(mesh))));
}
