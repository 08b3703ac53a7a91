import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import { cornerCountOf } from '../../geometry/mesh.js';
import type { Part, SceneNode, Skin } from '../../scene/node.js';
import { copyCountOf, skinOf } from '../../scene/pose.js';
import { type Copy, traitsOf } from './drawable.js';
import { isGlass } from './materials.js';

/** Fewer copies are not worth a shader of their own. */
const FEWEST_INSTANCES = 8;

/** The copies of a part that one draw takes. */
export interface Batch {
  part: Part;
  copies: Copy[];
  skin?: Skin;
}

/** Each node has its own pose, and three sorts what is transparent by objects. */
export function staysWithItsNode({ mesh, material }: Part): boolean {
  const deformed = Boolean(mesh.influences ?? mesh.morphTargets?.length);
  return deformed || material.alphaMode === 'blend' || isGlass(material);
}

/** All the parts at and below `root`, hidden ones too, in the order of the tree. */
export function batchesOf(root: SceneNode): Batch[] {
  const batches = new Map<string, Batch>();
  root.traverse((node) => {
    for (const part of node.shape?.parts ?? []) {
      if (cornerCountOf(part.mesh) === 0) continue;
      const key = `${idOf(part.mesh)} ${idOf(part.material)} ${staysWithItsNode(part) && idOf(node)}`;
      const skin = node.shape!.skin?.joints.length ? skinOf(node, part) : undefined;
      for (let index = 0; index < copyCountOf(node, part); index++) {
        const copy = { node, copy: index };
        const batch = entryOf(batches, `${key} ${traitsOf(copy)}`, () => ({
          part,
          skin,
          copies: [],
        }));
        batch.copies.push(copy);
      }
    }
  });
  return [...batches.values()].flatMap((batch) =>
    batch.copies.length >= FEWEST_INSTANCES && !batch.skin
      ? batch
      : batch.copies.map((copy) => ({ ...batch, copies: [copy] })),
  );
}
