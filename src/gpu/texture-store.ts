import {
  type Compression,
  isTrilinear,
  type PixelLevels,
  type Pixels,
  type Sampler,
  type TextureImage,
} from '../scene/texture.js';
import { downsamplePipeline, generateMipmaps } from './fullscreen.js';
import type { Gpu } from './gpu.js';
import type { Pipeline } from './pipelines.js';
import type { ResourceScope } from './resource-scope.js';
import { idOf } from '../base/identity.js';
import { fullLevelCount, RenderTexture } from './render-texture.js';
import { ANISOTROPY, sizeOfPixels, StreamedImage } from './streamed-image.js';

const COMPRESSIONS: Compression[] = ['astc', 'bc', 'etc2'];
const STRIP_BYTES = 2 ** 20;

/** The browser reuses the memory that small writes pass through, and must map anew for a large one. */
function writeInStrips(queue: GPUQueue, texture: GPUTexture, texels: Uint8Array): void {
  const { width, height } = texture;
  const bytesPerRow = width * 4;
  const rows = Math.ceil(STRIP_BYTES / bytesPerRow);
  for (let y = 0; y < height; y += rows) {
    queue.writeTexture(
      { texture, origin: [0, y] },
      // Not an offset: Safari copies all that it is given.
      texels.subarray(y * bytesPerRow, (y + rows) * bytesPerRow) as Uint8Array<ArrayBuffer>,
      { bytesPerRow },
      [width, Math.min(rows, height - y)],
    );
    queue.submit([]);
  }
}

/** One image in one colour space, on the GPU. */
export class StoredImage extends StreamedImage {
  /** Absent until the first upload, and if that failed. */
  view?: GPUTextureView;
  readonly #mipmapper: Pipeline;
  #texture?: GPUTexture;
  #mipmapped?: RenderTexture;

  constructor(
    private readonly gpu: Gpu,
    image: TextureImage,
    private readonly format: GPUTextureFormat,
  ) {
    const { features, limits } = gpu.device;
    super(image, {
      maxSize: limits.maxTextureDimension2D,
      compressions: COMPRESSIONS.filter((kind) => features.has(`texture-compression-${kind}`)),
    });
    this.#mipmapper = downsamplePipeline(gpu, format);
  }

  get size(): [number, number] {
    return [this.#texture?.width ?? 0, this.#texture?.height ?? 0];
  }

  override destroy(): void {
    super.destroy();
    this.#texture?.destroy();
  }

  protected upload(pixels: Pixels): Promise<unknown> {
    const allocated = this.gpu.guardMemory(() => this.#copy(pixels));
    // The copy does not wait for the compile, nor the mipmaps for word of the memory.
    return Promise.all([allocated, this.#mipmapper.ready.then(() => this.#finish())]);
  }

  #copy(pixels: Pixels): void {
    const { device } = this.gpu;
    const [width, height] = sizeOfPixels(pixels);
    if ('levels' in pixels && (pixels.levels.length > 1 || pixels.format !== 'rgba8unorm')) {
      this.#uploadLevels(pixels);
      return;
    }
    let target = this.#mipmapped;
    if (target?.texture.width !== width || target.texture.height !== height) {
      const levels = fullLevelCount(width, height);
      const shape = { format: this.format, width, height, levels, usage: GPUTextureUsage.COPY_DST };
      target = new RenderTexture(this.gpu, this.image.name, shape);
      this.#replace(target.texture, target.bytes);
      this.#mipmapped = target;
    }
    const { texture } = target;
    if ('levels' in pixels) writeInStrips(device.queue, texture, pixels.levels[0]);
    else device.queue.copyExternalImageToTexture({ source: pixels }, { texture }, [width, height]);
  }

  #finish(): void {
    const { device } = this.gpu;
    if (!this.#mipmapped || this.destroyed) return;
    const encoder = device.createCommandEncoder();
    generateMipmaps(this.gpu, encoder, this.#mipmapped);
    device.queue.submit([encoder.finish()]);
  }

  #uploadLevels({ format, width, height, levels }: PixelLevels): void {
    const { device } = this.gpu;
    const texture = device.createTexture({
      label: this.image.name,
      format: this.format.endsWith('-srgb') ? (`${format}-srgb` as GPUTextureFormat) : format,
      size: [width, height],
      mipLevelCount: levels.length,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    const block = format === 'rgba8unorm' ? 1 : 4;
    let bytes = 0;
    levels.forEach((texels, mipLevel) => {
      const blocks = (size: number): number => Math.ceil(Math.max(size >> mipLevel, 1) / block);
      device.queue.writeTexture(
        { texture, mipLevel },
        texels as Uint8Array<ArrayBuffer>,
        { bytesPerRow: texels.length / blocks(height) },
        [blocks(width) * block, blocks(height) * block],
      );
      bytes += texels.length;
    });
    this.#replace(texture, bytes);
  }

  #replace(texture: GPUTexture, bytes: number): void {
    // Users of the old texture must hear of the new one before their next frame.
    if (this.#texture) this.revision++;
    this.#texture?.destroy();
    this.#texture = texture;
    this.#mipmapped = undefined;
    this.view = texture.createView();
    this.bytes = bytes;
  }
}

/** Each image is uploaded once for each colour space, whoever uses it. */
export function holdImage(
  gpu: Gpu,
  resources: ResourceScope,
  image: TextureImage,
  srgb: boolean,
): StoredImage {
  const format = srgb ? 'rgba8unorm-srgb' : 'rgba8unorm';
  return resources.hold(
    `image ${idOf(image)} ${format}`,
    () => new StoredImage(gpu, image, format),
  );
}

export function gpuSampler(gpu: Gpu, sampler: Sampler, anisotropic = true): GPUSampler {
  const { magFilter, minFilter, mipmapFilter } = sampler;
  return gpu.sampler({
    addressModeU: sampler.wrapU,
    addressModeV: sampler.wrapV,
    magFilter,
    minFilter,
    mipmapFilter: mipmapFilter === 'none' ? 'nearest' : mipmapFilter,
    // Not 0, which would also rule out the minification filter.
    lodMaxClamp: mipmapFilter === 'none' ? 0.25 : 32,
    maxAnisotropy: isTrilinear(sampler) && anisotropic ? ANISOTROPY : 1,
  });
}
