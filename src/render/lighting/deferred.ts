import deferredShader from '../../../shaders/lighting/deferred.wgsl';
import bakedOcclusion from '../../../shaders/lighting/baked-occlusion.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import { runKernel } from '../../gpu/kernel.js';
import type { Pipeline, ShaderSource } from '../../gpu/pipelines.js';
import { featureConstants } from '../gpu-scene/material-structure.js';
import { optionalCode, shadingTerms } from '../gpu-scene/optional-code.js';
import type { Frame, Pass } from '../frame.js';
import type { Pending } from '../pending.js';
import { SHADED_TARGETS } from '../targets.js';
import { viewLayout } from '../view.js';

const UNLAYERED = 'fn withLayers(base: Surface, pixel: vec2i) -> Surface { return base; }';

/** Another `occludeAmbient` than the one that reads occlusion maps, and its bind group 2. */
export interface AmbientOccluder {
  shader: ShaderSource;
  layout: GPUBindGroupLayout;
}

/** Lights every pixel of the G-buffer. */
export class DeferredLighting implements Pass {
  #render!: Pipeline;
  #compute?: Pipeline<GPUComputePipeline>;
  #outputs?: BindGroupCache;
  readonly #groups: GPUBindGroup[] = [];

  constructor(private readonly occluder?: AmbientOccluder) {}

  plan({ gpu, lighting, gbuffer }: Frame, pending: Pending): void {
    const shader = [
      featureConstants(gbuffer.layers),
      ...(gbuffer.layered ? optionalCode.layers!.gbufferReading : [UNLAYERED]),
      ...shadingTerms(gbuffer.layered),
      ...lighting.shader,
      ...(this.occluder?.shader ?? bakedOcclusion),
      ...deferredShader,
    ];
    const inputs = [gbuffer.layout, this.occluder?.layout ?? gpu.layout([]), lighting.layout];
    if (gpu.prefersCompute) {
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

  draw(frame: Frame, occluderGroup = frame.gpu.emptyGroup): void {
    const { encoder, targets, view, gbuffer, lighting } = frame;
    const groups = this.#groups;
    groups[0] =
      this.#outputs?.of(view.buffer, targets.color.view, targets.mask.view) ?? view.bindGroup;
    groups[1] = gbuffer.bindGroup(frame);
    groups[2] = occluderGroup;
    groups[3] = lighting.bindGroup();
    if (this.#compute) runKernel(encoder, this.#compute, groups, targets, { label: 'lighting' });
    else {
      const region = {
        extent: frame.extent,
        margin: 2,
        width: targets.width,
        height: targets.height,
      };
      drawFullscreen(
        encoder,
        targets.shadedPass('lighting', 'none'),
        this.#render,
        groups,
        0,
        region,
      );
    }
    targets.shaded = true;
  }
}
