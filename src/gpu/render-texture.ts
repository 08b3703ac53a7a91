import { TaosError } from '../base/errors.js';
import type { Gpu } from './gpu.js';
import type { Resource } from './resource-scope.js';

const BYTES_PER_TEXEL: Partial<Record<GPUTextureFormat, number>> = {
  r8unorm: 1,
  rg8unorm: 2,
  r16float: 2,
  rgba16float: 8,
  rg32float: 8,
  rgba32uint: 16,
  rgba32float: 16,
};

export interface TextureShape {
  format: GPUTextureFormat;
  width: number;
  height: number;
  layers?: number;
  levels?: number;
  /** Beyond being drawn to and sampled. */
  usage?: GPUTextureUsageFlags;
}

export function fullLevelCount(width: number, height: number): number {
  return Math.floor(Math.log2(Math.max(width, height))) + 1;
}

/** A texture that passes draw to and read from. */
export class RenderTexture implements Resource {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
  readonly bytes: number;
  readonly #slices: GPUTextureView[] = [];

  constructor(gpu: Gpu, label: string, shape: TextureShape) {
    const { format, width, height, layers = 1, levels = 1, usage = 0 } = shape;
    const largest = gpu.device.limits.maxTextureDimension2D;
    if (Math.max(width, height) > largest) {
      throw new TaosError(
        'limit-exceeded',
        `${width} x ${height} pixels (${label}) is beyond this GPU's limit of ${largest} a side.`,
      );
    }
    this.texture = gpu.device.createTexture({
      label,
      format,
      size: [width, height, layers],
      mipLevelCount: levels,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | usage,
    });
    this.view = this.texture.createView();
    const texels = width * height * layers * (levels > 1 ? 4 / 3 : 1);
    this.bytes = Math.round(texels * (BYTES_PER_TEXEL[format] ?? 4));
  }

  /** One mip level of one layer. */
  slice(level: number, layer = 0): GPUTextureView {
    return (this.#slices[layer * this.texture.mipLevelCount + level] ??= this.texture.createView({
      dimension: '2d',
      baseMipLevel: level,
      mipLevelCount: 1,
      baseArrayLayer: layer,
      arrayLayerCount: 1,
    }));
  }

  destroy(): void {
    this.texture.destroy();
  }
}
