import { mat4 } from 'gl-matrix';
import { identityMatrix } from '../../base/vectors.js';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Pipeline, ShaderSource } from '../../gpu/pipelines.js';
import type { DebugTargets, DebugView } from './debug-view.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import type { DebugViewName } from '../settings.js';
import { BLENDED_TARGETS, depthState } from '../targets.js';
import { viewLayout } from '../view.js';
import { entryPointOf } from './entry-point.js';
import type { ViewInputs } from './inputs.js';

/** Where `SdfPlacement.voxelSize` lies in the uniform, in floats. */
const VOXEL_SIZE_INDEX = 16;

function fieldLayout(gpu: Gpu): GPUBindGroupLayout {
  const visibility = GPUShaderStage.FRAGMENT;
  return gpu.keep('field view layout', () =>
    gpu.device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility, buffer: {} },
        {
          binding: 1,
          visibility,
          texture: { sampleType: 'unfilterable-float', viewDimension: '3d' },
        },
      ],
    }),
  );
}

/** A view that casts one ray a pixel into the distance field. */
export abstract class FieldView implements DebugView {
  protected abstract readonly shader: ShaderSource;
  readonly #toGrid = identityMatrix();
  readonly #placement = new Float32Array(20);
  readonly #buffer: GPUBuffer;
  #pipeline!: Pipeline;
  #group!: GPUBindGroup;

  constructor(
    gpu: Gpu,
    protected readonly inputs: ViewInputs,
    private readonly name: DebugViewName,
  ) {
    this.#buffer = gpu.uniformBuffer(this.#placement.byteLength);
  }

  get version(): number {
    return this.inputs.version;
  }

  get bytes(): number {
    const texture = this.inputs.field?.texture;
    return texture ? texture.width * texture.height * texture.depthOrArrayLayers * 4 : 0;
  }

  plan({ gpu }: Frame, pending: Pending): void {
    const { field } = this.inputs;
    if (field)
      this.#group = gpu.bindGroup(fieldLayout(gpu), [this.#buffer, field.texture.createView()]);
    this.#pipeline = pending.pipeline(
      gpu.pipelines.render({
        shader: this.shader,
        fragment: entryPointOf(this.name),
        targets: BLENDED_TARGETS,
        depthStencil: depthState(true),
        layouts: [viewLayout(gpu), fieldLayout(gpu)],
      }),
    );
  }

  draw({ gpu, encoder, view, gpuScene }: Frame, { color, depth }: DebugTargets): void {
    const { field } = this.inputs;
    if (!field) return;
    this.#placement.set(mat4.translate(this.#toGrid, field.toGrid, gpuScene.origin));
    this.#placement[VOXEL_SIZE_INDEX] = field.voxelSize;
    gpu.device.queue.writeBuffer(this.#buffer, 0, this.#placement);
    const pass = color.pass(this.name, depth);
    drawFullscreen(encoder, pass, this.#pipeline, [view.bindGroup, this.#group]);
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
