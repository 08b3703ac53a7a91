import { WorkerClient } from '../../base/worker-client.js';
import type { BuildJob } from './build-job.js';
import { buffersOf, type Bvh } from './bvh.js';
import type { TriangleBvh, Triangles } from './triangle-bvh.js';

type Client = WorkerClient<BuildJob | null, Bvh | null>;

let client: Promise<Client | undefined> | undefined;

async function connect(): Promise<Client | undefined> {
  try {
    const { default: url } = await import('./worker-url.js');
    const candidate: Client = new WorkerClient(url);
    // Arrays that were moved to a worker which then fails to start are lost, so ask it first.
    await candidate.call(null);
    return candidate;
  } catch {
    return undefined;
  }
}

/** Starts the worker, so that it is ready by the time its input is. */
export function startBvhWorker(): Promise<unknown> {
  return (client ??= connect());
}

/** Builds in a worker, or on this thread where none may run. Takes over the job's arrays. */
export async function buildInBackground(job: Triangles): Promise<TriangleBvh>;
export async function buildInBackground(job: { boxes: Float32Array }): Promise<Bvh>;
export async function buildInBackground(job: BuildJob): Promise<Bvh | null> {
  const worker = await (client ??= connect());
  if (worker) return worker.call(job, buffersOf(job));
  return (await import('./build-job.js')).runBuildJob(job);
}
