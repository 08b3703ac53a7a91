import { mirrors } from '../../base/vectors.js';
import { emptyBounds } from '../../geometry/bounds.js';
import { isReleased, pivotOf } from '../../gpu/geometry-store.js';
import type { SceneNode, Shape, Skin } from '../../scene/node.js';
import type { Placement } from './draw.js';
import type { Materials } from './materials.js';

/** What `isMirrored` says of a pose, read from the nodes without making one. */
export function isCopyMirrored(node: SceneNode, skin: Skin | null, instance?: number): boolean {
  const { numbers, offset } = skin ? skin.joints[0] : node;
  if (skin) return mirrors(numbers, offset) !== mirrors(skin.inverseBindMatrices);
  const own = instance !== undefined && mirrors(node.shape!.instances!, instance * 16);
  return mirrors(numbers, offset) !== own;
}

/** One draw has one winding, so mirrored instances are kept apart from the rest. */
function instancesByWinding({ instances }: Shape): (number[] | null)[] {
  if (!instances) return [null];
  const groups: number[][] = [[], []];
  for (let i = 0; i < instances.length / 16; i++)
    groups[Number(mirrors(instances, i * 16))].push(i);
  return groups.filter((group) => group.length > 0);
}

/** Adds a placement for each part of the node that has anything to draw. */
export function placeShape(
  placements: Placement[],
  node: SceneNode,
  materials: Materials,
  forceForward: boolean,
): void {
  const shape = node.shape!;
  const groups = instancesByWinding(shape);
  for (const { mesh, material } of shape.parts) {
    const empty = (mesh.indices ?? mesh.attributes.position).length === 0;
    if (empty && !isReleased(mesh)) continue;
    const skin = mesh.influences && shape.skin?.joints.length ? shape.skin : null;
    for (const instances of skin ? [null] : groups) {
      placements.push({
        node,
        mesh,
        material: materials.recordOf(material, forceForward || mesh.topology !== 'triangles'),
        instances,
        skin,
        morphed: Boolean(mesh.morphTargets?.length),
        mirrored: isCopyMirrored(node, skin, instances?.[0]),
        pivot: pivotOf(mesh),
        firstObject: 0,
        joints: 0,
        morphs: 0,
        bounds: emptyBounds(),
        version: -1,
        movedInRound: -1,
      });
    }
  }
}
