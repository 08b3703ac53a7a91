// Has Open CASCADE turn exact surfaces into triangles.
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import { boundsOfPositions, centerOf, sizeOf } from '../../geometry/bounds.js';
import { allocateIndices, type Mesh } from '../../geometry/mesh.js';
import type { Reading } from '../reading.js';
import { hasSpheresToTurn, isFolded, withSpheresTurned } from './step/spheres.js';
import type { Tessellation } from './structure.js';

/** Triangles `first` to `last` of a mesh. No other face has their vertices. */
interface OcctFace {
  first: number;
  last: number;
  color: Vec3 | null;
}

export interface OcctMesh {
  name: string;
  color?: Vec3;
  brep_faces: OcctFace[];
  attributes: { position: { array: number[] }; normal?: { array: number[] } };
  index: { array: number[] };
}

export interface OcctNode {
  name: string;
  meshes: number[];
  children: OcctNode[];
}

/** What is used of occt-import-js. A file that it cannot read gives neither member. */
export interface Occt {
  ReadFile(
    format: 'step' | 'iges',
    bytes: Uint8Array,
    settings: object,
  ): { root?: OcctNode; meshes?: OcctMesh[] };
}

/** Triangles stray by a thousandth of the shape's size at most, and turn by half a radian. */
export const FINENESS = { linearDeflection: 0.001, angularDeflection: 0.5 };

/** A float has about seven digits, and four of them are to be left for a body's own detail. */
const MAX_DISTANCE_IN_SIZES = 1000;

function originOf([first]: OcctMesh[]): Vec3 | undefined {
  if (!first?.index.array.length) return undefined;
  const bounds = boundsOfPositions(first.attributes.position.array);
  const center = centerOf(bounds);
  const isFar = Math.hypot(...center) > MAX_DISTANCE_IN_SIZES * Math.hypot(...sizeOf(bounds));
  return isFar ? center : undefined;
}

function meshOf(faces: [OcctMesh, OcctFace][], origin: Vec3 = [0, 0, 0]): Mesh {
  const [positions, normals, corners]: number[][] = [[], [], []];
  for (const [{ attributes, index }, { first, last }] of faces) {
    const own = index.array.slice(first * 3, (last + 1) * 3);
    const lowest = own.reduce((a, b) => Math.min(a, b));
    const highest = own.reduce((a, b) => Math.max(a, b));
    for (const vertex of own) corners.push(vertex - lowest + positions.length / 3);
    for (let at = lowest * 3; at < (highest + 1) * 3; at++) {
      positions.push(attributes.position.array[at] - origin[at % 3]);
      if (attributes.normal) normals.push(attributes.normal.array[at]);
    }
  }
  const position = new Float32Array(positions);
  const indices = allocateIndices(corners.length, position.length / 3);
  indices.set(corners);
  const hasNormals = normals.length === positions.length;
  const attributes = hasNormals ? { position, normal: new Float32Array(normals) } : { position };
  return { topology: 'triangles', attributes, indices, bounds: boundsOfPositions(position) };
}

export function tessellationOf(meshes: OcctMesh[]): Tessellation {
  const byColor = new Map<string, { color?: Vec3; faces: [OcctMesh, OcctFace][] }>();
  let hasGaps = meshes.length === 0;
  for (const mesh of meshes) {
    for (const face of mesh.brep_faces) {
      const color = face.color ?? mesh.color;
      if (face.last < face.first) hasGaps = true;
      else entryOf(byColor, `${color}`, () => ({ color, faces: [] })).faces.push([mesh, face]);
    }
  }
  const origin = originOf(meshes);
  const parts = [...byColor.values()].map(({ color, faces }) => ({
    color,
    mesh: meshOf(faces, origin),
  }));
  return { parts, origin, hasGaps };
}

export function tessellateBody(occt: Occt, bytes: Uint8Array, reading: Reading): Tessellation {
  const meshesOf = (body: Uint8Array): OcctMesh[] =>
    occt.ReadFile('step', body, FINENESS).meshes ?? [];
  const meshes = meshesOf(bytes);
  if (hasSpheresToTurn(bytes) && isFolded(meshes)) {
    // If it folds again, the body really has such an edge.
    const again = meshesOf(withSpheresTurned(bytes, reading));
    const mended = tessellationOf(again);
    if (!mended.hasGaps && !isFolded(again)) return mended;
  }
  return tessellationOf(meshes);
}
