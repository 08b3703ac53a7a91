import { buildBvh, type TreeShape } from './build.js';
import { BOX_SIZE, writeTriangleBoxes, type Bvh } from './bvh.js';
import { buildPatches, type Patches } from './patches.js';

export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
}

/**
 * All that a shader needs to query triangles. `indices` are in the tree's order, so a leaf's `first`
 * counts triangles directly, and `order` leads back to the numbers that they had before.
 */
export interface TriangleBvh extends Bvh, Triangles {
  /** `PATCH_SIZE` numbers for each node. */
  patches: Float32Array;
}

/** Shrinks each triangle with a corner at NaN or infinity to a corner of a sound triangle. */
function collapseUnsound({ positions, indices }: Triangles, boxes: Float32Array): void {
  const isSound = (triangle: number): boolean => {
    let sum = 0;
    for (let i = 0; i < BOX_SIZE; i++) sum += boxes[triangle * BOX_SIZE + i];
    return Number.isFinite(sum);
  };
  const count = indices.length / 3;
  let sound = 0;
  while (sound < count && !isSound(sound)) sound++;
  if (sound === count) return;
  for (let triangle = 0; triangle < count; triangle++) {
    if (isSound(triangle)) continue;
    indices.fill(indices[sound * 3], triangle * 3, triangle * 3 + 3);
    writeTriangleBoxes(boxes, positions, indices, triangle, triangle + 1);
  }
}

export function soundBoxesOf(triangles: Triangles): Float32Array {
  const { positions, indices } = triangles;
  const boxes = new Float32Array((indices.length / 3) * BOX_SIZE);
  collapseUnsound(triangles, writeTriangleBoxes(boxes, positions, indices));
  return boxes;
}

export function sortedIndices(indices: Uint32Array, order: Uint32Array): Uint32Array {
  const sorted = new Uint32Array(order.length * 3);
  for (let slot = 0; slot < order.length; slot++) {
    for (let k = 0; k < 3; k++) sorted[slot * 3 + k] = indices[order[slot] * 3 + k];
  }
  return sorted;
}

/** Takes over the arrays that it is given. */
export function buildTriangleBvh(triangles: Triangles, shape?: TreeShape): TriangleBvh & Patches {
  const { positions } = triangles;
  const bvh = buildBvh(soundBoxesOf(triangles), shape);
  const indices = sortedIndices(triangles.indices, bvh.order);
  return { ...bvh, positions, indices, ...buildPatches(bvh, positions, indices) };
}
