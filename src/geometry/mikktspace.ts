// MikkTSpace, after Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008). Corners share a
// tangent when their vertices are equal, and a chain of edges joins their triangles without
// crossing a mirror line of the UVs. The tangent is the angle-weighted mean over such a group.
// It is written out because the WebAssembly builds are five times the size and cannot be paused.

import { vec3 } from 'gl-matrix';
import { forEach, type Sliced } from '../base/sliced.js';
import { TimeSlicer } from '../base/time-slicer.js';
import type { Vec3 } from '../base/vectors.js';
import type { AttributeName } from './attributes.js';
import { allocateIndices, cornerCountOf, vertexCountOf, type Mesh } from './mesh.js';
import { flatShaded, selectVertices } from './vertices.js';

const NONE = -1;

const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);
const previousCorner = (corner: number): number => (corner % 3 === 0 ? corner + 2 : corner - 1);

/**
 * The mesh with MikkTSpace tangents, its vertices split where one needs two. A mesh that has no
 * triangles or lacks the UV set comes back as it is. Long work gives the page turns.
 */
export function generateTangents(mesh: Mesh, uvSet = 0, signal?: AbortSignal): Promise<Mesh> {
  return new TimeSlicer(signal).run(withTangents(mesh, uvSet));
}

export function* withTangents(mesh: Mesh, uvSet: number): Sliced<Mesh> {
  const uvName = `uv${uvSet}` as AttributeName;
  if (mesh.topology !== 'triangles' || !mesh.attributes[uvName]) return mesh;
  if (!mesh.attributes.normal) {
    // Stored face normals would not follow a morph.
    if (mesh.morphTargets?.length) return mesh;
    mesh = yield* flatShaded(mesh);
  }
  const { position, normal, [uvName]: uv } = mesh.attributes as Required<Mesh['attributes']>;
  const firstEqual = yield* findEqualVertices(position, normal, uv);
  const cornerCount = cornerCountOf(mesh);
  const welded = new Uint32Array(cornerCount - (cornerCount % 3));
  const { indices } = mesh;
  yield* forEach(welded.length, (corner) => {
    welded[corner] = firstEqual[indices ? indices[corner] : corner];
  });
  const shares = yield* cornerShares(welded, position, normal, uv);
  const groups = yield* groupCorners(welded, shares, firstEqual.length);
  return yield* assignTangents(mesh, groups, shares);
}

