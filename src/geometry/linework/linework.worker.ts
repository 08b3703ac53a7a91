import { serve } from '../../base/worker-server.js';
import { buffersOf } from '../bvh/buffers.js';
import { drawingOf } from './drawing.js';
import type { LineworkJob } from './jobs.js';
import { snapsOf } from './snaps.js';

serve(async (jobs: LineworkJob[], transfer) => {
  const results = await Promise.all(
    jobs.map(({ mesh, angle }) => (angle === undefined ? snapsOf(mesh) : drawingOf(mesh, angle))),
  );
  for (const buffer of buffersOf(results)) transfer.push(buffer);
  return results;
});
