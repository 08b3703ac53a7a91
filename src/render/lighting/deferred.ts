import bakedOcclusion from '../../../shaders/lighting/baked-occlusion.wgsl';
import deferredShader from '../../../shaders/lighting/deferred.wgsl';
import unlayered from '../../../shaders/raster/gbuffer-unlayered.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import { runKernel } from '../../gpu/kernel.js';
import type { Pipeline, ShaderSource } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import { featureConstants } from '../gpu-scene/material-structure.js';
import { optionalCode, shadingTerms } from '../gpu-scene/optional-code.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { SHADED_TARGETS } from '../targets.js';
import { viewLayout } from '../view.js';

type In = Inputs<'gbuffer' | 'lighting' | 'color'>;

/** Another `occludeAmbient` than the one that reads occlusion maps, and its bind group 2. */
export interface AmbientOccluder {
  shader: ShaderSource;
  layout: GPUBindGroupLayout;
}

/** Lights every pixel of the G-buffer, and clears the rest. */
export class DeferredLighting implements Pass<In> {
  #render!: Pipeline;
  #compute?: Pipeline<GPUComputePipeline>;
  #outputs?: BindGroupCache;
  readonly #groups: GPUBindGroup[] = [];

  plan(
    { gpu }: Frame,
    { gbuffer, lighting }: In,
    pending: Pending,
    occluder?: AmbientOccluder,
  ): void {
    const layered = gbuffer.layers.length > 0;
    const shader = [
      featureConstants(gbuffer.layers),
      ...(layered ? optionalCode.layers!.gbufferReading : unlayered),
      ...shadingTerms(layered),
      ...lighting.shader,
      ...(occluder?.shader ?? bakedOcclusion),
      ...deferredShader,
    ];
    const inputs = [gbuffer.layout, occluder?.layout ?? gpu.layout([]), lighting.layout];
    if (gpu.profile.computePasses) {
      this.#outputs ??= new BindGroupCache(
        gpu,
        gpu.layout(['uniform', 'rgba16float', 'rgba8unorm']),
      );
      const layouts = [this.#outputs.layout, ...inputs];
      this.#compute = pending.pipeline(gpu.pipelines.compute(shader, 'shadeTiles', layouts));
      return;
    }
    const pipeline = gpu.pipelines.render({
      shader,
      fragment: 'shadeDeferred',
      targets: SHADED_TARGETS,
      layouts: [viewLayout(gpu), ...inputs],
    });
    this.#render = pending.pipeline(pipeline);
  }

  draw(frame: Frame, { gbuffer, lighting, color }: In, occluderGroup = frame.gpu.emptyGroup): void {
    const { encoder, targets, view, extent } = frame;
    const groups = this.#groups;
    groups[0] = this.#outputs?.of(view.buffer, color.light.view, color.mask.view) ?? view.bindGroup;
    groups[1] = gbuffer.bindGroup();
    groups[2] = occluderGroup;
    groups[3] = lighting.bindGroup();
    if (this.#compute)
      return runKernel(encoder, this.#compute, groups, targets, { label: 'lighting' });
    const region = { extent, margin: 2, width: targets.width, height: targets.height };
    drawFullscreen(
      encoder,
      color.pass('lighting', undefined, 'clear'),
      this.#render,
      groups,
      0,
      region,
    );
  }
}
