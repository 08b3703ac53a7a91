import { TimeSlicer } from '../../base/time-slicer.js';
import { buildBvhInBackground, carveBvhsInBackground } from '../../geometry/bvh/background.js';
import { BOX_SIZE, refit, writeTriangleBoxes, type Bvh } from '../../geometry/bvh/bvh.js';
import type { Piece } from '../../geometry/bvh/carve.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { SceneNode } from '../node.js';
import { sceneBvhOf } from '../scene-bvh.js';
import { takeSnapshot, triangleCountOf } from '../snapshot.js';
import { triangleTotalOf } from '../triangles.js';

/** Testing every triangle of a smaller mesh takes a few microseconds. */
const FEWEST_TRIANGLES = 128;
/** Triangles between two looks at the clock. */
const BATCH = 16384;
/** The scene's tree holds every instance. With many, building for each mesh is far less work. */
const MOST_SURPLUS = 3;
/** A larger scene's tree takes too much memory to be built for the sake of picks. */
const MOST_TO_SHARE = 2 ** 22;

const built = new WeakMap<Mesh, Bvh>();
const building = new WeakMap<Mesh, Promise<unknown>>();

/** Over the mesh at rest and in its own space, so it serves every node that shows the mesh. */
export function meshBvhOf(mesh: Mesh): Bvh | undefined {
  return built.get(mesh);
}

/** The mesh's BVH, fitted to vertices that have moved. */
export function refittedBvhOf(mesh: Mesh, positions: Float32Array): Bvh | undefined {
  const atRest = built.get(mesh);
  if (!atRest) return undefined;
  const links = atRest.links.slice();
  const bvh = { bounds: new Float32Array(links.buffer), links, order: atRest.order };
  const boxes = new Float32Array(bvh.order.length * BOX_SIZE);
  refit(bvh, writeTriangleBoxes(boxes, positions, mesh.indices));
  return bvh;
}

async function boxesOf(mesh: Mesh, slicer: TimeSlicer): Promise<Float32Array> {
  const count = triangleCountOf(mesh);
  const boxes = new Float32Array(count * BOX_SIZE);
  for (let done = 0; done < count; done += BATCH) {
    const end = Math.min(done + BATCH, count);
    writeTriangleBoxes(boxes, mesh.attributes.position, mesh.indices, done, end);
    if (slicer.due) await slicer.pause();
  }
  return boxes;
}

/** Takes trees out of the one that the distance field and traced light use, where that pays. */
async function carveFromScene(root: SceneNode, meshes: Mesh[], slicer: TimeSlicer): Promise<void> {
  const snapshot = takeSnapshot(root, true);
  const wanted = new Set(meshes);
  const places = new Map<Mesh, number>();
  snapshot.forEach(({ part, instances }, place) => {
    if (instances?.length !== 0 && wanted.delete(part.mesh)) places.set(part.mesh, place);
  });
  const needed = [...places.keys()].reduce((sum, mesh) => sum + triangleCountOf(mesh), 0);
  const total = triangleTotalOf(snapshot);
  if (needed === 0 || total > Math.min(needed * MOST_SURPLUS, MOST_TO_SHARE)) return;

  const whole = await sceneBvhOf(root, snapshot);
  const pieces: Piece[] = [];
  for (const [mesh, place] of places) {
    pieces.push({ first: whole.firstTriangles[place], boxes: await boxesOf(mesh, slicer) });
  }
  const trees = await carveBvhsInBackground(whole, pieces);
  [...places.keys()].forEach((mesh, index) => built.set(mesh, trees[index]));
}

async function build(root: SceneNode, meshes: Mesh[], slicer: TimeSlicer): Promise<void> {
  // Picks stay right without a BVH, so a failure here costs only speed.
  await carveFromScene(root, meshes, slicer).catch(() => {});
  const builds: Promise<unknown>[] = [];
  for (const mesh of meshes) {
    if (built.has(mesh)) continue;
    builds.push(
      buildBvhInBackground(await boxesOf(mesh, slicer)).then(
        (bvh) => built.set(mesh, bvh),
        () => building.delete(mesh),
      ),
    );
  }
  await Promise.all(builds);
}

/** Makes the trees that are missing for some meshes below `root`, the largest first. */
export async function buildMeshBvhs(root: SceneNode, meshes: Iterable<Mesh>): Promise<void> {
  const slicer = new TimeSlicer();
  await slicer.pause();
  const large = [...new Set(meshes)].filter((mesh) => triangleCountOf(mesh) >= FEWEST_TRIANGLES);
  const missing = large.filter((mesh) => !building.has(mesh));
  if (missing.length > 0) {
    missing.sort((a, b) => triangleCountOf(b) - triangleCountOf(a));
    const work = build(root, missing, slicer);
    for (const mesh of missing) building.set(mesh, work);
  }
  await Promise.all(large.map((mesh) => building.get(mesh)));
}
