import type { TextureImage } from '../scene/texture.js';
import { nameOfUrl } from './download.js';
import { imageFromBytes } from './image.js';
import { limitsOf, type LoadOptions } from './load-options.js';
import { download } from './whole-file.js';

/** The file is fetched when the image is first decoded, and kept once it has come. */
export function imageFromUrl(url: string | URL, options: LoadOptions = {}): TextureImage {
  const name = nameOfUrl(String(url));
  let loading: Promise<Uint8Array> | undefined;
  return {
    name,
    version: 0,
    remote: true,
    async decode(target) {
      loading ??= download(url, options).catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      return imageFromBytes(await loading, name, limitsOf(options)).decode(target);
    },
  };
}
