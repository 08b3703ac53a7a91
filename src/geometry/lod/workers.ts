import { WorkerClient } from '../../base/worker-client.js';
import type { LodWorker } from './build.js';
import type { LodJob, LodResult } from './hierarchy.js';
import url from './lod.worker.js?worker';

const MOST_WORKERS = 8;
/** For the page and for the browser's GPU process. */
const CORES_LEFT_FREE = 2;

const count = Math.min((navigator.hardwareConcurrency || 1) - CORES_LEFT_FREE, MOST_WORKERS);

/** The page's workers for levels of detail. Each starts when it is first given a job. */
export const lodWorkers = Array.from({ length: Math.max(count, 1) }, (): LodWorker => {
  const client = new WorkerClient<LodJob[], LodResult[]>(url);
  return (jobs) => client.call(jobs);
});
