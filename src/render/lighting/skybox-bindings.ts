import type { Bindable } from '../../gpu/bind-group-cache.js';
import type { BindingKind, Gpu } from '../../gpu/gpu.js';
import { constants } from '../../gpu/pipelines.js';
import type { Scene } from '../../scene/scene.js';
import type { Frame } from '../frame.js';
import { COLOR_FORMAT } from '../targets.js';
import { domeOf } from './ground.js';
import type { Ibl } from './ibl.js';
import { panoramaSampler } from './panorama-painter.js';

export const SKYBOX_KINDS: BindingKind[] = ['uniform', 'cube', 'texture', 'sampler'];

export function skyboxConstants({ skybox, skyboxBlur }: Scene): string {
  return constants({ SHARP: skybox !== 'studio' && !(skyboxBlur > 0) });
}

/** What shaders/lighting/skybox-light.wgsl reads. */
export class SkyboxBindings {
  readonly #uniform = new Float32Array(8);
  readonly #buffer: GPUBuffer;
  readonly #sampler: GPUSampler;

  constructor(gpu: Gpu) {
    this.#buffer = gpu.uniformBuffer(this.#uniform.byteLength);
    this.#sampler = panoramaSampler(gpu);
  }

  /** As `SKYBOX_KINDS`. */
  update({ gpu, scene, gpuScene, view }: Frame, skybox?: Ibl): Bindable[] {
    const uniform = this.#uniform.fill(0);
    const dome = domeOf(scene, gpuScene.framedBounds);
    if (dome) {
      for (let axis = 0; axis < 3; axis++)
        uniform[axis] = dome.centre[axis] - gpuScene.origin[axis];
      uniform[3] = scene.skyboxHeight;
      uniform[4] = dome.radius;
    }
    uniform[5] = (skybox?.scale ?? 0) * scene.environmentIntensity;
    uniform[6] = Math.min(Math.max(scene.skyboxBlur, 0), 1) * (skybox?.roughestLevel ?? 0);
    uniform[7] = 1 / (view.projection[5] * view.tile[3]);
    gpu.device.queue.writeBuffer(this.#buffer, 0, uniform);
    const cube = skybox?.radiance ?? gpu.blankView(COLOR_FORMAT, 'cube');
    return [this.#buffer, cube, skybox?.panorama ?? gpu.blankView(COLOR_FORMAT), this.#sampler];
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
