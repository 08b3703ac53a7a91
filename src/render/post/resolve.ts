import neutralToneMapper from '../../../shaders/post/neutral-tone-mapper.wgsl';
import type { Vec2 } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import { attachment, drawFullscreen } from '../../gpu/fullscreen.js';
import type { Gpu } from '../../gpu/gpu.js';
import { type Kernel, runKernel } from '../../gpu/kernel.js';
import { constants, type Pipeline, type ShaderSource } from '../../gpu/pipelines.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { COLOR_FORMAT } from '../targets.js';

export type ResolveInputs = Inputs<'color' | 'depth' | 'history', 'toneMapper'>;

/** How far beyond a shape the jitter and the filters can put colour, in the frame's pixels. */
const FILTER_REACH = 3;

/** What shaders/post/tone-mapping.wgsl needs beside it. */
export function toneMapperOf({ toneMapper }: Inputs<never, 'toneMapper'>): ShaderSource {
  return toneMapper ?? neutralToneMapper;
}

/** Tone maps a frame into the history and the output. Its shader decides how the two are mixed. */
export class Resolve {
  #render!: Pipeline;
  #compute?: Kernel;
  /** As `Resolve` in shaders/post/resolve.wgsl. */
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

  /** `code` defines `resolveAt`, and `layout` is that of its own bind group 2. */
  plan(
    frame: Frame,
    inputs: ResolveInputs,
    pending: Pending,
    code: ShaderSource,
    layout = this.gpu.layout([]),
  ): void {
    const { gpu } = this;
    const { format, writable } = frame.output;
    const encodes = constants({ TARGET_ENCODES: format.endsWith('-srgb') });
    const shader = [encodes, ...toneMapperOf(inputs), ...code];
    const layouts = [this.#groups.layout, writable ? this.#outputLayout : gpu.layout([]), layout];
    this.#compute = undefined;
    if (writable) {
      this.#compute = pending.pipeline(gpu.pipelines.compute(shader, 'resolveTiles', layouts));
    } else {
      const targets = [{ format }, { format: COLOR_FORMAT } as const];
      const recipe = { shader, fragment: 'resolvePixel', targets, layouts };
      this.#render = pending.pipeline(gpu.pipelines.render(recipe));
    }
  }

  /** For a still frame, whose pixels each sample a block of the picture's: see the shader. */
  setBlock(side: number, sampled: Vec2, otherShare: number): void {
    this.#uniform.set([...sampled, side, otherShare], 6);
  }

  /** `share` is the frame's in the new history, and `fade` that history's in what is shown. */
  draw(
    frame: Frame,
    { color, depth, history }: ResolveInputs,
    share: number,
    fade = 1,
    ownGroup = this.gpu.emptyGroup,
  ): void {
    const { gpu } = this;
    const { encoder, targets, output, extent } = frame;
    const { width, height } = output;
    this.#uniform.set([share, fade, 1 / targets.width, 1 / targets.height, width, height]);
    gpu.device.queue.writeBuffer(this.#buffer, 0, this.#uniform);
    const next = history.acquire(frame);
    const shown = output.acquire();
    const group = this.#groups.of(
      this.#buffer,
      this.#sampler,
      color.light.view,
      color.mask.view,
      depth.view,
      history.latest?.view ?? this.#blank,
      history.fadingOut?.view ?? this.#blank,
      this.#pointSampler,
    );
    if (this.#compute) {
      const groups = [group, gpu.bindGroup(this.#outputLayout, [shown, next.view]), ownGroup];
      runKernel(encoder, this.#compute, groups, output, { label: 'resolve' });
    } else {
      const pass = {
        label: 'resolve',
        colorAttachments: [attachment(shown), attachment(next.view)],
      };
      const region = { extent, margin: (FILTER_REACH * width) / targets.width, width, height };
      drawFullscreen(encoder, pass, this.#render, [group, gpu.emptyGroup, ownGroup], 0, region);
    }
    history.commit(frame, next, share, fade);
  }

  destroy(): void {
    this.#buffer.destroy();
  }
}
