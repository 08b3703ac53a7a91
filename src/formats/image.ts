import { messageOf } from '../base/errors.js';
import type { DecodeTarget, Pixels, TextureImage } from '../scene/texture.js';
import { download, nameOfUrl } from './download.js';
import { inspectImage } from './image-header.js';
import { limitsOf, type Limits, type LoadOptions } from './load-options.js';

/** Texels are data: the material's slot says what they mean. */
const RAW: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };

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
      return await (await import('./ktx2/transcode.js')).transcodeKtx2(bytes, target);
    }
    const blob = new Blob(header.parts as BlobPart[], { type: `image/${header.type}` });
    const bitmap = await createImageBitmap(blob, fitting(header, target.maxSize));
    // A format whose header is not known shows its size only now.
    const options = fitting(bitmap, target.maxSize);
    if (options === RAW) return bitmap;
    return await createImageBitmap(bitmap, options).finally(() => bitmap.close());
  } catch (cause) {
    const reason = header.type
      ? messageOf(cause)
      : 'it is not a PNG, JPEG, WebP, AVIF or KTX2 image.';
    throw new Error(`${name} could not be decoded: ${reason}`, { cause });
  }
}

/** The format is told by the bytes. If they fail to come or to decode, `decode()` rejects. */
export function imageFromBytes(
  bytes: Uint8Array | Promise<Uint8Array>,
  name: string,
  limits: Limits,
): TextureImage {
  return {
    name,
    version: 0,
    decode: async (target) => decodeImage(await bytes, name, limits, target),
  };
}

/** The file is fetched when the image is first decoded, and kept once it has come. */
export function imageFromUrl(url: string | URL, options: LoadOptions = {}): TextureImage {
  const name = nameOfUrl(String(url));
  let loading: Promise<Uint8Array> | undefined;
  return {
    name,
    version: 0,
    async decode(target) {
      loading ??= download(url, options).catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      return decodeImage(await loading, name, limitsOf(options), target);
    },
  };
}
