import { serve } from '../../base/worker-server.js';
import { buffersOf } from './buffers.js';
import { runJob, type Job } from './jobs.js';

serve((job: Job, transfer) => {
  const result = runJob(job);
  transfer.push(...buffersOf(result));
  return result;
});
