import layersShader from '../../../shaders/raster/ghost-layers.wgsl';
import ghostsShader from '../../../shaders/raster/ghosts.wgsl';
import { attachment, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import { ADDITIVE, type Pipeline } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import { GHOSTED } from '../gpu-scene/instance-table.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { BLENDED_TARGETS, depthAttachment, depthState } from '../targets.js';
import { viewLayout } from '../view.js';
import { MeshPass, type Technique } from './mesh-pass.js';

type In = Inputs<'color' | 'depth', 'culling'>;

const FORMAT = 'r16float';

const LAYERING: Technique = {
  shader: layersShader,
  fragment: 'addGhost',
  targets: [{ format: FORMAT, blend: ADDITIVE }],
  depthStencil: depthState(false),
  cullMode: 'none',
  shapeOnly: true,
  onlyFlagged: GHOSTED,
};

/** Ghosts stay in their draws and have one colour, so they need no rebatching and no order. */
export default class Ghosts implements Pass<In> {
  readonly #layers = new MeshPass();
  #pipeline!: Pipeline;

  plan(frame: Frame, { culling }: In, pending: Pending): void {
    const { gpu, gpuScene } = frame;
    this.#layers.plan(frame, pending, gpuScene.draws, LAYERING, culling);
    this.#pipeline = pending.pipeline(
      gpu.pipelines.render({
        shader: ghostsShader,
        fragment: 'drawGhosts',
        targets: BLENDED_TARGETS,
        layouts: [viewLayout(gpu), gpu.layout(['texture', 'sampler'])],
      }),
    );
  }

  draw(frame: Frame, { color, depth }: In): void {
    const { gpu, encoder, targets, view } = frame;
    const layers = targets.get('ghost layers', FORMAT).view;
    this.#layers.draw(frame, {
      label: 'ghost layers',
      colorAttachments: [attachment(layers)],
      depthStencilAttachment: depthAttachment(depth.view, 'load'),
    });
    const groups = [view.bindGroup, readerOf(gpu, layers)];
    drawFullscreen(encoder, color.pass('ghosts'), this.#pipeline, groups);
  }
}
