import shader from '../../../shaders/raster/gbuffer.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment } from '../../gpu/fullscreen.js';
import type { Variant } from '../gpu-scene/draw.js';
import { type Feature, LAYER_FEATURES } from '../gpu-scene/material-structure.js';
import { MeshPass, type Technique } from './mesh-pass.js';
import { optionalCode } from '../gpu-scene/optional-code.js';
import { sortMergedNearestFirst } from './order.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs, Outputs, GBufferTargets } from '../resources.js';
import { depthAttachment, depthState, GBUFFER_FORMAT } from '../targets.js';

type In = Inputs<'depth', 'culling'>;

/** The layers that any of these variants has. With none, the second target is left out. */
export function layersOf(variants: readonly Variant[]): Feature[] {
  const structures = [...new Set(variants.map(({ structure }) => structure))];
  return LAYER_FEATURES.filter((layer) =>
    structures.some(({ features }) => features.includes(layer)),
  );
}

export function gbufferTechnique(layered: boolean): Technique {
  const target = { format: GBUFFER_FORMAT } as const;
  return {
    shader: layered ? optionalCode.layers!.gbufferWriting : shader,
    fragment: layered ? 'writeLayers' : 'writeBase',
    targets: layered ? [target, target] : [target],
    depthStencil: depthState(true),
  };
}

/** Writes each opaque surface's material, so that it is lit once however often it is overdrawn. */
export class GBuffer implements Pass<In, Outputs<'gbuffer'>> {
  readonly #meshes = new MeshPass();
  readonly #readers: BindGroupCache;
  #targets!: GBufferTargets;

  constructor({ gpu }: Frame) {
    this.#readers = new BindGroupCache(gpu, gpu.layout(['unfiltered', 'uint', 'uint']));
  }

  plan(frame: Frame, { depth, culling }: In, pending: Pending): Outputs<'gbuffer'> {
    const { gpu, gpuScene, targets } = frame;
    const layers = layersOf(gpuScene.deferred.map(({ variant }) => variant));
    this.#meshes.plan(
      frame,
      pending,
      gpuScene.deferred,
      gbufferTechnique(layers.length > 0),
      culling,
    );
    const names = layers.length > 0 ? ['base', 'layers'] : ['base'];
    const colors = names.map((name) => targets.declare(name, GBUFFER_FORMAT));
    this.#targets = {
      layers,
      layout: this.#readers.layout,
      bindGroup: () => this.#readers.of(depth.view, colors[0].view, colors.at(-1)!.view),
      pass(label, loadOp) {
        // Depth alone says where there is a surface, and only a tiled GPU clears for nothing.
        const colorLoad = gpu.profile.computePasses ? 'load' : loadOp;
        const colorAttachments = colors.map(({ view }) => attachment(view, colorLoad));
        return {
          label,
          colorAttachments,
          depthStencilAttachment: depthAttachment(depth.view, loadOp),
        };
      },
    };
    return { gbuffer: this.#targets };
  }

  draw(frame: Frame): void {
    sortMergedNearestFirst(this.#meshes.draws, frame);
    this.#meshes.draw(frame, this.#targets.pass('G-buffer', 'clear'));
  }
}
