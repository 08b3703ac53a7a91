import { modelsByRoot, type Model } from '../../scene/model.js';
import type { SceneNode } from '../../scene/node.js';

/** Which nodes of a live scene go into a file, and the models that they come from. */
export class Selection {
  readonly models = new Set<Model>();
  readonly origins = new Map<SceneNode, { model: Model; index: number }>();
  /** Written with their shapes, lights and cameras. */
  readonly whole = new Set<SceneNode>();
  /** The joints of the skins that are written, hidden or not. */
  readonly joints = new Set<SceneNode>();
  /** Those joints, and all nodes above them. */
  readonly skeletal = new Set<SceneNode>();
  /** A clip writes their position, rotation or scale. */
  readonly moved = new Set<SceneNode>();
  /** A clip hides and shows them. */
  readonly #switched = new Set<SceneNode>();

  constructor(roots: readonly SceneNode[], onlyVisible: boolean) {
    for (const root of roots) {
      root.update();
      for (let above = root.parent; above; above = above.parent) this.#noteModelAt(above);
      root.traverse((node) => this.#noteModelAt(node));
    }
    for (const root of roots) {
      root.traverse((node) => {
        if (node.decoration) return false;
        if (onlyVisible && !node.visible && !this.#switched.has(node)) return false;
        this.whole.add(node);
      });
    }
    for (const skin of new Set([...this.whole].map(({ shape }) => shape?.skin))) {
      for (const joint of skin?.joints ?? []) {
        this.joints.add(joint);
        let node: SceneNode | null = joint;
        for (; node && !this.skeletal.has(node); node = node.parent) this.skeletal.add(node);
      }
    }
  }

  #noteModelAt(node: SceneNode): void {
    const model = modelsByRoot.get(node);
    if (!model || this.models.has(model)) return;
    this.models.add(model);
    model.nodes.forEach((each, index) => this.origins.set(each, { model, index }));
    for (const { target } of model.data.clips.flatMap(({ tracks }) => tracks)) {
      if (target.kind !== 'node' || target.property === 'morphWeights') continue;
      (target.property === 'visible' ? this.#switched : this.moved).add(model.nodes[target.index]);
    }
  }
}
