import { messageOf, TaosError } from '../base/errors.js';
import { nextTask } from '../base/time-slicer.js';
import type {
  Compression,
  DecodeTarget,
  PixelLevels,
  Pixels,
  Sampler,
  TextureImage,
} from '../scene/texture.js';
import { decodedImages } from '../scene/decoded-images.js';
import { downsamplePipeline, generateMipmaps } from './fullscreen.js';
import type { Gpu } from './gpu.js';
import type { ResourceScope, Resource } from './resource-scope.js';
import { idOf } from '../base/identity.js';
import { fullLevelCount, RenderTexture } from './render-texture.js';

const COMPRESSIONS: Compression[] = ['astc', 'bc', 'etc2'];
const ANISOTROPY = 8;
const STRIP_BYTES = 2 ** 20;

/** Each hears when an image that was left out as overdue has come, so that a frame is due. */
export const lateImageListeners = new Set<() => void>();

let lastTurn = Promise.resolve();

/** Copying a large image takes a good part of a task, so images that are ready together queue. */
function ownTask(): Promise<void> {
  return (lastTurn = lastTurn.then(nextTask));
}

function sizeOf(pixels: Pixels): [number, number] {
  if ('videoWidth' in pixels) return [pixels.videoWidth, pixels.videoHeight];
  return [pixels.width, pixels.height];
}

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
export class StoredImage implements Resource {
  /** Absent until the first upload, and if that failed. */
  view?: GPUTextureView;
  /** Why the image cannot be shown. */
  failure?: string;
  /** The decode and upload under way, until it stalls. It rejects only for want of memory. */
  loading?: Promise<void>;
  /** Counts uploads and failures. */
  revision = 0;
  bytes = 0;
  #texture?: GPUTexture;
  #mipmapped?: RenderTexture;
  #version = -1;
  #busy = false;
  #destroyed = false;

  constructor(
    private readonly gpu: Gpu,
    readonly image: TextureImage,
    private readonly format: GPUTextureFormat,
  ) {}

  get size(): [number, number] {
    return [this.#texture?.width ?? 0, this.#texture?.height ?? 0];
  }

  /** Starts an upload if the image is newer than the texture. */
  refresh(): void {
    if (this.#busy || this.#version === this.image.version) return;
    this.#version = this.image.version;
    this.#busy = true;
    this.loading = new Promise((resolve, reject) => {
      let late = false;
      const conclude = (): void => {
        this.loading = undefined;
        this.revision++;
      };
      const onStall = (reason: string): void => {
        if (late) return;
        late = true;
        this.failure = reason;
        conclude();
        resolve();
      };
      const end = (): void => {
        this.#busy = false;
        conclude();
        if (late) lateImageListeners.forEach((listener) => listener());
      };
      // An image may say at once that it is overdue, which must find `loading` set.
      const tell = (reason: string): void => queueMicrotask(() => this.#busy && onStall(reason));
      this.#load(tell).finally(end).then(resolve, reject);
    });
  }

  destroy(): void {
    this.#destroyed = true;
    this.#texture?.destroy();
  }

  async #load(onStall: DecodeTarget['onStall']): Promise<void> {
    const { gpu } = this;
    const { features, limits } = gpu.device;
    const mipmapper = downsamplePipeline(gpu, this.format);
    let pixels: Pixels | undefined;
    try {
      const decoded = (pixels = await this.image.decode({
        maxSize: limits.maxTextureDimension2D,
        compressions: COMPRESSIONS.filter((kind) => features.has(`texture-compression-${kind}`)),
        onStall,
      }));
      decodedImages.add(this.image);
      await ownTask();
      if (this.#destroyed) return;
      const allocated = gpu.guardMemory(() => this.#upload(decoded));
      // The copy does not wait for the compile, nor the mipmaps for word of the memory.
      await Promise.all([allocated, mipmapper.ready.then(() => this.#finish())]);
      this.failure = undefined;
    } catch (error) {
      if (error instanceof TaosError && error.code === 'out-of-memory') throw error;
      this.failure = messageOf(error);
    } finally {
      if (pixels instanceof ImageBitmap) pixels.close();
    }
  }

  #upload(pixels: Pixels): void {
    const { device } = this.gpu;
    const [width, height] = sizeOf(pixels);
    if (width * height === 0) throw new Error('It has no pixels.');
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
    if (!this.#mipmapped || this.#destroyed) return;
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
  const trilinear = [magFilter, minFilter, mipmapFilter].every((filter) => filter === 'linear');
  return gpu.sampler({
    addressModeU: sampler.wrapU,
    addressModeV: sampler.wrapV,
    magFilter,
    minFilter,
    mipmapFilter: mipmapFilter === 'none' ? 'nearest' : mipmapFilter,
    // Not 0, which would also rule out the minification filter.
    lodMaxClamp: mipmapFilter === 'none' ? 0.25 : 32,
    maxAnisotropy: trilinear && anisotropic ? ANISOTROPY : 1,
  });
}
