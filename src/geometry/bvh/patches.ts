// A summary of the surface below each node, which serves twice. From afar, the surface counts in a
// winding number as one dipole (Barill et al., "Fast Winding Numbers for Soups and Clouds", 2018).
// And it lies within a disc, which on a smooth surface bounds distances far better than a box does.
import { NODE_COUNT, NODE_FIRST, NODE_MAX, NODE_SIZE, type Bvh } from './bvh.js';

/**
 * Numbers for one patch: the centroid, the radius of a ball around it that holds the triangles, the
 * sum of their normals times their areas, and how far they reach from the centroid along that sum.
 */
export const PATCH_SIZE = 8;
const RADIUS = 3;
const NORMAL = 4;
const THICKNESS = 7;

function length(x: number, y: number, z: number): number {
  return Math.sqrt(x * x + y * y + z * z);
}

/** Gathers one patch: first `add` its pieces, then `close`, then `cover` the pieces. */
class PatchSum {
  area = 0;
  readonly values = new Float64Array(PATCH_SIZE);
  private readonly axis = new Float64Array(3);

  clear(): void {
    this.area = 0;
    for (let i = 0; i < PATCH_SIZE; i++) this.values[i] = 0;
  }

  addTriangle(positions: Float32Array, a: number, b: number, c: number): void {
    const { values } = this;
    const abX = positions[b] - positions[a];
    const abY = positions[b + 1] - positions[a + 1];
    const abZ = positions[b + 2] - positions[a + 2];
    const acX = positions[c] - positions[a];
    const acY = positions[c + 1] - positions[a + 1];
    const acZ = positions[c + 2] - positions[a + 2];
    const x = (abY * acZ - abZ * acY) / 2;
    const y = (abZ * acX - abX * acZ) / 2;
    const z = (abX * acY - abY * acX) / 2;
    const area = length(x, y, z);
    this.area += area;
    values[NORMAL] += x;
    values[NORMAL + 1] += y;
    values[NORMAL + 2] += z;
    for (let k = 0; k < 3; k++) {
      values[k] += (area * (positions[a + k] + positions[b + k] + positions[c + k])) / 3;
    }
  }

  addPatch(patches: Float32Array, at: number, area: number): void {
    this.area += area;
    for (let k = 0; k < 3; k++) {
      this.values[k] += area * patches[at + k];
      this.values[NORMAL + k] += patches[at + NORMAL + k];
    }
  }

  /** A patch without area takes its centroid from the node's box. */
  close(bounds: Float32Array, box: number): void {
    const { values, axis, area } = this;
    const normalLength = length(values[NORMAL], values[NORMAL + 1], values[NORMAL + 2]);
    for (let k = 0; k < 3; k++) {
      values[k] = Math.fround(area > 0 ? values[k] / area : bounds[box + k]);
      axis[k] = normalLength > 0 ? values[NORMAL + k] / normalLength : 0;
    }
  }

  /** Covers the disc at `at`, which reaches `height` along this patch's normal. */
  cover(numbers: Float32Array, at: number, radius: number, height: number): void {
    const { values, axis } = this;
    const x = numbers[at] - values[0];
    const y = numbers[at + 1] - values[1];
    const z = numbers[at + 2] - values[2];
    const reach = Math.abs(x * axis[0] + y * axis[1] + z * axis[2]) + height;
    values[RADIUS] = Math.max(values[RADIUS], length(x, y, z) + radius);
    values[THICKNESS] = Math.max(values[THICKNESS], reach);
  }

  coverPatch(patches: Float32Array, at: number): void {
    const { axis } = this;
    const x = patches[at + NORMAL];
    const y = patches[at + NORMAL + 1];
    const z = patches[at + NORMAL + 2];
    const cosine = Math.abs(x * axis[0] + y * axis[1] + z * axis[2]) / length(x, y, z) || 0;
    const sine = Math.sqrt(Math.max(1 - cosine * cosine, 0));
    const radius = patches[at + RADIUS];
    const height = Math.min(patches[at + THICKNESS] * cosine + radius * sine, radius);
    this.cover(patches, at, radius, height);
  }

  /** Balls around balls grow loose, so the box's farthest corner caps the radius. */
  tighten(bounds: Float32Array, box: number): void {
    const { values } = this;
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      const reach = Math.max(values[k] - bounds[box + k], bounds[box + NODE_MAX + k] - values[k]);
      squared += reach * reach;
    }
    values[RADIUS] = Math.min(values[RADIUS], Math.sqrt(squared));
  }
}

export interface Patches {
  /** `PATCH_SIZE` numbers for each node. */
  patches: Float32Array;
  /** Of the triangles below each node. */
  areas: Float64Array;
}

const sum = new PatchSum();

function store({ patches, areas }: Patches, node: number): void {
  areas[node] = sum.area;
  for (let i = 0; i < PATCH_SIZE; i++) patches[node * PATCH_SIZE + i] = sum.values[i];
}

/** Makes an inner node's patch from those of its children. */
export function joinPatches({ bounds, links }: Bvh, into: Patches, node: number): void {
  const { patches, areas } = into;
  const box = node * NODE_SIZE;
  const left = links[box + NODE_FIRST];
  sum.clear();
  sum.addPatch(patches, left * PATCH_SIZE, areas[left]);
  sum.addPatch(patches, (left + 1) * PATCH_SIZE, areas[left + 1]);
  sum.close(bounds, box);
  sum.coverPatch(patches, left * PATCH_SIZE);
  sum.coverPatch(patches, (left + 1) * PATCH_SIZE);
  sum.tighten(bounds, box);
  store(into, node);
}

/** `indices` are in the tree's order. */
export function buildPatches(bvh: Bvh, positions: Float32Array, indices: Uint32Array): Patches {
  const { bounds, links } = bvh;
  const nodeCount = links.length / NODE_SIZE;
  const result = {
    patches: new Float32Array(nodeCount * PATCH_SIZE),
    areas: new Float64Array(nodeCount),
  };
  for (let node = nodeCount - 1; node >= 0; node--) {
    const box = node * NODE_SIZE;
    const start = links[box + NODE_FIRST] * 3;
    const end = start + links[box + NODE_COUNT] * 3;
    if (end === start) {
      joinPatches(bvh, result, node);
      continue;
    }
    sum.clear();
    for (let i = start; i < end; i += 3) {
      sum.addTriangle(positions, indices[i] * 3, indices[i + 1] * 3, indices[i + 2] * 3);
    }
    sum.close(bounds, box);
    for (let i = start; i < end; i++) sum.cover(positions, indices[i] * 3, 0, 0);
    store(result, node);
  }
  return result;
}
