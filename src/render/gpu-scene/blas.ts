import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import type { TimeSlicer } from '../../base/time-slicer.js';
import type { Vec3 } from '../../base/vectors.js';
import type { Bounds } from '../../geometry/bounds.js';
import { type Bvh, NODE_COUNT, NODE_FIRST, NODE_MAX, NODE_SIZE } from '../../geometry/bvh/bvh.js';
import type { Mesh } from '../../geometry/mesh.js';
import { Arena, type ArenaRange } from '../../gpu/arena.js';
import { geometryArena } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Resource, ResourceScope } from '../../gpu/resource-scope.js';
import { meshBvhOf, refittedBvhOf } from '../../scene/mesh-bvh.js';
import { applyPose, isMirrored, poseOf, relativeTo } from '../../scene/pose.js';
import type { Instance } from './draw.js';

// The bottom level of the BVH: a tree over one mesh's triangles, whose vertices stay in the geometry
// arena. shaders/tracing/traversal.wgsl describes the layout.

/** Words in a row of the BVH arena. */
export const ROW = 4;
/** Nodes or triangles between two looks at the clock. */
const BATCH = 16384;

export interface Blas extends Resource {
  /** What it is held by. */
  key: string;
  range: ArenaRange;
  /** In the space of its vertices. */
  bounds: Bounds;
  /** Vertices of its own, in world space, for a mesh that no matrix takes to its place. */
  posed?: { positions: ArenaRange; normals?: ArenaRange };
}

export function bvhArena(gpu: Gpu): Arena {
  return gpu.keep('BVH arena', () => new Arena(gpu, 'BVH'));
}

/** The link of the node whose words start at `at`. Items follow the nodes, one row each. */
export function linkOf(links: Uint32Array, at: number): number {
  const first = links[at + NODE_FIRST];
  const count = links[at + NODE_COUNT];
  const row = count > 0 ? links.length / ROW + first : (first * NODE_SIZE) / ROW;
  return (row << 4) | count;
}

/** Copies nodes to the start of `words`, less `pivot`. */
export function packNodes(
  words: Uint32Array,
  bvh: Pick<Bvh, 'bounds' | 'links'>,
  pivot: Vec3 | null,
  from = 0,
  to = Infinity,
): void {
  const { bounds, links } = bvh;
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  const end = Math.min(to * NODE_SIZE, links.length);
  for (let at = from * NODE_SIZE; at < end; at += NODE_SIZE) {
    for (let axis = 0; axis < 3; axis++) {
      const shift = pivot ? pivot[axis] : 0;
      floats[at + axis] = bounds[at + axis] - shift;
      floats[at + NODE_MAX + axis] = bounds[at + NODE_MAX + axis] - shift;
    }
    words[at + NODE_FIRST] = linkOf(links, at);
  }
}

async function packBlas(
  mesh: Mesh,
  bvh: Bvh,
  pivot: Vec3 | null,
  flipped: boolean,
  slicer: TimeSlicer,
): Promise<Uint32Array> {
  const { links, order } = bvh;
  const { indices } = mesh;
  const words = new Uint32Array(links.length + order.length * ROW);
  // A tree has fewer than twice as many nodes as triangles.
  for (let done = 0; done < order.length; done += BATCH) {
    packNodes(words, bvh, pivot, 2 * done, 2 * (done + BATCH));
    for (let place = done; place < Math.min(done + BATCH, order.length); place++) {
      for (let k = 0; k < 3; k++) {
        const corner = order[place] * 3 + (flipped ? (3 - k) % 3 : k);
        words[links.length + place * ROW + k] = indices ? indices[corner] : corner;
      }
    }
    if (slicer.due) await slicer.pause();
  }
  return words;
}

function storeBlas(gpu: Gpu, key: string, words: Uint32Array, posed?: Blas['posed']): Blas {
  const range = bvhArena(gpu).store(words);
  const [minX, minY, minZ, , maxX, maxY, maxZ] = new Float32Array(words.buffer, 0, NODE_SIZE);
  const ranges = [range, posed?.positions, posed?.normals].filter((it) => it !== undefined);
  return {
    key,
    range,
    posed,
    bounds: { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] },
    bytes: ranges.reduce((sum, { bytes }) => sum + bytes, 0),
    destroy: () => ranges.forEach((it) => it.destroy()),
  };
}

/** The one that all instances of a rigid mesh share. The mesh must have its `meshBvhOf`. */
export async function holdBlas(
  gpu: Gpu,
  resources: ResourceScope,
  { mesh, pivot }: Instance,
  slicer: TimeSlicer,
): Promise<Blas> {
  const key = `BLAS ${idOf(mesh)}`;
  const shared = resources.holdIfPresent<Blas>(key);
  if (shared) return shared;
  const words = await packBlas(mesh, meshBvhOf(mesh)!, pivot, false, slicer);
  return resources.hold(key, () => storeBlas(gpu, key, words));
}

const tips = new WeakMap<Mesh, Mesh>();

/** The mesh with each vertex moved to the tip of its normal. Posing both gives the posed normals. */
function tipsOf(mesh: Mesh): Mesh {
  return entryOf(tips, mesh, () => {
    const { position, normal } = mesh.attributes;
    const { min, max } = mesh.bounds;
    const length = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    return {
      ...mesh,
      attributes: { position: position.map((value, i) => value + normal![i] * length) },
    };
  });
}

/** One for a single copy of a skinned, morphed or flattened mesh, as it now stands. */
export async function holdPosedBlas(
  gpu: Gpu,
  resources: ResourceScope,
  instance: Instance,
  copy: number,
  origin: Vec3,
  slicer: TimeSlicer,
): Promise<Blas> {
  const key = `posed BLAS ${idOf(instance)} ${copy} ${instance.revision}`;
  const known = resources.holdIfPresent<Blas>(key);
  if (known) return known;
  const { node, mesh, material, skin, morphed } = instance;
  const pose = relativeTo(origin, poseOf(node, { mesh, material: material.material }, copy));
  const { length } = mesh.attributes.position;
  const positions = applyPose(mesh, pose, new Float32Array(length));
  if (slicer.due) await slicer.pause();
  // What is flattened has only its faces' normals.
  const normals =
    mesh.attributes.normal && (skin || morphed)
      ? applyPose(tipsOf(mesh), pose, new Float32Array(length)).map((tip, i) => tip - positions[i])
      : undefined;
  if (slicer.due) await slicer.pause();
  const words = await packBlas(
    mesh,
    refittedBvhOf(mesh, positions)!,
    null,
    isMirrored(pose),
    slicer,
  );
  const arena = geometryArena(gpu);
  return resources.hold(key, () =>
    storeBlas(gpu, key, words, {
      positions: arena.store(positions),
      normals: normals && arena.store(normals),
    }),
  );
}
