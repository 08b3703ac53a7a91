import { entryOf } from '../../base/maps.js';
import { decodedImages } from '../../scene/decoded-images.js';
import type { Material } from '../../scene/material.js';
import { alphaMaps, type AlphaMap } from '../../scene/picking/coverage.js';
import type { Pixels, TextureImage } from '../../scene/texture.js';
import type { Stage } from '../stage.js';
import { LARGEST_SIDE, readAlpha, readAlphaNow } from './alpha-reader.js';

// A pick cannot wait for an image, so the alpha of those that cut holes is read ahead of it.

const readings = new WeakMap<TextureImage, Promise<void>>();
const watchers = new WeakMap<Stage, Watcher>();

/** An image that cannot be read stays solid to picks. */
async function keepAlpha(image: TextureImage, pixels: Pixels): Promise<void> {
  const map = await readAlpha(pixels).catch(() => undefined);
  alphaMaps.set(image, () => map);
}

async function decodeAlpha(image: TextureImage): Promise<void> {
  const target = { maxSize: LARGEST_SIDE, compressions: [] };
  const pixels = await image.decode(target).catch(() => undefined);
  if (!pixels) return;
  await keepAlpha(image, pixels);
  if (pixels instanceof ImageBitmap) pixels.close();
}

function hasClearImage({ alphaMode, alphaCutoff, textures }: Material): boolean {
  if (alphaMode === 'opaque' || !textures.baseColor) return false;
  const least = alphaMode === 'mask' ? alphaCutoff * 255 : 1;
  // The loader has warned of a cutoff that nothing can reach.
  if (least > 255) return false;
  const map = alphaMaps.get(textures.baseColor.image)?.();
  return !!map?.alphas.every((alpha) => alpha < least);
}

/** Follows the materials on one stage. */
class Watcher {
  readonly #stage: Stage;
  readonly #seen = new WeakSet<TextureImage>();
  #materials: Material[] = [];
  #structureVersion = -1;
  readonly pending = new Set<Promise<void>>();

  constructor(stage: Stage) {
    this.#stage = stage;
    stage.on('frame', () => this.#look());
    this.#look();
  }

  get hasCutOuts(): boolean {
    return this.#materials.some(({ alphaMode }) => alphaMode !== 'opaque');
  }

  #look(): void {
    const { scene } = this.#stage;
    if (scene.structureVersion !== this.#structureVersion) {
      this.#structureVersion = scene.structureVersion;
      const materials = new Set<Material>();
      scene.traverse(({ shape }) =>
        shape?.parts.forEach(({ material }) => materials.add(material)),
      );
      this.#materials = [...materials];
    }
    for (let i = 0; i < this.#materials.length; i++) {
      const { alphaMode, textures } = this.#materials[i];
      if (alphaMode !== 'opaque' && textures.baseColor) this.#read(textures.baseColor.image);
    }
  }

  #read(image: TextureImage): void {
    if (this.#seen.has(image) || alphaMaps.has(image) || !decodedImages.has(image)) return;
    this.#seen.add(image);
    const reading = entryOf(readings, image, () => decodeAlpha(image)).then(() => {
      this.pending.delete(reading);
      // A loader cannot tell this, since it does not decode images.
      if (this.#materials.length > 0 && this.#materials.every(hasClearImage)) {
        const message = 'Nothing shows, since every base colour image is wholly transparent.';
        this.#stage.warn({ code: 'left-out', message });
      }
      // The next frame looks again at what hides each hotspot.
      this.#stage.invalidate();
    });
    this.pending.add(reading);
    this.#stage.track(reading);
  }
}

/** Resolves once picks see the holes in all that the stage has drawn, and keeps it so from then on. */
export async function prepareCutOuts(stage: Stage): Promise<void> {
  await Promise.all(entryOf(watchers, stage, () => new Watcher(stage)).pending);
}

/** Whether something is drawn with holes that picks do not see yet. A frame follows once they do. */
export function awaitsCutOuts(stage: Stage): boolean {
  return !!watchers.get(stage)?.pending.size;
}

/** Reads a script's new image while it is decoded anyway, if the stage could use it to cut holes. */
export async function offerPixels(
  stage: Stage,
  image: TextureImage,
  pixels: Pixels,
): Promise<void> {
  if (watchers.get(stage)?.hasCutOuts && !alphaMaps.has(image)) await keepAlpha(image, pixels);
}

/** A canvas or a video can be read at once, so that waits until a pick needs its latest version. */
export function readWhenPicked(
  image: TextureImage,
  element: HTMLCanvasElement | HTMLVideoElement,
): void {
  let map: AlphaMap | undefined;
  let version = -1;
  alphaMaps.set(image, () => {
    if (version === image.version) return map;
    version = image.version;
    try {
      return (map = readAlphaNow(element));
    } catch {
      // Another origin's pixels can be neither read nor drawn.
      return (map = undefined);
    }
  });
}
