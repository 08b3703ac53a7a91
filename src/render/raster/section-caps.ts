import capsShader from '../../../shaders/raster/section-caps.wgsl';
import countShader from '../../../shaders/raster/section-count.wgsl';
import { attachment, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import { ADDITIVE, type Pipeline } from '../../gpu/pipelines.js';
import { MeshPass, type Technique } from './mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { COLOR_FORMAT } from '../targets.js';
import { viewLayout } from '../view.js';
import { crossingsOf } from './crossings.js';
import { gbufferTechnique } from './gbuffer.js';

type In = Inputs<'gbuffer', 'culling'>;

const COUNTING: Technique = {
  shader: countShader,
  fragment: 'countCrossings',
  targets: [{ format: COLOR_FORMAT, blend: ADDITIVE }],
  cullMode: 'none',
  shapeOnly: true,
};

/** Closes the solids that the section cuts open, by writing its planes into the G-buffer. */
export default class SectionCaps implements Pass<In> {
  readonly #counter = new MeshPass();
  #pipeline!: Pipeline;

  plan(frame: Frame, { gbuffer, culling }: In, pending: Pending): void {
    const { gpu, gpuScene } = frame;
    const layered = gbuffer.layers.length > 0;
    const solids = [...gpuScene.deferred, ...gpuScene.forward].filter(
      ({ variant }) => variant.topology === 'triangles' && variant.structure.alphaMode === 'opaque',
    );
    this.#counter.plan(frame, pending, solids, COUNTING, culling);
    const { targets, depthStencil } = gbufferTechnique(layered);
    this.#pipeline = pending.pipeline(
      gpu.pipelines.render({
        shader: capsShader,
        fragment: layered ? 'writeLayeredCap' : 'writeCap',
        targets,
        depthStencil,
        layouts: [viewLayout(gpu), gpu.layout(['texture', 'sampler'])],
      }),
    );
  }

  draw(frame: Frame, { gbuffer }: In): void {
    const { gpu, encoder, view } = frame;
    const crossings = crossingsOf(frame);
    this.#counter.draw(frame, { label: 'crossings', colorAttachments: [attachment(crossings)] });
    const groups = [view.bindGroup, readerOf(gpu, crossings)];
    drawFullscreen(encoder, gbuffer.pass('caps', 'load'), this.#pipeline, groups);
  }
}
