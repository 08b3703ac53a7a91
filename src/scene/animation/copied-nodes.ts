import type { SceneNode } from '../node.js';
import { localCopyCount } from '../transform-store.js';

/**
 * Those of some nodes whose transforms were ever asked for as arrays, or set. They are few, and for
 * all the others the record is the whole truth.
 */
export class CopiedNodes {
  #copied: SceneNode[] = [];
  #copyCount = -1;

  constructor(private readonly nodes: readonly SceneNode[]) {}

  get current(): readonly SceneNode[] {
    if (this.#copyCount !== localCopyCount) this.#copied = this.nodes.filter(({ local }) => local);
    this.#copyCount = localCopyCount;
    return this.#copied;
  }
}
