import { vec3 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import { centerOf, emptyBounds, includePoint, sizeOf } from '../../geometry/bounds.js';
import { type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import type { Instance } from './draw.js';

/** Keeps indices at 16 bits, and leaves pieces small enough to cull. */
export const CLUSTER_VERTICES = 0xffff;

function placeOf({ mesh, node }: Instance): Vec3 {
  const center = centerOf(mesh.bounds);
  return vec3.transformMat4(center, center, node.worldMatrix) as Vec3;
}

/** Where each mesh was first drawn. So the same parts make the same clusters, and share their memory. */
const homes = new WeakMap<Mesh, Vec3>();

function homeOf(instance: Instance): Vec3 {
  return entryOf(homes, instance.mesh, () => placeOf(instance));
}

/** A flat mesh may lie in one plane with another, and then shows only if it is drawn later. */
export function isFlat({ mesh }: Instance): boolean {
  const { min, max } = mesh.bounds;
  return min[0] === max[0] || min[1] === max[1] || min[2] === max[2];
}

/** What each cut needs to know of an instance, so that it is looked up once. */
interface Piece {
  instance: Instance;
  vertices: number;
  home: Vec3;
}

export function halvesByOrder<Item>(items: Item[]): Item[][] {
  const half = items.length >> 1;
  return [items.slice(0, half), items.slice(half)];
}

/** Cuts across the longest side. Unlike a median, the cut stays put when a part comes or goes. */
function halvesByPlace(pieces: Piece[]): Piece[][] {
  const bounds = emptyBounds();
  for (const { home } of pieces) includePoint(bounds, home[0], home[1], home[2]);
  const sides = sizeOf(bounds);
  const axis = sides.indexOf(Math.max(...sides));
  const middle = centerOf(bounds)[axis];
  const halves: Piece[][] = [[], []];
  for (const piece of pieces) halves[Number(piece.home[axis] > middle)].push(piece);
  return halves[1].length > 0 ? halves : halvesByOrder(pieces);
}

function split(pieces: Piece[], halve: typeof halvesByPlace): Instance[][] {
  let sum = 0;
  if (pieces.some(({ vertices }) => (sum += vertices) > CLUSTER_VERTICES)) {
    return halve(pieces).flatMap((half) => split(half, halve));
  }
  return pieces.length > 0 ? [pieces.map(({ instance }) => instance)] : [];
}

/**
 * Divides small meshes into groups to merge. Neighbours go together, so that a group can be culled
 * or drawn before those that it hides. Flat meshes come last, in the order that they had.
 */
export function splitIntoClusters(instances: Instance[]): Instance[][] {
  const total = instances.reduce((sum, { mesh }) => sum + vertexCountOf(mesh), 0);
  if (total <= CLUSTER_VERTICES) return [instances];
  const [solid, flat]: Piece[][] = [[], []];
  for (const instance of instances) {
    const piece = { instance, vertices: vertexCountOf(instance.mesh), home: homeOf(instance) };
    (isFlat(instance) ? flat : solid).push(piece);
  }
  return [...split(solid, halvesByPlace), ...split(flat, halvesByOrder)];
}
