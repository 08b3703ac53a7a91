import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { centerOf, emptyBounds, includePoint, sizeOf } from '../../geometry/bounds.js';
import { vertexCountOf } from '../../geometry/mesh.js';
import type { Placement } from './draw.js';

/** Keeps indices at 16 bits, and leaves pieces small enough to cull. */
const MOST_VERTICES = 0xffff;

interface Member {
  placement: Placement;
  center: Vec3;
  vertices: number;
}

/** Cuts across the longest side. Unlike a median, the cut stays put when a part comes or goes. */
function halvesOf(members: Member[]): Member[][] {
  const bounds = emptyBounds();
  for (const { center } of members) includePoint(bounds, ...center);
  const sides = sizeOf(bounds);
  const axis = sides.indexOf(Math.max(...sides));
  const middle = centerOf(bounds)[axis];
  const halves: Member[][] = [[], []];
  for (const member of members) halves[Number(member.center[axis] > middle)].push(member);
  if (halves[1].length > 0) return halves;
  // They all lie at one place.
  return [members.splice(0, members.length / 2), members];
}

function clustersOf(members: Member[]): Placement[][] {
  const vertices = members.reduce((sum, member) => sum + member.vertices, 0);
  if (vertices > MOST_VERTICES) return halvesOf(members).flatMap(clustersOf);
  return [members.map(({ placement }) => placement)];
}

/**
 * Divides small meshes into groups to merge. Neighbours go together, so that a group can be culled
 * or drawn before those that it hides. Within a group, they keep their order.
 */
export function splitIntoClusters(placements: Placement[]): Placement[][] {
  return clustersOf(
    placements.map((placement) => {
      const { mesh, node } = placement;
      const center = centerOf(mesh.bounds);
      vec3.transformMat4(center, center, node.worldMatrix);
      return { placement, center, vertices: vertexCountOf(mesh) };
    }),
  );
}
