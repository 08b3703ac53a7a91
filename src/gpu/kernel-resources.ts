import type { Gpu } from './gpu.js';

export const SITE_FORMAT = 'rgba32uint';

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

export function storageBufferOf(gpu: Gpu, label: string, size: number): GPUBuffer {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  return gpu.device.createBuffer({ label, size, usage });
}
