import { serve } from '../../base/worker-server.js';
import { buildHierarchy, type LodJob } from './hierarchy.js';

serve(async (jobs: LodJob[], transfer) => {
  const results = await Promise.all(jobs.map(buildHierarchy));
  for (const { block } of results) if (block) transfer.push(block.buffer);
  return results;
});
