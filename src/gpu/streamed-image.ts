import { messageOf, TaosError, type Warning } from '../base/errors.js';
import { nextTask } from '../base/time-slicer.js';
import { decodedImages } from '../scene/decoded-images.js';
import type { DecodeTarget, Pixels, TextureImage } from '../scene/texture.js';
import type { Resource } from './resource-scope.js';

export const ANISOTROPY = 8;

/** Each hears when an image that was left out as overdue has come, so that a frame is due. */
export const lateImageListeners = new Set<() => void>();

let lastTurn = Promise.resolve();

/** Copying a large image takes a good part of a task, so images that are ready together queue. */
function ownTask(): Promise<void> {
  return (lastTurn = lastTurn.then(nextTask));
}

export function sizeOfPixels(pixels: Pixels): [number, number] {
  if ('videoWidth' in pixels) return [pixels.videoWidth, pixels.videoHeight];
  return [pixels.width, pixels.height];
}

/** Keeps a texture up to date with an image. Each graphics API has its own way to upload. */
export abstract class StreamedImage implements Resource {
  /** Why the image cannot be shown. */
  failure?: string;
  /** The decode and upload under way, until it stalls. It rejects only for want of memory. */
  loading?: Promise<void>;
  /** Counts uploads and failures. */
  revision = 0;
  bytes = 0;
  protected destroyed = false;
  #version = -1;
  #busy = false;

  constructor(
    readonly image: TextureImage,
    private readonly target: DecodeTarget,
  ) {}

  protected abstract upload(pixels: Pixels): Promise<unknown> | void;

  get warning(): Warning | undefined {
    if (!this.failure) return undefined;
    const message = `The texture "${this.image.name}" was left out. ${this.failure}`;
    return { code: 'texture-failed', message };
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
    this.destroyed = true;
  }

  async #load(onStall: DecodeTarget['onStall']): Promise<void> {
    let pixels: Pixels | undefined;
    try {
      pixels = await this.image.decode({ ...this.target, onStall });
      decodedImages.add(this.image);
      await ownTask();
      if (this.destroyed) return;
      if (sizeOfPixels(pixels).includes(0)) throw new Error('It has no pixels.');
      await this.upload(pixels);
      this.failure = undefined;
    } catch (error) {
      if (error instanceof TaosError && error.code === 'out-of-memory') throw error;
      this.failure = messageOf(error);
    } finally {
      if (pixels instanceof ImageBitmap) pixels.close();
    }
  }
}
