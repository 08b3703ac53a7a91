import { type Bounds, centerOf, sizeOf } from '../../geometry/bounds.js';
import { runKernel } from '../../gpu/kernel.js';
import { RenderTexture } from '../../gpu/render-texture.js';
import { tracingProfileOf } from '../../gpu/tracing-profile.js';
import type { Frame } from '../frame.js';
import type { TraceBindings, TracedGround } from '../resources.js';
import { GiBuffer } from './gi-buffer.js';
import type { StepBudget } from './step-budget.js';
import type { TracingKernels } from './tracing-kernels.js';

/** How far rays stray at a softness of 1, in radians. */
const WIDEST_SPREAD = 0.15;

/** Two and a half times as wide as the content, or wider for what is tall. */
function areaAround(bounds: Bounds): Bounds {
  const [width, height, depth] = sizeOf(bounds);
  const [x, , z] = centerOf(bounds);
  const half = 1.25 * Math.max(Math.hypot(width, depth), height * 0.9, 1e-9);
  const y = bounds.min[1];
  return { min: [x - half, y, z - half], max: [x + half, y, z + half] };
}

/** The shadow on the floor under the content. It holds for every camera. */
export class GroundMap implements TracedGround {
  readonly area: Bounds;
  readonly view: GPUTextureView;
  /** Whether `view` has been drawn. */
  complete = false;
  readonly #shadow: RenderTexture;
  readonly #uniform: GPUBuffer;
  #light?: GiBuffer;

  constructor(
    frame: Frame,
    private readonly kernels: TracingKernels,
    bounds: Bounds,
  ) {
    const { gpu, scene, gpuScene, targets } = frame;
    const { ground, groundSide } = tracingProfileOf(gpu);
    const width = groundSide(Math.min(targets.width, targets.height));
    const height = width;
    const options = { width, height, ...ground };
    const { min, max } = (this.area = areaAround(bounds));
    const usage = GPUTextureUsage.STORAGE_BINDING;
    const shape = { format: 'rgba8unorm', width, height, usage } as const;
    this.#shadow = new RenderTexture(gpu, 'traced ground', shape);
    this.view = this.#shadow.view;
    const groundSpread = WIDEST_SPREAD * Math.min(Math.max(scene.shadowSoftness, 0), 1);
    this.#light = new GiBuffer(gpu, kernels, { ...options, groundSpread });

    const corner = min.map((value, axis) => value - gpuScene.origin[axis]);
    const uniform = Float32Array.of(...corner, (max[0] - min[0]) / width);
    this.#uniform = gpu.uniformBuffer(uniform.byteLength);
    gpu.device.queue.writeBuffer(this.#uniform, 0, uniform);
  }

  get bytes(): number {
    return this.#shadow.bytes + (this.#light?.bytes ?? 0);
  }

  advance(frame: Frame, bindings: TraceBindings, budget: StepBudget): void {
    const { gpu, encoder } = frame;
    const { place, shade } = this.kernels.ground!;
    const { texture } = this.#shadow;
    const light = this.#light!;
    if (!light.started) {
      const resources = [this.#uniform, light.points.view, light.pointMaterials.view];
      runKernel(encoder, place, [gpu.bindGroup(place.layouts[0], resources)], texture);
    }
    light.advance(frame, bindings, budget);
    if (!light.complete) return;
    runKernel(
      encoder,
      shade,
      [gpu.bindGroup(shade.layouts[0], [light.result, this.view])],
      texture,
    );
    this.complete = true;
  }

  /** Frees all but the finished shadow. */
  trim(): void {
    this.#light?.destroy();
    this.#light = undefined;
  }

  destroy(): void {
    this.trim();
    this.#shadow.destroy();
    this.#uniform.destroy();
  }
}
