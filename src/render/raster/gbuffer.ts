import shader from '../../../shaders/raster/gbuffer.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Variant } from '../gpu-scene/draw.js';
import { type Feature, LAYER_FEATURES } from '../gpu-scene/material-structure.js';
import { MeshPass, type Technique } from './mesh-pass.js';
import { optionalCode } from '../gpu-scene/optional-code.js';
import { sortMergedNearestFirst } from './order.js';
import type { Frame, Pass } from '../frame.js';
import type { Pending } from '../pending.js';
import { depthAttachment, depthState, GBUFFER_FORMAT } from '../targets.js';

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
export class GBuffer implements Pass {
  layers: Feature[] = [];
  readonly #meshes = new MeshPass();
  readonly #readers: BindGroupCache;

  constructor(gpu: Gpu) {
    this.#readers = new BindGroupCache(gpu, gpu.layout(['unfiltered', 'uint', 'uint']));
  }

  /** Of bind group 1 in shaders/raster/gbuffer-reading.wgsl. */
  get layout(): GPUBindGroupLayout {
    return this.#readers.layout;
  }

  get layered(): boolean {
    return this.layers.length > 0;
  }

  plan(frame: Frame, pending: Pending): void {
    const draws = frame.gpuScene.deferred;
    this.layers = layersOf(draws.map(({ variant }) => variant));
    this.#meshes.plan(frame, pending, draws, gbufferTechnique(this.layered));
  }

  draw(frame: Frame): void {
    sortMergedNearestFirst(this.#meshes.draws, frame);
    this.#meshes.draw(frame, this.pass(frame, 'G-buffer', 'clear'));
  }

  pass({ gpu, targets }: Frame, label: string, loadOp: GPULoadOp): GPURenderPassDescriptor {
    // Depth alone says where there is a surface, and only a tiled GPU clears for nothing.
    const colorLoad = gpu.prefersCompute ? 'load' : loadOp;
    const colorAttachments = [attachment(targets.get('base', GBUFFER_FORMAT).view, colorLoad)];
    if (this.layered) {
      colorAttachments.push(attachment(targets.get('layers', GBUFFER_FORMAT).view, colorLoad));
    }
    const depthStencilAttachment = depthAttachment(targets.depth.view, loadOp);
    return { label, colorAttachments, depthStencilAttachment };
  }

  bindGroup({ targets }: Frame): GPUBindGroup {
    const base = targets.get('base', GBUFFER_FORMAT).view;
    const layers = this.layered ? targets.get('layers', GBUFFER_FORMAT).view : base;
    return this.#readers.of(targets.depth.view, base, layers);
  }
}
