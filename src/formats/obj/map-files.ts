import { messageOf } from '../../base/errors.js';
import { entryOf } from '../../base/maps.js';
import type { DecodeTarget, TextureImage } from '../../scene/texture.js';
import { inspectImage } from '../image-header.js';
import type { ReadContext } from '../model-reader.js';

const THUMBNAIL: DecodeTarget = { maxSize: 16, compressions: [] };

/** The images that a model's MTL files name, and which of them turned out missing or unreadable. */
export class MapFiles {
  /** The maps that a material was made on trust in. It is wrong if one of them fails. */
  readonly trusted = new Set<TextureImage>();
  /** Those that have come, and that decode the same whatever the device. */
  readonly #testable = new Set<TextureImage>();
  readonly #images = new Map<string, TextureImage>();
  readonly #failures = new Map<TextureImage, string>();

  constructor(private readonly context: ReadContext) {}

  imageAt(path: string): TextureImage {
    const { context } = this;
    if (path.includes('\ufffd')) {
      context.warn('left-out', 'the file name of a map is not in UTF-8. Save the MTL as UTF-8');
    }
    return entryOf(this.#images, path, () => context.image(path, () => this.#load(path)));
  }

  /** False, with a warning, for an image that is known to have failed. */
  confirm(image: TextureImage): boolean {
    this.trusted.add(image);
    const failure = this.#failures.get(image);
    if (failure) this.context.warn('texture-failed', `a map was left out (${failure})`);
    return !failure;
  }

  /** Finds the trusted maps that have a sound header but do not decode. */
  async tryDecoding(): Promise<void> {
    if (typeof createImageBitmap === 'undefined') return;
    const images = [...this.trusted].filter((image) => this.#testable.has(image));
    await Promise.all(
      images.map((image) =>
        image.decode(THUMBNAIL).then(
          (pixels) => pixels instanceof ImageBitmap && pixels.close(),
          (error: unknown) => this.#failures.set(image, messageOf(error)),
        ),
      ),
    );
  }

  async #load(path: string): Promise<Uint8Array> {
    const { context } = this;
    const fail = (cause: string): unknown => this.#failures.set(this.#images.get(path)!, cause);
    const name = path.slice(0, 200);
    try {
      const bytes = await context.sibling(path);
      const { type } = inspectImage(bytes, name, context.limits);
      if (!type) fail(`${name} is not a known image`);
      else if (type !== 'ktx2') this.#testable.add(this.#images.get(path)!);
      return bytes;
    } catch (error) {
      fail(messageOf(error));
      throw error;
    }
  }
}
