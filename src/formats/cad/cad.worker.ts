import { serveJobs } from '../job-server.js';
import { CadJobs, type CadJob } from './jobs.js';
import type { Occt } from './tessellate.js';

export interface Library {
  loaderUrl: string;
  /** Compiled once, for all the workers. */
  wasm: WebAssembly.Module;
}

async function start({ loaderUrl, wasm }: Library): Promise<Occt> {
  // eslint-disable-next-line no-restricted-syntax -- A failure ends this worker, and the next tries anew.
  const loader: typeof import('./occt-import-js.js') = await import(loaderUrl);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, done: (made: unknown) => void): object =>
      WebAssembly.instantiate(wasm, imports).then(done).catch(reject);
    const ignore = (): void => {};
    loader
      .default<Occt>({ instantiateWasm, print: ignore, printErr: ignore })
      .then(resolve, reject);
  });
}

const jobs = new CadJobs();
serveJobs((job: CadJob & { library?: Library }) => jobs.run(job, () => start(job.library!)));
