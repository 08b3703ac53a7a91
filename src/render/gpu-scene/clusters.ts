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
  return sizeOf(mesh.bounds).includes(0);
}

export function halvesByOrder(instances: Instance[]): Instance[][] {
  const half = instances.length >> 1;
  return [instances.slice(0, half), instances.slice(half)];
}

/** Cuts across the longest side. Unlike a median, the cut stays put when a part comes or goes. */
function halvesByPlace(instances: Instance[]): Instance[][] {
  const places = instances.map(homeOf);
  const bounds = emptyBounds();
  for (const place of places) includePoint(bounds, ...place);
  const sides = sizeOf(bounds);
  const axis = sides.indexOf(Math.max(...sides));
  const middle = centerOf(bounds)[axis];
  const halves: Instance[][] = [[], []];
  instances.forEach((instance, i) => halves[Number(places[i][axis] > middle)].push(instance));
  return halves[1].length > 0 ? halves : halvesByOrder(instances);
}

function fitsOneDraw(instances: Instance[]): boolean {
  return instances.reduce((sum, { mesh }) => sum + vertexCountOf(mesh), 0) <= CLUSTER_VERTICES;
}

function split(instances: Instance[], halve: typeof halvesByOrder): Instance[][] {
  if (!fitsOneDraw(instances)) return halve(instances).flatMap((half) => split(half, halve));
  return instances.length > 0 ? [instances] : [];
}

/**
 * Divides small meshes into groups to merge. Neighbours go together, so that a group can be culled
 * or drawn before those that it hides. Flat meshes come last, in the order that they had.
 */
export function splitIntoClusters(instances: Instance[]): Instance[][] {
  if (fitsOneDraw(instances)) return [instances];
  const solid = instances.filter((instance) => !isFlat(instance));
  return [...split(solid, halvesByPlace), ...split(instances.filter(isFlat), halvesByOrder)];
}
