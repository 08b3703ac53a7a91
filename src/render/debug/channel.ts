import shader from '../../../shaders/debug/channels.wgsl';
import type { Gpu } from '../../gpu/gpu.js';
import type { DebugTargets, DebugView } from './debug-view.js';
import { MeshPass } from '../raster/mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import type { DebugViewName } from '../settings.js';
import { BLENDED_TARGETS, depthState } from '../targets.js';
import { entryPointOf } from './entry-point.js';
import type { ViewInputs } from './inputs.js';

/**
 * One value of each surface, unlit. The meshes are drawn again rather than read from the G-buffer,
 * which holds no UVs, no glass and no lines.
 */
export default class ChannelView implements DebugView {
  readonly version = 0;
  readonly replacesScene = true;
  readonly #meshes = new MeshPass();
  /** `ContentBox` in the shader. */
  readonly #box = new Float32Array(8);
  readonly #buffer: GPUBuffer;
  readonly #group: GPUBindGroup;

  constructor(
    private readonly gpu: Gpu,
    _inputs: ViewInputs,
    private readonly name: DebugViewName,
  ) {
    this.#buffer = gpu.uniformBuffer(this.#box.byteLength);
    this.#group = gpu.bindGroup(gpu.layout(['uniform']), [this.#buffer]);
  }

  plan(frame: Frame, pending: Pending): void {
    const { deferred, forward, transparent } = frame.gpuScene;
    this.#meshes.plan(
      frame,
      pending,
      [...deferred, ...forward, ...transparent],
      ({ structure }) => ({
        shader,
        fragment: entryPointOf(this.name),
        targets: BLENDED_TARGETS,
        depthStencil: depthState(structure.alphaMode !== 'blend'),
        layout: this.gpu.layout(['uniform']),
      }),
    );
  }

  draw(frame: Frame, { color, depth }: DebugTargets): void {
    const { subjectBounds, origin } = frame.gpuScene;
    const { min, max } = subjectBounds;
    for (let axis = 0; axis < 3; axis++) {
      this.#box[axis] = (min[axis] + max[axis]) / 2 - origin[axis];
      this.#box[4 + axis] = (max[axis] - min[axis]) / 2;
    }
    this.gpu.device.queue.writeBuffer(this.#buffer, 0, this.#box);
    this.#meshes.draw(frame, color.pass(this.name, depth), this.#group);
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
