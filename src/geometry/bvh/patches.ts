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

/** One patch for each node. `indices` are in the tree's order. */
export function buildPatches(
  { bounds, links }: Bvh,
  positions: Float32Array,
  indices: Uint32Array,
): Float32Array {
  const nodeCount = links.length / NODE_SIZE;
  const patches = new Float32Array(nodeCount * PATCH_SIZE);
  const areas = new Float64Array(nodeCount);
  const sum = new PatchSum();
  for (let node = nodeCount - 1; node >= 0; node--) {
    const box = node * NODE_SIZE;
    const first = links[box + NODE_FIRST];
    const end = first + links[box + NODE_COUNT];
    sum.clear();
    if (end === first) {
      sum.addPatch(patches, first * PATCH_SIZE, areas[first]);
      sum.addPatch(patches, (first + 1) * PATCH_SIZE, areas[first + 1]);
      sum.close(bounds, box);
      sum.coverPatch(patches, first * PATCH_SIZE);
      sum.coverPatch(patches, (first + 1) * PATCH_SIZE);
      sum.tighten(bounds, box);
    } else {
      for (let i = first * 3; i < end * 3; i += 3) {
        sum.addTriangle(positions, indices[i] * 3, indices[i + 1] * 3, indices[i + 2] * 3);
      }
      sum.close(bounds, box);
      for (let i = first * 3; i < end * 3; i++) sum.cover(positions, indices[i] * 3, 0, 0);
    }
    areas[node] = sum.area;
    for (let i = 0; i < PATCH_SIZE; i++) patches[node * PATCH_SIZE + i] = sum.values[i];
  }
  return patches;
}
