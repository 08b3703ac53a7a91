import type { Sliced } from '../../base/sliced.js';
import { CornerTable } from './corner-table.js';
import { NONE, NORMAL, POSITION } from './corners.js';
import { Face } from './face.js';
import { IndexList } from './index-list.js';
import type { Batch, Polygons } from './polygons.js';

/**
 * Gives normals to the faces that lack them, in each batch that cannot simply be drawn flat, and
 * returns those batches. A smoothing group gets the mean of its faces, weighted by angle.
 */
export function* completeNormals(polygons: Polygons): Sliced<Set<Batch>> {
  const { context, corners, normals, smoothingGroups } = polygons;
  const face = new Face(polygons);
  const shaded = new Set<Batch>();
  const unfinished: Batch[] = [];
  for (const { batches } of polygons.groups) {
    for (const batch of batches.values()) {
      if (batch.topology !== 'triangles') continue;
      let wanted = false;
      let lacking = false;
      yield* face.visit(batch, () => {
        if (face.hasNormals) wanted = true;
        else {
          lacking = true;
          wanted ||= smoothingGroups.get(face.index) !== 0;
          // Voided now, since an index past the file's normals would soon name a new one.
          if (face.size > 0) corners.set(face.start, NORMAL, NONE);
        }
      });
      if (wanted) shaded.add(batch);
      if (wanted && lacking) unfinished.push(batch);
    }
  }
  if (unfinished.length === 0) return shaded;

  // For each entry of the table, its smoothing group and its normal.
  const groups = new IndexList(context);
  const shared = new IndexList(context);
  let group = 0;
  const table = new CornerTable(polygons, (entry) => groups.get(entry) === group);
  const addNormal = (): number => {
    for (let axis = 0; axis < 3; axis++) normals.push(0);
    return normals.length / 3 - 1;
  };
  const sharedNormal = (corner: number): number => {
    const entry = table.numberAt(corners.get(corner, POSITION));
    if (entry === shared.length) {
      groups.push(group);
      shared.push(addNormal());
    }
    return shared.get(entry);
  };

  for (const batch of unfinished) {
    yield* face.visit(batch, () => {
      if (face.hasNormals) return;
      face.measure();
      group = smoothingGroups.get(face.index);
      const flat = group === 0 ? addNormal() : undefined;
      for (let i = 0; i < face.size; i++) {
        const normal = flat ?? sharedNormal(face.start + i);
        const weight = group === 0 ? 1 : face.angleAt(i);
        corners.set(face.start + i, NORMAL, normal);
        for (let axis = 0, at = normal * 3; axis < 3; axis++, at++) {
          normals.set(at, normals.get(at) + face.normal[axis] * weight);
        }
      }
    });
  }
  for (const used of [table, groups, shared]) used.release();
  return shaded;
}
