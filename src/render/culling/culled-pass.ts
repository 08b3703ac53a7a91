import { entryOf } from '../../base/maps.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Variant } from '../gpu-scene/draw.js';
import { ignoresMaterial, type MeshPass, meshPipeline } from '../raster/mesh-pass.js';
import type { View } from '../view.js';
import { type Criteria, CulledView } from './culled-view.js';
import type { Culler } from './culler.js';
import { DepthPyramid } from './depth-pyramid.js';
import { meshletSource } from './meshlet-source.js';

/** The error of a moving picture, in pixels. */
const TOLERANCE = 1;

/** The same pass, but keeping what has been drawn. */
function resumed(descriptor: GPURenderPassDescriptor): GPURenderPassDescriptor {
  const colors = [...descriptor.colorAttachments];
  return {
    ...descriptor,
    colorAttachments: colors.map((color) => ({ ...color!, loadOp: 'load' })),
    depthStencilAttachment: { ...descriptor.depthStencilAttachment!, depthLoadOp: 'load' },
  };
}

/** Draws one mesh pass, with meshlets in the place of the draws that have them. */
export class CulledPass {
  readonly views = new Map<View, CulledView>();
  readonly #states = new Map<Variant, { pipeline: Pipeline; ignoresMaterial: boolean }>();
  #criteria: Criteria = { tolerance: 0, flags: 0, cullsBacks: true };
  /** A pyramid that no view needs any more. */
  #spare?: DepthPyramid;

  constructor(private readonly meshes: MeshPass) {}

  get bytes(): number {
    const pyramids = [...this.views.values()].map(({ pyramid }) => pyramid);
    return [...pyramids, this.#spare].reduce((sum, it) => sum + (it?.levels.bytes ?? 0), 0);
  }

  get isCompiled(): boolean {
    for (const { pipeline } of this.#states.values()) if (!pipeline.value) return false;
    return true;
  }

  /** Returns the pipelines that it needs, for those of the variants that the pass draws. */
  plan(frame: Frame, variants: Set<Variant>): Pipeline[] {
    this.#states.clear();
    for (const [variant, { technique }] of this.meshes.states) {
      if (!variants.has(variant)) continue;
      // Plain draws come first, and among them are the decals.
      const depthStencil = technique.depthStencil && {
        ...technique.depthStencil,
        depthCompare: 'greater' as const,
      };
      const source = meshletSource(frame.gpu, variant.attributes);
      this.#states.set(variant, {
        pipeline: meshPipeline(frame, variant, { ...technique, depthStencil }, source),
        ignoresMaterial: ignoresMaterial(variant, technique),
      });
      const cullsBacks = technique.cullMode === undefined;
      this.#criteria = { tolerance: 0, flags: technique.onlyFlagged ?? 0, cullsBacks };
    }
    return [...this.#states.values()].map(({ pipeline }) => pipeline);
  }

  draw(
    frame: Frame,
    culler: Culler,
    descriptor: GPURenderPassDescriptor,
    group: GPUBindGroup | undefined,
    view: View,
  ): void {
    const { gpu, encoder } = frame;
    const state = entryOf(this.views, view, () => new CulledView(gpu));
    const depth = descriptor.depthStencilAttachment?.view as GPUTextureView | undefined;
    // Less detail is better than missing parts.
    const tooMany = depth ? state.overflowed : culler.list.mayOverflow;
    const coarse = !frame.view.still || tooMany;
    this.#criteria.tolerance = coarse ? TOLERANCE : 0;
    if (coarse) view.setLodError(TOLERANCE);
    culler.begin(frame, view);

    const early = encoder.beginComputePass({ label: 'early culling' });
    culler.cull(early, view, state.phase(this.#criteria));
    early.end();
    this.#drawPhase(frame, culler, descriptor, group, view, false);

    if (depth) {
      const pyramid = this.#takeSpare(frame, view);
      const late = encoder.beginComputePass({ label: 'late culling' });
      pyramid.build(gpu, late, culler.kernels.pyramid, depth, view);
      culler.cull(late, view, state.phase(this.#criteria, pyramid));
      late.end();
      this.#drawPhase(frame, culler, resumed(descriptor), group, view, true);
      [this.#spare, state.pyramid] = [state.pyramid, pyramid];
    }
    state.copyTotals(encoder, culler);
    frame.triangles += state.triangles;
  }

  /** Call between frames. With `all`, each view starts afresh. */
  release(all: boolean): void {
    this.#spare?.destroy();
    this.#spare = undefined;
    if (!all) return;
    for (const view of this.views.values()) view.destroy();
    this.views.clear();
  }

  #takeSpare(frame: Frame, view: View): DepthPyramid {
    if (this.#spare?.fits(view)) return this.#spare;
    this.#spare?.destroy();
    return new DepthPyramid(frame, view.size);
  }

  #drawPhase(
    frame: Frame,
    culler: Culler,
    descriptor: GPURenderPassDescriptor,
    group: GPUBindGroup | undefined,
    view: View,
    late: boolean,
  ): void {
    const { meshes } = this;
    const { bins, draws } = culler.list;
    const pass = frame.encoder.beginRenderPass(descriptor);
    if (group) pass.setBindGroup(3, group);
    if (!late) meshes.record(frame, pass, view, 0, meshes.draws.length, draws);
    pass.setBindGroup(0, view.bindGroup);
    bins.forEach(({ variant, binding }, bin) => {
      const state = this.#states.get(variant);
      if (!state) return;
      const textures = view.still ? binding.group! : binding.movingGroup!;
      pass.setPipeline(state.pipeline.value!);
      pass.setBindGroup(1, state.ignoresMaterial ? frame.gpu.emptyGroup : textures);
      culler.drawBin(frame, pass, bin, late);
    });
    pass.end();
  }
}
