import { attachment } from '../gpu/fullscreen.js';
import type { Gpu } from '../gpu/gpu.js';
import { ResourceScope } from '../gpu/resource-scope.js';
import { PREMULTIPLIED_OVER } from '../gpu/pipelines.js';
import { RenderTexture, type TextureShape } from '../gpu/render-texture.js';

export const COLOR_FORMAT = 'rgba16float';
const MASK_FORMAT = 'rgba8unorm';
export const DEPTH_FORMAT = 'depth32float';
export const GBUFFER_FORMAT = 'rgba32uint';
export const MOTION_FORMAT = 'r32uint';

/** For fragment shaders that return `Shaded`. */
export const SHADED_TARGETS: GPUColorTargetState[] = [
  { format: COLOR_FORMAT },
  { format: MASK_FORMAT },
];

export const BLENDED_TARGETS = SHADED_TARGETS.map((target) => ({
  ...target,
  blend: PREMULTIPLIED_OVER,
}));

/** Depth is reversed, so by default the nearer fragment is the greater. */
export function depthState(
  depthWriteEnabled: boolean,
  depthCompare: GPUCompareFunction = 'greater-equal',
): GPUDepthStencilState {
  return { format: DEPTH_FORMAT, depthWriteEnabled, depthCompare };
}

export function depthAttachment(
  view: GPUTextureView,
  depthLoadOp: GPULoadOp = 'clear',
  depthClearValue = 0,
): GPURenderPassDepthStencilAttachment {
  return { view, depthLoadOp, depthClearValue, depthStoreOp: 'store' };
}

/** A texture of the frame's size. Its view is replaced when that changes. */
export interface Target {
  readonly view: GPUTextureView;
}

/** The two targets of a fragment shader that returns `Shaded`: see shaders/common/view.wgsl. */
export class ColorTargets {
  constructor(
    readonly light: Target,
    readonly mask: Target,
  ) {}

  /** Depth is never attached as read-only, which Safari 26 does not load. */
  pass(label: string, depth?: Target, loadOp: GPULoadOp = 'load'): GPURenderPassDescriptor {
    return {
      label,
      colorAttachments: [attachment(this.light.view, loadOp), attachment(this.mask.view, loadOp)],
      depthStencilAttachment: depth && depthAttachment(depth.view, loadOp),
    };
  }
}

/**
 * Textures that live for one frame. Views of the same size share them, so nothing in them lasts
 * until the next.
 */
export class TargetPool {
  width = 0;
  height = 0;
  /** For a texture that a pass over every pixel writes. */
  readonly writable: Partial<TextureShape>;
  readonly color: ColorTargets;
  readonly depth = this.declare('depth', DEPTH_FORMAT);
  readonly #resources: ResourceScope;
  readonly #byName = new Map<string, RenderTexture>();

  constructor(
    private readonly gpu: Gpu,
    /** Hears that the GPU had no room for something. */
    readonly onError: (error: unknown) => void,
  ) {
    this.#resources = new ResourceScope(gpu, onError);
    this.writable = { usage: gpu.profile.computePasses ? GPUTextureUsage.STORAGE_BINDING : 0 };
    this.color = new ColorTargets(
      this.declare('light', COLOR_FORMAT, this.writable),
      this.declare('mask', MASK_FORMAT, this.writable),
    );
  }

  get bytes(): number {
    return this.#resources.bytes;
  }

  resize(width: number, height: number): void {
    if (width !== this.width || height !== this.height) this.release();
    this.width = width;
    this.height = height;
  }

  /** The frame's size, unless `shape` says otherwise. One name always means one shape. */
  get(name: string, format: GPUTextureFormat, shape?: Partial<TextureShape>): RenderTexture {
    return this.#byName.get(name) ?? this.#hold(name, format, shape);
  }

  /** A handle to what `get` gives, for handing to other passes. It takes no memory until it is read. */
  declare(name: string, format: GPUTextureFormat, shape?: Partial<TextureShape>): Target {
    const textureNow = (): RenderTexture => this.get(name, format, shape);
    return {
      get view() {
        return textureNow().view;
      },
    };
  }

  /** A texture that the caller owns. Running out of memory for it fails the renderer. */
  create(name: string, shape: TextureShape): RenderTexture {
    let texture!: RenderTexture;
    this.gpu
      .guardMemory(() => (texture = new RenderTexture(this.gpu, name, shape)))
      .catch(this.onError);
    return texture;
  }

  release(): void {
    this.#resources.release();
    this.#byName.clear();
  }

  #hold(name: string, format: GPUTextureFormat, shape?: Partial<TextureShape>): RenderTexture {
    const { width, height } = this;
    const target = this.#resources.hold(
      `target ${name} ${width} ${height}`,
      () => new RenderTexture(this.gpu, name, { format, width, height, ...shape }),
    );
    this.#byName.set(name, target);
    return target;
  }
}
