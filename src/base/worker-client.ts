import { messageOf } from './errors.js';
import { retrying } from './retry.js';
import { ownPolicy } from './trusted-types.js';
import type { WorkerReply } from './worker-server.js';

const IDLE_MILLISECONDS = 5000;

/** The whole URL of one of our files, of which webpack and Turbopack give only the path. */
export function assetUrl(url: string): URL {
  return new URL(url, globalThis.document?.baseURI ?? location.href);
}

function createWorker({ href, origin }: URL): Worker {
  // A worker's script must be same-origin, but it may import from anywhere.
  const foreign = origin !== location.origin;
  const loader = `import ${JSON.stringify(href)};`;
  const entry = foreign
    ? URL.createObjectURL(new Blob([loader], { type: 'text/javascript' }))
    : href;
  const worker = new Worker(ownPolicy()?.createScriptURL(entry) ?? entry, { type: 'module' });
  if (foreign) URL.revokeObjectURL(entry);
  return worker;
}

/** Resolves once the worker's script has arrived and run. */
function startWorker(url: string): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = createWorker(assetUrl(url));
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      reject(new Error(event.message || `Could not load ${url}`));
    };
  });
}

interface Call<Result> {
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Calls a worker that uses `serve`. The worker starts on the first call and ends when idle. */
export class WorkerClient<Request, Result> {
  #worker?: Promise<Worker>;
  #idleTimer?: ReturnType<typeof setTimeout>;
  #nextId = 0;
  readonly #calls = new Map<number, Call<Result>>();

  constructor(private readonly url: string) {}

  get pendingCalls(): number {
    return this.#calls.size;
  }

  call(request: Request, transfer: Transferable[] = []): Promise<Result> {
    clearTimeout(this.#idleTimer);
    const id = this.#nextId++;
    const answer = new Promise<Result>((resolve, reject) => {
      this.#calls.set(id, { resolve, reject });
    });
    // What is moved to a worker that fails to start would be lost to the next try.
    (this.#worker ??= this.#start())
      .then((worker) => worker.postMessage({ id, request }, transfer))
      .catch((error: unknown) => this.#end(id)?.reject(error));
    return answer;
  }

  /** Cancels what the worker is doing. */
  terminate(): void {
    this.#worker?.then((worker) => this.#stop(worker)).catch(() => {});
  }

  /** Ends the worker and rejects its open calls. A later call starts a new one. */
  #stop(worker: Worker, reason?: unknown): void {
    clearTimeout(this.#idleTimer);
    worker.terminate();
    this.#worker = undefined;
    for (const call of this.#calls.values()) call.reject(new Error(messageOf(reason)));
    this.#calls.clear();
  }

  async #start(): Promise<Worker> {
    const worker = await retrying(() => startWorker(this.url)).catch((error: unknown) => {
      this.#worker = undefined;
      throw error;
    });
    worker.onerror = (event) => {
      event.preventDefault();
      this.#stop(worker, event.message);
    };
    worker.onmessage = ({ data }: MessageEvent<WorkerReply<Result>>) => {
      const call = this.#end(data.id);
      if ('error' in data) call?.reject(new Error(data.error));
      else call?.resolve(data.result);
      if (this.#calls.size === 0) {
        this.#idleTimer = setTimeout(() => this.#stop(worker), IDLE_MILLISECONDS);
      }
    };
    return worker;
  }

  #end(id: number): Call<Result> | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    return call;
  }
}
