import { imageFromUrl } from '../../formats/image.js';
import type { TextureImage } from '../../scene/texture.js';
import type { Stage } from '../stage.js';

const images = new Map<string, WeakRef<TextureImage>>();
const forgotten = new FinalizationRegistry<string>((key) => {
  if (!images.get(key)?.deref()) images.delete(key);
});

/** One image for all who ask for a URL in the same way, for as long as any of them holds it. */
export function sharedImage(stage: Stage, url: string): TextureImage {
  const { requestInit, mapUrl, limits } = stage.loadOptions();
  const absolute = URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : url;
  const headers = [...new Headers(requestInit?.headers)];
  const key = JSON.stringify([absolute, requestInit?.credentials, headers]);
  let image = images.get(key)?.deref();
  if (!image) {
    image = imageFromUrl(url, { requestInit, mapUrl, limits });
    images.set(key, new WeakRef(image));
    forgotten.register(image, key);
  }
  return image;
}
