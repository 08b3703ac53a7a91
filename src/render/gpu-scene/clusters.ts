import { vec3 } from 'gl-matrix';
import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import { centerOf, emptyBounds, includePoint, sizeOf } from '../../geometry/bounds.js';
import { type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import type { Placement } from './draw.js';

/** Keeps indices at 16 bits, and leaves pieces small enough to cull. */
const MOST_VERTICES = 0xffff;

/** Where each mesh was first drawn. By its present place, a move would lead to merging anew. */
const homes = new WeakMap<Mesh, Vec3>();

function homeOf({ mesh, node }: Placement): Vec3 {
  return entryOf(homes, mesh, () => {
    const center = centerOf(mesh.bounds);
    return vec3.transformMat4(center, center, node.worldMatrix) as Vec3;
  });
}

/** A flat mesh may lie in one plane with another, and then shows only if it is drawn later. */
export function isFlat({ mesh }: Placement): boolean {
  return sizeOf(mesh.bounds).includes(0);
}

function halvesByOrder(placements: Placement[]): Placement[][] {
  const half = placements.length >> 1;
  return [placements.slice(0, half), placements.slice(half)];
}

/** Cuts across the longest side. Unlike a median, the cut stays put when a part comes or goes. */
function halvesByPlace(placements: Placement[]): Placement[][] {
  const places = placements.map(homeOf);
  const bounds = emptyBounds();
  for (const place of places) includePoint(bounds, ...place);
  const sides = sizeOf(bounds);
  const axis = sides.indexOf(Math.max(...sides));
  const middle = centerOf(bounds)[axis];
  const halves: Placement[][] = [[], []];
  placements.forEach((placement, i) => halves[Number(places[i][axis] > middle)].push(placement));
  return halves[1].length > 0 ? halves : halvesByOrder(placements);
}

function fitsOneDraw(placements: Placement[]): boolean {
  return placements.reduce((sum, { mesh }) => sum + vertexCountOf(mesh), 0) <= MOST_VERTICES;
}

function split(placements: Placement[], halve: typeof halvesByOrder): Placement[][] {
  if (!fitsOneDraw(placements)) return halve(placements).flatMap((half) => split(half, halve));
  return placements.length > 0 ? [placements] : [];
}

/**
 * Divides small meshes into groups to merge. Neighbours go together, so that a group can be culled
 * or drawn before those that it hides. Flat meshes come last, in the order that they had.
 */
export function splitIntoClusters(placements: Placement[]): Placement[][] {
  if (fitsOneDraw(placements)) return [placements];
  const solid = placements.filter((placement) => !isFlat(placement));
  return [...split(solid, halvesByPlace), ...split(placements.filter(isFlat), halvesByOrder)];
}
