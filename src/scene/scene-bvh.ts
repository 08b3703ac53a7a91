import { buildTriangleBvhInBackground, startWorkersFor } from '../geometry/bvh/background.js';
import type { TriangleBvh } from '../geometry/bvh/triangle-bvh.js';
import type { SceneNode } from './node.js';
import { isSameGeometry, type Snapshot } from './snapshot.js';
import { collectTriangles, triangleTotalOf, type TriangleLayout } from './triangles.js';

export type SceneBvh = TriangleBvh & TriangleLayout;

interface Build {
  snapshot: Snapshot;
  bvh: Promise<SceneBvh>;
}

/** Enough for the framed content and for all of it. */
const KEPT_BUILDS = 2;

/** The last ones in each tree of nodes. They are large, so they stay only until the memory is wanted. */
const latest = new WeakMap<SceneNode, WeakRef<Build>[]>();
/** Keeps an entry of `latest` alive while its result is held. */
const holders = new WeakMap<object, Build>();

function topOf(node: SceneNode): SceneNode {
  return node.parent ? topOf(node.parent) : node;
}

async function buildSceneBvh(snapshot: Snapshot): Promise<SceneBvh> {
  startWorkersFor(triangleTotalOf(snapshot));
  const { positions, indices, ...layout } = await collectTriangles(snapshot);
  return { ...(await buildTriangleBvhInBackground({ positions, indices })), ...layout };
}

/**
 * One BVH over all the triangles in a snapshot of `root`, for distance fields.
 * It is built again only when the triangles have changed: lights, cameras and materials
 * may come and go. Do not write to its arrays.
 */
export async function sceneBvhOf(root: SceneNode, snapshot: Snapshot): Promise<SceneBvh> {
  const top = topOf(root);
  const known = latest.get(top) ?? [];
  let build = known
    .map((reference) => reference.deref())
    .find((earlier) => earlier && isSameGeometry(earlier.snapshot, snapshot));
  if (!build) {
    build = { snapshot, bvh: buildSceneBvh(snapshot) };
    latest.set(top, [new WeakRef(build), ...known].slice(0, KEPT_BUILDS));
  }
  try {
    const bvh = await build.bvh;
    holders.set(bvh.order, build);
    return { ...bvh, snapshot };
  } catch (error) {
    latest.delete(top);
    throw error;
  }
}
