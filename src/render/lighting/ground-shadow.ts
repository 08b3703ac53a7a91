import blurShader from '../../../shaders/lighting/ground-blur.wgsl';
import casterShader from '../../../shaders/lighting/ground-caster.wgsl';
import groundShader from '../../../shaders/lighting/ground-shadow.wgsl';
import { type Bounds, emptyBounds, isEmpty } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import { MeshPass, type Technique } from '../raster/mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { BLENDED_TARGETS, depthState } from '../targets.js';
import { View, viewLayout } from '../view.js';
import { Watch } from '../../base/watch.js';
import { contactShadowUnder } from './ground.js';
import { GROUND_BYTES, writeGround } from './ground-uniform.js';

type In = Inputs<'color' | 'depth', 'tracedLight' | 'culling'>;

const FORMAT = 'r16float';
const KEEP_DARKEST: GPUBlendComponent = { operation: 'max', srcFactor: 'one', dstFactor: 'one' };
const CASTING: Technique = {
  shader: casterShader,
  fragment: 'castOnGround',
  targets: [{ format: FORMAT, blend: { color: KEEP_DARKEST, alpha: KEEP_DARKEST } }],
  cullMode: 'none',
  shapeOnly: true,
};

/** A soft contact shadow on an invisible floor under the content. */
export default class GroundShadow implements Pass<In> {
  readonly #casters = new MeshPass();
  readonly #fromBelow: View;
  readonly #watch = new Watch();
  #area = emptyBounds();
  /** It was cast by levels of detail, in a moving frame. */
  #isCoarse = false;
  readonly #buffer: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #sampler: GPUSampler;
  #maps: RenderTexture[] = [];
  #blur!: Pipeline;
  #ground!: Pipeline;

  constructor({ gpu, gpuScene }: Frame) {
    this.#fromBelow = new View(gpu, gpuScene);
    this.#buffer = gpu.uniformBuffer(GROUND_BYTES);
    this.#groups = new BindGroupCache(gpu, gpu.layout(['uniform', 'texture', 'sampler']));
    this.#sampler = gpu.sampler();
  }

  get bytes(): number {
    return this.#maps.reduce((sum, map) => sum + map.bytes, 0);
  }

  plan(frame: Frame, { culling }: In, pending: Pending): void {
    const { gpu, gpuScene } = frame;
    const casters = gpuScene.draws.filter(({ variant }) => variant.topology === 'triangles');
    this.#casters.plan(frame, pending, casters, CASTING, culling);
    this.#blur = pending.pipeline(
      gpu.pipelines.render({
        shader: blurShader,
        fragment: 'blurGround',
        targets: [{ format: FORMAT }],
        layouts: [gpu.layout(['texture', 'sampler'])],
      }),
    );
    this.#ground = pending.pipeline(
      gpu.pipelines.render({
        shader: groundShader,
        vertex: 'groundVertex',
        fragment: 'shadeGround',
        targets: BLENDED_TARGETS,
        depthStencil: depthState(false),
        primitive: { topology: 'triangle-strip', cullMode: 'back' },
        layouts: [viewLayout(gpu), this.#groups.layout],
      }),
    );
  }

  draw(frame: Frame, { color, depth, tracedLight }: In): void {
    const { scene, gpuScene, encoder, view } = frame;
    const bounds = scene.groundBounds ?? gpuScene.framedBounds;
    if (isEmpty(bounds)) return;
    const watch = this.#watch
      .see(gpuScene.version)
      .see(scene.shadowSoftness)
      .seeEach(frame.section);
    if (this.#isCoarse && view.still) watch.force();
    if (watch.seeEach(bounds.min).seeEach(bounds.max).changed()) this.#cast(frame, bounds);

    const traced = tracedLight?.ground;
    writeGround(frame, this.#buffer, traced?.area ?? this.#area, Boolean(traced));

    const pass = encoder.beginRenderPass(color.pass('ground shadow', depth));
    pass.setPipeline(this.#ground.value!);
    pass.setBindGroup(0, view.bindGroup);
    pass.setBindGroup(
      1,
      this.#groups.of(this.#buffer, (traced ?? this.#maps[0]).view, this.#sampler),
    );
    pass.draw(4);
    pass.end();
  }

  destroy(): void {
    for (const part of [...this.#maps, this.#fromBelow, this.#buffer]) part.destroy();
  }

  #cast(frame: Frame, bounds: Bounds): void {
    const { gpu, encoder, targets, scene, gpuScene } = frame;
    const deformed = gpuScene.draws.some(({ deformation }) => deformation);
    const { size, area, camera } = contactShadowUnder(bounds, scene, deformed);
    this.#area = area;
    if (this.#maps[0]?.texture.width !== size) {
      for (const map of this.#maps) map.destroy();
      const shape = { format: FORMAT, width: size, height: size } as const;
      this.#maps = [targets.create('ground shadow', shape), targets.create('ground blur', shape)];
    }

    this.#fromBelow.update(camera, size, size, frame.section);

    const [shadow, scratch] = this.#maps;
    const pass = { label: 'ground casters', colorAttachments: [attachment(shadow.view)] };
    this.#casters.draw(frame, pass, undefined, this.#fromBelow);
    this.#isCoarse = this.#casters.coarse;
    drawFullscreen(encoder, scratch.view, this.#blur, [readerOf(gpu, shadow.view)], 0);
    drawFullscreen(encoder, shadow.view, this.#blur, [readerOf(gpu, scratch.view)], 1);
  }
}
