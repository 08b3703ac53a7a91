import type { Vec3 } from '../base/vectors.js';
import type { AttributeName } from './attributes.js';
import { type Bounds, centerOf } from './bounds.js';

/** `ribbons` are lines as the renderers widen them, which only `ribbons.ts` makes. */
export type Topology = 'triangles' | 'lines' | 'points' | 'ribbons';

export const CORNERS_PER_PRIMITIVE: Record<Topology, number> = {
  triangles: 3,
  lines: 2,
  points: 1,
  ribbons: 6,
};

export type Indices = Uint16Array | Uint32Array;

/** One tightly packed array for each attribute; `VERTEX_ATTRIBUTES` gives their sizes. */
export type Attributes = { position: Float32Array } & {
  [Name in AttributeName]?: Float32Array;
};

/** Offsets from the base mesh. Each has its attribute's size, but a tangent's has no w. */
export type MorphTarget = { [Name in AttributeName]?: Float32Array };

/** For each vertex, `perVertex` joints and weights that sum to 1. */
export interface Influences {
  perVertex: number;
  joints: Uint16Array;
  weights: Float32Array;
}

/** A run of a mesh's indices. */
export interface Submesh {
  name?: string;
  start: number;
  count: number;
}

/** Plain geometry. It is shared by identity, so make a new mesh rather than change one. */
export interface Mesh {
  topology: Topology;
  /** Triangles without normals are shaded flat; points and lines without them are unlit. */
  attributes: Attributes;
  /** Counter-clockwise is the front. Without indices, the vertices are taken in order. */
  indices?: Indices;
  bounds: Bounds;
  /** Other faces lie on the backs of these, so the backs are not drawn, whatever the material says. */
  oneSided?: boolean;
  submeshes?: Submesh[];
  influences?: Influences;
  morphTargets?: MorphTarget[];
  /** Tells the owner of a rigid mesh that a renderer will not read its arrays again. */
  onUploaded?(): void;
}

export function vertexCountOf(mesh: Mesh): number {
  return mesh.attributes.position.length / 3;
}

/** How many vertices one draw of the mesh visits. */
export function cornerCountOf(mesh: Mesh): number {
  return mesh.indices?.length ?? vertexCountOf(mesh);
}

/** Zeroed indices of the narrowest type that can address `vertexCount` vertices. */
export function allocateIndices(length: number, vertexCount: number): Indices {
  return vertexCount <= 0xffff ? new Uint16Array(length) : new Uint32Array(length);
}

/** A mesh this many times its own size from its origin would shake in single precision. */
const FAR_FROM_ORIGIN = 256;

/** What is subtracted from a mesh's positions on the GPU, and must be added to its transform. */
export function pivotOf({ bounds, influences }: Mesh): Vec3 | null {
  const { min, max } = bounds;
  const size = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  const reach = Math.max(Math.abs(min[0]), Math.abs(min[1]), Math.abs(min[2]));
  return !influences && size > 0 && reach > size * FAR_FROM_ORIGIN ? centerOf(bounds) : null;
}

/** Pairs of indices for every side of every triangle. */
export function edgesOf(triangles: Indices, vertexCount: number): Indices {
  const lines = allocateIndices(triangles.length * 2, vertexCount);
  for (let i = 0; i < triangles.length; i++) {
    lines[i * 2] = triangles[i];
    lines[i * 2 + 1] = triangles[i % 3 === 2 ? i - 2 : i + 1];
  }
  return lines;
}

export function triangleCountOf(mesh: Mesh): number {
  return mesh.topology === 'triangles' ? Math.floor(cornerCountOf(mesh) / 3) : 0;
}
