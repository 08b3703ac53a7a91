import { lazy } from '../../base/lazy.js';
import { noteSlotChange } from '../children/child-element.js';
import type { Stage } from '../stage.js';
import type { HotspotConfig, HotspotData, Hotspots } from './hotspots.js';
import type { ModelApi } from './model-api.js';
import type { ModelMaterial } from './model-material.js';
import type { ModelNode } from './model-node.js';
import type { SurfacePoint } from './pointing.js';
import type * as Scripting from './scripting.js';
import type { ModelTexture } from './textures.js';

/**
 * The part of `<taos-model>` that scripts use to reach into the model. It only fetches and calls
 * the modules that do the work, since the first picture needs none of them.
 */
export class ContentController {
  /** It is here by `load`. */
  scripting?: typeof Scripting;

  readonly #stage: Stage;
  #hotspots?: Hotspots;
  #hotspotsLoading = false;
  /** Calls that were made before their code was here. */
  readonly #earlyTextures: (() => void)[] = [];
  readonly #earlyHotspots: HotspotConfig[] = [];
  readonly #observer = new MutationObserver(() => this.findHotspots());

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#observer.observe(stage.host, {
      childList: true,
      subtree: true,
      attributeFilter: ['slot'],
    });
    stage.host.addEventListener('slotchange', noteSlotChange);
  }

  /** Makes `model` and the picking methods work. It never rejects. */
  readonly prepare = async (): Promise<void> => {
    this.scripting ??= await this.#stage.use(
      lazy(() => import('./scripting.js')),
      (module) => module,
    );
    if (!this.scripting) return this.#stage.retryLater(this.prepare);
    for (const complete of this.#earlyTextures.splice(0)) complete();
    const { prepareCutOuts, prepareLinePicks } = this.scripting;
    const stage = this.#stage;
    await Promise.all([prepareCutOuts(stage), prepareLinePicks(stage, stage.model?.root)]);
  };

  /** Starts the hotspots if there are any. */
  readonly findHotspots = (): void => {
    const stage = this.#stage;
    if (this.#hotspotsLoading || !stage.host.querySelector(':scope>[slot^=hotspot]')) return;
    this.#observer.disconnect();
    this.#hotspotsLoading = true;
    const starting = stage.use(
      lazy(() => import('./hotspots.js')),
      ({ Hotspots }) => {
        this.#hotspots = new Hotspots(stage);
        for (const config of this.#earlyHotspots.splice(0)) this.#hotspots.update(config);
      },
    );
    void starting.then(() => {
      if (this.#hotspots) return;
      this.#hotspotsLoading = false;
      stage.retryLater(this.findHotspots);
    });
  };

  get model(): ModelApi | undefined {
    return this.scripting?.modelApiOf(this.#stage, this.#stage.model);
  }

  async createTexture(url: string): Promise<ModelTexture> {
    return (await lazy(() => import('./image-textures.js'))).loadTexture(this.#stage, url);
  }

  createCanvasTexture(): ModelTexture {
    return this.#textureOf(document.createElement('canvas'));
  }

  createVideoTexture(url: string): ModelTexture {
    return this.#textureOf(document.createElement('video'), url);
  }

  positionAndNormalFromPoint(x: number, y: number): SurfacePoint | null {
    return this.scripting?.positionAndNormalFromPoint(this.#stage, x, y) ?? null;
  }

  materialFromPoint(x: number, y: number): ModelMaterial | null {
    return this.scripting?.materialFromPoint(this.#stage, x, y) ?? null;
  }

  surfaceFromPoint(x: number, y: number): string | null {
    return this.scripting?.surfaceFromPoint(this.#stage, x, y) ?? null;
  }

  nodeFromPoint(x: number, y: number): ModelNode | null {
    return this.scripting?.nodeFromPoint(this.#stage, x, y) ?? null;
  }

  dataUrlOf(canvas: HTMLCanvasElement, type?: string, quality?: number): string {
    const url = this.scripting?.dataUrlOf(this.#stage.host, canvas, type, quality);
    return url ?? canvas.toDataURL(type, quality);
  }

  updateHotspot(config: HotspotConfig): void {
    this.findHotspots();
    if (this.#hotspots) this.#hotspots.update(config);
    else if (this.#hotspotsLoading) this.#earlyHotspots.push(config);
  }

  queryHotspot(name: string): HotspotData | null {
    return this.#hotspots?.query(name) ?? null;
  }

  /** Pages ask for these before a model has loaded. The element is usable at once, the rest soon. */
  #textureOf(element: HTMLCanvasElement | HTMLVideoElement, url?: string): ModelTexture {
    const texture = { name: '', source: { element, update() {} } } as ModelTexture;
    const complete = (): void => this.scripting?.completeTexture(this.#stage, texture, url);
    if (this.scripting) complete();
    else {
      this.#earlyTextures.push(complete);
      void this.prepare();
    }
    return texture;
  }
}
