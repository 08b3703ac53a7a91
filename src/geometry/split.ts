import { TaosError } from '../base/errors.js';
import { forEach, inBlocks, type Sliced } from '../base/sliced.js';
import {
  allocateIndices,
  type Attributes,
  cornerCountOf,
  CORNERS_PER_PRIMITIVE,
  type Indices,
  type Mesh,
  type MorphTarget,
  vertexCountOf,
} from './mesh.js';
import { selectVertices } from './vertices.js';

/** Faces in no order at all need each vertex in nearly every piece, which no memory would hold. */
const MOST_COPIES = 4;

/** The most that one piece may have. */
export interface Capacity {
  vertices: number;
  corners: number;
}

/** A stretch of a mesh's corners, and how many vertices they use. */
interface Run {
  start: number;
  end: number;
  vertices: number;
}

/** A mesh of views on the vertices from `start` up to `end`, of one that has no indices. */
function sliceVertices(mesh: Mesh, start: number, end: number): Mesh {
  const slice = <Values extends Float32Array | Uint16Array>(values: Values): Values => {
    const size = values.length / vertexCountOf(mesh);
    return values.subarray(start * size, end * size) as Values;
  };
  const sliceAll = (attributes: MorphTarget): MorphTarget =>
    Object.fromEntries(Object.entries(attributes).map(([name, it]) => [name, it && slice(it)]));
  const { influences } = mesh;
  return {
    ...mesh,
    attributes: sliceAll(mesh.attributes) as Attributes,
    influences: influences && {
      ...influences,
      joints: slice(influences.joints),
      weights: slice(influences.weights),
    },
    morphTargets: mesh.morphTargets?.map(sliceAll),
  };
}

/** Calls `cut` for each stretch of corners, with as many whole primitives as fit in `most`. */
function cutEvenly(mesh: Mesh, most: number, cut: (start: number, end: number) => Mesh): Mesh[] {
  const step = most - (most % CORNERS_PER_PRIMITIVE[mesh.topology]);
  const total = cornerCountOf(mesh);
  return Array.from({ length: Math.ceil(total / step) }, (_, i) =>
    cut(i * step, Math.min((i + 1) * step, total)),
  );
}

function* runsWithin(mesh: Mesh, indices: Indices, most: Capacity): Sliced<Run[]> {
  const size = CORNERS_PER_PRIMITIVE[mesh.topology];
  let run: Run = { start: 0, end: 0, vertices: 0 };
  const runs = [run];
  /** For each vertex, how many runs there were when it was last used. */
  const usedIn = new Uint32Array(vertexCountOf(mesh));
  yield* inBlocks(indices.length - (indices.length % size), (start, end) => {
    for (let first = start; first < end; first += size) {
      if (run.vertices + size > most.vertices || first + size - run.start > most.corners) {
        runs.push((run = { start: first, end: first, vertices: 0 }));
      }
      for (; run.end < first + size; run.end++) {
        if (usedIn[indices[run.end]] !== runs.length) run.vertices++;
        usedIn[indices[run.end]] = runs.length;
      }
    }
  });
  return runs;
}

/** Gives each run its own copy of the vertices that it uses. */
function* cutWithCopies(mesh: Mesh, indices: Indices, most: Capacity): Sliced<Mesh[]> {
  const vertexCount = vertexCountOf(mesh);
  const runs = yield* runsWithin(mesh, indices, most);
  if (runs.reduce((sum, { vertices }) => sum + vertices, 0) > MOST_COPIES * vertexCount) {
    const message = `A mesh of ${vertexCount} vertices is too large for one of this GPU's buffers, and its faces are too scattered to split. Optimise it for the vertex cache.`;
    throw new TaosError('limit-exceeded', message);
  }
  const pieces: Mesh[] = [];
  /** For each vertex, its number in the last piece that had it. */
  const numbers = new Uint32Array(vertexCount);
  for (const { start, end, vertices } of runs) {
    const sources = new Uint32Array(vertices);
    const own = allocateIndices(end - start, vertices);
    let count = 0;
    yield* forEach(own.length, (corner) => {
      const vertex = indices[start + corner];
      if (numbers[vertex] >= count || sources[numbers[vertex]] !== vertex) {
        numbers[vertex] = count;
        sources[count++] = vertex;
      }
      own[corner] = numbers[vertex];
    });
    pieces.push({ ...(yield* selectVertices(mesh, sources)), indices: own });
  }
  return pieces;
}

/**
 * Meshes that draw the same primitives in the same order, and keep the bounds of the whole. They are
 * views on its arrays, unless it has indices and too many vertices.
 */
export function* splitMesh(mesh: Mesh, most: Capacity): Sliced<Mesh[]> {
  const { indices } = mesh;
  if (!indices) {
    const corners = Math.min(most.vertices, most.corners);
    return cutEvenly(mesh, corners, (start, end) => sliceVertices(mesh, start, end));
  }
  if (vertexCountOf(mesh) > most.vertices) return yield* cutWithCopies(mesh, indices, most);
  return cutEvenly(mesh, most.corners, (start, end) => ({
    ...mesh,
    indices: indices.subarray(start, end),
  }));
}
