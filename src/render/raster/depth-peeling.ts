import peelShader from '../../../shaders/raster/peel.wgsl';
import type { Vec4 } from '../../base/vectors.js';
import { emptyBounds, includeBounds } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { isGlass } from '../gpu-scene/draw.js';
import { MeshPass } from './mesh-pass.js';
import type { Frame, Pass } from '../frame.js';
import type { Pending } from '../pending.js';
import { DEPTH_FORMAT, depthAttachment, depthState } from '../targets.js';
import { captureBackdrop } from './backdrop.js';
import { forwardTechnique } from './forward.js';
import { sortBackToFront } from './transparent.js';

/**
 * transparent surfaces in their true order at every pixel, for still pictures (Everitt, "Interactive
 * Order-Independent Transparency", back to front). Each layer of glass shows the layers behind it.
 */
export default class DepthPeeling implements Pass {
  readonly #peeler = new MeshPass();
  readonly #layer = new MeshPass();
  readonly #remainder = new MeshPass();
  readonly #behind: BindGroupCache;
  #hasGlass = false;

  constructor({ gpu }: Frame) {
    this.#behind = new BindGroupCache(gpu, gpu.layout(['unfiltered']));
  }

  plan(frame: Frame, pending: Pending): void {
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
      ...forwardTechnique(frame, variant),
      depthStencil: depthState(false, 'equal'),
    }));
    this.#remainder.plan(frame, pending, draws, (variant) => ({
      ...forwardTechnique(frame, variant),
      depthStencil: depthState(variant.structure.alphaMode !== 'blend', 'greater'),
    }));
  }

  draw(frame: Frame): void {
    const { gpu, targets } = frame;
    sortBackToFront(this.#layer.draws, frame);
    const bounds = emptyBounds();
    for (const draw of this.#layer.draws) includeBounds(bounds, draw.bounds);
    const extent = frame.view.extentOf(bounds, [0, 0, 1, 1]);
    const layers = gpu.software ? 4 : 10;
    let behind = targets.depth.view;
    for (let layer = 0; layer < layers; layer++) {
      const depth = targets.get(layer % 2 ? 'odd layer' : 'even layer', DEPTH_FORMAT).view;
      const depthStencilAttachment = depthAttachment(depth, 'clear', 1);
      const pass = { label: 'peel', colorAttachments: [], depthStencilAttachment };
      this.#peeler.draw(frame, pass, this.#behind.of(behind));
      this.#shade(frame, this.#layer, depth, layer > 0 ? extent : undefined);
      behind = depth;
    }
    // Whatever lies nearer still is drawn in sorted order.
    this.#shade(frame, this.#remainder, behind, extent);
  }

  #shade(frame: Frame, meshes: MeshPass, depth: GPUTextureView, changed?: Vec4): void {
    const backdrop = this.#hasGlass ? captureBackdrop(frame, changed) : undefined;
    const pass = frame.targets.shadedPass('peeled layer', 'none');
    pass.depthStencilAttachment = depthAttachment(depth, 'load');
    meshes.draw(frame, pass, frame.lighting.bindGroup(backdrop));
  }
}
