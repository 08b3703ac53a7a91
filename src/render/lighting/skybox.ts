import shader from '../../../shaders/lighting/skybox.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import { constants, type Pipeline } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import { domeOf } from './ground.js';
import { panoramaSampler } from './panorama-painter.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { COLOR_FORMAT, depthState, SHADED_TARGETS } from '../targets.js';
import { viewLayout } from '../view.js';

type In = Inputs<'ibl' | 'lighting' | 'color' | 'depth'>;

export default class Skybox implements Pass<In> {
  readonly #uniform = new Float32Array(8);
  readonly #buffer: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #sampler: GPUSampler;
  readonly #blank: GPUTextureView;
  #pipeline!: Pipeline;

  constructor({ gpu }: Frame) {
    this.#buffer = gpu.uniformBuffer(this.#uniform.byteLength);
    this.#groups = new BindGroupCache(gpu, gpu.layout(['uniform', 'cube', 'texture', 'sampler']));
    this.#sampler = panoramaSampler(gpu);
    this.#blank = gpu.blankView(COLOR_FORMAT);
  }

  plan({ gpu, scene }: Frame, { lighting }: In, pending: Pending): void {
    const sharp = scene.skybox !== 'studio' && !(scene.skyboxBlur > 0);
    const pipeline = gpu.pipelines.render({
      shader: [constants({ SHARP: sharp }), ...shader],
      fragment: 'drawSkybox',
      targets: SHADED_TARGETS,
      depthStencil: depthState(false, 'equal'),
      layouts: [viewLayout(gpu), this.#groups.layout, gpu.layout([]), lighting.layout],
    });
    this.#pipeline = pending.pipeline(pipeline);
  }

  draw({ gpu, scene, gpuScene, encoder, view }: Frame, { ibl, lighting, color, depth }: In): void {
    const skybox = ibl.skybox!;
    const uniform = this.#uniform.fill(0);
    const dome = domeOf(scene, gpuScene.framedBounds);
    if (dome) {
      for (let axis = 0; axis < 3; axis++)
        uniform[axis] = dome.centre[axis] - gpuScene.origin[axis];
      uniform[3] = scene.skyboxHeight;
      uniform[4] = dome.radius;
    }
    uniform[5] = skybox.scale * scene.environmentIntensity;
    uniform[6] = Math.min(Math.max(scene.skyboxBlur, 0), 1) * skybox.roughestLevel;
    uniform[7] = 1 / (view.projection[5] * view.tile[3]);
    gpu.device.queue.writeBuffer(this.#buffer, 0, uniform);
    drawFullscreen(encoder, color.pass('skybox', depth), this.#pipeline, [
      view.bindGroup,
      this.#groups.of(this.#buffer, skybox.radiance, skybox.panorama ?? this.#blank, this.#sampler),
      gpu.emptyGroup,
      lighting.bindGroup(),
    ]);
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
