import { lazy } from '../../base/lazy.js';
import { entryOf } from '../../base/maps.js';
import { decodedImages } from '../../scene/decoded-images.js';
import type { Material } from '../../scene/material.js';
import { alphaMaps } from '../../scene/picking/coverage.js';
import type { TextureImage } from '../../scene/texture.js';
import type { Stage } from '../stage.js';

// A pick cannot wait for an image, so the alpha of those that cut holes is read ahead of it.

const readings = new WeakMap<TextureImage, Promise<void>>();
/** It is here once any stage has had an image that cuts holes. */
export let alphaReader: typeof import('./alpha-reader.js') | undefined;

const watchers = new WeakMap<Stage, Watcher>();

/** Follows the materials on one stage. */
class Watcher {
  readonly #stage: Stage;
  readonly #seen = new WeakSet<TextureImage>();
  #materials: Material[] = [];
  #structureVersion = -1;
  readonly pending = new Set<Promise<unknown>>();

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
    const reading: Promise<unknown> = this.#stage
      .use(
        lazy(() => import('./alpha-reader.js')),
        async (code) => {
          const { decodeAlpha, hasClearImage } = (alphaReader = code);
          await entryOf(readings, image, () => decodeAlpha(image));
          // A loader cannot tell this, since it does not decode images.
          if (this.#materials.length > 0 && this.#materials.every(hasClearImage)) {
            const message = 'Nothing shows, since every base colour image is wholly transparent.';
            this.#stage.warn({ code: 'left-out', message });
          }
        },
      )
      .then(() => {
        this.pending.delete(reading);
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

/** Whether the stage could use a new image to cut holes. */
export function hasCutOuts(stage: Stage): boolean {
  return !!watchers.get(stage)?.hasCutOuts;
}
