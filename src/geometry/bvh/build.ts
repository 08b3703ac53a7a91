// Top-down building with a binned surface area heuristic (Wald, "On fast Construction of SAH-based
// Bounding Volume Hierarchies", 2007). Each split is chosen from a sample of the node's items and the
// boxes are fitted once at the end, so a level costs little more than one partition.
import { BOX_SIZE, MAX_DEPTH, NODE_COUNT, NODE_FIRST, NODE_SIZE, refit, type Bvh } from './bvh.js';

const BINS = 16;
/** Smaller nodes are split in the middle, where binning would cost more than it gains. */
const FEWEST_TO_BIN = 64;
/** Smaller nodes try only their longest axis. */
const FEWEST_FOR_ALL_AXES = 512;
/** Above this, leaves grow so that the nodes still fit WebGPU's default storage binding. */
const MOST_FOR_SMALL_LEAVES = 4_000_000;

export interface TreeShape {
  /** The most items in a leaf. */
  leafSize: number;
  /** The most nodes on a path from the root. */
  maxDepth: number;
}

export function shapeFor(itemCount: number): TreeShape {
  return { leafSize: itemCount > MOST_FOR_SMALL_LEAVES ? 8 : 4, maxDepth: MAX_DEPTH };
}

/** The items from `start` up to `end` in the builder's present order. */
interface Range {
  start: number;
  end: number;
  /** Every so many items are sampled. */
  step: number;
}

function halfArea(box: Float64Array): number {
  const x = box[3] - box[0];
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return x * y + y * z + z * x;
}

function clearBoxes(boxes: Float64Array): void {
  for (let at = 0; at < boxes.length; at += BOX_SIZE) {
    boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
    boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
  }
}

class Builder {
  readonly order: Uint32Array;
  /** `first` and `count` for each node. */
  readonly tree: Uint32Array;
  nodeCount = 1;

  /** Three numbers an item, moved along with `order` so that a partition reads memory in sequence. */
  private readonly centers: Float32Array;
  private readonly centerBox = new Float64Array(BOX_SIZE);
  private readonly binBoxes = new Float64Array(BINS * BOX_SIZE);
  private readonly binCounts = new Int32Array(BINS);
  private readonly sweptBox = new Float64Array(BOX_SIZE);
  private readonly splitCosts = new Float64Array(BINS);
  private readonly range: Range = { start: 0, end: 0, step: 1 };
  private readonly best = { axis: 0, plane: 0.5, cost: Infinity };

  constructor(
    private readonly boxes: Float32Array,
    private readonly shape: TreeShape,
  ) {
    const count = boxes.length / BOX_SIZE;
    const order = (this.order = new Uint32Array(count));
    const centers = (this.centers = new Float32Array(count * 3));
    this.tree = new Uint32Array(count * 4);
    for (let item = 0; item < count; item++) {
      order[item] = item;
      for (let axis = 0; axis < 3; axis++) {
        const box = item * BOX_SIZE + axis;
        const center = (boxes[box] + boxes[box + 3]) / 2;
        centers[item * 3 + axis] = Number.isFinite(center) ? center : 0;
      }
    }
  }

  divide(node: number, start: number, end: number, depth: number): void {
    const count = end - start;
    const { leafSize, maxDepth } = this.shape;
    if (count <= leafSize) {
      this.tree[node * 2] = start;
      this.tree[node * 2 + 1] = count;
      return;
    }
    const levelsIfHalved = 32 - Math.clz32((count - 1) / leafSize);
    let middle = depth + levelsIfHalved < maxDepth ? this.split(start, end) : start;
    if (middle === start || middle === end) middle = start + (count >> 1);
    const left = (this.tree[node * 2] = this.nodeCount);
    this.nodeCount += 2;
    this.divide(left, start, middle, depth + 1);
    this.divide(left + 1, middle, end, depth + 1);
  }

  /** Reorders the items into two groups, and returns where the second starts. */
  private split(start: number, end: number): number {
    const { range, best, centerBox } = this;
    const count = end - start;
    range.start = start;
    range.end = end;
    range.step = Math.max(1, Math.sqrt(count) >> 1);
    const longest = this.measureCenters();
    best.axis = longest;
    best.plane = (centerBox[longest] + centerBox[longest + 3]) / 2;
    best.cost = Infinity;
    if (count >= FEWEST_FOR_ALL_AXES) for (let axis = 0; axis < 3; axis++) this.tryAxis(axis);
    else if (count >= FEWEST_TO_BIN) this.tryAxis(longest);
    return this.partition();
  }

