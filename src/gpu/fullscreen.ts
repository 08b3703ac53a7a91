import downsampleShader from '../../shaders/common/downsample.wgsl';
import type { Vec4 } from '../base/vectors.js';
import type { Gpu } from './gpu.js';
import type { Pipeline } from './pipelines.js';
import type { RenderTexture } from './render-texture.js';

export function attachment(
  view: GPUTextureView,
  loadOp: GPULoadOp = 'clear',
): GPURenderPassColorAttachment {
  return { view, loadOp, storeOp: 'store' };
}

/** A part of a target: left, top, right and bottom from 0 to 1, and a margin in pixels. */
export interface Region {
  extent: Vec4;
  margin: number;
  width: number;
  height: number;
}

/** Records a pass of one triangle that covers the target. The pipeline must be ready. */
export function drawFullscreen(
  encoder: GPUCommandEncoder,
  target: GPUTextureView | GPURenderPassDescriptor,
  pipeline: Pipeline,
  groups: readonly GPUBindGroup[],
  instance = 0,
  region?: Region,
): void {
  const pass = encoder.beginRenderPass(
    'colorAttachments' in target
      ? target
      : { label: pipeline.value!.label, colorAttachments: [attachment(target)] },
  );
  pass.setPipeline(pipeline.value!);
  for (let i = 0; i < groups.length; i++) pass.setBindGroup(i, groups[i]);
  if (region) {
    const { extent, margin, width, height } = region;
    const left = edgeAt(extent[0], -margin, width);
    const top = edgeAt(extent[1], -margin, height);
    const right = Math.max(edgeAt(extent[2], margin, width), left);
    const bottom = Math.max(edgeAt(extent[3], margin, height), top);
    pass.setScissorRect(left, top, right - left, bottom - top);
  }
  pass.draw(3, 1, 0, instance);
  pass.end();
}

function edgeAt(fraction: number, margin: number, size: number): number {
  return Math.min(Math.max(Math.round(fraction * size + margin), 0), size);
}

export function downsamplePipeline(gpu: Gpu, format: GPUTextureFormat): Pipeline {
  return gpu.keep(`downsample ${format}`, () =>
    gpu.pipelines.render({
      shader: downsampleShader,
      fragment: 'downsample',
      targets: [{ format }],
      layouts: [gpu.layout(['texture', 'sampler'])],
    }),
  );
}

const readers = new WeakMap<GPUTextureView, GPUBindGroup>();

/** A bind group of a view and a linear sampler. */
export function readerOf(gpu: Gpu, view: GPUTextureView): GPUBindGroup {
  if (!readers.has(view)) {
    readers.set(view, gpu.bindGroup(gpu.layout(['texture', 'sampler']), [view, gpu.sampler()]));
  }
  return readers.get(view)!;
}

/** Fills every level from the first. The format's `downsamplePipeline` must be ready. */
export function generateMipmaps(gpu: Gpu, encoder: GPUCommandEncoder, image: RenderTexture): void {
  const { format, mipLevelCount, depthOrArrayLayers } = image.texture;
  const pipeline = downsamplePipeline(gpu, format);
  for (let layer = 0; layer < depthOrArrayLayers; layer++) {
    for (let level = 1; level < mipLevelCount; level++) {
      const larger = readerOf(gpu, image.slice(level - 1, layer));
      drawFullscreen(encoder, image.slice(level, layer), pipeline, [larger]);
    }
  }
}
