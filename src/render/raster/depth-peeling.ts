import peelShader from '../../../shaders/raster/peel.wgsl';
import { emptyBounds, includeBounds } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { MeshPass } from './mesh-pass.js';
import type { Frame } from '../frame.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import { DEPTH_FORMAT, depthAttachment, depthState } from '../targets.js';
import { captureBackdrop } from './backdrop.js';
import { type In, sortBackToFront, TransparentSurfaces } from './transparent.js';
import { glassGroup, glassTechnique } from './transparent-lighting.js';

const targetOf = (layer: number): string => (layer % 2 ? 'odd layer' : 'even layer');

/**
 * Glass and blended surfaces in their true order at every pixel, for still pictures (Everitt,
 * "Interactive Order-Independent Transparency", back to front). Each layer of glass shows the layers
 * behind it.
 */
export default class DepthPeeling implements Pass<In> {
  readonly #peeler = new MeshPass();
  readonly #layer = new MeshPass();
  readonly #remainder: TransparentSurfaces;
  readonly #behind: BindGroupCache;

  constructor(frame: Frame) {
    const { gpu } = frame;
    this.#remainder = new TransparentSurfaces(frame, 'greater');
    this.#behind = new BindGroupCache(gpu, gpu.layout(['unfiltered']));
  }

  get bytes(): number {
    return this.#remainder.blended.bytes;
  }

  plan(frame: Frame, inputs: In, pending: Pending): void {
    const draws = [...frame.gpuScene.transparent];
    this.#peeler.plan(frame, pending, draws, {
      shader: peelShader,
      fragment: 'peel',
      depthStencil: depthState(true, 'less'),
      layout: this.#behind.layout,
      shapeOnly: true,
    });
    this.#layer.plan(frame, pending, draws, (variant) => ({
      ...glassTechnique(frame, inputs, variant),
      depthStencil: depthState(false, 'equal'),
    }));
    this.#remainder.plan(frame, inputs, pending);
  }

  draw(frame: Frame, inputs: In): void {
    const { gpu, targets } = frame;
    const { color } = inputs;
    sortBackToFront(this.#layer.draws, frame);
    const bounds = emptyBounds();
    for (const draw of this.#layer.draws) includeBounds(bounds, draw.bounds);
    const extent = frame.view.extentOf(bounds, [0, 0, 1, 1]);
    let behind = inputs.depth.view;
    for (let layer = 0; layer < gpu.profile.peeledLayers; layer++) {
      const depth = targets.get(targetOf(layer), DEPTH_FORMAT).view;
      const depthStencilAttachment = depthAttachment(depth, 'clear', 1);
      const pass = { label: 'peel', colorAttachments: [], depthStencilAttachment };
      this.#peeler.draw(frame, pass, this.#behind.of(behind));
      const backdrop = captureBackdrop(frame, color, layer > 0 ? extent : undefined);
      const shading = color.pass('peeled layer', { view: depth });
      this.#layer.draw(frame, shading, glassGroup(frame, inputs, backdrop));
      behind = depth;
    }
    // Whatever lies nearer still is drawn as it is without peeling.
    this.#remainder.draw(frame, inputs, behind, targetOf(gpu.profile.peeledLayers));
  }

  release(level: IdleLevel): void {
    if (level >= Idle.SETTLED) this.#remainder.blended.release();
  }

  destroy(): void {
    this.#remainder.blended.destroy();
  }
}
