import { messageOf } from '../../base/errors.js';
import { entryOf } from '../../base/maps.js';
import type { TextureImage } from '../../scene/texture.js';
import { inspectImage } from '../image-header.js';
import type { ReadContext } from '../model-reader.js';

/** The images that a model's MTL files name, and which of them turned out missing or unreadable. */
export class MapFiles {
  /** Whether a material was made on trust in a map, and is wrong if that map fails. */
  trusted = false;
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
    this.trusted = true;
    const failure = this.#failures.get(image);
    if (failure) this.context.warn('texture-failed', `a map was left out (${failure})`);
    return !failure;
  }

  async #load(path: string): Promise<Uint8Array> {
    const { context } = this;
    const fail = (cause: string): unknown => this.#failures.set(this.#images.get(path)!, cause);
    const name = path.slice(0, 200);
    try {
      const bytes = await context.sibling(path);
      if (!inspectImage(bytes, name, context.limits).type) fail(`${name} is not a known image`);
      return bytes;
    } catch (error) {
      fail(messageOf(error));
      throw error;
    }
  }
}
