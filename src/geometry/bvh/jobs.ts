import { buildBranch, cutBranches, graftBranches } from './branches.js';
import { buildBvh } from './build.js';
import type { Bvh } from './bvh.js';
import { buildTriangleBvh } from './triangle-bvh.js';

/** What a worker can be asked to do. */
const JOBS = {
  buildBvh,
  buildTriangleBvh,
  buildBvhs: (lists: Float32Array[]): Bvh[] => lists.map((boxes) => buildBvh(boxes)),
  cutBranches,
  buildBranch,
  graftBranches,
  nothing: (): void => {},
};

export type Jobs = typeof JOBS;

export interface Job {
  name: keyof Jobs;
  inputs: unknown[];
}

export function runJob({ name, inputs }: Job): unknown {
  return (JOBS[name] as (...inputs: unknown[]) => unknown)(...inputs);
}
