/** Numbers for one box: the smallest x, y and z, then the largest. */
export const BOX_SIZE = 6;

/** 32-bit words for one node: min x, y, z, `first`, max x, y, z, `count`. See shaders/bvh/. */
export const NODE_SIZE = 8;
export const NODE_FIRST = 3;
export const NODE_MAX = 4;
export const NODE_COUNT = 7;

/** No path from the root holds more nodes, so a traversal's stack can have this fixed size. */
export const MAX_DEPTH = 40;

/**
 * A bounding volume hierarchy over numbered items, ready to upload. Node 0 is the root. A leaf holds
 * `count` entries of `order` from `first` on. An inner node has a `count` of 0, and its children are
 * nodes `first` and `first + 1`, which come after it. Without items there are no nodes.
 */
export interface Bvh {
  /** The nodes, for reading their boxes. */
  bounds: Float32Array;
  /** The same memory, for reading `first` and `count`. */
  links: Uint32Array;
  /** The items' numbers, leaf by leaf. */
  order: Uint32Array;
}

/** Fits every node to the items' present boxes. The tree keeps its shape. */
export function refit({ bounds, links, order }: Bvh, boxes: Float32Array): void {
  for (let node = links.length - NODE_SIZE; node >= 0; node -= NODE_SIZE) {
    const first = links[node + NODE_FIRST];
    const count = links[node + NODE_COUNT];
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      if (count === 0) {
        const left = first * NODE_SIZE + axis;
        const right = left + NODE_SIZE;
        min = Math.min(bounds[left], bounds[right]);
        max = Math.max(bounds[left + NODE_MAX], bounds[right + NODE_MAX]);
      }
      // Comparisons, unlike Math.min, keep one item's NaN from spreading to the root.
      for (let slot = first; slot < first + count; slot++) {
        const box = order[slot] * BOX_SIZE + axis;
        if (boxes[box] < min) min = boxes[box];
        if (boxes[box + 3] > max) max = boxes[box + 3];
      }
      bounds[node + axis] = min;
      bounds[node + NODE_MAX + axis] = max;
    }
  }
}

/** Writes the boxes of the triangles from `start` up to `end`. */
export function writeTriangleBoxes(
  boxes: Float32Array,
  positions: Float32Array,
  indices: ArrayLike<number> | undefined,
  start = 0,
  end = boxes.length / BOX_SIZE,
): Float32Array {
  for (let triangle = start; triangle < end; triangle++) {
    const corner = triangle * 3;
    const a = 3 * (indices ? indices[corner] : corner);
    const b = 3 * (indices ? indices[corner + 1] : corner + 1);
    const c = 3 * (indices ? indices[corner + 2] : corner + 2);
    for (let axis = 0; axis < 3; axis++) {
      const box = triangle * BOX_SIZE + axis;
      boxes[box] = Math.min(positions[a + axis], positions[b + axis], positions[c + axis]);
      boxes[box + 3] = Math.max(positions[a + axis], positions[b + axis], positions[c + axis]);
    }
  }
  return boxes;
}

/** How many nodes a ray through the root meets on average. It rises as a refitted tree decays. */
export function looseness({ bounds }: Bvh): number {
  const areaOf = (node: number): number => {
    const x = bounds[node + NODE_MAX] - bounds[node];
    const y = bounds[node + NODE_MAX + 1] - bounds[node + 1];
    const z = bounds[node + NODE_MAX + 2] - bounds[node + 2];
    return x >= 0 ? x * y + y * z + z * x : 0;
  };
  let sum = 0;
  for (let node = 0; node < bounds.length; node += NODE_SIZE) sum += areaOf(node);
  return sum / areaOf(0);
}
