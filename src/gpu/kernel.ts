import type { Gpu } from './gpu.js';
import type { Pipeline } from './pipelines.js';

export type Kernel = Pipeline<GPUComputePipeline>;

export const SITE_FORMAT = 'rgba32uint';
/** The side of every kernel's workgroup. */
export const TILE = 8;

const BINDINGS = {
  uniform: { buffer: {} },
  storage: { buffer: { type: 'read-only-storage' } },
  writable: { buffer: { type: 'storage' } },
  sampler: { sampler: {} },
  cube: { texture: { viewDimension: 'cube' } },
  layers: { texture: { viewDimension: '2d-array' } },
  unfiltered: { texture: { sampleType: 'unfilterable-float' } },
  sites: { texture: { sampleType: 'uint' } },
  newSites: { storageTexture: { format: SITE_FORMAT } },
  newImage: { storageTexture: { format: 'rgba8unorm' } },
} satisfies Record<string, Partial<GPUBindGroupLayoutEntry>>;

/** Like `Gpu.layout`, for compute shaders, which may also write. */
export function kernelLayout(gpu: Gpu, ...kinds: (keyof typeof BINDINGS)[]): GPUBindGroupLayout {
  const visibility = GPUShaderStage.COMPUTE;
  const entries = kinds.map((kind, binding) => ({ binding, visibility, ...BINDINGS[kind] }));
  return gpu.keep(`kernel layout ${kinds}`, () => gpu.device.createBindGroupLayout({ entries }));
}

export function tilesAlong(threads: number): number {
  return Math.ceil(threads / TILE);
}

/** Records a pass with one thread for each cell of a grid. The kernel must be ready. */
export function runKernel(
  encoder: GPUCommandEncoder,
  kernel: Kernel,
  groups: readonly GPUBindGroup[],
  { width, height }: { width: number; height: number },
  timestampWrites?: GPUComputePassTimestampWrites,
): void {
  const pass = encoder.beginComputePass({ label: kernel.value!.label, timestampWrites });
  pass.setPipeline(kernel.value!);
  for (let i = 0; i < groups.length; i++) pass.setBindGroup(i, groups[i]);
  pass.dispatchWorkgroups(tilesAlong(width), tilesAlong(height));
  pass.end();
}

export function storageBufferOf(gpu: Gpu, label: string, size: number): GPUBuffer {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  return gpu.device.createBuffer({ label, size, usage });
}
