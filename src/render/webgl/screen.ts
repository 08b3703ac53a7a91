import {
  BufferAttribute,
  BufferGeometry,
  CustomBlending,
  HalfFloatType,
  Mesh,
  OneFactor,
  type RenderTargetOptions,
  ShaderMaterial,
  type ShaderMaterialParameters,
  WebGLRenderTarget,
} from 'three';
import vertexShader from '../../../shaders/webgl/screen.glsl';
import type { Frame } from './effect.js';

/** Blends premultiplied colour over the picture. */
export const OVER = { blending: CustomBlending, blendSrc: OneFactor, depthWrite: false } as const;

/** A thin line shows its steps sooner than a surface does, so a still picture with lines takes more. */
const MOST_SUPERSAMPLED_PIXELS = { usual: 1_200_000, inked: 4_000_000 };

/** How many texels a side to give each pixel, for smooth edges. A large picture has pixels too small to need it. */
export function supersamplingOf({ context, mirror, settings, width, height }: Frame): number {
  const kind = settings.ink && mirror.shading.uniforms.still.value ? 'inked' : 'usual';
  const fits = 2 * Math.max(width, height) <= context.canvas.maxSize;
  return fits && width * height <= MOST_SUPERSAMPLED_PIXELS[kind] ? 2 : 1;
}

export function flatGeometry(positions: number[]): BufferGeometry {
  return new BufferGeometry().setAttribute(
    'position',
    new BufferAttribute(Float32Array.from(positions), 3),
  );
}

/** A shader over the whole view, unless it has a vertex shader and a shape of its own. */
export class Screen extends Mesh<BufferGeometry, ShaderMaterial> {
  override frustumCulled = false;
  override matrixWorldAutoUpdate = false;

  constructor(
    parameters: ShaderMaterialParameters,
    geometry = flatGeometry([-1, -1, 0, 3, -1, 0, -1, 3, 0]),
  ) {
    super(geometry, new ShaderMaterial({ vertexShader, depthTest: false, ...parameters }));
  }

  set(values: Record<string, unknown>): this {
    for (const [name, value] of Object.entries(values))
      (this.material.uniforms[name] ??= { value }).value = value;
    return this;
  }

  drawTo({ context: { renderer }, eye }: Frame, target: WebGLRenderTarget | null): void {
    renderer.setRenderTarget(target);
    renderer.render(this, eye);
  }

  destroy(): void {
    this.geometry.dispose();
    this.material.dispose();
  }
}

/** Of half floats, unless told otherwise. It takes memory only once it is drawn to. */
export class Target extends WebGLRenderTarget {
  constructor(options?: RenderTargetOptions) {
    super(1, 1, { type: HalfFloatType, depthBuffer: false, ...options });
  }

  get bytes(): number {
    const texel = (this.texture.type === HalfFloatType ? 8 : 4) + (this.depthBuffer ? 4 : 0);
    return this.width * this.height * texel * (1 + this.samples);
  }

  /** Makes it the renderer's target. */
  bind({ context }: Frame, width: number, height: number): void {
    this.setSize(width, height);
    context.renderer.setRenderTarget(this);
  }

  release(): void {
    this.dispose();
    this.setSize(1, 1);
  }
}
