import type { Material } from '../../scene/material.js';
import type { SceneNode } from '../../scene/node.js';

/** What a `<taos-material>` inside a `<taos-node>` does to copies of materials. A change makes a new one. */
export interface Coat {
  element: HTMLElement;
  /** It applies only to the materials of this name. */
  name?: string;
  apply(material: Material): void;
}

/** By the scene node of a `<taos-node>`, which hangs below the node that they apply to. The last wins. */
export const coatsOfNodes = new WeakMap<SceneNode, Coat[]>();
