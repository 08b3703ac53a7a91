import { lazy } from '../../base/lazy.js';
import type { Vec3 } from '../../base/vectors.js';
import type { EnvironmentSource, Scene } from '../../scene/scene.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Viewer } from './viewer.js';

/** model-viewer brightens its own studio by this much under neutral tone mapping. */
const STUDIO_EXPOSURE = 1.3;

/** Null for `none`, and undefined for a panorama that has not arrived. */
type Found = EnvironmentSource | null | undefined;

function builtIn(name: string | null): Found {
  if (/^(neutral|legacy)$/i.test(name ?? '')) return 'studio';
  return /^(none)?$/i.test(name ?? '') ? null : undefined;
}

/** Passes the attributes of light and look to the scene and the renderer, and fetches panoramas. */
export class EnvironmentController {
  /** What a WebXR session puts in the attributes' place. Call `apply()` after a change. */
  overrides: Partial<Pick<Scene, 'environment' | 'skybox' | 'shadowIntensity'>> = {};

  readonly #stage: ViewerStage;
  readonly #viewer: Viewer;
  /** Undefined while the scene does not match the attributes and nothing is on its way. */
  #loading?: Promise<void>;
  /** Aborts the latest load. Undefined before the first. */
  #stopper?: AbortController;
  #failed = false;
  #shown?: Pick<Scene, 'environment' | 'skybox'>;
  #announced?: EnvironmentSource | null;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.#stage = viewer.stage;
  }

  update(changed: Changed): void {
    if (!changed('environmentImage', 'skyboxImage')) return;
    this.#loading = undefined;
    // Spares the GPU from making a studio that would never be seen.
    if (!this.#stopper) this.#stage.scene.environment = builtIn(this.#environmentName) ?? null;
  }

  /** Fetches panoramas that have changed. The first ones are fetched along with the model. */
  reloadIfWanted(): void {
    if (this.#stopper && this.#stage.wanted) void this.load();
  }

  stop(): void {
    this.#stopper?.abort();
  }

  /** Copies the attributes to the scene and the render settings. */
  apply(): void {
    const { scene, settings, values } = this.#stage;
    Object.assign(scene, this.#shown, { shadowIntensity: values.shadowIntensity }, this.overrides);
    const { toneMapping, exposure, quality, fStop, bloom, section } = values;
    settings.toneMapping =
      toneMapping === 'auto' || toneMapping === 'commerce' ? 'neutral' : toneMapping;
    const brightened = settings.toneMapping === 'neutral' && scene.environment === 'studio';
    settings.exposure = exposure * (brightened ? STUDIO_EXPOSURE : 1);
    Object.assign(settings, { quality, fStop, bloom, section });
    settings.outlineColor = values.outlineColor.slice(0, 3) as Vec3;
    scene.environmentIntensity = values.environmentIntensity;
    scene.skyboxBlur = values.skyboxBlur;
    scene.skyboxHeight = Math.max(values.skyboxHeight, 0);
    scene.shadowSoftness = Math.min(values.shadowSoftness, 1);
  }

  /** Resolves when the scene has its panoramas. One that fails or stalls is a warning. */
  load(): Promise<void> {
    if (!this.#loading) this.#stage.track((this.#loading = this.#load()));
    return this.#loading;
  }

  /** Has a panorama that failed fetched again with the next model. */
  forgetFailure(): void {
    if (this.#failed) this.#loading = undefined;
  }

  readonly retry = (): void => {
    this.forgetFailure();
    void this.load();
  };

  get #environmentName(): string {
    const { environmentImage, skyboxImage } = this.#stage.values;
    return environmentImage || (builtIn(skyboxImage) === null ? 'neutral' : skyboxImage!);
  }

  async #load(): Promise<void> {
    const stage = this.#stage;
    this.#stopper?.abort();
    const stopper = (this.#stopper = new AbortController());
    const { signal } = stopper;
    this.#failed = false;
    const names = [this.#environmentName, stage.values.skyboxImage];
    const found = new Map(names.map((name) => [name, builtIn(name)]));
    const show = (): void => this.#show(found.get(names[0]), found.get(names[1]));
    let shown = false;
    const fetch = async (url: string): Promise<void> => {
      const panoramas = await stage.use(
        lazy(() => import('./panoramas.js')),
        (module) => module,
      );
      if (!panoramas) stage.retryLater(this.retry);
      return new Promise((goOn) => {
        const take = (panorama?: EnvironmentSource): void => {
          goOn();
          if (signal.aborted) return;
          found.set(url, panorama);
          if (!panorama) this.#failed = true;
          else if (shown) show();
        };
        if (panoramas) void panoramas.fetchPanorama(this.#viewer, url, signal, goOn).then(take);
        else take();
      });
    };
    // A panorama that is overdue when the element leaves the page is asked for on its return.
    signal.onabort = () => {
      const overdue = shown && !this.#failed && [...found.values()].includes(undefined);
      if (overdue && !stage.host.isConnected) this.#loading = undefined;
    };
    await Promise.all([...found].map(([name, source]) => source === undefined && fetch(name!)));
    if (signal.aborted) {
      // It was overtaken by another load, or else the element has left the page.
      if (stopper === this.#stopper) this.#loading = undefined;
      return this.#loading;
    }
    shown = true;
    show();
  }

  #show(environment: Found = 'studio', skybox: Found = null): void {
    const stage = this.#stage;
    this.#shown = { environment, skybox };
    this.apply();
    stage.invalidate();
    if (environment === this.#announced) return;
    this.#announced = environment;
    stage.emit('environment-change');
  }
}
