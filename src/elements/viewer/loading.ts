import { lazy, OwnFileError } from '../../base/lazy.js';
import { unlessAborted } from '../../base/signals.js';
import { nextTask } from '../../base/time-slicer.js';
import type { GltfReading } from '../../formats/gltf/read-gltf.js';
import type { ModelSource } from '../../formats/load-options.js';
import type { Material } from '../../scene/material.js';
import { expectLamps } from '../content/stage-models.js';
import { acquireModel, urlOf, type Lease } from '../model-cache.js';
import type { Arrival } from './arrival/arrival.js';
import { presented } from './frame-loop.js';
import type { Report } from './progress.js';
import type { Changed } from './update-order.js';
import type { Viewer } from './viewer.js';

/** The share of the progress bar that the download fills. The rest waits for the picture. */
const DOWNLOAD_SHARE = 0.95;

/** Takes a source from the download to the first picture and the `load` event. */
export class Loading {
  readonly #viewer: Viewer;
  #source: ModelSource | null = null;
  #lease?: Lease;
  /** Aborts the load of the present source. It is kept afterwards, so that the load runs once. */
  #attempt?: AbortController;
  #ended?: Promise<void>;
  /** Some of the source has failed or stalled, so setting it again is worth another download. */
  #incomplete = false;
  #drawnBefore = false;
  /** Shows the present attempt's model while its download is slow. */
  #arrival?: Arrival;
  /** The attempt that still waits for its download. A variant's images may be slow long after. */
  #downloading?: AbortSignal;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  update(changed: Changed): void {
    const { stage } = this.#viewer;
    if (changed('src')) {
      const source = stage.values.src || null;
      stage.given = undefined;
      if (source !== this.#source || stage.error || this.#incomplete) this.#setSource(source);
    }
    if (changed('units', 'upAxis') && this.#attempt) this.#setSource(this.#source);
    if (changed('scene')) this.#reset();
  }

  /** Lets go of the file, and of a load under way, once the element has left the page. */
  stop(): void {
    const { loaded, error } = this.#viewer.stage;
    if (!loaded && !error) this.#abandon();
    this.#release();
  }

  /** Shows `source` in place of `src`. */
  load(source: ModelSource): Promise<void> {
    const { stage } = this.#viewer;
    stage.given = { url: urlOf(source), src: stage.values.src };
    this.#setSource(source);
    return stage.demand(async () => {
      await stage.host.updateComplete;
      await this.#ended;
      if (stage.error && source === this.#source) throw stage.error;
    });
  }

  /** Clears the error, and loads again if it had ended the load. */
  recover(): void {
    const { stage } = this.#viewer;
    if (stage.loaded) stage.set({ error: undefined });
    else this.#setSource(this.#source);
  }

  #setSource(source: ModelSource | null): void {
    this.#source = source;
    this.#release();
    this.#incomplete = false;
    this.#viewer.environment.forgetFailure();
    if (!source) this.#viewer.model.show();
    this.#reset();
  }

  #reset(): void {
    const { stage } = this.#viewer;
    if (this.#attempt) stage.forgetWarnings();
    this.#abandon();
    stage.set({ loaded: false, error: undefined });
  }

  #abandon(): void {
    this.#attempt?.abort();
    this.#arrival?.withdraw();
    this.#attempt = this.#arrival = undefined;
  }

