import { imageFromUrl } from '../../formats/remote-image.js';
import { idOf } from '../../gpu/identity.js';
import type { TextureImage } from '../../scene/texture.js';
import { requestKeyOf } from '../model-cache.js';
import type { Stage } from '../stage.js';

const images = new Map<string, WeakRef<TextureImage>>();
const forgotten = new FinalizationRegistry<string>((key) => {
  if (!images.get(key)?.deref()) images.delete(key);
});

/** One image for all who ask for a URL in the same way, for as long as any of them holds it. */
export function sharedImage(stage: Stage, url: string): TextureImage {
  const options = stage.loadOptions();
  // By the mapping, not its result: one that makes object URLs never gives the same twice.
  const ids = [options.mapUrl, options.requestInit?.signal].map((given) => given && idOf(given));
  const key = `${ids} ${requestKeyOf(url, options)}`;
  let image = images.get(key)?.deref();
  if (!image) {
    image = imageFromUrl(url, options);
    images.set(key, new WeakRef(image));
    forgotten.register(image, key);
  }
  return image;
}
