// Builds levels of detail that can be mixed without cracks: meshlets are grouped, each group is
// simplified within its border and cut into meshlets again, and so on with other groups.
import { MeshoptClusterizer } from 'meshoptimizer/clusterizer';
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { AttributeName } from '../attributes.js';
import { groupMeshlets } from './groups.js';
import {
  cutIntoMeshlets,
  excerptOf,
  excerptOfMeshlets,
  type Meshlet,
  sphereAround,
} from './meshlets.js';
import { packBlock } from './pack.js';
import { type Patch, trianglesIn } from './patch.js';
import { simplify } from './simplify.js';
import { Surface } from './surface.js';

const FEWEST_TRIANGLES = 32;
/** A section is handed on at this share of its triangles, since its border stays at full detail. */
const SECTION_KEPT = 1 / 12;
/** A level that keeps more of the triangles than this is the last. */
const STALLED = 0.95;

export interface LodJob {
  attributes: AttributeName[];
  patches: Patch[];
  /** Whether these are all of the mesh. If not, their open edges may be another job's too. */
  whole: boolean;
  /** Whether no job follows that takes the coarsest meshlets further. */
  last: boolean;
}

export interface LodResult {
  /** As layout.ts says. Absent if all is handed on. */
  block?: Uint32Array;
  /** The coarsest meshlets, unless the job was the last. They are not in the block. */
  roots: Patch[];
}

/** By point, whether two groups have it. */
function sharedPoints({ pointOf }: Surface, groups: Meshlet[][]): Uint8Array {
  const shared = new Uint8Array(pointOf.length);
  const users = new Uint32Array(pointOf.length);
  groups.forEach((group, number) => {
    for (const { vertices } of group) {
      for (const vertex of vertices) {
        const point = pointOf[vertex];
        if (users[point] !== 0 && users[point] !== number + 1) shared[point] = 1;
        users[point] = number + 1;
      }
    }
  });
  return shared;
}

/** Gives each meshlet that it replaces a parent. Those of a group that cannot be simplified stay. */
function nextLevel(surface: Surface, meshlets: Meshlet[], whole: boolean): Meshlet[] {
  const groups = groupMeshlets(surface, meshlets);
  const shared = sharedPoints(surface, groups);
  return groups.flatMap((group) => {
    const excerpt = excerptOfMeshlets(surface, group);
    const simpler = simplify(surface, excerpt, shared, whole);
    if (!simpler) return group;
    // A parent never looks finer than a child from anywhere, and never as fine as the full mesh.
    const sphere = sphereAround(group.map(({ bound }) => bound.sphere));
    const inherited = Math.max(...group.map(({ bound }) => bound.error));
    const bound = { sphere, error: Math.hypot(inherited, simpler.error, sphere[3] * 1e-6) };
    for (const meshlet of group) meshlet.parent = bound;
    return cutIntoMeshlets(surface, { ...excerpt, indices: simpler.indices, bound });
  });
}

export async function buildHierarchy(job: LodJob): Promise<LodResult> {
  await Promise.all([MeshoptSimplifier.ready, MeshoptClusterizer.ready]);
  const { attributes, patches, whole, last } = job;
  const surface = new Surface(attributes, patches);
  let level = patches.flatMap(({ bound }, patch) =>
    cutIntoMeshlets(surface, { ...excerptOf(surface, surface.indices[patch]), bound }),
  );
  const replaced: Meshlet[][] = [];
  let count = trianglesIn(level);
  const fewest = last ? FEWEST_TRIANGLES : count * SECTION_KEPT;
  for (let before = Infinity; count > fewest && count < before * STALLED;) {
    const coarser = nextLevel(surface, level, whole);
    replaced.unshift(level.filter(({ parent }) => parent));
    [level, before, count] = [coarser, count, trianglesIn(coarser)];
  }
  const own = [last ? level : [], ...replaced].flat();
  return {
    block: own.length > 0 ? packBlock(surface, own) : undefined,
    roots: (last ? [] : level).map((meshlet) => {
      const { vertices, indices } = excerptOfMeshlets(surface, [meshlet]);
      return { vertices, indices, bound: meshlet.bound };
    }),
  };
}
