import clearShader from '../../../shaders/raster/clear-motion.wgsl';
import baseShader from '../../../shaders/raster/motion-vectors.wgsl';
import layeredShader from '../../../shaders/raster/motion-vectors-layers.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment } from '../../gpu/fullscreen.js';
import { type Kernel, runKernel } from '../../gpu/kernel.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs, MotionVectors, Outputs } from '../resources.js';
import { MOTION_FORMAT } from '../targets.js';
import { gbufferTechnique } from './gbuffer.js';
import { MeshPass, type Technique } from './mesh-pass.js';
import { sortMergedNearestFirst } from './order.js';

type In = Inputs<'gbuffer', 'culling'>;

/** What the G-buffer's two targets and this one take. WebGPU's default limit is 32. */
const LAYERED_BYTES_PER_SAMPLE = 36;

/** The G-buffer with one more target: how far each surface has moved by itself since the last frame. */
export default class MotionVectorPass implements Pass<In, Outputs<'motion'>>, MotionVectors {
  readonly #frame: Frame;
  readonly #meshes = new MeshPass();
  readonly #groups: BindGroupCache;
  /** The latest first, each with the number of the frame that drew it. */
  #drawn: { texture: RenderTexture; at: number }[] = [];
  #fits = true;
  /** For a GPU on which a render pass is slow to clear. */
  #clear?: { kernel: Kernel; layout: GPUBindGroupLayout };

  constructor(frame: Frame) {
    this.#frame = frame;
    this.#groups = new BindGroupCache(frame.gpu, frame.gpu.layout(['storage']));
  }

  get bytes(): number {
    return this.#drawn.reduce((sum, { texture }) => sum + texture.bytes, 0);
  }

  viewAt(age: number): GPUTextureView | undefined {
    return this.#drawn.find(({ at }) => at === this.#frame.framesDrawn - age)?.texture.view;
  }

  plan(frame: Frame, { gbuffer, culling }: In, pending: Pending): Outputs<'motion'> {
    const { gpu } = frame;
    const layered = gbuffer.layers.length > 0;
    const { maxColorAttachmentBytesPerSample } = gpu.device.limits;
    this.#fits = !layered || maxColorAttachmentBytesPerSample >= LAYERED_BYTES_PER_SAMPLE;
    const { targets, depthStencil } = gbufferTechnique(layered);
    const technique: Technique = {
      shader: layered ? layeredShader : baseShader,
      vertex: 'meshVertexWithMotion',
      varyings: 'lastClip: vec3f',
      fragment: layered ? 'writeLayersAndMotion' : 'writeBaseAndMotion',
      targets: [...targets!, { format: MOTION_FORMAT }],
      depthStencil,
      layout: this.#groups.layout,
    };
    const draws = this.#fits ? frame.gpuScene.deferred : [];
    this.#meshes.plan(frame, pending, draws, technique, culling);
    if (gpu.profile.computePasses) {
      const layout = gpu.layout(['r32uint']);
      const kernel = pending.pipeline(gpu.pipelines.compute(clearShader, 'clearMotion', [layout]));
      this.#clear = { kernel, layout };
    }
    return { motion: this };
  }

  skips({ gpuScene }: Frame): boolean {
    return !gpuScene.moving || !this.#fits;
  }

  draw(frame: Frame, { gbuffer }: In): void {
    const { gpu, encoder, targets, gpuScene, framesDrawn } = frame;
    const { width, height } = targets;
    const size = this.#drawn[0]?.texture.texture;
    if (size?.width !== width || size.height !== height) this.release();
    const texture =
      this.#drawn[1]?.texture ??
      targets.create('motion vectors', {
        format: MOTION_FORMAT,
        width,
        height,
        ...targets.writable,
      });
    this.#drawn = [{ texture, at: framesDrawn }, ...this.#drawn.slice(0, 1)];

    const { previous } = gpuScene.instances;
    previous.upload();
    const clear = this.#clear;
    if (clear)
      runKernel(encoder, clear.kernel, [gpu.bindGroup(clear.layout, [texture.view])], targets);
    const pass = gbuffer.pass('G-buffer', 'clear');
    pass.colorAttachments = [
      ...pass.colorAttachments,
      attachment(texture.view, clear ? 'load' : 'clear'),
    ];
    sortMergedNearestFirst(this.#meshes.draws, frame);
    this.#meshes.draw(frame, pass, this.#groups.of(previous.buffer));
  }

  release(): void {
    for (const { texture } of this.#drawn.splice(0)) texture.destroy();
  }

  destroy(): void {
    this.release();
  }
}
