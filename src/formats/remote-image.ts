import type { TextureImage } from '../scene/texture.js';
import { nameOfUrl } from './download.js';
import { startsLikeImage } from './image-header.js';
import { imageFromBytes } from './image.js';
import { limitsOf, type LoadOptions } from './load-options.js';
import { download } from './whole-file.js';

/** The file is fetched when the image is first decoded, and kept unless that fails. */
export function imageFromUrl(url: string | URL, options: LoadOptions = {}): TextureImage {
  const name = nameOfUrl(String(url));
  let loading: Promise<Uint8Array> | undefined;
  /** Gives the reason for a stall, or nothing once the download has ended. */
  let stall: Promise<string | void>;

  function start(): void {
    const stalled = new Promise<string>((onStall) => {
      loading = download(url, { ...options, onStall }, startsLikeImage);
    });
    void stalled.then(() => options.onIncomplete?.());
    const forget = (): void => void (stall = Promise.resolve());
    stall = Promise.race([stalled, loading!.then(forget, forget)]);
  }

  return {
    name,
    version: 0,
    remote: true,
    get bytes() {
      if (!loading) start();
      return loading;
    },
    async decode(target) {
      if (!loading) start();
      const used = loading!;
      void stall.then((reason) => reason && target.onStall?.(reason));
      try {
        return await imageFromBytes(await used, name, limitsOf(options)).decode(target);
      } catch (error) {
        if (loading === used) loading = undefined;
        options.onIncomplete?.();
        throw error;
      }
    },
  };
}
