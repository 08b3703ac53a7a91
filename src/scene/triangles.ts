import { mat4 } from 'gl-matrix';
import { TaosError } from '../base/errors.js';
import { TimeSlicer } from '../base/time-slicer.js';
import type { Vec3 } from '../base/vectors.js';
import type { Triangles } from '../geometry/bvh/triangle-bvh.js';
import { triangleCountOf, vertexCountOf, type Mesh } from '../geometry/mesh.js';
import { applyPose, isMirrored, relativeTo, type PlainPose, type Pose } from './pose.js';
import type { PlacedPart, Snapshot } from './snapshot.js';

/** As many vertices, or triangles, as fit WebGPU's default storage binding at 12 bytes each. */
const MOST_ELEMENTS = Math.floor(2 ** 27 / 12);
/** Vertices or triangles between two looks at the clock. */
const BATCH = 8192;

/** How a snapshot's parts lie among the collected triangles. */
export interface TriangleLayout {
  snapshot: Snapshot;
  /** For each part of the snapshot, the number of its first triangle. Its copies follow in turn. */
  firstTriangles: Uint32Array;
  /** The point in world space that the positions are relative to. */
  origin: Vec3;
}

/** Counter-clockwise is the front of each, also under a mirrored node. */
export type SceneTriangles = Triangles & TriangleLayout;

function instanceCountOf({ instances }: PlacedPart): number {
  return instances ? instances.length / 16 : 1;
}

function poseOfCopy({ pose, instances }: PlacedPart, copy: number): PlainPose {
  if (!instances) return pose;
  const matrices = pose.matrices.slice();
  mat4.multiply(matrices, matrices, instances.subarray(copy * 16, copy * 16 + 16));
  return { ...pose, matrices };
}

/** Parts often share one long list of vertices. Such a part gets only those that it uses. */
function isSparse(mesh: Mesh): boolean {
  return triangleCountOf(mesh) * 3 < vertexCountOf(mesh);
}

function storedVertexCountOf(mesh: Mesh): number {
  return isSparse(mesh) ? triangleCountOf(mesh) * 3 : vertexCountOf(mesh);
}

function writePositions(mesh: Mesh, pose: Pose, out: Float32Array, first: number): void {
  if (!isSparse(mesh) || !mesh.indices) {
    applyPose(mesh, pose, out, first);
    return;
  }
  const vertex = new Float32Array(3);
  for (let at = 0; at < out.length; at += 3) {
    out.set(applyPose(mesh, pose, vertex, mesh.indices[first + at / 3]), at);
  }
}

function writeIndices(
  mesh: Mesh,
  out: Uint32Array,
  firstCorner: number,
  firstVertex: number,
  mirrored: boolean,
): void {
  const indices = isSparse(mesh) ? undefined : mesh.indices;
  const swap = mirrored ? 1 : 0;
  for (let at = 0, corner = firstCorner; at < out.length; at += 3, corner += 3) {
    out[at] = firstVertex + (indices ? indices[corner] : corner);
    out[at + 1 + swap] = firstVertex + (indices ? indices[corner + 1] : corner + 1);
    out[at + 2 - swap] = firstVertex + (indices ? indices[corner + 2] : corner + 2);
  }
}

function totalOf(snapshot: Snapshot, countOf: (mesh: Mesh) => number): number {
  return snapshot.reduce(
    (sum, placed) => sum + countOf(placed.part.mesh) * instanceCountOf(placed),
    0,
  );
}

/** Counts every instance. */
export function triangleTotalOf(snapshot: Snapshot): number {
  return totalOf(snapshot, triangleCountOf);
}

function allocate(snapshot: Snapshot): Triangles {
  const vertices = totalOf(snapshot, storedVertexCountOf);
  const triangles = triangleTotalOf(snapshot);
  if (Math.max(vertices, triangles) > MOST_ELEMENTS) {
    throw new TaosError(
      'limit-exceeded',
      `The scene has ${triangles} triangles on ${vertices} vertices, counting every instance. ` +
        `A BVH on the GPU holds at most ${MOST_ELEMENTS} of each.`,
    );
  }
  return { positions: new Float32Array(vertices * 3), indices: new Uint32Array(triangles * 3) };
}

/** A point of the content, and so a good origin for the rest of it. */
function firstVertexOf([placed]: Snapshot): Vec3 {
  if (!placed) return [0, 0, 0];
  const { mesh } = placed.part;
  const pose = relativeTo([0, 0, 0], poseOfCopy(placed, 0));
  const vertex = applyPose(mesh, pose, new Float64Array(3), mesh.indices?.[0]);
  return Array.from(vertex, (value) => (Number.isFinite(value) ? value : 0)) as Vec3;
}

/** Every triangle of every instance, posed and in world space less `origin`. */
export async function collectTriangles(
  snapshot: Snapshot,
  origin = firstVertexOf(snapshot),
): Promise<SceneTriangles> {
  const slicer = new TimeSlicer();
  // Whoever took the snapshot has used up some of this task.
  await slicer.pause();
  const { positions, indices } = allocate(snapshot);
  const firstTriangles = new Uint32Array(snapshot.length);
  let vertex = 0;
  let triangle = 0;
  for (const [index, placed] of snapshot.entries()) {
    const { mesh } = placed.part;
    const vertexCount = storedVertexCountOf(mesh);
    const triangleCount = triangleCountOf(mesh);
    firstTriangles[index] = triangle;
    for (let copy = 0; copy < instanceCountOf(placed); copy++) {
      const pose = relativeTo(origin, poseOfCopy(placed, copy));
      const mirrored = isMirrored(pose);
      for (let done = 0; done < Math.max(vertexCount, triangleCount); done += BATCH) {
        const batchOf = (first: number, count: number): [number, number] => [
          3 * (first + done),
          3 * (first + Math.min(done + BATCH, count)),
        ];
        writePositions(mesh, pose, positions.subarray(...batchOf(vertex, vertexCount)), done);
        const corners = indices.subarray(...batchOf(triangle, triangleCount));
        writeIndices(mesh, corners, done * 3, vertex, mirrored);
        if (slicer.due) await slicer.pause();
      }
      vertex += vertexCount;
      triangle += triangleCount;
    }
  }
  return { positions, indices, snapshot, firstTriangles, origin };
}
