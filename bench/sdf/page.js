import { SphereGeometry, TorusKnotGeometry } from 'three';
import { boundsOfPositions } from '../../src/geometry/bounds.js';
import { sharedDevice } from '../../src/gpu/shared-device.js';
import { SdfVolume } from '../../src/sdf/sdf-volume.js';
import { bakeByBruteForce, bakeWithThreeMeshBvh } from './peers.js';

function meshOf(geometry) {
  const position = geometry.attributes.position.array;
  return {
    topology: 'triangles',
    attributes: { position },
    indices: Uint32Array.from(geometry.index.array),
    bounds: boundsOfPositions(position),
  };
}

/** Times one bake from the call to the first query. Each mesh is new, so its BVH is built too. */
async function timeBake(mesh, resolution) {
  await new Promise((resolve) => setTimeout(resolve, 50));
  const start = performance.now();
  const figures = { slices: 0, longestTaskMs: 0 };
  // The gap between two beats is at least as long as any task in it, and may span two. The browser's
  // own count of tasks over 50 ms stands beside it.
  const longTasks = [];
  const observer = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
  observer.observe({ type: 'longtask' });
  let lastBeat = start;
  const beat = () => {
    figures.longestTaskMs = Math.max(figures.longestTaskMs, performance.now() - lastBeat);
    lastBeat = performance.now();
  };
  const timer = setInterval(beat, 1);
  const onProgress = (share) => {
    if (share > 0 && figures.bvhMs) figures.slices++;
    else if (share > 0) figures.bvhMs = performance.now() - start;
  };
  const sdf = await SdfVolume.bake({ ...mesh }, { resolution, onProgress });
  beat();
  clearInterval(timer);
  sdf.destroy();
  const totalMs = performance.now() - start;
  const tasksOver50Ms = longTasks.length + observer.takeRecords().length;
  observer.disconnect();
  return { sdf, figures: { totalMs, ...figures, tasksOver50Ms } };
}

window.measure = async (triangles, resolution) => {
  const device = await sharedDevice();
  const around = Math.round(Math.sqrt(triangles / 10));
  const knot = new TorusKnotGeometry(1, 0.4, Math.ceil(triangles / around / 2), around);
  const rings = Math.ceil(Math.sqrt(triangles / 4));
  const [knotMesh, ballMesh] = [knot, new SphereGeometry(1, 2 * rings, rings + 1)].map(meshOf);
  const { sdf, figures } = await timeBake(knotMesh, resolution);
  return {
    triangles: knotMesh.indices.length / 3,
    voxels: sdf.dimensions.join('x'),
    firstBake: figures,
    secondBake: (await timeBake(knotMesh, resolution)).figures,
    // From within a sphere every triangle is about as near as any other: a BVH's worst case.
    sphereBake: (await timeBake(ballMesh, resolution)).figures,
    bruteForce: await bakeByBruteForce(device, knotMesh, sdf),
    threeMeshBvh: bakeWithThreeMeshBvh(knot, sdf),
  };
};
