import { messageOf } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import type { DecodeTarget, Pixels, TextureImage } from '../scene/texture.js';
import { bytesOfBitmap } from './bitmap-bytes.js';
import { inspectImage } from './image-header.js';
import type { Limits } from './load-options.js';

/** Texels are data: the material's slot says what they mean. */
const RAW: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

/** Every WebGPU device takes a texture of this size. */
const SAFE_TARGET: DecodeTarget = { maxSize: 8192, compressions: [] };
/** What one model may hold decoded before a device has asked for it: 256 MiB. */
const AHEAD_PIXELS = 2 ** 26;
const AHEAD_MILLISECONDS = 5000;

function fitting(size: { width: number; height: number }, maxSize: number): ImageBitmapOptions {
  if (Math.max(size.width, size.height) <= maxSize) return RAW;
  const scale = maxSize / Math.max(size.width, size.height);
  return {
    ...RAW,
    resizeWidth: Math.max(1, Math.round(size.width * scale)),
    resizeHeight: Math.max(1, Math.round(size.height * scale)),
    resizeQuality: 'high',
  };
}

async function decodeImage(
  bytes: Uint8Array,
  name: string,
  limits: Limits,
  target: DecodeTarget,
): Promise<Pixels> {
  const header = inspectImage(bytes, name, limits);
  try {
    if (header.type === 'ktx2') {
      return await (await lazy(() => import('./ktx2/transcode.js'))).transcodeKtx2(bytes, target);
    }
    if (header.type === 'tga') {
      const texels = await (await lazy(() => import('./tga.js'))).decodeTga(bytes);
      const image = new ImageData(texels, header.width, header.height);
      return await createImageBitmap(image, fitting(header, target.maxSize));
    }
    let parts = header.parts as BlobPart[];
    // Firefox looks for the format's signature in a blob's first part alone, which may be too short.
    if (parts.length > 1) parts = [await new Blob(parts).arrayBuffer()];
    const blob = new Blob(parts, { type: `image/${header.type}` });
    const bitmap = await createImageBitmap(blob, fitting(header, target.maxSize));
    // A format whose header is not known shows its size only now.
    const options = fitting(bitmap, target.maxSize);
    if (options === RAW) return bitmap;
    return await createImageBitmap(bitmap, options).finally(() => bitmap.close());
  } catch (cause) {
    const reason = header.type
      ? messageOf(cause)
      : 'it is not a PNG, JPEG, WebP, AVIF, KTX2 or TGA image.';
    throw new Error(`${name} could not be decoded: ${reason}`, { cause });
  }
}

export class EncodedImage implements TextureImage {
  version = 0;
  /** Pixels that wait for the first `decode()`. */
  #ahead?: Promise<Pixels>;
  #asked = false;

  constructor(
    readonly bytes: Uint8Array | Promise<Uint8Array>,
    readonly name: string,
    private readonly limits: Limits,
  ) {}

  async decode(target: DecodeTarget): Promise<Pixels> {
    this.#asked = true;
    if (target.maxSize < SAFE_TARGET.maxSize) this.dropAhead();
    const ahead = this.#ahead;
    this.#ahead = undefined;
    return ahead ?? decodeImage(await this.bytes, this.name, this.limits, target);
  }

  async decodeAhead(budget: { pixels: number }): Promise<void> {
    const bytes = await this.bytes;
    const { type, width, height } = inspectImage(bytes, this.name, this.limits);
    // What these become depends on the device.
    if (type === 'ktx2' || Math.max(width, height) > SAFE_TARGET.maxSize) return;
    if (this.#asked || !type || width * height > budget.pixels) return;
    budget.pixels -= width * height;
    this.#ahead = decodeImage(bytes, this.name, this.limits, SAFE_TARGET);
    // The other formats can ask to be turned, which their bare texels would not show.
    if (type === 'jpeg' || type === 'png') {
      this.#ahead = this.#ahead.then((bitmap) => this.#unpackWhileWaiting(bitmap as ImageBitmap));
    }
    await this.#ahead;
  }

  async #unpackWhileWaiting(bitmap: ImageBitmap): Promise<Pixels> {
    const texels = this.#asked ? undefined : await bytesOfBitmap(bitmap);
    if (texels) bitmap.close();
    return texels ?? bitmap;
  }

  dropAhead(): void {
    this.#ahead?.then(
      (pixels) => pixels instanceof ImageBitmap && pixels.close(),
      () => {},
    );
    this.#ahead = undefined;
  }
}

/** The format is told by the bytes. If they fail to come or to decode, `decode()` rejects. */
export function imageFromBytes(
  bytes: Uint8Array | Promise<Uint8Array>,
  name: string,
  limits: Limits,
): TextureImage {
  return new EncodedImage(bytes, name, limits);
}

/**
 * Decodes each image as its bytes come, without waiting for a device. What no renderer has asked
 * for soon after `ended` is freed.
 */
export function decodeAhead(wanted: Set<TextureImage>, ended?: AbortSignal): void {
  if (typeof createImageBitmap === 'undefined' || !ended || ended.aborted) return;
  const images = [...wanted].filter((image) => image instanceof EncodedImage);
  const budget = { pixels: AHEAD_PIXELS };
  // A failure is told when the image is asked for.
  for (const image of images) image.decodeAhead(budget).catch(() => {});
  ended.addEventListener('abort', () =>
    setTimeout(() => images.forEach((image) => image.dropAhead()), AHEAD_MILLISECONDS),
  );
}
