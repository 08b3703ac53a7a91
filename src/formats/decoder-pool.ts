import { messageOf } from '../base/errors.js';
import { OwnFileError } from '../base/lazy.js';
import { assetUrl, WorkerClient } from '../base/worker-client.js';

const MAX_WORKERS = 4;
/** Small jobs travel together, until they have this many bytes. */
const BATCH_BYTES = 2 ** 17;

export interface DecoderJob {
  bytes: Uint8Array;
}

/** A worker gives bad data as its answer, and throws only if it cannot work at all. */
export type Outcome<Result> = Result | { failure: string };

export interface DecoderRequest<Job> {
  wasmUrl?: string;
  jobs: Job[];
}

export function decoderError(name: string, cause: unknown): OwnFileError {
  const advice =
    "Check that taos-model's files are all deployed, and that any content security policy allows its workers and 'wasm-unsafe-eval'";
  const message = `The ${name} decoder did not start: ${messageOf(cause)}. ${advice}.`;
  return new OwnFileError(message, cause);
}

/** A few workers that run one decoder for the whole page. Each starts when it is first needed. */
export class DecoderPool<Job extends DecoderJob, Result> {
  readonly #workers: WorkerClient<DecoderRequest<Job>, Outcome<Result>[]>[];

  constructor(
    private readonly name: string,
    workerUrl: string,
    private readonly wasmUrl?: string,
  ) {
    const cores = globalThis.navigator?.hardwareConcurrency || 2;
    const length = Math.max(1, Math.min(MAX_WORKERS, cores - 1));
    this.#workers = Array.from({ length }, () => new WorkerClient(workerUrl));
  }

  /** Has a worker fetch and compile the decoder. A failure shows when it is given work. */
  warmUp(): void {
    this.#call([]).catch(() => {});
  }

  /** The outcomes, in the order of the jobs. */
  async decode(jobs: Job[], signal?: AbortSignal): Promise<Outcome<Result>[]> {
    const outcomes: Outcome<Result>[] = [];
    let next = 0;
    const work = async (): Promise<void> => {
      while (next < jobs.length) {
        signal?.throwIfAborted();
        const first = next;
        for (let size = 0; next < jobs.length && size < BATCH_BYTES; next++) {
          size += Math.max(jobs[next].bytes.length, 256);
        }
        const batch = await this.#call(jobs.slice(first, next));
        batch.forEach((outcome, index) => (outcomes[first + index] = outcome));
      }
    };
    await Promise.all(this.#workers.map(work));
    return outcomes;
  }

  async #call(given: Job[]): Promise<Outcome<Result>[]> {
    const worker = this.#workers.reduce((best, other) =>
      other.pendingCalls < best.pendingCalls ? other : best,
    );
    // Posting a view would copy the whole file behind it.
    const jobs = given.map((job) => ({ ...job, bytes: job.bytes.slice() }));
    try {
      return await worker.call(
        { wasmUrl: this.wasmUrl && assetUrl(this.wasmUrl).href, jobs },
        jobs.map(({ bytes }) => bytes.buffer),
      );
    } catch (cause) {
      throw decoderError(this.name, cause);
    }
  }
}
