import { fetchColoursFirst } from '../../../formats/gltf/colours-first.js';
import { missingImages, readEarly } from '../../../formats/gltf/read-early.js';
import type { GltfReading } from '../../../formats/gltf/read-gltf.js';
import { EncodedImage } from '../../../formats/image.js';
import type { ReadContext } from '../../../formats/model-reader.js';
import { inMetersYUp } from '../../../formats/space.js';
import { SLOW_MILLISECONDS } from '../../../formats/watchdog.js';
import type { ModelData } from '../../../scene/model-data.js';
import type { TextureImage } from '../../../scene/texture.js';
import { expectLamps } from '../../content/stage-models.js';
import { sleep } from '../frame-loop.js';
import type { Viewer } from '../viewer.js';
import { ArrivingMap } from './arriving-map.js';
import { calmTexels } from './calm.js';

/** A download that looks set to end sooner than this is not worth a draft. */
const WORTHWHILE_MILLISECONDS = 500;
/** One that has taken this long is slow, however little of it is left. */
const LONG_MILLISECONDS = 1500;
const CHECK_MILLISECONDS = 50;

/**
 * Shows a draft of a glTF whose download is slow: its geometry, with stand-ins for the images to
 * come. The draft shares meshes and images with the model that `Loading` puts in its place.
 */
export class Arrival {
  readonly #viewer: Viewer;
  readonly #context: ReadContext;
  /** Each resolves when its map is in, or has failed. */
  readonly #maps = new Map<ArrivingMap, Promise<void>>();
  #state: 'waiting' | 'staged' | 'seen' | 'over' = 'waiting';
  #uncovered = false;

  constructor(viewer: Viewer, reading: GltfReading) {
    this.#viewer = viewer;
    this.#context = reading.file.context;
    // The load meets the same error, and reports it.
    if (reading.file.list('images').length > 0) this.#run(reading).catch(() => {});
  }

  /** The download has ended. Resolves when the last maps have faded in. */
  async finish(): Promise<void> {
    if (this.#state === 'waiting') this.#state = 'over';
    if (this.#state !== 'seen') return;
    const drawn = [...this.#maps].filter(([{ standIn }]) => standIn.drawn);
    const fades = Promise.all(drawn.map(([, arrived]) => arrived));
    await Promise.race([fades, this.#context.files.whenStalled()]);
  }

  /** The load has failed or was given up, so the draft goes. */
  withdraw(): void {
    const { stage, model } = this.#viewer;
    const staged = this.#state === 'staged' || this.#state === 'seen';
    this.#state = 'over';
    if (!staged) return;
    model.show();
    if (this.#uncovered) stage.set({ uncovered: false });
  }

  async #run(reading: GltfReading): Promise<void> {
    const { stage, environment, features, loading } = this.#viewer;
    await this.#provenSlow();
    if (this.#state !== 'waiting') return;
    fetchColoursFirst(reading);
    const ready = features.ready;
    if (stage.values.cameraControls) void features.get('controls');
    const [data] = await Promise.all([readEarly(reading), environment.load(), ready]);
    await expectLamps(stage, data);
    const missing = await missingImages(data);
    if (this.#state === 'waiting' && loading.showsDrafts) await this.#show(data, missing);
  }

  async #provenSlow(): Promise<void> {
    const start = performance.now() - SLOW_MILLISECONDS;
    while (this.#state === 'waiting') {
      const { total } = this.#viewer.progress;
      const taken = performance.now() - start;
      const left = (taken * (1 - total)) / total;
      if (left > WORTHWHILE_MILLISECONDS || taken > LONG_MILLISECONDS) return;
      await sleep(CHECK_MILLISECONDS);
    }
  }

  async #show(data: ModelData, missing: Set<TextureImage>): Promise<void> {
    const { stage, model, features, presenter, poster } = this.#viewer;
    if (missing.size === 0) return;
    const draft = model.build({ ...inMetersYUp(data, this.#context.options), draft: true });
    const changed = (): void => void (stage.model === draft && stage.invalidate());
    const isSeen = (): boolean => this.#state === 'seen' && stage.visible;
    const maps: ArrivingMap[] = [];
    for (const [image, texel] of calmTexels(draft.materials)) {
      if (!missing.has(image) || !(image instanceof EncodedImage)) continue;
      maps.push(new ArrivingMap(image, texel, draft.materials, changed));
    }
    for (const map of maps) {
      const colours = maps.filter((other) => map.follows(other));
      this.#maps.set(map, map.arrive(this.#context.limits, isSeen, colours));
    }
    this.#state = 'staged';
    model.show(draft);
    features.running.animation?.pose();
    const stop = stage.on('model', () => {
      stop();
      if (stage.model) this.#state = 'over';
    });
    await presenter.nextPicture(0, () => {
      if (this.#state !== 'staged') return;
      this.#state = 'seen';
      this.#uncovered = !stage.uncovered;
      poster.afterPicture();
    });
  }
}