/** For each vertex, the first one with the same position, normal and UV. */
function* findEqualVertices(
  position: Float32Array,
  normal: Float32Array,
  uv: Float32Array,
): Sliced<Uint32Array> {
  const count = position.length / 3;
  const firstEqual = new Uint32Array(count);
  // Open addressing; a slot holds a vertex plus one.
  const table = new Uint32Array(2 ** Math.ceil(Math.log2(count * 2 + 1)));
  const key = new Float32Array(8);
  const bits = new Uint32Array(key.buffer);
  const component = (vertex: number, i: number): number =>
    i < 3 ? position[vertex * 3 + i] : i < 6 ? normal[vertex * 3 + i - 3] : uv[vertex * 2 + i - 6];
  yield* forEach(count, (vertex) => {
    let hash = 0;
    for (let i = 0; i < 8; i++) {
      // Gives -0 and NaN the bits of 0.
      key[i] = component(vertex, i) || 0;
      hash = Math.imul(hash ^ bits[i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    for (; ; hash++) {
      const other = (table[hash & (table.length - 1)] ||= vertex + 1) - 1;
      let matched = other === vertex ? 8 : 0;
      while (matched < 8 && key[matched] === (component(other, matched) || 0)) matched++;
      if (matched < 8) continue;
      firstEqual[vertex] = other;
      return;
    }
  });
  return firstEqual;
}

/** Each corner's weighted tangent, then its handedness, which is 0 where the UVs have no area. */
function* cornerShares(
  corners: Uint32Array,
  position: Float32Array,
  normal: Float32Array,
  uv: Float32Array,
): Sliced<Float32Array> {
  const shares = new Float32Array(corners.length * 4);
  const [up, toNext, toPrevious, alongU] = [0, 0, 0, 0].map((): Vec3 => [0, 0, 0]);
  const flatten = (vector: Vec3): void => {
    vec3.normalize(vector, vec3.scaleAndAdd(vector, vector, up, -vec3.dot(vector, up)));
  };
  yield* forEach(corners.length, (corner) => {
    const a = corners[corner];
    const b = corners[nextCorner(corner)];
    const c = corners[previousCorner(corner)];
    const vToNext = uv[b * 2 + 1] - uv[a * 2 + 1];
    const vToPrevious = uv[c * 2 + 1] - uv[a * 2 + 1];
    const uvSign = Math.sign(
      (uv[b * 2] - uv[a * 2]) * vToPrevious - (uv[c * 2] - uv[a * 2]) * vToNext,
    );
    if (!uvSign) return;
    for (let axis = 0; axis < 3; axis++) {
      up[axis] = normal[a * 3 + axis];
      toNext[axis] = position[b * 3 + axis] - position[a * 3 + axis];
      toPrevious[axis] = position[c * 3 + axis] - position[a * 3 + axis];
      alongU[axis] = (toNext[axis] * vToPrevious - toPrevious[axis] * vToNext) * uvSign;
    }
    vec3.normalize(up, up);
    flatten(toNext);
    flatten(toPrevious);
    flatten(alongU);
    const angle = Math.acos(Math.max(-1, Math.min(1, vec3.dot(toNext, toPrevious))));
    const hasExtent = vec3.squaredLength(toNext) * vec3.squaredLength(toPrevious) > 0;
    for (let axis = 0; hasExtent && axis < 3; axis++) {
      shares[corner * 4 + axis] = alongU[axis] * angle || 0;
    }
    // glTF's v runs down the image, the opposite of MikkTSpace's.
    shares[corner * 4 + 3] = -uvSign;
  });
  return shares;
}

/** Sums each group's shares into one of its corners, and returns that corner for every corner. */
function* groupCorners(
  corners: Uint32Array,
  shares: Float32Array,
  vertexCount: number,
): Sliced<Int32Array> {
  const parent = new Int32Array(corners.length);
  const firstAtVertex = new Int32Array(vertexCount).fill(NONE);
  const nextAtVertex = new Int32Array(corners.length);
  yield* forEach(corners.length, (corner) => {
    parent[corner] = corner;
    nextAtVertex[corner] = firstAtVertex[corners[corner]];
    firstAtVertex[corners[corner]] = corner;
  });

  const rootOf = (corner: number): number => {
    while (parent[corner] !== corner) corner = parent[corner] = parent[parent[corner]];
    return corner;
  };
  const join = (first: number, second: number): void => {
    const kept = rootOf(first);
    const merged = rootOf(second);
    if (kept === merged || shares[kept * 4 + 3] * shares[merged * 4 + 3] < 0) return;
    parent[merged] = kept;
    for (let axis = 0; axis < 3; axis++) shares[kept * 4 + axis] += shares[merged * 4 + axis];
    shares[kept * 4 + 3] ||= shares[merged * 4 + 3];
  };

  // The corner whose edge leads from the present vertex to each other vertex.
  const leadingTo = new Int32Array(vertexCount).fill(NONE);
  yield* forEach(vertexCount, (vertex) => {
    const first = firstAtVertex[vertex];
    for (let corner = first; corner !== NONE; corner = nextAtVertex[corner]) {
      leadingTo[corners[nextCorner(corner)]] = corner;
    }
    for (let corner = first; corner !== NONE; corner = nextAtVertex[corner]) {
      const across = leadingTo[corners[previousCorner(corner)]];
      if (across !== NONE && corners[across] === vertex) join(across, corner);
    }
  });
  yield* forEach(corners.length, (corner) => {
    parent[corner] = rootOf(corner);
  });
  return parent;
}

function* assignTangents(mesh: Mesh, groups: Int32Array, sums: Float32Array): Sliced<Mesh> {
  const vertexCount = vertexCountOf(mesh);
  // A vertex takes the first group that uses it. Each further group gets a copy of the vertex.
  const groupOf = new Int32Array(vertexCount + groups.length);
  const sources = new Uint32Array(groupOf.length);
  const newestCopy = new Uint32Array(vertexCount);
  const corners = new Uint32Array(groups.length);
  let count = vertexCount;
  yield* forEach(vertexCount, (vertex) => {
    sources[vertex] = vertex;
    groupOf[vertex] = NONE;
  });
  yield* forEach(groups.length, (corner) => {
    const source = mesh.indices ? mesh.indices[corner] : corner;
    let vertex = source;
    if (groupOf[vertex] !== NONE && groupOf[vertex] !== groups[corner]) {
      // Only the newest copy is tried, so that a vertex with many groups stays cheap.
      vertex = newestCopy[source];
      if (!vertex || groupOf[vertex] !== groups[corner]) vertex = newestCopy[source] = count++;
    }
    sources[vertex] = source;
    groupOf[vertex] = groups[corner];
    corners[corner] = vertex;
  });

  if (count > vertexCount) {
    mesh = yield* selectVertices(mesh, sources.subarray(0, count));
    mesh.indices = allocateIndices(corners.length, count);
    mesh.indices.set(corners);
  }
  const normal = mesh.attributes.normal!;
  const tangent = new Float32Array(count * 4);
  const sum: Vec3 = [0, 0, 0];
  yield* forEach(count, (vertex) => {
    const start = groupOf[vertex] * 4;
    for (let axis = 0; axis < 3; axis++) sum[axis] = start < 0 ? 0 : sums[start + axis];
    if (vec3.squaredLength(sum) < 1e-20) {
      // The UVs give no direction here, so any across the normal will do.
      vec3.set(sum, normal[vertex * 3 + 2] || 0, 0, -normal[vertex * 3] || 0);
      if (!sum[0] && !sum[2]) sum[0] = 1;
    }
    vec3.normalize(sum, sum);
    for (let axis = 0; axis < 3; axis++) tangent[vertex * 4 + axis] = sum[axis];
    tangent[vertex * 4 + 3] = sums[start + 3] || 1;
  });
  return { ...mesh, attributes: { ...mesh.attributes, tangent } };
}
