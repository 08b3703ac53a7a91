import { serve } from '../../base/worker-server.js';
import { runBuildJob, type BuildJob } from './build-job.js';
import { buffersOf, type Bvh } from './bvh.js';

// An empty request only proves that the worker runs.
serve<BuildJob | null, Bvh | null>((job, transfer) => {
  const bvh = job && runBuildJob(job);
  if (bvh) transfer.push(...buffersOf(bvh));
  return bvh;
});
