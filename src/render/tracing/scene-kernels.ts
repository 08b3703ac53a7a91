import type { Gpu } from '../../gpu/gpu.js';
import type { Kernel } from '../../gpu/kernel.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import { IMAGE_BINDINGS } from './image-bindings.js';

/** A kernel, and the layouts of its bind groups. */
export type TracingKernel = Kernel & { layouts: GPUBindGroupLayout[] };

export function tracingKernel(
  gpu: Gpu,
  shader: ShaderSource,
  entry: string,
  ...layouts: GPUBindGroupLayout[]
): TracingKernel {
  return Object.assign(gpu.pipelines.compute(shader, entry, layouts), { layouts });
}

/** Of bind groups 0 and 1 in a kernel that sends rays through the scene. */
export function sceneLayouts(gpu: Gpu): GPUBindGroupLayout[] {
  return [
    gpu.layout(['uniform', 'storage', 'storage']),
    gpu.layout(['storage', 'storage', 'unfiltered', ...IMAGE_BINDINGS]),
  ];
}
