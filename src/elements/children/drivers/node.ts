import type { Model } from '../../../scene/model.js';
import type { SceneNode } from '../../../scene/node.js';
import { morphNamesOf } from '../../content/stage-models.js';
import type { Stage } from '../../stage.js';
import { parseQuantity } from '../../values/quantities.js';
import { NODE_ATTRIBUTES } from '../attribute-tables.js';
import { OverridingDriver } from './model-scope.js';
import { assignEach, type Assign } from './overrides.js';
import { addPointerTarget } from './pointer-events.js';
import { reframeAfterMove } from './reframing.js';
import { givenRotation } from './transform.js';

/** A name, which may hold spaces, and then a weight. */
const MORPH_ENTRY = /^(.*\S)\s+(\S+)$/s;

export default class NodeDriver extends OverridingDriver<typeof NODE_ATTRIBUTES, SceneNode> {
  #removePointerTarget?: () => void;
  #morphNames: string[] = [];

  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, NODE_ATTRIBUTES);
  }

  writeTo(target: SceneNode, assign: Assign): void {
    const { given } = this;
    assignEach(assign, ['position'], given.position);
    assignEach(assign, ['rotation'], givenRotation(given, target.position));
    assignEach(assign, ['scale'], given.scale);
    if (given.hidden !== undefined) assign(['visible'], !given.hidden);
    if (given.outline !== undefined) assign(['outlined'], given.outline);
    for (const name of ['ghosted', 'color', 'opacity', 'edges'] as const) {
      if (given[name] !== undefined) assign([name], given[name]);
    }
    for (const [index, weight] of this.#readWeights()) assign(['morphWeights', index], weight);
  }

  announce(target: SceneNode): void {
    target.invalidate();
  }

  override update(changed: Set<string>): void {
    super.update(changed);
    if (changed.has('color') || changed.has('opacity')) this.stage.restyle('looks');
    if (changed.has('edges')) this.stage.restyle('linework');
  }

  /** The camera stays as it is when a part is moved or hidden, unless children have come or gone. */
  override rebind(): void {
    super.rebind();
    const [target] = this.targets;
    if (!target) return;
    target.add(this.node);
    this.#restyle();
    this.#removePointerTarget = addPointerTarget(this.stage, target, this.element);
    if (this.node.children.length > 0) reframeAfterMove(this.stage, this.node);
  }

  protected override release(): void {
    super.release();
    this.#removePointerTarget?.();
    this.node.remove();
    this.#restyle();
  }

  protected findTargets(model: Model): SceneNode[] {
    const { name } = this.given;
    if (name === undefined) return [];
    const target = model.findNode(name) ?? model.findNode(name.trim());
    if (!target) this.warnOf('name', 'The model has no such node.');
    else this.#morphNames = morphNamesOf(model, model.nodes.indexOf(target));
    return target ? [target] : [];
  }

  #restyle(): void {
    const { color, opacity, edges } = this.given;
    if (color || opacity !== undefined) this.stage.restyle('looks');
    if (edges !== undefined) this.stage.restyle('linework');
  }

  /** The good entries of `morph`, by the index of their target. */
  #readWeights(): Map<number, number> {
    const names = this.#morphNames;
    const weights = new Map<number, number>();
    let hasBadEntry = false;
    for (const entry of this.given.morph?.split(',') ?? []) {
      if (!entry.trim()) continue;
      const [, name = '', text = ''] = MORPH_ENTRY.exec(entry.trim()) ?? [];
      const index = names.includes(name) || !/^\d+$/.test(name) ? names.indexOf(name) : +name;
      const weight = parseQuantity(text);
      if (index in names && weight !== undefined) weights.set(index, weight);
      else hasBadEntry = true;
    }
    if (hasBadEntry) {
      const known = names.join(', ') || 'none';
      this.warnOf('morph', `Expected pairs of a target and a weight. The targets are: ${known}.`);
    }
    return weights;
  }
}
