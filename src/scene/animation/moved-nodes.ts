import type { SceneNode } from '../node.js';
import { attachRig } from './rig.js';

/** The nodes that a clip moves. Only the topmost are announced, since all below follow them. */
export class MovedNodes {
  #tops: SceneNode[] = [];
  /** The `structureVersion` of each top when it was found. */
  #structures: number[] = [];

  constructor(private readonly nodes: Set<SceneNode>) {
    this.#findTops();
  }

  announce(): void {
    const tops = this.#tops;
    let done = 0;
    while (done < tops.length && tops[done].structureVersion === this.#structures[done]) {
      tops[done++].markMoved();
    }
    if (done === tops.length) return;
    this.#findTops();
    this.announce();
  }

  #findTops(): void {
    const { nodes } = this;
    this.#tops = [...nodes].filter(({ parent }) => {
      while (parent && !nodes.has(parent)) parent = parent.parent;
      return !parent;
    });
    this.#structures = this.#tops.map(({ structureVersion }) => structureVersion);
    for (const top of this.#tops) attachRig(top);
  }
}
