import { ownPolicy } from './trusted-types.js';
import { messageOf } from './errors.js';
import type { WorkerReply } from './worker-server.js';

const IDLE_MILLISECONDS = 5000;

function startWorker(url: string): Worker {
  // A worker's script must be same-origin, but it may import from anywhere.
  const foreign = new URL(url).origin !== location.origin;
  const loader = `import ${JSON.stringify(url)};`;
  const entry = foreign
    ? URL.createObjectURL(new Blob([loader], { type: 'text/javascript' }))
    : url;
  const worker = new Worker(ownPolicy()?.createScriptURL(entry) ?? entry, { type: 'module' });
  if (foreign) URL.revokeObjectURL(entry);
  return worker;
}

interface Call<Result> {
  resolve(result: Result): void;
  reject(error: Error): void;
}

/** Calls a worker that uses `serve`. The worker starts on the first call and ends when idle. */
export class WorkerClient<Request, Result> {
  #worker?: Worker;
  #idleTimer?: ReturnType<typeof setTimeout>;
  #nextId = 0;
  readonly #calls = new Map<number, Call<Result>>();

  constructor(private readonly url: string) {}

  get pendingCalls(): number {
    return this.#calls.size;
  }

  call(request: Request, transfer: Transferable[] = []): Promise<Result> {
    clearTimeout(this.#idleTimer);
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      (this.#worker ??= this.#start()).postMessage({ id, request }, transfer);
      this.#calls.set(id, { resolve, reject });
    });
  }

  /** Ends the worker and rejects its open calls. A later call starts a new one. */
  stop(reason: unknown = 'The worker was stopped.'): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const call of this.#calls.values()) call.reject(new Error(messageOf(reason)));
    this.#calls.clear();
  }

  #start(): Worker {
    const worker = startWorker(this.url);
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(event.message ?? `Could not load ${this.url}`);
    };
    worker.onmessage = ({ data }: MessageEvent<WorkerReply<Result>>) => {
      const call = this.#calls.get(data.id);
      this.#calls.delete(data.id);
      if ('error' in data) call?.reject(new Error(data.error));
      else call?.resolve(data.result);
      if (this.#calls.size === 0) {
        this.#idleTimer = setTimeout(() => this.stop(), IDLE_MILLISECONDS);
      }
    };
    return worker;
  }
}
