import { mat4 } from 'gl-matrix';
import resolveShader from '../../../shaders/passes/resolve.wgsl';
import { identityMatrix } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment, dispatchTiles, drawFullscreen } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Pipeline, ShaderSource } from '../../gpu/pipelines.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import type { Output } from '../output.js';
import type { Pending } from '../pending.js';
import { COLOR_FORMAT } from '../targets.js';

type AnyPipeline = Pipeline<GPURenderPipeline | GPUComputePipeline>;

/** The tone mappers whose code is fetched on demand. */
const FILMIC = ['aces', 'agx', 'cineon'];
let filmicShader: ShaderSource | undefined;

/** Where the uniform holds `fade`. */
const FADE = 17;

/** A moving frame's share in the picture. Less is smoother, but slower to follow highlights. */
const MOVING_SHARE = 0.14;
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
  #alone!: AnyPipeline;
  /** Absent where blending over time costs more than it is worth. */
  #moving?: AnyPipeline;
  #still!: AnyPipeline;
  readonly #uniform = new Float32Array(20);
  readonly #buffer: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #outputLayout: GPUBindGroupLayout;
  readonly #sampler: GPUSampler;
  readonly #pointSampler: GPUSampler;
  readonly #blank: GPUTextureView;
  readonly #lastViewProjection = identityMatrix();
  readonly #reprojection = identityMatrix();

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
    this.#outputLayout = gpu.layout(['bytesOut', 'halvesOut']);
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
    return this.#latest !== undefined && this.#moving !== undefined;
  }

  get bytes(): number {
    const pictures = [this.#latest, this.#fadingOut, ...this.#spares];
    return pictures.reduce((sum, picture) => sum + (picture?.bytes ?? 0), 0);
  }

  plan({ settings }: Frame, pending: Pending, output: Output, firstFrame: boolean): void {
    const { gpu } = this;
    const { format, writable } = output;
    const mapper = settings.toneMapping === 'none' ? 'linear' : settings.toneMapping;
    if (FILMIC.includes(mapper) && !filmicShader) {
      const loading = import('../../../shaders/passes/filmic-tone-mapping.wgsl');
      return pending.add(loading.then((code) => (filmicShader = code.default)));
    }
    const mappers = FILMIC.includes(mapper) ? filmicShader! : [];
    const layouts = [this.#groups.layout];
    const compile = (way: string): AnyPipeline => {
      const choices = `const TARGET_ENCODES = ${format.endsWith('-srgb')};
fn toneMap(light: vec3f) -> vec3f { return ${mapper}ToneMap(light); }
fn resolveAt(uv: vec2f) -> Resolved { return resolve${way}(uv); }`;
      const shader = [choices, ...mappers, ...resolveShader];
      const targets = [{ format }, { format: COLOR_FORMAT } as const];
      const pipeline: AnyPipeline = writable
        ? gpu.pipelines.compute(shader, 'resolveTiles', [...layouts, this.#outputLayout])
        : gpu.pipelines.render({ shader, fragment: 'resolvePixel', targets, layouts });
      return pending.pipeline(pipeline);
    };
    this.#alone = compile('Alone');
    // A canvas can show its first frame while the other two compile.
    if (firstFrame && output.keepsPicture) return;
    this.#moving = gpu.software && settings.quality === 'fast' ? undefined : compile('Moving');
    this.#still = compile('Still');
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
    mat4.invert(this.#reprojection, frame.view.viewProjection);
    mat4.multiply(this.#reprojection, this.#lastViewProjection, this.#reprojection);
    this.#uniform.set(this.#reprojection);
    this.#draw(frame, target, this.hasHistory ? this.#moving! : this.#alone, MOVING_SHARE, 1);
  }

  /** Averages sample number `index` in. `fade` is the average's share of what is shown. */
  drawStill(frame: Frame, target: GPUTextureView, index: number, fade: number): void {
    if (index === 0) {
      this.#endFade();
      this.#fadingOut = this.#latest;
      this.#latest = undefined;
    }
    this.#draw(frame, target, this.#still, 1 / (index + 1), this.#fadingOut ? fade : 1);
  }

  /** Presents the last picture once more. */
  drawAgain(frame: Frame, target: GPUTextureView): void {
    this.#draw(frame, target, this.#still, 0, 1);
  }

  release(): void {
    this.cut();
    this.#endFade();
    for (const picture of this.#spares.splice(0)) picture.destroy();
  }

  destroy(): void {
    this.release();
    this.#buffer.destroy();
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
  ): void {
    const { targets, view } = frame;
    this.#uniform[16] = share;
    this.#uniform[FADE] = fade;
    this.#uniform[18] = 1 / targets.width;
    this.#uniform[19] = 1 / targets.height;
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
      const groups = [group, this.gpu.bindGroup(this.#outputLayout, [target, next.view])];
      dispatchTiles(
        frame.encoder,
        'resolve',
        next.texture,
        pipeline as Pipeline<GPUComputePipeline>,
        groups,
      );
    } else {
      const colorAttachments = [attachment(target), attachment(next.view)];
      const margin = (FILTER_REACH * this.#width) / targets.width;
      const region = { extent: frame.extent, margin, width: this.#width, height: this.#height };
      const pass = { label: 'resolve', colorAttachments };
      drawFullscreen(frame.encoder, pass, pipeline as Pipeline, [group], 0, region);
    }
    this.cut();
    this.#latest = next;
    mat4.copy(this.#lastViewProjection, view.viewProjection);
  }
}
