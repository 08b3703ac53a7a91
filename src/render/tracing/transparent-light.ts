import shader from '../../../shaders/tracing/transparent-surface.wgsl';
import { attachment } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import { runKernel } from '../../gpu/kernel.js';
import { tracingProfileOf } from '../../gpu/tracing-profile.js';
import type { Frame } from '../frame.js';
import type { PointGrid } from '../lighting/point-grid.js';
import type { MeshPass, Technique } from '../raster/mesh-pass.js';
import type { GBufferTargets, TraceBindings } from '../resources.js';
import { depthAttachment, depthState, GBUFFER_FORMAT } from '../targets.js';
import { GiBuffer } from './gi-buffer.js';
import type { StepBudget } from './step-budget.js';
import type { TracingKernels } from './tracing-kernels.js';

/** As `TransparentPoints` in shaders/tracing/transparent-points.wgsl. */
const HEADER_BYTES = 16;
const POINT_BYTES = 80;

export const TRANSPARENT_SURFACE: Technique = {
  shader,
  fragment: 'writeTransparent',
  targets: [{ format: GBUFFER_FORMAT }],
  // A little nearer than it is, so that a decal wins over the surface that it lies in.
  depthStencil: { ...depthState(true), depthBias: 64 },
};

/** A second grid of shading points, on the nearest glass or blended surface at each. */
export class TransparentLight {
  /** Holds the light once `complete`. */
  readonly buffer: GPUBuffer;
  #light?: GiBuffer;
  complete = false;

  constructor(
    gpu: Gpu,
    private readonly kernels: TracingKernels,
    private readonly grid: PointGrid,
  ) {
    const { width, height } = grid;
    const effort = tracingProfileOf(gpu).transparent;
    this.#light = new GiBuffer(gpu, kernels, { width, height, ...effort });
    this.buffer = gpu.storageBuffer(
      'transparent light',
      HEADER_BYTES + width * height * POINT_BYTES,
    );
  }

  get bytes(): number {
    return this.buffer.size + (this.#light?.bytes ?? 0);
  }

  /** It draws `surfaces` over the G-buffer, so call it once the opaque points are placed. */
  place(frame: Frame, gbuffer: GBufferTargets, surfaces: MeshPass): void {
    const [base] = gbuffer.pass('', 'load').colorAttachments;
    surfaces.draw(frame, {
      label: 'transparent surfaces',
      colorAttachments: [attachment(base!.view as GPUTextureView)],
      depthStencilAttachment: depthAttachment(frame.targets.depth.view, 'load'),
    });
    this.#light!.place(frame, this.kernels.transparent!.place, gbuffer, this.grid);
  }

  advance(frame: Frame, bindings: TraceBindings, budget: StepBudget): void {
    const { gpu, encoder } = frame;
    const { pack } = this.kernels.transparent!;
    const light = this.#light!;
    light.advance(frame, bindings, budget);
    if (!light.complete) return;
    const resources = [this.grid.buffer, light.points.view, light.result, this.buffer];
    const groups = [gpu.emptyGroup, gpu.emptyGroup, gpu.bindGroup(pack.layouts[2], resources)];
    runKernel(encoder, pack, groups, this.grid);
    this.complete = true;
  }

  /** Frees all but `buffer`. */
  trim(): void {
    this.#light?.destroy();
    this.#light = undefined;
  }

  destroy(): void {
    this.trim();
    this.buffer.destroy();
  }
}
