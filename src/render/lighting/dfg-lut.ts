import shader from '../../../shaders/lighting/ibl/dfg-lut.wgsl';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import { RenderTexture } from '../../gpu/render-texture.js';

const SIZE = 32;
const FORMAT = 'rgba16float';

export interface DfgLut {
  view: GPUTextureView;
  loading?: Promise<void>;
}

/** How much the specular and sheen lobes reflect in all, integrated once for each device. */
export function dfgLut(gpu: Gpu): DfgLut {
  return gpu.keep('albedo table', () => {
    const { view } = new RenderTexture(gpu, 'albedo', {
      format: FORMAT,
      width: SIZE,
      height: SIZE,
    });
    const pipeline = gpu.pipelines.render({
      shader,
      fragment: 'integrateAlbedo',
      targets: [{ format: FORMAT }],
      layouts: [],
    });
    const table: DfgLut = { view };
    table.loading = pipeline.ready.then(async () => {
      await gpu.validate(() => {
        const encoder = gpu.device.createCommandEncoder();
        drawFullscreen(encoder, view, pipeline, []);
        gpu.device.queue.submit([encoder.finish()]);
      });
      table.loading = undefined;
    });
    return table;
  });
}
