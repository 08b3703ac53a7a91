import { TaosError } from '../../base/errors.js';
import { unlessAborted } from '../../base/signals.js';
import { WorkerClient } from '../../base/worker-client.js';
import type { ReadContext } from '../model-reader.js';
import type { AskForMaterials, MaterialRequest, Unfinished } from './looks.js';
import type { WorkerJob, WorkerOutcome } from './polygons.worker.js';
import workerUrl from './polygons.worker.js?worker';
import type { FileStream } from './stream-scanner.js';

let client: WorkerClient<WorkerJob, WorkerOutcome> | undefined;

/** Gives nothing, and leaves the stream untouched, if no worker starts. */
export async function readInWorker(
  format: WorkerJob['format'],
  { leastSize, isExact, next, recycle }: FileStream,
  { name, limits, options }: ReadContext,
  askForMaterials: AskForMaterials,
): Promise<Unfinished | undefined> {
  const { port1, port2: port } = new MessageChannel();
  let begun = false;
  // The worker asks for each block, so that a fast link cannot pile them up.
  const feeding = new Promise<never>((_, fail) => {
    port1.onmessage = ({ data }: MessageEvent<'more' | Uint8Array | MaterialRequest>) => {
      begun = true;
      if (data === 'more') {
        next().then((block) => port1.postMessage(block, block ? [block.buffer] : []), fail);
      } else if (data instanceof Uint8Array) recycle?.(data);
      else askForMaterials(data).then((answer) => port1.postMessage(answer), fail);
    };
  });
  try {
    client ??= new WorkerClient(workerUrl);
    const reading = client.call({ format, name, limits, leastSize, isExact, port }, [port]);
    const outcome = await unlessAborted(Promise.race([reading, feeding]), options.signal!);
    if ('code' in outcome) throw new TaosError(outcome.code, outcome.message);
    return outcome;
  } catch (error) {
    if (begun || options.signal?.aborted) throw error;
    return undefined;
  } finally {
    port1.postMessage('stop');
    port1.close();
  }
}
