import { JobWorkers, WorkerFailure } from '../job-worker.js';
import type { Reading } from '../reading.js';
import type { LayerFile } from './layer-stacks.js';
import type { UsdModel } from './model-builder.js';
import type { LayerLoader } from './read-stage.js';
import type { UsdJob } from './usd.worker.js';
import workerUrl from './usd.worker.js?worker';

export const workers = new JobWorkers<UsdJob, UsdModel>(workerUrl);

/** Posting a view would copy the whole archive behind it, and the page may need the bytes again. */
function copyOf({ path, bytes }: LayerFile): LayerFile {
  return { path, bytes: new Uint8Array(bytes) };
}

/** Gives nothing if the worker cannot run, as under a policy that forbids it. */
export async function readInWorker(
  file: LayerFile,
  load: LayerLoader,
  { name, limits, options: { skipAnimation, signal } }: Reading,
): Promise<UsdModel | undefined> {
  const { port1, port2: port } = new MessageChannel();
  const feeding = new Promise<never>((_, fail) => {
    port1.onmessage = ({ data: path }: MessageEvent<string>) => {
      load(path).then((outcome) => {
        if ('failure' in outcome) return port1.postMessage([path, outcome]);
        const copy = copyOf(outcome);
        port1.postMessage([path, copy], [copy.bytes.buffer]);
      }, fail);
    };
  });
  const root = copyOf(file);
  const job = { name, root, options: { limits, skipAnimation }, port };
  try {
    // A failure to feed it fails the load, whose signal then ends the worker.
    return await Promise.race([workers.run(job, [port, root.bytes.buffer], signal!), feeding]);
  } catch (error) {
    if (error instanceof WorkerFailure) return undefined;
    throw error;
  } finally {
    port1.close();
  }
}
