import type { LoadOptions } from '../../formats/load-options.js';
import { imageFromUrl } from '../../formats/remote-image.js';
import { cacheUseOf } from '../../formats/request.js';
import { idOf } from '../../base/identity.js';
import type { TextureImage } from '../../scene/texture.js';
import type { Stage } from '../stage.js';

const images = new Map<string, WeakRef<TextureImage>>();
const forgotten = new FinalizationRegistry<string>((key) => {
  if (!images.get(key)?.deref()) images.delete(key);
});

/** How each image was asked for. */
const keys = new WeakMap<TextureImage, string>();

/** It is not given the stage, which an image that others hold would keep alive. */
function create(key: string, url: string, options: LoadOptions, lasts: boolean): TextureImage {
  const forget = (): void => void (images.get(key)?.deref() === image && images.delete(key));
  const image = imageFromUrl(url, {
    ...options,
    onIncomplete: forget,
    onProgress: (fraction) => fraction === 1 && !lasts && forget(),
  });
  images.set(key, new WeakRef(image));
  forgotten.register(image, key);
  return image;
}

/**
 * One image for all who ask for a URL in the same way, for as long as any of them holds it and it
 * has not failed. A caller who only means to keep the image that it has gives that as `held`.
 */
export function sharedImage(stage: Stage, url: string, held?: TextureImage): TextureImage {
  const options = stage.loadOptions();
  const { key: request, reads, writes } = cacheUseOf(url, options);
  // Compares the `mapURLs` callback, not its result, which may be a new object URL each time.
  const ids = [options.mapUrl, options.requestInit?.signal].map((given) => given && idOf(given));
  const common = `${ids} ${request}`;
  // Without a cache, the children of one element still share a download while it is under way.
  const key = reads ? common : `${idOf(stage)} ${common}`;
  if (held && keys.get(held) === key) return held;
  if (writes && !reads) images.delete(common);
  const image = images.get(key)?.deref() ?? create(key, url, options, reads);
  keys.set(image, key);
  return image;
}
