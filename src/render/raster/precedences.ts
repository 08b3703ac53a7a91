import { vertexCountOf } from '../../geometry/mesh.js';
import type { StorageTable } from '../../gpu/storage-table.js';
import { type Draw, slotCountOf } from '../gpu-scene/draw.js';
import { inTreeOrder } from '../gpu-scene/draw-order.js';

/** As many as an entry of a fragment list has room for. */
const LEVELS = 16;

/**
 * Of blended faces in one plane, the later in the tree or in its mesh is on top. So the levels are
 * dealt out along the tree, and each slot's share of them along its vertices.
 */
export function writePrecedences(table: StorageTable, draws: Draw[]): void {
  const instances = draws.flatMap((draw) => draw.instances).sort(inTreeOrder);
  const share = LEVELS / instances.reduce((sum, instance) => sum + slotCountOf(instance), 0);
  const end = instances.reduce((most, it) => Math.max(most, it.slot + slotCountOf(it)), 0);
  table.reserve(end * 2);
  let rank = 0;
  for (const instance of instances) {
    const step = share / vertexCountOf(instance.mesh);
    for (let copy = 0; copy < slotCountOf(instance); copy++) {
      const at = (instance.slot + copy) * 2;
      table.floats[at] = rank++ * share - (instance.firstVertex - 0.5) * step;
      table.floats[at + 1] = step;
    }
  }
  table.touch(0, end * 2);
  table.upload();
}
