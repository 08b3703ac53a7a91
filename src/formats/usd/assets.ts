// The layers and images that a model names, beside it or inside the packages that it refers to.
import { messageOf } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { entryOf } from '../../base/maps.js';
import type { TextureImage } from '../../scene/texture.js';
import { textOf } from '../format.js';
import { inspectImage } from '../image-header.js';
import { rethrowLimit, type ReadContext } from '../model-reader.js';
import type { ZipArchive } from '../zip/archive.js';
import type { LayerOutcome } from './layer-stacks.js';
import { isUsd } from './sniff-usd.js';

const startOf = (bytes: Uint8Array): string => textOf(bytes.subarray(0, 256));

export class Assets {
  readonly #layers = new Map<string, Promise<LayerOutcome>>();
  readonly #packages = new Map<string, Promise<ZipArchive>>();
  /** Why an image cannot be shown, by its path. */
  readonly #failures = new Map<string, string>();

  constructor(private readonly context: ReadContext) {}

  /** Rejects only for a limit. */
  layer(path: string): Promise<LayerOutcome> {
    return entryOf(this.#layers, path, () =>
      this.#readLayer(path).catch((error: unknown) => {
        rethrowLimit(error);
        return { failure: messageOf(error).replace(/\.$/, '') };
      }),
    );
  }

  /** Starts its download. Gives nothing, with a warning, once it is known to have failed. */
  image(path: string): TextureImage | undefined {
    const { context } = this;
    const failure = this.#failures.get(path);
    if (failure) return void context.warn('texture-failed', `a map was left out (${failure})`);
    return context.image(path, async () => {
      try {
        const bytes = await this.#bytes(path);
        const name = path.slice(0, 200);
        if (inspectImage(bytes, name, context.limits).type) return bytes;
        throw new Error(`${name} is not a known image`);
      } catch (error) {
        this.#failures.set(path, messageOf(error).replace(/\.$/, ''));
        throw error;
      }
    });
  }

  async #readLayer(path: string): Promise<LayerOutcome> {
    let bytes = await this.#bytes(path);
    if (startOf(bytes).startsWith('PK')) {
      const archive = await this.#package(path, bytes);
      path += `/${archive.entries[0]?.path}`;
      bytes = await this.#bytes(path);
    }
    return isUsd(startOf(bytes))
      ? { path, bytes }
      : { failure: `${path.slice(0, 200)} is not USD` };
  }

  #package(path: string, bytes?: Uint8Array): Promise<ZipArchive> {
    return entryOf(this.#packages, path, async () => {
      const { ZipArchive } = await lazy(() => import('../zip/archive.js'));
      return new ZipArchive(bytes ?? (await this.#bytes(path)), this.context);
    });
  }

  async #bytes(path: string): Promise<Uint8Array> {
    const [, outer, inner] = /^(.*\.usdz)\/(.*)$/is.exec(path) ?? [];
    if (!outer) return this.context.sibling(path);
    const archive = await this.#package(outer);
    const entry = archive.find(inner);
    if (!entry) throw new Error(`${inner.slice(0, 200)} is not in ${outer.slice(0, 200)}`);
    return archive.unpack(entry);
  }
}
