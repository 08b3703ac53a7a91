// A tree over many items already holds one over any few of them: leave out the rest, and the nodes
// that are left with one child.
import { BOX_SIZE, NODE_COUNT, NODE_FIRST, NODE_SIZE, refit, type Bvh } from './bvh.js';

const LEAF_SIZE = 4;

/** Consecutive items of a tree, with their boxes in whatever space the new tree is to be in. */
export interface Piece {
  first: number;
  boxes: Float32Array;
}

/** For each node, the first place in `order` below it. */
function firstSlotsOf(links: Uint32Array): Uint32Array {
  const firstSlots = new Uint32Array(links.length / NODE_SIZE);
  for (let node = firstSlots.length - 1; node >= 0; node--) {
    const first = links[node * NODE_SIZE + NODE_FIRST];
    firstSlots[node] = links[node * NODE_SIZE + NODE_COUNT] > 0 ? first : firstSlots[first];
  }
  return firstSlots;
}

function firstAtLeast(sorted: Uint32Array, value: number, start: number, end: number): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (sorted[middle] < value) start = middle + 1;
    else end = middle;
  }
  return start;
}

/** The links of a tree over the given places of a whole tree's `order`, which must be ascending. */
function prune(whole: Uint32Array, firstSlots: Uint32Array, slots: Uint32Array): Uint32Array {
  const links = new Uint32Array(Math.min(2 * slots.length, firstSlots.length) * NODE_SIZE);
  let nodeCount = 1;
  const copy = (from: number, to: number, start: number, end: number): void => {
    if (end - start <= LEAF_SIZE || whole[from * NODE_SIZE + NODE_COUNT] > 0) {
      links[to * NODE_SIZE + NODE_FIRST] = start;
      links[to * NODE_SIZE + NODE_COUNT] = end - start;
      return;
    }
    const left = whole[from * NODE_SIZE + NODE_FIRST];
    const middle = firstAtLeast(slots, firstSlots[left + 1], start, end);
    if (middle === end) return copy(left, to, start, end);
    if (middle === start) return copy(left + 1, to, start, end);
    const children = (links[to * NODE_SIZE + NODE_FIRST] = nodeCount);
    nodeCount += 2;
    copy(left, children, start, middle);
    copy(left + 1, children + 1, middle, end);
  };
  copy(0, 0, 0, slots.length);
  return links.slice(0, nodeCount * NODE_SIZE);
}

/** A tree for each piece, which must not be empty. Its items are numbered from 0. */
export function carveBvhs(whole: Uint32Array, order: Uint32Array, pieces: Piece[]): Bvh[] {
  const firstSlots = firstSlotsOf(whole);
  const slotOf = new Uint32Array(order.length);
  for (let slot = 0; slot < order.length; slot++) slotOf[order[slot]] = slot;
  return pieces.map(({ first, boxes }) => {
    const slots = slotOf.slice(first, first + boxes.length / BOX_SIZE).sort();
    const links = prune(whole, firstSlots, slots);
    const items = slots.map((slot) => order[slot] - first);
    const bvh = { bounds: new Float32Array(links.buffer), links, order: items };
    refit(bvh, boxes);
    return bvh;
  });
}
