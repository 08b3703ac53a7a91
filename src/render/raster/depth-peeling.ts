import peelShader from '../../../shaders/raster/peel.wgsl';
import type { Vec4 } from '../../base/vectors.js';
import { emptyBounds, includeBounds } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { isGlass } from '../gpu-scene/draw.js';
import { MeshPass } from './mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { DEPTH_FORMAT, depthAttachment, depthState } from '../targets.js';
import { captureBackdrop } from './backdrop.js';
import { forwardTechnique } from './forward.js';
import { sortBackToFront } from './transparent.js';

type In = Inputs<'lighting' | 'color' | 'depth'>;

/**
 * Transparent surfaces in their true order at every pixel, for still pictures (Everitt, "Interactive
 * Order-Independent Transparency", back to front). Each layer of glass shows the layers behind it.
 */
export default class DepthPeeling implements Pass<In> {
  readonly #peeler = new MeshPass();
  readonly #layer = new MeshPass();
  readonly #remainder = new MeshPass();
  readonly #behind: BindGroupCache;
  #hasGlass = false;

  constructor({ gpu }: Frame) {
    this.#behind = new BindGroupCache(gpu, gpu.layout(['unfiltered']));
  }

  plan(frame: Frame, { lighting }: In, pending: Pending): void {
    const draws = [...frame.gpuScene.transparent];
    this.#hasGlass = draws.some(({ variant }) => isGlass(variant.structure));
    this.#peeler.plan(frame, pending, draws, {
      shader: peelShader,
      fragment: 'peel',
      depthStencil: depthState(true, 'less'),
      layout: this.#behind.layout,
      shapeOnly: true,
    });
    this.#layer.plan(frame, pending, draws, (variant) => ({
      ...forwardTechnique(lighting, variant),
      depthStencil: depthState(false, 'equal'),
    }));
    this.#remainder.plan(frame, pending, draws, (variant) => ({
      ...forwardTechnique(lighting, variant),
      depthStencil: depthState(variant.structure.alphaMode !== 'blend', 'greater'),
    }));
  }

  draw(frame: Frame, inputs: In): void {
    const { gpu, targets } = frame;
    sortBackToFront(this.#layer.draws, frame);
    const bounds = emptyBounds();
    for (const draw of this.#layer.draws) includeBounds(bounds, draw.bounds);
    const extent = frame.view.extentOf(bounds, [0, 0, 1, 1]);
    let behind = inputs.depth.view;
    for (let layer = 0; layer < gpu.profile.peeledLayers; layer++) {
      const depth = targets.get(layer % 2 ? 'odd layer' : 'even layer', DEPTH_FORMAT).view;
      const depthStencilAttachment = depthAttachment(depth, 'clear', 1);
      const pass = { label: 'peel', colorAttachments: [], depthStencilAttachment };
      this.#peeler.draw(frame, pass, this.#behind.of(behind));
      this.#shade(frame, inputs, this.#layer, depth, layer > 0 ? extent : undefined);
      behind = depth;
    }
    // Whatever lies nearer still is drawn in sorted order.
    this.#shade(frame, inputs, this.#remainder, behind, extent);
  }

  #shade(
    frame: Frame,
    { lighting, color }: In,
    meshes: MeshPass,
    depth: GPUTextureView,
    changed?: Vec4,
  ): void {
    const backdrop = this.#hasGlass ? captureBackdrop(frame, color, changed) : undefined;
    const pass = color.pass('peeled layer', { view: depth });
    meshes.draw(frame, pass, lighting.bindGroup(backdrop));
  }
}
