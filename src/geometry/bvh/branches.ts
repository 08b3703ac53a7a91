// Building on several threads: one cuts the triangles into branches, each branch is built by itself,
// and one grafts the results onto the trunk.
import { buildBvh, shapeFor, type TreeShape } from './build.js';
import { MAX_DEPTH, NODE_COUNT, NODE_FIRST, NODE_SIZE, type Bvh } from './bvh.js';
import { joinPatches, PATCH_SIZE, type Patches } from './patches.js';
import {
  buildTriangleBvh,
  sortedIndices,
  soundBoxesOf,
  type TriangleBvh,
  type Triangles,
} from './triangle-bvh.js';

const TRUNK_DEPTH = 8;

/** The top of a tree, each of whose leaves stands for a branch. `indices` are not yet sorted. */
export type Trunk = Bvh & Triangles;

export interface Branch {
  /** The trunk's leaf that it stands for. */
  node: number;
  /** Nine numbers for each triangle. */
  corners: Float32Array;
  shape: TreeShape;
}

export type BuiltBranch = Bvh & Patches & { node: number };

/** Cuts into `pieces` branches or somewhat more, the largest first. */
export function cutBranches(
  triangles: Triangles,
  pieces: number,
): { trunk: Trunk; branches: Branch[] } {
  const { positions, indices } = triangles;
  const total = indices.length / 3;
  const trunkShape = { leafSize: Math.ceil(total / pieces), maxDepth: TRUNK_DEPTH };
  const top = buildBvh(soundBoxesOf(triangles), trunkShape);
  const shape = { ...shapeFor(total), maxDepth: MAX_DEPTH - TRUNK_DEPTH + 1 };
  const branches: Branch[] = [];
  for (let node = 0; node < top.links.length / NODE_SIZE; node++) {
    const first = top.links[node * NODE_SIZE + NODE_FIRST];
    const count = top.links[node * NODE_SIZE + NODE_COUNT];
    if (count === 0) continue;
    const corners = cornersOf(triangles, top.order.subarray(first, first + count));
    branches.push({ node, corners, shape });
  }
  branches.sort((a, b) => b.corners.length - a.corners.length);
  return { trunk: { ...top, positions, indices }, branches };
}

function cornersOf({ positions, indices }: Triangles, triangles: Uint32Array): Float32Array {
  const corners = new Float32Array(triangles.length * 9);
  for (let i = 0, to = 0; i < triangles.length; i++) {
    for (let corner = 0; corner < 3; corner++) {
      const from = indices[triangles[i] * 3 + corner] * 3;
      corners[to++] = positions[from];
      corners[to++] = positions[from + 1];
      corners[to++] = positions[from + 2];
    }
  }
  return corners;
}

export function buildBranch({ node, corners, shape }: Branch): BuiltBranch {
  const indices = new Uint32Array(corners.length / 3);
  for (let i = 0; i < indices.length; i++) indices[i] = i;
  const built = buildTriangleBvh({ positions: corners, indices }, shape);
  const { bounds, links, order, patches, areas } = built;
  return { node, bounds, links, order, patches, areas };
}

export function graftBranches(trunk: Trunk, branches: BuiltBranch[]): TriangleBvh {
  const trunkNodes = trunk.links.length / NODE_SIZE;
  const nodeCount = branches.reduce((sum, { areas }) => sum + areas.length - 1, trunkNodes);
  const links = new Uint32Array(nodeCount * NODE_SIZE);
  const order = new Uint32Array(trunk.order.length);
  const patches = new Float32Array(nodeCount * PATCH_SIZE);
  const areas = new Float64Array(trunkNodes);
  links.set(trunk.links);

  // A branch's root takes the place of the trunk's leaf, and its other nodes go at the end.
  let end = trunkNodes;
  for (const branch of branches) {
    const firstSlot = trunk.links[branch.node * NODE_SIZE + NODE_FIRST];
    for (let slot = 0; slot < branch.order.length; slot++) {
      order[firstSlot + slot] = trunk.order[firstSlot + branch.order[slot]];
    }
    for (let at = 0; at < branch.links.length; at += NODE_SIZE) {
      branch.links[at + NODE_FIRST] += branch.links[at + NODE_COUNT] > 0 ? firstSlot : end - 1;
    }
    links.set(branch.links.subarray(0, NODE_SIZE), branch.node * NODE_SIZE);
    links.set(branch.links.subarray(NODE_SIZE), end * NODE_SIZE);
    patches.set(branch.patches.subarray(0, PATCH_SIZE), branch.node * PATCH_SIZE);
    patches.set(branch.patches.subarray(PATCH_SIZE), end * PATCH_SIZE);
    areas[branch.node] = branch.areas[0];
    end += branch.areas.length - 1;
  }

  const bvh = { bounds: new Float32Array(links.buffer), links, order };
  for (let node = trunkNodes - 1; node >= 0; node--) {
    if (trunk.links[node * NODE_SIZE + NODE_COUNT] === 0)
      joinPatches(bvh, { patches, areas }, node);
  }
  const indices = sortedIndices(trunk.indices, order);
  return { ...bvh, patches, positions: trunk.positions, indices };
}
