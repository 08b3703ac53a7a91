import { BOX_SIZE, NODE_COUNT, NODE_FIRST, NODE_MAX, NODE_SIZE, type Bvh } from './bvh.js';

/**
 * A BVH with one item in each leaf, into which items can be put and from which they can be taken, at
 * the cost of one path from the root. Nodes keep the layout of a `Bvh`, but a leaf's `first` is its
 * item, and children may come before their parent.
 */
export class DynamicBvh {
  readonly bounds: Float32Array;
  readonly links: Uint32Array;
  /** The nodes that have changed. Whoever copies them empties it. */
  readonly touched = new Set<number>();

  /** By the pair of children: nodes 1 and 2 are pair 0. */
  readonly #parents: Uint32Array;
  /** The most nodes on a path down from each node. */
  readonly #heights: Uint8Array;
  readonly #leaves: Uint32Array;
  /** The first node of each pair that is not in use. */
  readonly #spare: number[] = [];
  #areaSum = 0;

  /** `built` has one item in each leaf. All items, later ones too, are numbered below `capacity`. */
  constructor(
    built: Bvh,
    capacity: number,
    private readonly maxDepth: number,
  ) {
    const nodeCount = 2 * capacity - 1;
    const used = built.links.length / NODE_SIZE;
    const links = (this.links = new Uint32Array(nodeCount * NODE_SIZE));
    links.set(built.links);
    this.bounds = new Float32Array(links.buffer);
    this.#parents = new Uint32Array(capacity);
    this.#heights = new Uint8Array(nodeCount);
    this.#leaves = new Uint32Array(capacity);
    for (let node = nodeCount - 2; node >= used; node -= 2) this.#spare.push(node);
    for (let node = used - 1; node >= 0; node--) {
      const at = node * NODE_SIZE + NODE_FIRST;
      if (this.#isLeaf(node)) links[at] = built.order[links[at]];
      this.#adopt(node);
      this.#areaSum += this.#areaOf(node);
    }
  }

  /** How many nodes a ray through the root meets on average. */
  get looseness(): number {
    return this.#areaSum / this.#areaOf(0);
  }

  /** Returns false, and changes nothing, if the tree would get too deep. */
  insert(item: number, box: ArrayLike<number>): boolean {
    const node = this.#siblingFor(box);
    if (node < 0) return false;
    const pair = this.#spare.pop()!;
    this.#move(node, pair);
    const at = (pair + 1) * NODE_SIZE;
    for (let i = 0; i < BOX_SIZE; i++) this.bounds[at + (i < 3 ? i : NODE_MAX + i - 3)] = box[i];
    this.#link(pair + 1, item, 1);
    this.#link(node, pair, 0);
    this.#areaSum += this.#areaOf(pair) + this.#areaOf(pair + 1);
    this.#refitFrom(node);
    return true;
  }

  /** Returns false, and changes nothing, if the item is the last. */
  remove(item: number): boolean {
    const leaf = this.#leaves[item];
    if (leaf === 0) return false;
    const parent = this.#parentOf(leaf);
    const pair = this.#firstOf(parent);
    this.#areaSum -= this.#areaOf(leaf) + this.#areaOf(parent);
    this.#move(leaf === pair ? pair + 1 : pair, parent);
    this.#spare.push(pair);
    if (parent > 0) this.#refitFrom(this.#parentOf(parent));
    return true;
  }

  /** Goes down for as long as that adds less surface (Goldsmith and Salmon, 1987). -1 if none will do. */
  #siblingFor(box: ArrayLike<number>): number {
    const costOf = (node: number): number =>
      this.#areaOf(node, box) - (this.#isLeaf(node) ? 0 : this.#areaOf(node));
    for (let node = 0, above = 0; ; above++) {
      const fits = above + this.#heights[node] < this.maxDepth;
      if (this.#isLeaf(node)) return fits ? node : -1;
      const left = this.#firstOf(node);
      const child = costOf(left) <= costOf(left + 1) ? left : left + 1;
      if (fits && this.#areaOf(node) < costOf(child)) return node;
      node = child;
    }
  }

  #refitFrom(lowest: number): void {
    const { bounds } = this;
    for (let node = lowest; ; node = this.#parentOf(node)) {
      const left = this.#firstOf(node) * NODE_SIZE;
      this.#areaSum -= this.#areaOf(node);
      for (let low = 0, high = NODE_MAX; low < 3; low++, high++) {
        const [at, right] = [node * NODE_SIZE, left + NODE_SIZE];
        bounds[at + low] = Math.min(bounds[left + low], bounds[right + low]);
        bounds[at + high] = Math.max(bounds[left + high], bounds[right + high]);
      }
      this.#areaSum += this.#areaOf(node);
      this.#adopt(node);
      this.touched.add(node);
      if (node === 0) return;
    }
  }

  #move(from: number, to: number): void {
    this.links.copyWithin(to * NODE_SIZE, from * NODE_SIZE, (from + 1) * NODE_SIZE);
    this.#adopt(to);
    this.touched.add(to);
  }

  #link(node: number, first: number, count: number): void {
    this.links[node * NODE_SIZE + NODE_FIRST] = first;
    this.links[node * NODE_SIZE + NODE_COUNT] = count;
    this.#adopt(node);
    this.touched.add(node);
  }

  /** Tells a node's item or children where it is, and takes its height from them. */
  #adopt(node: number): void {
    const heights = this.#heights;
    const first = this.#firstOf(node);
    if (this.#isLeaf(node)) {
      this.#leaves[first] = node;
      heights[node] = 1;
    } else {
      this.#parents[first >> 1] = node;
      heights[node] = 1 + Math.max(heights[first], heights[first + 1]);
    }
  }

  #isLeaf(node: number): boolean {
    return this.links[node * NODE_SIZE + NODE_COUNT] > 0;
  }

  #firstOf(node: number): number {
    return this.links[node * NODE_SIZE + NODE_FIRST];
  }

  #parentOf(node: number): number {
    return this.#parents[(node - 1) >> 1];
  }

  /** Half the surface of a node's box, or of one that also holds `box`. */
  #areaOf(node: number, box?: ArrayLike<number>): number {
    const x = this.#sideOf(node, 0, box);
    const y = this.#sideOf(node, 1, box);
    const z = this.#sideOf(node, 2, box);
    return x * y + y * z + z * x;
  }

  #sideOf(node: number, axis: number, box?: ArrayLike<number>): number {
    const low = this.bounds[node * NODE_SIZE + axis];
    const high = this.bounds[node * NODE_SIZE + NODE_MAX + axis];
    return box ? Math.max(high, box[axis + 3]) - Math.min(low, box[axis]) : high - low;
  }
}