  #release(): void {
    this.#lease?.release();
    this.#lease = undefined;
  }

  /** Starts the load if there is something to show and the stage wants it now. */
  startIfWanted(): void {
    const { stage } = this.#viewer;
    if (this.#attempt || stage.error || !stage.wanted) return;
    const children = stage.content.children.length + stage.surroundings.children.length;
    if (!this.#source && !children && !stage.values.skyboxImage) return;
    this.#attempt = new AbortController();
    stage.track((this.#ended = this.#run(this.#attempt.signal)));
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { stage, progress, model } = this.#viewer;
    const report = progress.begin('model-load');
    try {
      await this.#show(signal, report);
    } catch (error) {
      if (signal.aborted) return;
      this.#release();
      this.#arrival?.withdraw();
      if (this.#source) {
        model.show();
        this.#viewer.presenter.giveUp();
      } else this.#attempt = undefined;
      stage.fail(error);
      if (error instanceof OwnFileError) {
        stage.retryLater(() => stage.error === error && this.#setSource(this.#source));
      }
    } finally {
      report(1);
    }
  }

  async #show(signal: AbortSignal, report: Report): Promise<void> {
    const { stage, presenter, environment, model, features, camera, content, poster } =
      this.#viewer;
    const source = this.#source;
    /** Awaits `work`, and ends the load if the page has changed the source meanwhile. */
    const step = async <Result>(work?: Result): Promise<Awaited<Result>> => {
      const result = await unlessAborted(work as Result, signal);
      signal.throwIfAborted();
      if (stage.error) throw stage.error;
      return result;
    };

    // Without a source, the content is whatever the children are still fetching.
    const children = !source && Promise.all(stage.pending);
    const connected = presenter.link.connect();
    if (source && !signal.aborted) {
      this.#lease ??= acquireModel(source, {
        ...stage.loadOptions(),
        // `home` limits where `requestInit` is sent, and the model itself always gets it.
        home: undefined,
        units: stage.values.units,
        upAxis: stage.values.upAxis,
        onStall: () => (this.#incomplete = true),
        onIncomplete: () => (this.#incomplete = true),
        onRevised: () => this.#reset(),
        onSlow: (reading) => void this.#showAsItArrives(reading),
        onProgress: (fraction) => report(DOWNLOAD_SHARE * fraction),
        onPreview: (hints) => {
          void connected.then(() => stage.backend?.warm(hints));
          this.#expectBakedShadows(hints.map(({ material }) => material));
        },
      });
    }
    const download = Promise.all([this.#lease?.data, environment.load(), children]);
    download.catch(() => {});
    this.#downloading = signal;
    camera.start();
    await step(connected);
    if (!stage.model) stage.backend?.prepare(stage.scene).catch(() => {});
    const [data] = await step(download);
    this.#downloading = undefined;
    await step(this.#arrival?.finish());

    data?.warnings.forEach((warning) => stage.warn(warning));
    this.#expectBakedShadows(data?.materials ?? []);
    await step(features.ready);
    await step(expectLamps(stage, data));

    // Reading, building and framing a large model each take a while, so each gets its own task.
    await step(nextTask());
    const built = data && model.build(data);
    await step(nextTask());
    model.show(built);
    features.running.animation?.pose();
    await step(presenter.nextPicture(0, () => signal.aborted || poster.afterPicture()));
    if (!this.#drawnBefore) await step(presented());
    this.#drawnBefore = true;

    // Methods that answer at once after `load` need their code, which the picture did not wait for.
    if (stage.values.cameraControls) void features.get('controls');
    // Listeners of `load` count on the animation methods, so those are awaited without a limit.
    const animation = data?.clips.length && features.get('animation');
    await step(Promise.all([content.prepare(), features.ready, animation]));
    stage.set({ loaded: true });
    features.running.animation?.start();
    camera.jump();
    await step(stage.emit('before-render'));
    await step(model.applyVariant(!!data?.variants.length));
    stage.emit('load', { url: urlOf(source) ?? null });
    poster.afterLoad();
  }

  /** Whether the model is still to come, and the page has chosen nothing else to show meanwhile. */
  get showsDrafts(): boolean {
    const { stage, poster } = this.#viewer;
    const waits = this.#downloading?.aborted === false && !stage.error;
    return waits && stage.values.reveal === 'auto' && !poster.exists;
  }

  async #showAsItArrives(reading: GltfReading): Promise<void> {
    const attempt = this.#attempt;
    if (!attempt || !this.showsDrafts) return;
    // Without this code the model shows when it is complete.
    const code = await lazy(() => import('./arrival/arrival.js')).catch(() => {});
    if (code && attempt === this.#attempt && this.showsDrafts)
      this.#arrival ??= new code.Arrival(this.#viewer, reading);
  }

  /** Fetches the code that finds baked shadows, if a blended material could be one. */
  #expectBakedShadows(materials: Material[]): void {
    if (materials.some(({ alphaMode }) => alphaMode === 'blend')) {
      void this.#viewer.features.get('bakedShadows');
    }
  }
}
