import capsShader from '../../../shaders/raster/section-caps.wgsl';
import countShader from '../../../shaders/raster/section-count.wgsl';
import { attachment, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import { ADDITIVE, type Pipeline } from '../../gpu/pipelines.js';
import { MeshPass } from './mesh-pass.js';
import type { Frame, Pass } from '../frame.js';
import type { Pending } from '../pending.js';
import { COLOR_FORMAT } from '../targets.js';
import { viewLayout } from '../view.js';
import { gbufferTechnique } from './gbuffer.js';

/** Closes the solids that the section plane cuts open, by writing the plane into the G-buffer. */
export default class SectionCaps implements Pass {
  readonly #counter = new MeshPass();
  #pipeline!: Pipeline;

  plan(frame: Frame, pending: Pending): void {
    const { gpu, gpuScene, gbuffer } = frame;
    const solids = [...gpuScene.deferred, ...gpuScene.forward].filter(
      ({ variant }) => variant.topology === 'triangles' && variant.structure.alphaMode === 'opaque',
    );
    this.#counter.plan(frame, pending, solids, {
      shader: countShader,
      fragment: 'countCrossings',
      targets: [{ format: COLOR_FORMAT, blend: ADDITIVE }],
      cullMode: 'none',
      shapeOnly: true,
    });
    const { targets, depthStencil } = gbufferTechnique(gbuffer.layered);
    this.#pipeline = pending.pipeline(
      gpu.pipelines.render({
        shader: capsShader,
        fragment: gbuffer.layered ? 'writeLayeredCap' : 'writeCap',
        targets,
        depthStencil,
        layouts: [viewLayout(gpu), gpu.layout(['texture', 'sampler'])],
      }),
    );
  }

  draw(frame: Frame): void {
    const { gpu, encoder, targets, gbuffer, view } = frame;
    const crossings = targets.get('crossings', COLOR_FORMAT).view;
    this.#counter.draw(frame, { label: 'crossings', colorAttachments: [attachment(crossings)] });
    const groups = [view.bindGroup, readerOf(gpu, crossings)];
    drawFullscreen(encoder, gbuffer.pass(frame, 'caps', 'load'), this.#pipeline, groups);
  }
}
