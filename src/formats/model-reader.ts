import { TaosError } from '../base/errors.js';
import { entryOf } from '../base/maps.js';
import type { ModelData } from '../scene/model-data.js';
import type { TextureImage } from '../scene/texture.js';
import { inspectImage, startsLikeImage } from './image-header.js';
import { imageFromBytes } from './image.js';
import type { LoadOptions } from './load-options.js';
import { Reading } from './reading.js';
import type { SideFiles } from './side-files.js';
import { stallError } from './watchdog.js';

/** Reads one format. It must not change `bytes`, and may keep views on them. */
export type ModelReader = (bytes: Uint8Array, context: ReadContext) => Promise<ModelData>;

/** What a reader gets besides the bytes: sibling files, limits, and a way to report. */
export class ReadContext extends Reading {
  /** By name. */
  readonly images = new Map<string, TextureImage>();
  /** The images whose bytes the model still waits for. */
  readonly awaited = new Set<TextureImage>();
  /** Each ends when its image has come or failed, and rejects only for a limit. */
  readonly imageLoads = new Map<TextureImage, Promise<unknown>>();
  /** An image's `load` is being called, and the image can take a file in however late. */
  #loadingImage = false;

  constructor(
    name: string,
    options: LoadOptions,
    readonly files: SideFiles,
  ) {
    super(name, options);
  }

  /**
   * Gets a file by its URI or path, relative to the model. Rejects with a TaosError that names it.
   * Give the `size` that the model claims, or 0, for a file that it cannot do without. Any other
   * is also rejected if it stalls, unless it is asked for as the bytes of an `image`.
   */
  sibling(uri: string, size?: number): Promise<Uint8Array> {
    if (size !== undefined) return this.files.load(uri, { size });
    if (this.#loadingImage) return this.files.load(uri, { isKnown: startsLikeImage });
    return this.files.unlessStalled(uri);
  }

  /** Whether a sibling that has come was found elsewhere than its URI says. */
  isStray(uri: string): boolean {
    return this.files.strays.has(uri);
  }

  /**
   * One image for each `name`, which is a sibling's URI unless `load` is given. The model waits for
   * its bytes unless they stall. If they are missing or broken only `decode()` fails, but a limit
   * fails the model.
   */
  image(name: string, load = (): Promise<Uint8Array> => this.sibling(name)): TextureImage {
    return entryOf(this.images, name, () => {
      this.#loadingImage = true;
      const bytes = load();
      this.#loadingImage = false;
      const label = `${name.slice(0, 200)} of ${this.name}`;
      const image = this.#watch(imageFromBytes(bytes, label, this.limits));
      const inspected = bytes
        .then((loaded) => inspectImage(loaded, label, this.limits))
        .finally(() => this.awaited.delete(image));
      this.imageLoads.set(image, inBackground(inspected.catch(rethrowLimit)));
      return image;
    });
  }

  /** `loadModel` awaits this after the reader. */
  async imagesLoaded(): Promise<void> {
    await Promise.race([Promise.all(this.imageLoads.values()), this.files.whenStalled()]);
    if (this.awaited.size) this.options.onIncomplete?.();
  }

  /** Has an image tell whoever decodes it that it is overdue, and the caches that it is broken. */
  #watch(image: TextureImage): TextureImage {
    const awaited = this.awaited.add(image);
    const { onIncomplete } = this.options;
    const decode = image.decode.bind(image);
    image.decode = (target) => {
      if (awaited.has(image)) target.onStall?.(stallError(image.name).message);
      const pixels = decode(target);
      pixels.catch(() => onIncomplete?.());
      return pixels;
    };
    return image;
  }
}

/** For a `catch` that forgives a broken part of a model, but not one that is too large. */
export function rethrowLimit(error: unknown): void {
  if (error instanceof TaosError && error.code === 'limit-exceeded') throw error;
}

/** Marks a promise that is awaited later or never, so that its rejection is not "unhandled". */
export function inBackground<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}
