import shader from '../../../shaders/lighting/skybox.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { drawFullscreen } from '../../gpu/fullscreen.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { depthState, SHADED_TARGETS } from '../targets.js';
import { viewLayout } from '../view.js';
import { SKYBOX_KINDS, SkyboxBindings, skyboxConstants } from './skybox-bindings.js';

type In = Inputs<'ibl' | 'lighting' | 'color' | 'depth'>;

export default class Skybox implements Pass<In> {
  readonly #bindings: SkyboxBindings;
  readonly #groups: BindGroupCache;
  #pipeline!: Pipeline;

  constructor({ gpu }: Frame) {
    this.#bindings = new SkyboxBindings(gpu);
    this.#groups = new BindGroupCache(gpu, gpu.layout(SKYBOX_KINDS));
  }

  plan({ gpu, scene }: Frame, { lighting }: In, pending: Pending): void {
    const pipeline = gpu.pipelines.render({
      shader: [skyboxConstants(scene), ...shader],
      fragment: 'drawSkybox',
      targets: SHADED_TARGETS,
      depthStencil: depthState(false, 'equal'),
      layouts: [viewLayout(gpu), this.#groups.layout, gpu.layout([]), lighting.layout],
    });
    this.#pipeline = pending.pipeline(pipeline);
  }

  draw(frame: Frame, { ibl, lighting, color, depth }: In): void {
    const { gpu, encoder, view } = frame;
    drawFullscreen(encoder, color.pass('skybox', depth), this.#pipeline, [
      view.bindGroup,
      this.#groups.of(...this.#bindings.update(frame, ibl.skybox)),
      gpu.emptyGroup,
      lighting.bindGroup(),
    ]);
  }

  destroy(): void {
    this.#bindings.destroy();
  }
}
