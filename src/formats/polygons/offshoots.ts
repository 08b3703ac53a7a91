import { inBlocks, type Sliced } from '../../base/sliced.js';
import {
  allocateIndices,
  cornerCountOf,
  CORNERS_PER_PRIMITIVE,
  vertexCountOf,
  type Mesh,
} from '../../geometry/mesh.js';
import type { Reading } from '../reading.js';
import { addToRuns, type Polygons } from './polygons.js';

/** Fills in the runs of each offshoot, once all faces are handed over. */
export function* listOffshootFaces(polygons: Polygons): Sliced {
  if (polygons.offshoots.length === 0) return;
  yield* inBlocks(polygons.faceEnds.length, (start, end) => {
    for (let face = start; face < end; face++) {
      const offshoot = polygons.offshootOf(face);
      if (offshoot) addToRuns(offshoot.runs, face);
    }
  });
}

/** The same vertices, less some runs of corners. If none is left, one shape of no size is drawn. */
export function* withoutCorners(mesh: Mesh, runs: number[], context: Reading): Sliced<Mesh> {
  const total = cornerCountOf(mesh);
  const dropped = runs.reduce((sum, corner, i) => sum + (i % 2 ? corner : -corner), 0);
  const length = total - dropped || CORNERS_PER_PRIMITIVE[mesh.topology];
  context.reserve(length * 4);
  const indices = allocateIndices(length, vertexCountOf(mesh));
  let passed = 0;
  let kept = 0;
  yield* inBlocks(total, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      while (corner >= runs[passed]) passed++;
      if (passed % 2 === 0) indices[kept++] = mesh.indices?.[corner] ?? corner;
    }
  });
  return { ...mesh, indices };
}
