// Builds in workers, or on this thread where none may run. Each build takes over its input's arrays.
import { lazy } from '../../base/lazy.js';
import { WorkerClient } from '../../base/worker-client.js';
import type { BuiltBranch } from './branches.js';
import { buffersOf } from './buffers.js';
import type { TreeShape } from './build.js';
import type { Bvh } from './bvh.js';
import type { Job, Jobs } from './jobs.js';
import type { TriangleBvh, Triangles } from './triangle-bvh.js';

/** A smaller share is built sooner than another worker warms up. */
const TRIANGLES_PER_WORKER = 75_000;
/** With fewer, cutting and grafting cost what sharing the work gains. */
const FEWEST_WORKERS = 3;
const MOST_WORKERS = 8;
const NOTHING: Job = { name: 'nothing', inputs: [] };

type Client = WorkerClient<Job, unknown>;

const clients: Client[] = [];
/** While this is so, builds do not wait to learn whether the next try goes better. */
let workersFailed = false;

/** A client whose worker is running, if one can be had. */
async function connect(worker: number): Promise<Client | undefined> {
  if (typeof Worker === 'undefined') return undefined;
  try {
    const { default: url } = await lazy(() => import('./worker-url.js'));
    const client = (clients[worker] ??= new WorkerClient(url));
    await client.call(NOTHING);
    workersFailed = false;
    return client;
  } catch {
    workersFailed = true;
    return undefined;
  }
}

async function run<Name extends keyof Jobs>(
  worker: number,
  name: Name,
  ...inputs: Parameters<Jobs[Name]>
): Promise<ReturnType<Jobs[Name]>> {
  const connecting = connect(worker);
  const client = workersFailed ? undefined : await connecting;
  const result = client
    ? await client.call({ name, inputs }, buffersOf(inputs))
    : (await lazy(() => import('./jobs.js'))).runJob({ name, inputs });
  return result as ReturnType<Jobs[Name]>;
}

function workersFor(triangleCount: number): number[] {
  const spareCores = (globalThis.navigator?.hardwareConcurrency ?? 1) - 1;
  const count = Math.min(
    Math.floor(triangleCount / TRIANGLES_PER_WORKER),
    spareCores,
    MOST_WORKERS,
  );
  return count < FEWEST_WORKERS ? [0] : [...Array(count).keys()];
}

/** Has the workers ready by the time their input is. */
export function startWorkersFor(triangleCount: number): void {
  // A worker that fails now will fail the build that follows.
  for (const worker of workersFor(triangleCount)) run(worker, 'nothing').catch(() => {});
}

export function gainsFromWorkers(triangleCount: number): boolean {
  return workersFor(triangleCount).length > 1;
}

export function buildBvhInBackground(boxes: Float32Array, shape?: TreeShape): Promise<Bvh> {
  return run(0, 'buildBvh', boxes, shape);
}

/** Job number `turn` of several that have `triangleTotal` between them, and take turns at the workers. */
export function buildBvhsInBackground(
  lists: Float32Array[],
  turn: number,
  triangleTotal: number,
): Promise<Bvh[]> {
  return run(turn % workersFor(triangleTotal).length, 'buildBvhs', lists);
}

export async function buildTriangleBvhInBackground(triangles: Triangles): Promise<TriangleBvh> {
  const workers = workersFor(triangles.indices.length / 3);
  if (workers.length === 1) return run(0, 'buildTriangleBvh', triangles);
  const { trunk, branches } = await run(0, 'cutBranches', triangles, workers.length);
  const built: BuiltBranch[] = [];
  await Promise.all(
    workers.map(async (worker) => {
      while (branches.length > 0) built.push(await run(worker, 'buildBranch', branches.shift()!));
    }),
  );
  built.sort((a, b) => a.node - b.node);
  return run(0, 'graftBranches', trunk, built);
}
