import { mat4 } from 'gl-matrix';
import { flagChanges, type SceneNode } from '../node.js';
import { compose, VERSION } from '../transform-store.js';
import { CopiedNodes } from './copied-nodes.js';

/** Fewer nodes are as quickly walked. */
const FEWEST_NODES = 8;

/** Changes if any world value below `top` other than a matrix may have. */
function flagStateOf(top: SceneNode): number {
  const { worldVisible, worldOutlined, worldGhosted, worldFramed } = top;
  return (
    flagChanges * 16 + 8 * +worldVisible + 4 * +worldOutlined + 2 * +worldGhosted + +worldFramed
  );
}

function hasMatrix(node: SceneNode): boolean {
  return node.exactMatrix !== null;
}

/**
 * All that is below an animated node, as lists. When only transforms have changed, it updates them
 * in one run through their records, which is much quicker than a walk from node to node.
 */
export class Rig {
  readonly #pages: Float64Array[];
  readonly #offsets: Uint16Array;
  /** For each node, the index of its parent. */
  readonly #parents: Uint32Array;
  readonly #copied: CopiedNodes;
  readonly #structureVersion: number;
  /** As it was when the nodes were last walked. */
  #flagState = -1;
  #hasShifts = false;

  /** The top comes first, and each node after its parent. */
  constructor(
    private readonly nodes: SceneNode[],
    parents: number[],
  ) {
    this.#copied = new CopiedNodes(nodes);
    this.#pages = nodes.map(({ numbers }) => numbers);
    this.#offsets = Uint16Array.from(nodes, ({ offset }) => offset);
    this.#parents = Uint32Array.from(parents);
    this.#structureVersion = nodes[0].structureVersion;
  }

  get isCurrent(): boolean {
    return this.nodes[0].structureVersion === this.#structureVersion;
  }

  /** Follows the top, which has just been updated. Returns false if the nodes need a walk. */
  follow(): boolean {
    const { nodes } = this;
    const top = nodes[0];
    if (!this.isCurrent) {
      top.rig = undefined;
      return false;
    }
    const before = this.#flagState;
    this.#flagState = flagStateOf(top);
    if (this.#flagState !== before) this.#hasShifts = nodes.some(({ shift }) => shift);
    if (this.#flagState !== before || this.#hasShifts) return false;

    const { version } = top;
    const hasMatrices = this.#copied.current.some(hasMatrix);
    const pages = this.#pages;
    const offsets = this.#offsets;
    const parents = this.#parents;
    for (let i = 1; i < pages.length; i++) {
      const parent = parents[i];
      const matrix = hasMatrices && nodes[i].exactMatrix;
      if (matrix) mat4.multiply(nodes[i].worldMatrix, nodes[parent].worldMatrix, matrix);
      else compose(pages[i], offsets[i], pages[parent], offsets[parent]);
      pages[i][offsets[i] + VERSION] = version;
    }
    return true;
  }
}

/** Gives `top` a rig for the tree below it as that is now, if it is large enough to gain by one. */
export function attachRig(top: SceneNode): void {
  if (top.rig?.isCurrent) return;
  const nodes: SceneNode[] = [];
  const parents: number[] = [];
  const visit = (node: SceneNode, parent: number): void => {
    const index = nodes.push(node) - 1;
    parents.push(parent);
    for (const child of node.children) visit(child, index);
  };
  visit(top, 0);
  top.rig = nodes.length < FEWEST_NODES ? undefined : new Rig(nodes, parents);
}
