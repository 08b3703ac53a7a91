import { TaosError, messageOf } from '../../../base/errors.js';
import { lazy, OwnFileError } from '../../../base/lazy.js';
import { unlessAborted } from '../../../base/signals.js';
import type { Animator } from '../../../scene/animation/animator.js';
import type { ModelData } from '../../../scene/model-data.js';
import { Model } from '../../../scene/model.js';
import { modelApiOf } from '../../content/model-api.js';
import { expectLamps, setAssetModel } from '../../content/stage-models.js';
import { prepareLinePicks } from '../../content/view-rays.js';
import { acquireModel } from '../../model-cache.js';
import type { Stage } from '../../stage.js';
import { ASSET_ATTRIBUTES } from '../attribute-tables.js';
import { noteChange } from '../child-element.js';
import { assetModels } from '../elements.js';
import { ModelScope } from './model-scope.js';
import { ObjectDriver } from './object-driver.js';
import { isFramed } from './reframing.js';

export default class AssetDriver extends ObjectDriver<typeof ASSET_ATTRIBUTES> {
  override readonly ownScope = new ModelScope(this.stage);
  #url: string | undefined;
  /** Aborts the present load, and releases its model in the cache. */
  #stopper?: AbortController;
  /** Some of it has failed or stalled, so setting `src` again is worth another download. */
  #incomplete = false;
  #animator?: Animator;
  #stopTicking?: () => void;

  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, ASSET_ATTRIBUTES);
    assetModels.set(element, () => modelApiOf(stage, this.ownScope.model));
  }

  override update(changed: Set<string>): void {
    super.update(changed);
    const url = this.given.src?.trim() || undefined;
    const isRetry = changed.has('src') && this.#incomplete;
    if (url !== this.#url || isRetry || changed.has('units') || changed.has('upAxis')) {
      this.#url = url;
      this.#unload();
      // Nothing waits for an asset that has stalled.
      if (url) this.stage.track(new Promise<void>((goOn) => void this.#load(url, goOn).then(goOn)));
    }
    this.node.edges = this.given.edges;
    if (changed.has('edges')) this.stage.restyle('linework');
    if (changed.has('variantName')) this.#applyVariant();
    if (changed.has('animationName')) this.#applyClip();
    if (changed.has('autoplay')) this.#applyAutoplay();
    const hasNewClip = changed.has('animationName') || changed.has('autoplay');
    if (hasNewClip && this.#animator?.framing.isAffected) this.stage.reframe();
  }

  override dispose(): void {
    this.#unload();
    this.ownScope.dispose();
    super.dispose();
  }

  async #load(url: string, onStall: () => void): Promise<void> {
    const { stage } = this;
    const { signal } = (this.#stopper = new AbortController());
    const fail = (error: unknown): void => void (signal.aborted || this.#fail(error));
    this.#incomplete = false;
    try {
      await unlessAborted(stage.whenWanted(), signal);
      signal.throwIfAborted();
      const lease = acquireModel(url, {
        ...stage.loadOptions(),
        units: this.given.units,
        upAxis: this.given.upAxis,
        onStall: (reason) => {
          this.#incomplete = true;
          stage.warn({ code: 'left-out', message: `<taos-asset> is not shown yet. ${reason}` });
          onStall();
        },
        onIncomplete: () => (this.#incomplete = true),
        onRevised: (data) => stage.track(this.#build(url, data, signal).catch(fail)),
      });
      signal.addEventListener('abort', () => lease.release());
      await this.#build(url, await unlessAborted(lease.data, signal), signal);
    } catch (error) {
      fail(error);
    }
  }

  async #build(url: string, data: ModelData, signal: AbortSignal): Promise<void> {
    const { stage } = this;
    const animation =
      data.clips.length > 0
        ? await unlessAborted(
            lazy(() => import('../../../scene/animation/animator.js')),
            signal,
          )
        : undefined;
    await expectLamps(stage, data);
    signal.throwIfAborted();

    const model = new Model(data);
    await prepareLinePicks(stage, model.root);
    signal.throwIfAborted();
    const animator = (this.#animator = animation && new animation.Animator(model));
    this.#stopTicking?.();
    this.#stopTicking = animator && stage.addTicker((seconds) => animator.update(seconds));
    this.#show(model);
    this.#applyVariant();
    if (this.given.animationName) this.#applyClip();
    this.#applyAutoplay();
    for (const warning of data.warnings) stage.warn(warning);
    this.element.dispatchEvent(new CustomEvent('load', { detail: { url } }));
  }

  #fail(sourceError: unknown): void {
    this.#unload();
    this.#incomplete = true;
    if (sourceError instanceof OwnFileError) {
      this.stage.retryLater(() => noteChange(this.element, 'src'));
    }
    const code = sourceError instanceof TaosError ? sourceError.code : 'invalid-model';
    const message = messageOf(sourceError);
    this.stage.warn({ code: 'left-out', message: `<taos-asset> cannot be shown. ${message}` });
    const detail = { type: 'loadfailure', code, message, sourceError };
    this.element.dispatchEvent(new CustomEvent('error', { detail }));
  }

  #unload(): void {
    this.#stopper?.abort();
    this.#stopTicking?.();
    this.#animator = this.#stopTicking = undefined;
    if (this.ownScope.model) this.#show(undefined);
  }

  #show(model: Model | undefined): void {
    const { ownScope, node, stage } = this;
    ownScope.model?.root.remove();
    if (model) node.add(model.root);
    ownScope.model = model;
    setAssetModel(stage, this.element, model);
    if (isFramed(node)) stage.reframe();
    stage.invalidate();
  }

  #applyVariant(): void {
    const { model } = this.ownScope;
    if (model?.setVariant(this.given.variantName || null) === false) {
      this.warnOf('variant-name', `The variants are: ${model.variants.join(', ') || 'none'}.`);
    }
  }

  #applyClip(): void {
    const name = this.given.animationName;
    if (!this.ownScope.model || (this.#animator?.select(name) ?? !name)) return;
    this.warnOf('animation-name', `The clips are: ${this.#animator?.names.join(', ') || 'none'}.`);
  }

  #applyAutoplay(): void {
    if (this.given.autoplay) this.#animator?.play();
    else this.#animator?.pause();
  }
}
