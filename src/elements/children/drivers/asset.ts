import { TaosError, messageOf } from '../../../base/errors.js';
import { lazy } from '../../../base/lazy.js';
import type { Animator } from '../../../scene/animation/animator.js';
import { Model } from '../../../scene/model.js';
import { modelApiOf } from '../../content/model-api.js';
import { expectLamps, setAssetModel } from '../../content/stage-models.js';
import { acquireModel } from '../../model-cache.js';
import type { Stage } from '../../stage.js';
import { ASSET_ATTRIBUTES } from '../attribute-tables.js';
import { assetModels } from '../elements.js';
import { ModelScope } from './model-scope.js';
import { ObjectDriver } from './object-driver.js';
import { isFramed } from './reframing.js';

export default class AssetDriver extends ObjectDriver<typeof ASSET_ATTRIBUTES> {
  override readonly ownScope = new ModelScope(this.stage);
  #url: string | undefined;
  /** Ends the present load, or the hold on its model. */
  #stopper?: AbortController;
  #animator?: Animator;

  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, ASSET_ATTRIBUTES);
    assetModels.set(element, () => modelApiOf(stage, this.ownScope.model));
  }

  override update(changed: Set<string>): void {
    super.update(changed);
    const url = this.given.src?.trim() || undefined;
    const isRetry = changed.has('src') && this.#stopper?.signal.aborted;
    if (url !== this.#url || isRetry) {
      this.#url = url;
      this.#unload();
      if (url) this.stage.track(this.#load(url));
    }
    if (changed.has('variantName')) this.#applyVariant();
    if (changed.has('animationName')) this.#applyClip();
    if (changed.has('autoplay')) this.#applyAutoplay();
  }

  override dispose(): void {
    this.#unload();
    this.ownScope.dispose();
    super.dispose();
  }

  async #load(url: string): Promise<void> {
    const { stage } = this;
    const { signal } = (this.#stopper = new AbortController());
    try {
      await stage.whenWanted();
      signal.throwIfAborted();
      const lease = acquireModel(url, stage.loadOptions());
      signal.addEventListener('abort', () => lease.release());
      const data = await lease.data;
      const animation =
        data.clips.length > 0
          ? await lazy(() => import('../../../scene/animation/animator.js'))
          : undefined;
      await expectLamps(stage, data);
      signal.throwIfAborted();

      const model = new Model(data);
      if (animation) {
        const animator = (this.#animator = new animation.Animator(model));
        const stopTicking = stage.addTicker((seconds) => animator.update(seconds));
        signal.addEventListener('abort', stopTicking);
      }
      this.#show(model);
      this.#applyVariant();
      if (this.given.animationName) this.#applyClip();
      this.#applyAutoplay();
      for (const warning of data.warnings) stage.warn(warning);
      this.element.dispatchEvent(new CustomEvent('load', { detail: { url } }));
    } catch (error) {
      if (!signal.aborted) this.#fail(error);
    }
  }

  #fail(sourceError: unknown): void {
    this.#unload();
    const code = sourceError instanceof TaosError ? sourceError.code : 'invalid-model';
    const message = messageOf(sourceError);
    this.stage.warn({ code: 'left-out', message: `<taos-asset> cannot be shown. ${message}` });
    const detail = { type: 'loadfailure', code, message, sourceError };
    this.element.dispatchEvent(new CustomEvent('error', { detail }));
  }

  #unload(): void {
    this.#stopper?.abort();
    this.#animator = undefined;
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