  /** Fills `centerBox` and returns its longest axis. */
  private measureCenters(): number {
    const { centers, centerBox } = this;
    const { start, end, step } = this.range;
    let longest = 0;
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let slot = start; slot < end; slot += step) {
        const center = centers[slot * 3 + axis];
        if (center < min) min = center;
        if (center > max) max = center;
      }
      centerBox[axis] = min;
      centerBox[axis + 3] = max;
      if (max - min > centerBox[longest + 3] - centerBox[longest]) longest = axis;
    }
    return longest;
  }

  private tryAxis(axis: number): void {
    const { boxes, centers, order, binBoxes, binCounts, splitCosts, best } = this;
    const { start, end, step } = this.range;
    const min = this.centerBox[axis];
    const binsPerUnit = BINS / (this.centerBox[axis + 3] - min);
    if (binsPerUnit === Infinity) return;
    clearBoxes(binBoxes);
    binCounts.fill(0);
    for (let slot = start; slot < end; slot += step) {
      const bin = Math.min(((centers[slot * 3 + axis] - min) * binsPerUnit) | 0, BINS - 1);
      binCounts[bin]++;
      for (let k = 0, from = order[slot] * BOX_SIZE, to = bin * BOX_SIZE; k < 3; k++) {
        if (boxes[from + k] < binBoxes[to + k]) binBoxes[to + k] = boxes[from + k];
        if (boxes[from + k + 3] > binBoxes[to + k + 3]) binBoxes[to + k + 3] = boxes[from + k + 3];
      }
    }
    splitCosts.fill(0);
    this.sweep(0, 1);
    this.sweep(BINS - 1, -1);
    for (let split = 1; split < BINS; split++) {
      if (!(splitCosts[split] < best.cost)) continue;
      best.cost = splitCosts[split];
      best.axis = axis;
      best.plane = min + split / binsPerUnit;
    }
  }

  /** Adds the cost of one side to each split. Split n lies between bins n - 1 and n. */
  private sweep(firstBin: number, direction: number): void {
    const { binBoxes, binCounts, sweptBox, splitCosts } = this;
    clearBoxes(sweptBox);
    for (let i = 0, bin = firstBin, count = 0; i < BINS - 1; i++, bin += direction) {
      count += binCounts[bin];
      for (let k = 0, from = bin * BOX_SIZE; k < 3; k++) {
        if (binBoxes[from + k] < sweptBox[k]) sweptBox[k] = binBoxes[from + k];
        if (binBoxes[from + k + 3] > sweptBox[k + 3]) sweptBox[k + 3] = binBoxes[from + k + 3];
      }
      splitCosts[direction > 0 ? bin + 1 : bin] += count * halfArea(sweptBox);
    }
  }

  private partition(): number {
    const { centers, order } = this;
    const { axis, plane } = this.best;
    let low = this.range.start;
    let high = this.range.end - 1;
    for (;;) {
      while (low <= high && centers[low * 3 + axis] < plane) low++;
      while (low <= high && centers[high * 3 + axis] >= plane) high--;
      if (low >= high) return low;
      for (let k = 0; k < 3; k++) {
        const center = centers[low * 3 + k];
        centers[low * 3 + k] = centers[high * 3 + k];
        centers[high * 3 + k] = center;
      }
      const item = order[low];
      order[low++] = order[high];
      order[high--] = item;
    }
  }
}

/** Builds over `BOX_SIZE` numbers for each item. An empty box or a NaN does no harm to the others. */
export function buildBvh(boxes: Float32Array, shape = shapeFor(boxes.length / BOX_SIZE)): Bvh {
  const builder = new Builder(boxes, shape);
  const { order, tree } = builder;
  builder.divide(0, 0, order.length, 1);
  const nodeCount = order.length > 0 ? builder.nodeCount : 0;
  const links = new Uint32Array(nodeCount * NODE_SIZE);
  for (let node = 0; node < nodeCount; node++) {
    links[node * NODE_SIZE + NODE_FIRST] = tree[node * 2];
    links[node * NODE_SIZE + NODE_COUNT] = tree[node * 2 + 1];
  }
  const bvh = { bounds: new Float32Array(links.buffer), links, order };
  refit(bvh, boxes);
  return bvh;
}
