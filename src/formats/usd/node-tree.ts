import type { NodeData } from '../../scene/model-data.js';
import type { Reading } from '../reading.js';

/** About what a node takes in memory. */
const NODE_BYTES = 128;

/** The model's nodes, held to the limits as they are added. */
export class NodeTree {
  readonly nodes: NodeData[] = [];
  readonly roots: number[] = [];
  readonly #depths: number[] = [];

  constructor(private readonly reading: Reading) {}

  /** Gives the new node's index. Without a parent, it is a root. */
  add(name: string, parent: number | undefined, fields?: Partial<NodeData>): number {
    const { nodes, reading } = this;
    const depth = parent === undefined ? 1 : this.#depths[parent] + 1;
    reading.check('maxNodes', nodes.length + 1);
    reading.check('maxDepth', depth);
    reading.reserve(NODE_BYTES);
    this.#depths.push(depth);
    (parent === undefined ? this.roots : nodes[parent].children).push(nodes.length);
    return nodes.push({ name, children: [], ...fields }) - 1;
  }
}
