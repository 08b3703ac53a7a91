import deferredShader from '../../../shaders/passes/deferred.wgsl';
import bakedOcclusion from '../../../shaders/shading/baked-occlusion.wgsl';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import { constants, type Pipeline, type ShaderSource } from '../../gpu/pipelines.js';
import { featureConstants } from '../draws/material-structure.js';
import type { Frame, Pass } from '../frame.js';
import type { Pending } from '../pending.js';
import { depthState, SHADED_TARGETS } from '../targets.js';
import { viewLayout } from '../view.js';

/** Another `occludeAmbient` than the one that reads occlusion maps, and its bind group 2. */
export interface AmbientOccluder {
  shader: ShaderSource;
  layout: GPUBindGroupLayout;
}

/** Lights every pixel of the G-buffer. */
export class DeferredLighting implements Pass {
  #pipeline!: Pipeline;

  constructor(private readonly occluder?: AmbientOccluder) {}

  plan({ gpu, lighting, gbuffer }: Frame, pending: Pending): void {
    const pipeline = gpu.pipelines.render({
      shader: [
        constants({ LAYERS: gbuffer.layered }),
        featureConstants(gbuffer.layers),
        ...lighting.shader,
        ...(this.occluder?.shader ?? bakedOcclusion),
        ...deferredShader,
      ],
      fragment: 'shadeDeferred',
      targets: SHADED_TARGETS,
      // The triangle lies on the far plane, so this skips the background.
      depthStencil: depthState(false, 'less'),
      layouts: [
        viewLayout(gpu),
        gbuffer.layout,
        this.occluder?.layout ?? gpu.layout([]),
        lighting.layout,
      ],
    });
    this.#pipeline = pending.pipeline(pipeline);
  }

  draw(frame: Frame, occluderGroup = frame.gpu.emptyGroup): void {
    const { encoder, targets, view, gbuffer, lighting } = frame;
    drawFullscreen(encoder, targets.shadedPass('lighting', 'read'), this.#pipeline, [
      view.bindGroup,
      gbuffer.bindGroup(frame),
      occluderGroup,
      lighting.bindGroup(),
    ]);
  }
}
