import type { Gpu } from '../gpu/gpu.js';

/** A texture to draw to. Every `render` call fills it. */
export interface TextureTarget {
  view: GPUTextureView;
  format: GPUTextureFormat;
  width: number;
  height: number;
  /** Of a `depth32float` texture of the same size. It gets the scene's depth, as `Camera.viewProjection` gives it. */
  depthView?: GPUTextureView;
}

/** A canvas is configured by the renderer, and is drawn to only when its picture changes. */
export type RenderTarget = GPUCanvasContext | TextureTarget;

/** Where a renderer's picture goes. Until there is a target, a canvas is assumed. */
export class Output {
  width = 0;
  height = 0;
  format: GPUTextureFormat = navigator.gpu.getPreferredCanvasFormat();
  depthView?: GPUTextureView;
  #context?: GPUCanvasContext;
  #view?: GPUTextureView;

  constructor(private readonly gpu: Gpu) {}

  /** Whether a compute shader writes the target. */
  get writable(): boolean {
    return this.gpu.profile.computePasses && this.format === 'rgba8unorm' && this.keepsPicture;
  }

  /** Whether the target shows its last picture without being drawn to again, as a canvas does. */
  get keepsPicture(): boolean {
    return this.#view === undefined;
  }

  /** Returns whether the target's last picture is gone or has another size. */
  select(target: RenderTarget): boolean {
    const context = 'canvas' in target ? target : undefined;
    const { width, height } = 'canvas' in target ? target.canvas : target;
    const changed = context !== this.#context || width !== this.width || height !== this.height;
    if ('view' in target) {
      this.#view = target.view;
      this.format = target.format;
    } else if (context !== this.#context) {
      this.format = navigator.gpu.getPreferredCanvasFormat();
      this.#view = undefined;
      const { RENDER_ATTACHMENT, STORAGE_BINDING } = GPUTextureUsage;
      const usage = RENDER_ATTACHMENT | (this.writable ? STORAGE_BINDING : 0);
      target.configure({
        device: this.gpu.device,
        format: this.format,
        usage,
        alphaMode: 'premultiplied',
      });
    }
    this.depthView = 'view' in target ? target.depthView : undefined;
    this.#context = context;
    this.width = width;
    this.height = height;
    return changed;
  }

  acquire(): GPUTextureView {
    return this.#context?.getCurrentTexture().createView() ?? this.#view!;
  }
}
