import { retrying } from '../../base/retry.js';
import { assetUrl } from '../../base/worker-client.js';
import type { ModelData } from '../../scene/model-data.js';
import { decoderError } from '../decoder-pool.js';
import { fetchWasm } from '../decoder-server.js';
import type { Download } from '../download.js';
import { JobWorkers, WorkerFailure } from '../job-worker.js';
import { inBackground, type ReadContext } from '../model-reader.js';
import { assemble, type RunJob } from './assemble.js';
import type { Library } from './cad.worker.js';
import workerUrl from './cad.worker.js?worker';
import type { CadJob } from './jobs.js';
import loaderUrl from './occt-import-js.js?worker';
import wasmUrl from 'occt-import-js/dist/occt-import-js.wasm?url';

const workers = new JobWorkers<CadJob & { library?: Library }, unknown>(workerUrl);
let compiled: Promise<Library> | undefined;

function loadLibrary(): Promise<Library> {
  return (compiled ??= retrying(() => fetchWasm(assetUrl(wasmUrl).href))
    .then((bytes) => WebAssembly.compile(bytes))
    .then(
      (wasm) => ({ wasm, loaderUrl: assetUrl(loaderUrl).href }),
      (cause: unknown) => {
        compiled = undefined;
        throw decoderError('CAD', cause);
      },
    ));
}

export function readCad(
  kind: 'step' | 'iges',
  file: Download,
  context: ReadContext,
): Promise<ModelData> {
  const loading = inBackground(loadLibrary());
  const run = async (job: CadJob): Promise<unknown> => {
    // A STEP file is cut up while the library is still on its way.
    const library = job.kind === 'step' ? undefined : await loading;
    try {
      return await workers.run({ ...job, library }, [job.bytes.buffer], context.options.signal!);
    } catch (error) {
      throw error instanceof WorkerFailure ? decoderError('CAD', error) : error;
    }
  };
  return assemble(kind, file, context, run as RunJob);
}
