import { mirrors } from '../../base/vectors.js';
import {
  type Bounds,
  clearBounds,
  emptyBounds,
  includeTransformed,
} from '../../geometry/bounds.js';
import { cornerCountOf, pivotOf } from '../../geometry/mesh.js';
import type { SceneNode, Shape, Skin } from '../../scene/node.js';
import { copyMatrixOf } from '../../scene/pose.js';
import { type Instance, slotCountOf } from './draw.js';
import type { InstanceTable } from './instance-table.js';
import type { Materials } from './materials.js';

/** What `isMirrored` says of a pose, read from the nodes without making one. */
export function isCopyMirrored(node: SceneNode, skin: Skin | null, copy?: number): boolean {
  const { numbers, offset } = skin ? skin.joints[0] : node;
  if (skin) return mirrors(numbers, offset) !== mirrors(skin.inverseBindMatrices);
  const own = copy !== undefined && mirrors(node.shape!.instances!, copy * 16);
  return mirrors(numbers, offset) !== own;
}

/** Sets the bounds of an instance without a skin, from those of its mesh. */
export function measure({ node, copies, bounds }: Instance, local: Bounds): void {
  clearBounds(bounds);
  if (!node.worldVisible) return;
  if (!copies) return includeTransformed(bounds, local, node.numbers, node.offset);
  for (const copy of copies) includeTransformed(bounds, local, copyMatrixOf(node, copy));
}

/** One draw has one winding, so mirrored copies are kept apart from the rest. */
function copiesByWinding({ instances }: Shape): (number[] | null)[] {
  if (!instances) return [null];
  const groups: number[][] = [[], []];
  for (let i = 0; i < instances.length / 16; i++)
    groups[Number(mirrors(instances, i * 16))].push(i);
  return groups.filter((group) => group.length > 0);
}

/** An instance, with its slots and its material, for each part of a node that has anything to draw. */
export function instancesOf(
  node: SceneNode,
  table: InstanceTable,
  materials: Materials,
): Instance[] {
  const shape = node.shape!;
  const groups = copiesByWinding(shape);
  const instances: Instance[] = [];
  for (const { mesh, material } of shape.parts) {
    if (cornerCountOf(mesh) === 0 && !mesh.onUploaded) continue;
    const skin = mesh.influences && shape.skin?.joints.length ? shape.skin : null;
    for (const copies of skin ? [null] : groups) {
      instances.push({
        node,
        mesh,
        copies,
        skin,
        morphed: Boolean(mesh.morphTargets?.length),
        pivot: pivotOf(mesh),
        slot: table.allocate(slotCountOf({ copies })),
        rank: instances.length,
        material: materials.acquire(material, mesh),
        mirrored: isCopyMirrored(node, skin, copies?.[0]),
        draw: undefined,
        block: undefined,
        member: 0,
        firstVertex: 0,
        joints: 0,
        morphs: 0,
        bounds: emptyBounds(),
        version: -1,
        revision: 0,
        movedAt: -2,
      });
    }
  }
  return instances;
}
