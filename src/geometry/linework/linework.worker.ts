import { serve } from '../../base/worker-server.js';
import { buffersOf } from '../bvh/buffers.js';
import { creasesOf } from './creases.js';
import type { LineworkJob } from './jobs.js';
import { snapsOf } from './snaps.js';

serve((jobs: LineworkJob[], transfer) => {
  const results = jobs.map(({ mesh, angle }) =>
    angle === undefined ? snapsOf(mesh) : creasesOf(mesh, angle),
  );
  for (const buffer of buffersOf(results)) transfer.push(buffer);
  return results;
});
