import { messageOf } from '../../base/errors.js';
import type { EnvironmentSource, Panorama } from '../../scene/scene.js';
import type { Lease } from '../shared-downloads.js';
import type { Progress } from './progress.js';
import type { ViewerStage } from './viewer-stage.js';

/** model-viewer brightens its own studio by this much under neutral tone mapping. */
const STUDIO_EXPOSURE = 1.3;

function builtIn(name: string | null): EnvironmentSource | null | undefined {
  if (/^(neutral|legacy)$/i.test(name ?? '')) return 'studio';
  return /^(none)?$/i.test(name ?? '') ? null : undefined;
}

/** Passes the attributes of light and look to the scene and the renderer, and fetches panoramas. */
export class Environment {
  readonly #stage: ViewerStage;
  readonly #progress: Progress;
  #leases: Lease<Panorama>[] = [];
  /** Undefined while the scene does not match the attributes and nothing is on its way. */
  #loading?: Promise<void>;
  /** Counts the loads, so that one can tell that it was overtaken. */
  #generation = 0;
  #busy = false;
  #announced?: EnvironmentSource | null;

  constructor(stage: ViewerStage, progress: Progress) {
    this.#stage = stage;
    this.#progress = progress;
    stage.watch(['environmentImage', 'skyboxImage'], () => {
      this.#loading = undefined;
      // Spares the GPU from making a studio that would never be seen.
      if (!this.#generation) stage.scene.environment = builtIn(this.#environmentName) ?? null;
    });
    stage.on('state', () => this.#generation && stage.wanted && void this.load());
    stage.on('unseen', () => {
      if (stage.host.isConnected) return;
      if (this.#busy) {
        this.#loading = undefined;
        this.#generation++;
      }
      for (const lease of this.#leases.splice(0)) lease.release();
    });
  }

  /** Call after each update. */
  apply(): void {
    const { scene, settings, values } = this.#stage;
    const { toneMapping, exposure, quality, bloom, section } = values;
    settings.toneMapping =
      toneMapping === 'auto' || toneMapping === 'commerce' ? 'neutral' : toneMapping;
    const brightened = settings.toneMapping === 'neutral' && scene.environment === 'studio';
    settings.exposure = exposure * (brightened ? STUDIO_EXPOSURE : 1);
    Object.assign(settings, { quality, bloom, section });
    scene.environmentIntensity = values.environmentIntensity;
    scene.skyboxBlur = values.skyboxBlur;
    scene.skyboxHeight = Math.max(values.skyboxHeight, 0);
    scene.shadowIntensity = values.shadowIntensity;
    scene.shadowSoftness = Math.min(values.shadowSoftness, 1);
  }

  /** Resolves when the scene has its panoramas. One that fails is a warning. */
  load(): Promise<void> {
    if (!this.#loading) this.#stage.track((this.#loading = this.#load(++this.#generation)));
    return this.#loading;
  }

  get #environmentName(): string {
    const { environmentImage, skyboxImage } = this.#stage.values;
    return environmentImage || (builtIn(skyboxImage) === null ? 'neutral' : skyboxImage!);
  }

  async #load(generation: number): Promise<void> {
    const stage = this.#stage;
    const previous = this.#leases.splice(0);
    const fetch = async (
      name: string | null,
      otherwise: EnvironmentSource | null,
    ): Promise<EnvironmentSource | null> => {
      const known = builtIn(name);
      if (known !== undefined) return known;
      const onProgress = this.#progress.begin('environment-update');
      try {
        const { acquirePanorama } = await import('./panorama-cache.js');
        if (generation !== this.#generation) return otherwise;
        const lease = acquirePanorama(name!, {
          ...stage.loadOptions(),
          onProgress: (fraction) => onProgress(0.95 * fraction),
        });
        this.#leases.push(lease);
        // Only now, so that a download which both loads need goes on.
        queueMicrotask(() => previous.forEach((old) => old.release()));
        return await lease.data;
      } catch (error) {
        const message = `<taos-model> does without a panorama. ${messageOf(error)}`;
        if (generation === this.#generation) stage.warn({ code: 'left-out', message });
        return otherwise;
      } finally {
        onProgress(1);
      }
    };
    this.#busy = true;
    const [environment, skybox] = await Promise.all([
      fetch(this.#environmentName, 'studio'),
      fetch(stage.values.skyboxImage, null),
    ]);
    for (const lease of previous) lease.release();
    if (generation !== this.#generation) return this.#loading;
    this.#busy = false;
    Object.assign(stage.scene, { environment, skybox });
    this.apply();
    stage.invalidate();
    if (environment === this.#announced) return;
    this.#announced = environment;
    stage.emit('environment-change');
  }
}
