import resolveShader from '../../../shaders/post/resolve.wgsl';
import { lazy } from '../../base/lazy.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment, drawFullscreen } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Kernel, runKernel } from '../../gpu/kernel.js';
import type { Pipeline, ShaderSource } from '../../gpu/pipelines.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import { PHASES } from '../jitter.js';
import { OnDemand, warnOfMissing } from '../on-demand.js';
import type { Output } from '../output.js';
import type { Pending } from '../pending.js';
import { COLOR_FORMAT } from '../targets.js';
import type Temporal from './taa.js';

type AnyPipeline = Pipeline<GPURenderPipeline | GPUComputePipeline>;

/** The tone mappers whose code is fetched on demand. */
const FILMIC = ['aces', 'agx', 'cineon'];
let filmicShader: ShaderSource | undefined;

/** Where the uniform holds these fields. */
const FADE = 1;
const PHASE = 6;
const BLOCK = 8;
const OTHER_SHARE = 9;

/** How far beyond a shape the jitter and the filters can put colour, in the frame's pixels. */
const FILTER_REACH = 3;

/** Tone maps each frame, blends it with those before, and presents the result. */
export class Resolve {
  /** The picture that the last frame left. Absent after a cut. */
  #latest?: RenderTexture;
  /** The picture that a still one is fading in over. */
  #fadingOut?: RenderTexture;
  #spares: RenderTexture[] = [];
  #width = 0;
  #height = 0;
  #lacksFilmic = false;
  #toneMapper!: ShaderSource;
  #alone!: AnyPipeline;
  #moving?: AnyPipeline;
  #still!: AnyPipeline;
  #compile!: (way: string, shader?: ShaderSource, layout?: GPUBindGroupLayout) => AnyPipeline;
  readonly #temporal = new OnDemand<Temporal>(() => lazy(() => import('./taa.js')));
  readonly #uniform = new Float32Array(12);
  readonly #buffer: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #outputLayout: GPUBindGroupLayout;
  readonly #sampler: GPUSampler;
  readonly #pointSampler: GPUSampler;
  readonly #blank: GPUTextureView;

