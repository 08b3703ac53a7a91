import shader from '../../../shaders/lighting/ibl/panorama-to-cube.wgsl';
import type { Gpu } from '../../gpu/gpu.js';
import type { Panorama } from '../../scene/scene.js';
import type { CubePainter } from './cube-painter.js';
import { packPanorama } from './packed-panorama.js';

export function panoramaSampler(gpu: Gpu): GPUSampler {
  return gpu.sampler({ addressModeU: 'repeat' });
}

export async function panoramaPainter(
  gpu: Gpu,
  panorama: Panorama,
  targets: GPUColorTargetState[],
): Promise<CubePainter> {
  const { device } = gpu;
  const layout = gpu.layout(['texture', 'sampler']);
  const pipeline = gpu.pipelines.render({
    shader,
    fragment: 'panoramaToCube',
    targets,
    layouts: [layout],
  });

  const maxSize = device.limits.maxTextureDimension2D;
  const { texels, width, height, scale } = await packPanorama(panorama, maxSize);
  let image!: GPUTexture;
  await gpu.guardMemory(() => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    image = device.createTexture({ format: 'rgb9e5ufloat', size: [width, height], usage });
  });
  device.queue.writeTexture({ texture: image }, texels, { bytesPerRow: width * 4 }, [
    width,
    height,
  ]);
  const groups = [gpu.bindGroup(layout, [image.createView(), panoramaSampler(gpu)])];
  return { pipeline, groups, scale, image };
}
