import type { Model } from '../../../scene/model.js';
import type { Stage } from '../../stage.js';
import type { AttributeTable } from '../../values/attributes.js';
import { Driver } from './driver.js';
import { Overrides, type Layer } from './overrides.js';

/** A model, which may be replaced, and the elements that override parts of it. */
export class ModelScope {
  readonly members = new Set<{ rebind(): void }>();
  #model: Model | undefined;
  #stopFollowingPose?: () => void;
  readonly #overrides = new Map<object, Overrides<object>>();
  readonly #stopTicking: () => void;

  /** Overrides are written again after each pose, and before each frame in case a script wrote. */
  constructor(stage: Stage) {
    this.#stopTicking = stage.addTicker(this.#enforce);
  }

  get model(): Model | undefined {
    return this.#model;
  }

  set model(model: Model | undefined) {
    if (model === this.#model) return;
    this.#model = model;
    this.#stopFollowingPose?.();
    this.#stopFollowingPose = model?.onPose(this.#enforce);
    for (const member of this.members) member.rebind();
  }

  /** Adds or removes `layer`, and applies all the layers of `target` afresh. */
  setLayer<Target extends object>(
    target: Target,
    layer: OverridingLayer<Target>,
    on: boolean,
  ): void {
    const overrides =
      (this.#overrides.get(target) as Overrides<Target> | undefined) ??
      new Overrides(target, layer.announce);
    if (on) overrides.layers.add(layer);
    else overrides.layers.delete(layer);
    overrides.rebuild(([...overrides.layers] as OverridingLayer<Target>[]).sort(byPrecedence));
    if (overrides.layers.size > 0) this.#overrides.set(target, overrides as never);
    else this.#overrides.delete(target);
  }

  dispose(): void {
    this.model = undefined;
    this.#stopTicking();
  }

  readonly #enforce = (): boolean => {
    this.#overrides.forEach(enforce);
    return false;
  };
}

interface OverridingLayer<Target> extends Layer<Target> {
  readonly element: HTMLElement;
  announce(target: Target): void;
}

function enforce(overrides: Overrides<object>): void {
  overrides.enforce();
}

/** As in CSS: the more specific wins, and of two equals, the later. */
export function byPrecedence(
  { element: a }: { element: Element },
  { element: b }: { element: Element },
): number {
  const specificity = Number(!!a.getAttribute('name')) - Number(!!b.getAttribute('name'));
  return specificity || (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
}

const hostScopes = new WeakMap<Stage, ModelScope>();

function hostScopeOf(stage: Stage): ModelScope {
  const known = hostScopes.get(stage);
  if (known) return known;
  const scope = new ModelScope(stage);
  hostScopes.set(stage, scope);
  scope.model = stage.model;
  stage.on('model', () => (scope.model = stage.model));
  return scope;
}

/** Drives an element that overrides things in the enclosing model or asset. */
export abstract class OverridingDriver<Table extends AttributeTable, Target extends object>
  extends Driver<Table>
  implements OverridingLayer<Target>
{
  protected scope: ModelScope | undefined;
  protected targets: Target[] = [];

  abstract writeTo(...parameters: Parameters<Layer<Target>['writeTo']>): void;
  abstract announce(target: Target): void;
  protected abstract findTargets(model: Model): Target[];

  override attach(parent: Driver | undefined): void {
    this.#leaveScope();
    this.parent = parent;
    let owner = parent;
    while (owner && !owner.ownScope) owner = owner.parent;
    this.scope = owner?.ownScope ?? hostScopeOf(this.stage);
    this.scope.members.add(this);
  }

  update(changed: Set<string>): void {
    if (changed.has('parent') || changed.has('name')) this.rebind();
    else this.#setLayers(true);
  }

  /** Looks its targets up again, as the model or the name has changed. */
  rebind(): void {
    this.release();
    const model = this.scope?.model;
    this.targets = model ? this.findTargets(model) : [];
    this.#setLayers(true);
  }

  override dispose(): void {
    this.#leaveScope();
  }

  protected release(): void {
    this.#setLayers(false);
    this.targets = [];
  }

  #leaveScope(): void {
    this.release();
    this.scope?.members.delete(this);
  }

  #setLayers(on: boolean): void {
    for (const target of this.targets) this.scope!.setLayer(target, this, on);
  }
}
