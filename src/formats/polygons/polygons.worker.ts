import { TaosError, type ErrorCode } from '../../base/errors.js';
import { unlessAborted } from '../../base/signals.js';
import { serve } from '../../base/worker-server.js';
import { buffersOf } from '../../geometry/bvh/buffers.js';
import type { Limits } from '../load-options.js';
import { readObj } from '../obj/read-obj.js';
import { readPly } from '../ply/read-ply.js';
import { Reading } from '../reading.js';
import { readStl } from '../stl/read-stl.js';
import type { AskForMaterials, MaterialAnswer, Unfinished } from './looks.js';
import type { FileStream } from './stream-scanner.js';

const READERS = { stl: readStl, ply: readPly, obj: readObj };

export interface WorkerJob extends Pick<FileStream, 'leastSize' | 'isExact'> {
  format: keyof typeof READERS;
  name: string;
  limits: Limits;
  /** Gives blocks of the file and materials when asked, and says "stop" once the job is not wanted. */
  port: MessagePort;
}

export type WorkerOutcome = Unfinished | { code: ErrorCode; message: string };

/** Asks for one block ahead, so that it is on its way while the last is read. */
function askThrough(
  port: MessagePort,
  stopper: AbortController,
): [FileStream['next'], AskForMaterials] {
  let deliverBlock: (block?: Uint8Array) => void;
  let deliverMaterials: (answer: MaterialAnswer) => void;
  port.onmessage = ({ data }: MessageEvent<Uint8Array | undefined | MaterialAnswer | 'stop'>) => {
    if (data === 'stop') stopper.abort();
    else if (data && 'materials' in data) deliverMaterials(data);
    else deliverBlock(data);
  };
  const askForBlock = (): Promise<Uint8Array | undefined> => {
    port.postMessage('more');
    return new Promise((resolve) => (deliverBlock = resolve));
  };
  let coming = askForBlock();
  return [
    async () => {
      const block = await unlessAborted(coming, stopper.signal);
      if (block) coming = askForBlock();
      return block;
    },
    (request) => {
      port.postMessage(request);
      return unlessAborted(new Promise((resolve) => (deliverMaterials = resolve)), stopper.signal);
    },
  ];
}

serve<WorkerJob, WorkerOutcome>(async ({ format, name, limits, port, ...size }, transfer) => {
  const stopper = new AbortController();
  const context = new Reading(name, { limits, signal: stopper.signal });
  try {
    const [next, askForMaterials] = askThrough(port, stopper);
    const recycle = (block: Uint8Array): void => port.postMessage(block, [block.buffer]);
    const read = await READERS[format]({ ...size, next, recycle }, context, askForMaterials);
    transfer.push(...buffersOf(read.model.meshes));
    return read;
  } catch (error) {
    if (error instanceof TaosError) return { code: error.code, message: error.message };
    throw error;
  } finally {
    port.close();
  }
});
