import { buildBvh } from './build.js';
import type { Bvh } from './bvh.js';
import { buildTriangleBvh, type Triangles } from './triangle-bvh.js';

export type BuildJob = { boxes: Float32Array } | Triangles;

export function runBuildJob(job: BuildJob): Bvh {
  return 'boxes' in job ? buildBvh(job.boxes) : buildTriangleBvh(job);
}
