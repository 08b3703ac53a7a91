import { JobWorkers, WorkerFailure } from '../job-worker.js';
import type { ReadContext } from '../model-reader.js';
import type { PackageJob } from './3mf.worker.js';
import workerUrl from './3mf.worker.js?worker';
import type { Untextured } from './build-model.js';

export const workers = new JobWorkers<PackageJob, Untextured>(workerUrl);

/** Gives nothing if no worker may start. */
export async function readInWorker(
  file: Uint8Array,
  { name, limits, options }: ReadContext,
): Promise<Untextured | undefined> {
  // The file's memory may be the page's own.
  const bytes = file.slice();
  try {
    return await workers.run({ bytes, name, limits }, [bytes.buffer], options.signal!);
  } catch (error) {
    if (error instanceof WorkerFailure) return undefined;
    throw error;
  }
}
