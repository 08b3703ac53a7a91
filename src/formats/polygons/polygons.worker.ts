import { TaosError, type ErrorCode } from '../../base/errors.js';
import { unlessAborted } from '../../base/signals.js';
import { serve } from '../../base/worker-server.js';
import { buffersOf } from '../../geometry/bvh/buffers.js';
import type { ModelData } from '../../scene/model-data.js';
import type { Limits } from '../load-options.js';
import type { ReadContext } from '../model-reader.js';
import { readPly } from '../ply/read-ply.js';
import { Reading } from '../reading.js';
import { readStl } from '../stl/read-stl.js';
import type { FileStream } from './stream-scanner.js';

const READERS = { stl: readStl, ply: readPly };

export interface WorkerJob extends Omit<FileStream, 'next'> {
  format: keyof typeof READERS;
  name: string;
  limits: Limits;
  /** Answers each message with a block of the file, and says "stop" once the job is not wanted. */
  port: MessagePort;
}

export type WorkerOutcome = ModelData | { code: ErrorCode; message: string };

/** Asks for one block ahead, so that it is on its way while the last is read. */
function blocksFrom(port: MessagePort, stopper: AbortController): FileStream['next'] {
  let deliver: (block?: Uint8Array) => void;
  port.onmessage = ({ data }: MessageEvent<Uint8Array | undefined | 'stop'>) =>
    data === 'stop' ? stopper.abort() : deliver(data);
  const ask = (): Promise<Uint8Array | undefined> =>
    new Promise((resolve) => {
      deliver = resolve;
      port.postMessage('more');
    });
  let coming = ask();
  return async () => {
    const block = await unlessAborted(coming, stopper.signal);
    if (block) coming = ask();
    return block;
  };
}

serve<WorkerJob, WorkerOutcome>(async ({ format, name, limits, port, ...size }, transfer) => {
  const stopper = new AbortController();
  // A file that names others is never sent here.
  const context = new Reading(name, { limits, signal: stopper.signal }) as ReadContext;
  try {
    const model = await READERS[format]({ ...size, next: blocksFrom(port, stopper) }, context);
    transfer.push(...buffersOf(model.meshes));
    return model;
  } catch (error) {
    if (error instanceof TaosError) return { code: error.code, message: error.message };
    throw error;
  } finally {
    port.close();
  }
});
