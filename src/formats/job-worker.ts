import { messageOf, TaosError, type ErrorCode } from '../base/errors.js';
import { unlessAborted } from '../base/signals.js';
import { WorkerClient } from '../base/worker-client.js';

/** A worker answers with what is wrong with a file, and throws only if it cannot work at all. */
export type JobOutcome<Result> = { result: Result } | { code: ErrorCode; message: string };

/** The worker did not start, or could not go on. The file is not to blame. */
export class WorkerFailure extends Error {}

/** Gives each job a worker to itself, so that it can be cancelled in the middle of a long call. */
export class JobWorkers<Job, Result> {
  readonly #idle: WorkerClient<Job | undefined, JobOutcome<Result>>[] = [];

  constructor(private readonly url: string) {}

  /** Has a worker start now, for a job that is to come. If it cannot, that job finds out. */
  warm(): void {
    if (this.#idle.length === 0) this.#idle.push(new WorkerClient(this.url));
    const worker = this.#idle.at(-1)!;
    worker.call(undefined).catch(() => {});
  }

  async run(job: Job, transfer: Transferable[], signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    const worker = this.#idle.pop() ?? new WorkerClient(this.url);
    const outcome = await unlessAborted(worker.call(job, transfer), signal).catch(
      (cause: unknown) => {
        worker.terminate();
        throw signal.aborted ? cause : new WorkerFailure(messageOf(cause), { cause });
      },
    );
    this.#idle.push(worker);
    if ('code' in outcome) throw new TaosError(outcome.code, outcome.message);
    return outcome.result;
  }
}
