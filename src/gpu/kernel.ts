import type { Pipeline } from './pipelines.js';

export type Kernel = Pipeline<GPUComputePipeline>;

/** The side of every kernel's workgroup. */
export const TILE = 8;

export function tilesAlong(threads: number): number {
  return Math.ceil(threads / TILE);
}

/** Records a pass with one thread for each cell of a grid. The kernel must be ready. */
export function runKernel(
  encoder: GPUCommandEncoder,
  kernel: Kernel,
  groups: readonly GPUBindGroup[],
  { width, height }: { width: number; height: number },
  descriptor: GPUComputePassDescriptor = { label: kernel.value!.label },
): void {
  const pass = encoder.beginComputePass(descriptor);
  pass.setPipeline(kernel.value!);
  for (let i = 0; i < groups.length; i++) pass.setBindGroup(i, groups[i]);
  pass.dispatchWorkgroups(tilesAlong(width), tilesAlong(height));
  pass.end();
}
