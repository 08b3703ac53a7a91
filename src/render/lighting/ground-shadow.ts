import blurShader from '../../../shaders/lighting/ground-blur.wgsl';
import casterShader from '../../../shaders/lighting/ground-caster.wgsl';
import groundShader from '../../../shaders/lighting/ground-shadow.wgsl';
import { type Bounds, emptyBounds, isEmpty, sizeOf } from '../../geometry/bounds.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import { Camera } from '../../scene/camera.js';
import { MeshPass } from '../raster/mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { BLENDED_TARGETS, depthState } from '../targets.js';
import { View, viewLayout } from '../view.js';
import { Watch } from '../../base/watch.js';

type In = Inputs<'color' | 'depth', 'tracedLight'>;

const FORMAT = 'r16float';
const KEEP_DARKEST: GPUBlendComponent = { operation: 'max', srcFactor: 'one', dstFactor: 'one' };
/** Texels across the content at softness 0 and 1. The blur is always as many texels wide. */
const SHARPEST = 640;
const SOFTEST = 80;
/** Room for the blur on each side, in texels. */
const BORDER = 14;
/** The traced shadow fades out over this share of the picture's shorter side. */
const EDGE_FADE = 0.08;

/** A soft contact shadow on an invisible floor under the content. */
export default class GroundShadow implements Pass<In> {
  readonly #casters = new MeshPass();
  readonly #fromBelow: View;
  readonly #watch = new Watch();
  readonly #area = emptyBounds();
  readonly #uniform = new Float32Array(16);
  readonly #buffer: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #sampler: GPUSampler;
  #maps: RenderTexture[] = [];
  #blur!: Pipeline;
  #ground!: Pipeline;

  constructor({ gpu, gpuScene }: Frame) {
    this.#fromBelow = new View(gpu, gpuScene);
    this.#buffer = gpu.uniformBuffer(this.#uniform.byteLength);
    this.#groups = new BindGroupCache(gpu, gpu.layout(['uniform', 'texture', 'sampler']));
    this.#sampler = gpu.sampler();
  }

  get bytes(): number {
    return this.#maps.reduce((sum, map) => sum + map.bytes, 0);
  }

  plan(frame: Frame, _inputs: In, pending: Pending): void {
    const { gpu, gpuScene } = frame;
    const casters = gpuScene.draws.filter(({ variant }) => variant.topology === 'triangles');
    this.#casters.plan(frame, pending, casters, {
      shader: casterShader,
      fragment: 'castOnGround',
      targets: [{ format: FORMAT, blend: { color: KEEP_DARKEST, alpha: KEEP_DARKEST } }],
      cullMode: 'none',
      shapeOnly: true,
    });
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
    const { gpu, scene, gpuScene, encoder, view } = frame;
    const bounds = scene.groundBounds ?? gpuScene.framedBounds;
    if (isEmpty(bounds)) return;
    const softness = Math.min(Math.max(scene.shadowSoftness, 0), 1);
    const watch = this.#watch.see(gpuScene.version).see(softness).seeEach(frame.section);
    if (watch.seeEach(bounds.min).seeEach(bounds.max).changed())
      this.#cast(frame, bounds, softness);

    const traced = tracedLight?.ground;
    const { min, max } = traced?.area ?? this.#area;
    const uniform = this.#uniform;
    for (let axis = 0; axis < 3; axis++) uniform[axis] = min[axis] - gpuScene.origin[axis];
    // A hard contact shadow is dark all over, so it is drawn lighter.
    const weight = traced ? 1 : 0.3 + 0.7 * softness * softness;
    uniform[3] = Math.min(scene.shadowIntensity * weight * 0.5, 1);
    uniform[4] = max[0] - min[0];
    uniform[5] = max[2] - min[2];
    uniform[6] = traced ? 1 : 1 / Math.max(softness, 0.3);
    // At the same height, it lies over a floor but under the content's own flat base.
    uniform[7] = gpuScene.hasUnframed ? 0.5 : -0.5;
    uniform.set(view.tile, 8);
    // A skybox has edges of its own, and a shadow runs up to them.
    uniform[12] = traced && !scene.skybox ? EDGE_FADE : 0;
    gpu.device.queue.writeBuffer(this.#buffer, 0, uniform);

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

  #cast(frame: Frame, bounds: Bounds, softness: number): void {
    const { gpu, encoder, targets } = frame;
    const [width, height, depth] = sizeOf(bounds);
    const texels = Math.round(SHARPEST * (SOFTEST / SHARPEST) ** softness);
    const extent = Math.max(width, depth, height / 2, 1e-9);
    // Limbs may swing beyond the bounds that the content was framed with.
    const animated = frame.gpuScene.draws.some(({ deformation }) => deformation);
    const size = Math.round(texels * (animated ? 2 : 1)) + 2 * BORDER;
    if (this.#maps[0]?.texture.width !== size) {
      for (const map of this.#maps) map.destroy();
      const shape = { format: FORMAT, width: size, height: size } as const;
      this.#maps = [targets.create('ground shadow', shape), targets.create('ground blur', shape)];
    }

    const half = (extent * size) / texels / 2;
    const x = (bounds.min[0] + bounds.max[0]) / 2;
    const y = bounds.min[1];
    const z = (bounds.min[2] + bounds.max[2]) / 2;
    this.#area.min = [x - half, y, z - half];
    this.#area.max = [x + half, y, z + half];
    const far = Math.max(height, extent / 10) * (1.01 - softness / 2);
    const camera = new Camera({ type: 'orthographic', halfHeight: half, near: -far / 20, far });
    camera.lookAt([0, 1, 0]).setPosition([x, y, z]).update();
    this.#fromBelow.update(camera, size, size, frame.section);

    const [shadow, scratch] = this.#maps;
    const pass = { label: 'ground casters', colorAttachments: [attachment(shadow.view)] };
    this.#casters.draw(frame, pass, undefined, this.#fromBelow);
    drawFullscreen(encoder, scratch.view, this.#blur, [readerOf(gpu, shadow.view)], 0);
    drawFullscreen(encoder, shadow.view, this.#blur, [readerOf(gpu, scratch.view)], 1);
  }
}
