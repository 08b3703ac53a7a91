import { mat4 } from 'gl-matrix';
import shader from '../../../shaders/passes/resolve.wgsl';
import { identityMatrix } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment, drawFullscreen } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import type { RenderTexture } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import { COLOR_FORMAT } from '../targets.js';

/** A moving frame's share in the picture. Less is smoother, but slower to follow highlights. */
const MOVING_SHARE = 0.14;

/** Tone maps each frame, blends it with those before, and presents the result. */
export class Resolve {
  /** The picture that the last frame left. Absent after a cut. */
  #latest?: RenderTexture;
  /** The picture that a still one is fading in over. */
  #fadingOut?: RenderTexture;
  #spares: RenderTexture[] = [];
  #width = 0;
  #height = 0;
  #moving!: Pipeline;
  #still!: Pipeline;
  readonly #uniform = new Float32Array(20);
  readonly #buffer: GPUBuffer;
  readonly #groups: BindGroupCache;
  readonly #sampler: GPUSampler;
  readonly #blank: GPUTextureView;
  readonly #lastViewProjection = identityMatrix();
  readonly #reprojection = identityMatrix();

  constructor(private readonly gpu: Gpu) {
    this.#buffer = gpu.uniformBuffer(this.#uniform.byteLength);
    const frameTargets = ['texture', 'texture', 'unfiltered'] as const;
    const layout = gpu.layout(['uniform', 'sampler', ...frameTargets, 'texture', 'texture']);
    this.#groups = new BindGroupCache(gpu, layout);
    this.#sampler = gpu.sampler();
    this.#blank = gpu.blankView(COLOR_FORMAT);
  }

  get hasHistory(): boolean {
    return this.#latest !== undefined;
  }

  get bytes(): number {
    const pictures = [this.#latest, this.#fadingOut, ...this.#spares];
    return pictures.reduce((sum, picture) => sum + (picture?.bytes ?? 0), 0);
  }

  plan({ settings }: Frame, pending: Pending, format: GPUTextureFormat): void {
    const mapper = settings.toneMapping === 'none' ? 'linear' : settings.toneMapping;
    const choices = `const TARGET_ENCODES = ${format.endsWith('-srgb')};
fn toneMap(light: vec3f) -> vec3f { return ${mapper}ToneMap(light); }`;
    const compile = (fragment: string): Pipeline =>
      pending.pipeline(
        this.gpu.pipelines.render({
          shader: [choices, ...shader],
          fragment,
          targets: [{ format }, { format: COLOR_FORMAT }],
          layouts: [this.#groups.layout],
        }),
      );
    this.#moving = compile('resolveMoving');
    this.#still = compile('resolveStill');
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
    this.#endFade();
    mat4.invert(this.#reprojection, frame.view.viewProjection);
    mat4.multiply(this.#reprojection, this.#lastViewProjection, this.#reprojection);
    this.#uniform.set(this.#reprojection);
    this.#draw(frame, target, this.#moving, this.#latest ? MOVING_SHARE : 1, 1);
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
    pipeline: Pipeline,
    share: number,
    fade: number,
  ): void {
    const { targets, encoder, view } = frame;
    this.#uniform[16] = share;
    this.#uniform[17] = fade;
    this.gpu.device.queue.writeBuffer(this.#buffer, 0, this.#uniform);
    const next =
      this.#spares.pop() ??
      targets.create('history', { format: COLOR_FORMAT, width: this.#width, height: this.#height });
    const group = this.#groups.of(
      this.#buffer,
      this.#sampler,
      targets.color.view,
      targets.mask.view,
      targets.depth.view,
      this.#latest?.view ?? this.#blank,
      this.#fadingOut?.view ?? this.#blank,
    );
    const colorAttachments = [attachment(target), attachment(next.view)];
    drawFullscreen(encoder, { label: 'resolve', colorAttachments }, pipeline, [group]);
    this.cut();
    this.#latest = next;
    mat4.copy(this.#lastViewProjection, view.viewProjection);
  }
}
