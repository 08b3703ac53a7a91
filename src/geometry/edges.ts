import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../base/vectors.js';
import { sizeOf } from './bounds.js';
import { checkRange } from './checks.js';
import { cornerCountOf, vertexCountOf, type Mesh } from './mesh.js';
import { attempt, refuse, type Result } from './result.js';
import { compact } from './submesh.js';
import { readMesh } from './validate.js';
import { faceNormal } from './vertices.js';

/** Points closer than this share of the mesh's size are one. */
const WELD_TOLERANCE = 1e-6;

/** Keeps rounding from making an edge of a bend that is exactly at the threshold. */
const ANGLE_TOLERANCE = 1e-5;

const rising = (a: number, b: number): number => a - b;

/** Every edge once, as lines. Vertices at one position count as one. */
export function wireframe(mesh: Mesh): Result<Mesh> {
  return attempt(() => edgesWhere(readTriangles(mesh), () => true));
}

/** The edges that have one triangle, more than two, or two that meet at more than `angle`. */
export function featureEdges(mesh: Mesh, angle = Math.PI / 6): Result<Mesh> {
  return attempt(() => {
    const source = readTriangles(mesh);
    checkRange(0, Math.PI, { angle });
    const a: Vec3 = [0, 0, 0];
    const b: Vec3 = [0, 0, 0];
    return edgesWhere(source, (corners) => isFeature(bendAt(source, corners, a, b), angle));
  });
}

/**
 * The angle between the two triangles at an edge, whose normals go to `a` and `b`. It is infinite if
 * there are more or fewer, and 0 if one has no area.
 */
export function bendAt(mesh: Mesh, corners: number[], a: Vec3, b: Vec3): number {
  if (corners.length !== 2) return Infinity;
  const hasArea = normalAt(a, mesh, corners[0]) > 0 && normalAt(b, mesh, corners[1]) > 0;
  return hasArea ? vec3.angle(a, b) : 0;
}

export function isFeature(bend: number, angle: number): boolean {
  return bend > angle + ANGLE_TOLERANCE;
}

function normalAt(out: Vec3, { indices, attributes }: Mesh, corner: number): number {
  const first = corner - (corner % 3);
  if (!indices) return faceNormal(out, attributes.position, first, first + 1, first + 2);
  return faceNormal(
    out,
    attributes.position,
    indices[first],
    indices[first + 1],
    indices[first + 2],
  );
}

function readTriangles(input: Mesh): Mesh {
  const mesh = readMesh(input);
  if (mesh.topology !== 'triangles') refuse('topology', mesh.topology, 'must be triangles');
  return mesh;
}

/**
 * Visits each edge with a vertex at either end, and the corner that it starts at in each of its triangles.
 * Vertices are sorted by position and edges by their vertices, so the order of the input leaves no trace.
 */
export function forEachEdge(
  mesh: Mesh,
  visit: (from: number, to: number, corners: number[]) => void,
): void {
  const { pointOf, vertexOf } = weld(mesh);
  const pointAt = (corner: number): number => pointOf[mesh.indices?.[corner] ?? corner];
  const cornerCount = cornerCountOf(mesh);

  // Each edge is listed under its lower point, by the corner that it starts at.
  const firstAtPoint = new Int32Array(vertexOf.length).fill(-1);
  const nextAtPoint = new Int32Array(cornerCount);
  const higherPoint = new Uint32Array(cornerCount);
  for (let first = 0; first < cornerCount; first += 3) {
    const points = [pointAt(first), pointAt(first + 1), pointAt(first + 2)];
    if (points[0] === points[1] || points[1] === points[2] || points[2] === points[0]) continue;
    for (let i = 0; i < 3; i++) {
      const lower = Math.min(points[i], points[(i + 1) % 3]);
      higherPoint[first + i] = Math.max(points[i], points[(i + 1) % 3]);
      nextAtPoint[first + i] = firstAtPoint[lower];
      firstAtPoint[lower] = first + i;
    }
  }

  // Then under its higher point, among those of one lower point.
  const firstAtHigher = new Int32Array(vertexOf.length).fill(-1);
  for (let lower = 0; lower < vertexOf.length; lower++) {
    const highers: number[] = [];
    for (let corner = firstAtPoint[lower]; corner >= 0;) {
      const higher = higherPoint[corner];
      const next = nextAtPoint[corner];
      if (firstAtHigher[higher] < 0) highers.push(higher);
      nextAtPoint[corner] = firstAtHigher[higher];
      firstAtHigher[higher] = corner;
      corner = next;
    }
    for (const higher of highers.sort(rising)) {
      const corners: number[] = [];
      for (let corner = firstAtHigher[higher]; corner >= 0; corner = nextAtPoint[corner])
        corners.push(corner);
      firstAtHigher[higher] = -1;
      visit(vertexOf[lower], vertexOf[higher], corners);
    }
  }
}

function edgesWhere(mesh: Mesh, keep: (corners: number[]) => boolean): Mesh {
  const ends: number[] = [];
  forEachEdge(mesh, (from, to, corners) => keep(corners) && ends.push(from, to));
  const { attributes, influences, morphTargets } = mesh;
  const lines: Mesh = {
    topology: 'lines',
    attributes: { position: attributes.position },
    bounds: mesh.bounds,
  };
  if (influences) lines.influences = influences;
  if (morphTargets) lines.morphTargets = morphTargets.map(({ position }) => ({ position }));
  const result = compact(lines, ends);
  const { position } = result.attributes;
  // Adding 0 turns -0 into 0, which would otherwise depend on the vertex that came first.
  for (let i = 0; i < position.length; i++) position[i] += 0;
  return result;
}

/** Numbers the distinct points by x, then y, then z, and names one vertex at each. */
export function weld(mesh: Mesh): { pointOf: Uint32Array; vertexOf: number[] } {
  const {
    attributes: { position },
    influences,
  } = mesh;
  const tolerance = WELD_TOLERANCE * Math.max(...sizeOf(mesh.bounds));
  const order = Uint32Array.from({ length: vertexCountOf(mesh) }, (_, vertex) => vertex);
  const pointOf = new Uint32Array(order.length);
  const vertexOf: number[] = [];
  // Parts on different joints move apart, however they touch at rest.
  const keyOf = (vertex: number, key: number): number =>
    key < 3
      ? position[vertex * 3 + key]
      : influences?.perVertex === 1
        ? influences.joints[vertex]
        : 0;
  const byPosition = (a: number, b: number): number =>
    keyOf(a, 0) - keyOf(b, 0) || keyOf(a, 1) - keyOf(b, 1) || keyOf(a, 2) - keyOf(b, 2);

  const split = (vertices: Uint32Array, key: number): void => {
    if (key > 3 || vertices.length === 1) {
      for (const vertex of vertices) pointOf[vertex] = vertexOf.length;
      vertexOf.push(vertices.reduce((a, b) => (byPosition(a, b) <= 0 ? a : b)));
      return;
    }
    vertices.sort((a, b) => keyOf(a, key) - keyOf(b, key));
    const reach = key < 3 ? tolerance : 0;
    for (let start = 0, end = 1; start < vertices.length; end++) {
      if (end < vertices.length && keyOf(vertices[end], key) - keyOf(vertices[start], key) <= reach)
        continue;
      split(vertices.subarray(start, end), key + 1);
      start = end;
    }
  };
  split(order, 0);
  return { pointOf, vertexOf };
}
