// The faces of a Mesh, or the runs of points of curves and point clouds.
import type { Topology as Primitives } from '../../../geometry/mesh.js';
import { scratch } from '../array-pool.js';
import { asNumbers, type Numbers } from '../layer.js';
import type { Prim } from '../stage.js';
import { allBelow, allFinite, type ElementCounts } from './primvars.js';

export interface Topology {
  primitives: Primitives;
  points: Numbers;
  /** For each face its first corner, and then the number of corners. */
  starts: Int32Array;
  /** For each corner, its point. */
  corners: Numbers;
  /** 1 for each face that is not drawn. */
  skipped: Uint8Array;
  counts: ElementCounts;
  isLeftHanded: boolean;
  isClosed: boolean;
}

export function countUp(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

function skipBrokenFaces({ points, starts, corners, skipped }: Topology): void {
  for (let face = 0; face < skipped.length; face++) {
    for (let corner = starts[face]; corner < starts[face + 1]; corner++) {
      const at = corners[corner] * 3;
      if (!allFinite([points[at], points[at + 1], points[at + 2]])) skipped[face] = 1;
    }
  }
}

/** Nothing, if it has no faces or they make no sense. */
export function readTopology(prim: Prim): Topology | undefined {
  const numbers = (name: string): Numbers => asNumbers(prim.value(name)) ?? [];
  const points = numbers('points');
  const pointCount = Math.floor(points.length / 3);
  const primitives =
    prim.type === 'Mesh' ? 'triangles' : prim.type === 'Points' ? 'points' : 'lines';
  const sizes =
    primitives === 'points'
      ? new Int32Array(pointCount).fill(1)
      : numbers(primitives === 'lines' ? 'curveVertexCounts' : 'faceVertexCounts');
  const corners = primitives === 'triangles' ? numbers('faceVertexIndices') : countUp(pointCount);
  if (sizes.length === 0 || pointCount === 0) return undefined;
  prim.stage.reading.reserve(sizes.length * 5);

  const starts = scratch.make(Int32Array, sizes.length + 1);
  let total = 0;
  for (let face = 0; face < sizes.length; face++) starts[face + 1] = total += sizes[face];
  if (!allBelow(sizes, Infinity) || total > corners.length) {
    prim.warn('its faces have more corners than it has indices');
    return undefined;
  }
  if (!allBelow(corners, pointCount)) {
    prim.warn(`an index is out of range: there are ${pointCount} points`);
    return undefined;
  }
  const skipped = scratch.make(Uint8Array, sizes.length);
  for (const hole of numbers('holeIndices')) skipped[hole] = 1;
  const topology: Topology = {
    primitives,
    points,
    starts,
    corners,
    skipped,
    counts: { constant: 1, uniform: sizes.length, vertex: pointCount, faceVarying: total },
    isLeftHanded: prim.text('orientation') === 'leftHanded',
    isClosed: prim.text('wrap') === 'periodic',
  };
  if (!allFinite(points)) {
    prim.warn('faces were left out whose points are not finite numbers');
    skipBrokenFaces(topology);
  }
  return topology;
}

/** Writes a face's normal, as long as twice its area, for a right-handed face. */
export function faceNormal(
  { points, starts, corners }: Topology,
  face: number,
  out: number[],
): void {
  const first = corners[starts[face]] * 3;
  let x = 0;
  let y = 0;
  let z = 0;
  let ax = 0;
  let ay = 0;
  let az = 0;
  for (let corner = starts[face] + 1; corner < starts[face + 1]; corner++) {
    const at = corners[corner] * 3;
    const bx = points[at] - points[first];
    const by = points[at + 1] - points[first + 1];
    const bz = points[at + 2] - points[first + 2];
    x += ay * bz - az * by;
    y += az * bx - ax * bz;
    z += ax * by - ay * bx;
    ax = bx;
    ay = by;
    az = bz;
  }
  out[0] = x;
  out[1] = y;
  out[2] = z;
}

/** For each point, the sum of its faces' normals. */
export function smoothNormals(topology: Topology): Float64Array {
  const { starts, corners, skipped, points, isLeftHanded } = topology;
  const normals = new Float64Array(points.length);
  const normal = [0, 0, 0];
  const sign = isLeftHanded ? -1 : 1;
  for (let face = 0; face < skipped.length; face++) {
    if (skipped[face]) continue;
    faceNormal(topology, face, normal);
    for (let corner = starts[face]; corner < starts[face + 1]; corner++) {
      for (let axis = 0; axis < 3; axis++)
        normals[corners[corner] * 3 + axis] += normal[axis] * sign;
    }
  }
  return normals;
}
