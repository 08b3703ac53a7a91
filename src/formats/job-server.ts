import { TaosError } from '../base/errors.js';
import { serve } from '../base/worker-server.js';
import { buffersOf } from '../geometry/bvh/buffers.js';
import type { JobOutcome } from './job-worker.js';

/** Answers `JobWorkers`. The result's arrays move to the page. */
export function serveJobs<Job, Result>(work: (job: Job) => Result | Promise<Result>): void {
  serve<Job | undefined, JobOutcome<Result> | undefined>(async (job, transfer) => {
    // It is only being warmed.
    if (job === undefined) return undefined;
    try {
      const result = await work(job);
      for (const buffer of buffersOf(result)) transfer.push(buffer);
      return { result };
    } catch (error) {
      if (error instanceof TaosError) return { code: error.code, message: error.message };
      throw error;
    }
  });
}
