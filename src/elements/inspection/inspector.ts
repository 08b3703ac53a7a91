import { messageOf, TaosError } from '../../base/errors.js';
import { lazy, OwnFileError } from '../../base/lazy.js';
import type { DebugInputs, DebugViewHandle, DebugViewName } from '../../render/backend.js';
import { Watch } from '../../base/watch.js';
import type { Sdf } from '../../sdf/sdf-field.js';
import type { ContentField, PlacedField } from '../../sdf/content-field.js';
import type { Stage } from '../stage.js';

interface InspectorValues {
  debug: DebugViewName | null;
  sdfResolution: number;
  /** An axis and a share, as in `z 0.5`. */
  sdfSlice: string;
}

const readsField = (name: DebugViewName | null): boolean => !!name?.startsWith('sdf-');

/** Shows the view that `debug` names, and answers `getSdf()`. */
export class Inspector {
  readonly #stage: Stage;
  readonly #inputs: DebugInputs;
  readonly #content = new Watch();
  #name: DebugViewName | null = null;
  #resolution = 64;
  #view: DebugViewHandle | null = null;
  #viewName: DebugViewName | null = null;
  /** Counts requests for a view, so that one that arrives late is dropped. */
  #request = 0;
  #field?: ContentField;
  #changedLastFrame = false;
  /** A bake that `whenSettled()` was not told of, as the content was moving. */
  #untracked?: Promise<unknown>;
  #destroyed = false;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#inputs = {
      version: 0,
      camera: stage.camera,
      field: null,
      slice: { axis: 2, share: 0.5 },
    };
  }

  /** The view and the field were on the last backend's device, so both are made again. */
  backendChanged(): void {
    this.#dropView();
    this.#loadView();
    this.discardField();
  }

  update({ debug, sdfResolution, sdfSlice }: InspectorValues): void {
    const [axis, share] = sdfSlice.split(' ');
    this.#inputs.slice = { axis: 'xyz'.indexOf(axis), share: Number(share) };
    this.#resolution = Math.round(sdfResolution);
    if (debug !== this.#name) {
      this.#name = debug;
      this.#loadView();
    }
    if (this.#showsField) this.#stage.track(this.#refreshField());
    this.#present();
  }

  async getSdf(): Promise<Sdf> {
    const { field } = await this.#latestField().catch((cause: unknown) => {
      if (!(cause instanceof TaosError && cause.code === 'webgpu-unavailable')) throw cause;
      const message = `getSdf() needs WebGPU. ${cause.message}`;
      this.#stage.warn({ code: 'backend-limited', message });
      throw new TaosError(cause.code, message, { cause });
    });
    return {
      resolution: field.resolution,
      min: [...field.min],
      max: [...field.max],
      distanceAt: (point) => field.distanceAt(point),
      gradientAt: (point) => field.gradientAt(point),
      contains: (point) => field.contains(point),
    };
  }

  destroy(): void {
    this.#destroyed = true;
    this.#request++;
    this.#dropView();
    this.#field?.destroy();
  }

  /** Only WebGPU can show a field. Another backend warns of the view itself. */
  get #showsField(): boolean {
    return readsField(this.#name) && this.#stage.backend?.name === 'webgpu';
  }

  /** The view that is on screen stays until the next has arrived. */
  #loadView(): void {
    const name = this.#name;
    const { backend } = this.#stage;
    const request = ++this.#request;
    if (!name || !backend) return this.#dropView();
    const loading = backend.createDebugView(name, this.#inputs).then(
      (view) => {
        if (request !== this.#request) return view.destroy();
        this.#view?.destroy();
        this.#view = view;
        this.#viewName = name;
        this.#present();
      },
      (error: unknown) => this.#warn(error),
    );
    this.#stage.track(loading);
  }

  #dropView(): void {
    this.#view?.destroy();
    this.#view = this.#viewName = null;
    this.#present();
  }

  /** Until there is a field, an SDF view leaves the shaded scene on screen. */
  #present(): void {
    const placed = this.#field?.placed;
    const inputs = this.#inputs;
    inputs.field = placed ? { ...placed.field, texture: placed.texture } : null;
    inputs.version++;
    this.#view?.setShown(!!placed || !readsField(this.#viewName));
    this.#stage.invalidate();
  }

  async #latestField(): Promise<PlacedField> {
    const { ContentField } = await lazy(() => import('../../sdf/content-field.js'));
    if (this.#destroyed) throw new DOMException('The element left the page.', 'AbortError');
    this.#field ??= new ContentField(this.#stage.content, () => this.#present());
    return this.#field.latest(this.#resolution);
  }

  #refreshField(): Promise<unknown> {
    return this.#latestField().catch((error: unknown) => {
      // Content may be yet to come, and a lost device is replaced.
      const passing = error instanceof TaosError && /invalid-model|device-lost/.test(error.code);
      if (!passing && !this.#destroyed && this.#showsField) this.#warn(error);
    });
  }

  discardField(): void {
    this.#field?.discard();
    // The next frame starts the bake, by when a new model has been placed and posed.
    this.#content.force();
    this.#changedLastFrame = false;
  }

  afterFrame(): void {
    if (!this.#showsField) return;
    const stage = this.#stage;
    const { poseVersion, structureVersion } = stage.content;
    const changed = this.#content.see(poseVersion).see(structureVersion).changed();
    if (changed) this.#untracked = this.#refreshField();
    // Waiting for each bake of an animation would keep `whenSettled()` from ever resolving.
    if (this.#untracked && !(changed && this.#changedLastFrame)) {
      stage.track(this.#untracked);
      this.#untracked = undefined;
    }
    this.#changedLastFrame = changed;
  }

  readonly #retry = (): void => {
    if (this.#destroyed) return;
    this.#loadView();
    this.#content.force();
    this.#stage.invalidate();
  };

  #warn(error: unknown): void {
    const code = error instanceof TaosError ? error.code : 'quality-reduced';
    const message = `debug="${this.#name}" cannot be shown: ${messageOf(error)}`;
    this.#stage.warn({ code, message });
    if (error instanceof OwnFileError) this.#stage.retryLater(this.#retry);
  }
}