  constructor(private readonly gpu: Gpu) {
    this.#buffer = gpu.uniformBuffer(this.#uniform.byteLength);
    const frameTargets = ['texture', 'texture', 'unfiltered'] as const;
    const layout = gpu.layout([
      'uniform',
      'sampler',
      ...frameTargets,
      'texture',
      'texture',
      'point',
    ]);
    this.#groups = new BindGroupCache(gpu, layout);
    this.#outputLayout = gpu.layout(['rgba8unorm', 'rgba16float']);
    this.#sampler = gpu.sampler();
    this.#pointSampler = gpu.sampler({
      magFilter: 'nearest',
      minFilter: 'nearest',
      mipmapFilter: 'nearest',
    });
    this.#blank = gpu.blankView(COLOR_FORMAT);
  }

  /** Whether the next moving frame will be blended with the last. */
  get hasHistory(): boolean {
    const ready = this.#temporal.pass?.isReadyFor(this.#width * this.#height);
    return Boolean(this.#latest && this.#moving?.value && ready);
  }

  get bytes(): number {
    const pictures = [this.#latest, this.#fadingOut, ...this.#spares, this.#temporal.pass];
    return pictures.reduce((sum, picture) => sum + (picture?.bytes ?? 0), 0);
  }

  plan(frame: Frame, pending: Pending, output: Output, firstFrame: boolean): void {
    const { gpu } = this;
    const { settings } = frame;
    const { format, writable } = output;
    let mapper = settings.toneMapping === 'none' ? 'linear' : settings.toneMapping;
    const filmic = FILMIC.includes(mapper);
    if (filmic && !filmicShader) {
      if (!this.#lacksFilmic) return pending.add(this.#fetchFilmic(frame));
      mapper = 'neutral';
    }
    this.#toneMapper = [
      `fn toneMap(light: vec3f) -> vec3f { return ${mapper}ToneMap(light); }`,
      ...((filmic && filmicShader) || []),
    ];
    const outputLayout = writable ? this.#outputLayout : gpu.layout([]);
    this.#compile = (way, code = resolveShader, ownLayout = gpu.layout([])) => {
      const layouts = [this.#groups.layout, outputLayout, ownLayout];
      const choices = `const TARGET_ENCODES = ${format.endsWith('-srgb')};
fn resolveAt(uv: vec2f) -> Resolved { return resolve${way}(uv); }`;
      const shader = [choices, ...this.#toneMapper, ...code];
      const targets = [{ format }, { format: COLOR_FORMAT } as const];
      return writable
        ? gpu.pipelines.compute(shader, 'resolveTiles', layouts)
        : gpu.pipelines.render({ shader, fragment: 'resolvePixel', targets, layouts });
    };
    this.#alone = pending.pipeline(this.#compile('Alone'));
    // A canvas can show its first frame while the other compiles.
    if (firstFrame && output.keepsPicture) return;
    this.#still = pending.pipeline(this.#compile('Still'));
  }

  /** Moving frames are smoothed each by itself until what this asks for is there. */
  planTemporal(frame: Frame, background: Pending, wanted: boolean): void {
    this.#temporal.plan(frame, background, wanted);
    const { pass } = this.#temporal;
    pass?.planWith(this.#toneMapper, background);
    this.#moving = pass && background.pipeline(this.#compile('Moving', pass.shader, pass.layout));
  }

  resize(width: number, height: number): void {
    if (width !== this.#width || height !== this.#height) this.release();
    this.#width = width;
    this.#height = height;
  }

  /** The next frame has nothing in common with the last. */
  cut(): void {
    if (this.#latest) this.#spares.push(this.#latest);
    this.#latest = undefined;
  }

  drawMoving(frame: Frame, target: GPUTextureView): void {
    // An average that has only begun is rougher than the picture that it was fading in over.
    if (this.#latest && this.#fadingOut && this.#uniform[FADE] < 1) {
      [this.#latest, this.#fadingOut] = [this.#fadingOut, this.#latest];
    }
    this.#endFade();
    const temporal = this.#temporal.pass;
    if (this.hasHistory) {
      temporal!.draw(frame);
      this.#draw(frame, target, this.#moving!, temporal!.newShare, 1, temporal!.group);
    } else {
      this.#draw(frame, target, this.#alone, 1, 1);
    }
  }

  /** Averages sample number `index` in. `fade` is the average's share of what is shown. */
  drawStill(frame: Frame, target: GPUTextureView, index: number, fade: number): void {
    if (index === 0) {
      this.#endFade();
      this.#fadingOut = this.#latest;
      this.#latest = undefined;
    }
    const { interleaved } = frame.view;
    this.#uniform.set(PHASES[interleaved ? index % 4 : 0], PHASE);
    this.#uniform[BLOCK] = interleaved ? 2 : 1;
    // The first sample stands in for the whole block, until each pixel has its own.
    this.#uniform[OTHER_SHARE] = Number(index === 0);
    const earlier = interleaved ? index >> 2 : index;
    this.#draw(frame, target, this.#still, 1 / (earlier + 1), this.#fadingOut ? fade : 1);
  }

  /** Presents the last picture once more. */
  drawAgain(frame: Frame, target: GPUTextureView): void {
    this.#draw(frame, target, this.#still, 0, 1);
  }

  release(): void {
    this.cut();
    this.releaseSpares();
  }

  /** Frees all but the last picture. */
  releaseSpares(): void {
    this.#endFade();
    for (const picture of this.#spares.splice(0)) picture.destroy();
    this.releaseMotion();
  }

  /** Frees what only moving frames use. */
  releaseMotion(): void {
    this.#temporal.pass?.release();
  }

  destroy(): void {
    this.release();
    this.#temporal.destroy();
    this.#buffer.destroy();
  }

  async #fetchFilmic(frame: Frame): Promise<void> {
    try {
      filmicShader = (await lazy(() => import('../../../shaders/post/filmic-tone-mapping.wgsl')))
        .default;
    } catch (error) {
      this.#lacksFilmic = true;
      warnOfMissing(frame, 'filmic tone mapping', error);
    }
  }

  #endFade(): void {
    if (this.#fadingOut) this.#spares.push(this.#fadingOut);
    this.#fadingOut = undefined;
  }

  #draw(
    frame: Frame,
    target: GPUTextureView,
    pipeline: AnyPipeline,
    share: number,
    fade: number,
    ownGroup = this.gpu.emptyGroup,
  ): void {
    const { targets } = frame;
    this.#uniform[0] = share;
    this.#uniform[FADE] = fade;
    this.#uniform[2] = 1 / targets.width;
    this.#uniform[3] = 1 / targets.height;
    this.#uniform[4] = this.#width;
    this.#uniform[5] = this.#height;
    this.gpu.device.queue.writeBuffer(this.#buffer, 0, this.#uniform);
    const next =
      this.#spares.pop() ??
      targets.create('history', {
        format: COLOR_FORMAT,
        width: this.#width,
        height: this.#height,
        ...targets.writable,
      });
    const group = this.#groups.of(
      this.#buffer,
      this.#sampler,
      targets.color.view,
      targets.mask.view,
      targets.depth.view,
      this.#latest?.view ?? this.#blank,
      this.#fadingOut?.view ?? this.#blank,
      this.#pointSampler,
    );
    if (pipeline.value instanceof GPUComputePipeline) {
      const groups = [group, this.gpu.bindGroup(this.#outputLayout, [target, next.view]), ownGroup];
      runKernel(frame.encoder, pipeline as Kernel, groups, next.texture, { label: 'resolve' });
    } else {
      const colorAttachments = [attachment(target), attachment(next.view)];
      const margin = (FILTER_REACH * this.#width) / targets.width;
      const region = { extent: frame.extent, margin, width: this.#width, height: this.#height };
      const pass = { label: 'resolve', colorAttachments };
      drawFullscreen(
        frame.encoder,
        pass,
        pipeline as Pipeline,
        [group, this.gpu.emptyGroup, ownGroup],
        0,
        region,
      );
    }
    this.cut();
    this.#latest = next;
    this.#temporal.pass?.noteFrame(frame, share);
  }
}
