import { entryOf } from '../../base/maps.js';
import type { Mesh } from '../../geometry/mesh.js';
import { isFlat } from '../gpu-scene/clusters.js';
import { type Draw, trianglesIn, type Variant } from '../gpu-scene/draw.js';
import type { MaterialBinding } from '../gpu-scene/materials.js';

/** A bin takes four indirect draws, which are not worth less than this share of `cullingTriangles`. */
const LEAST_IN_BIN = 1 / 128;

function isRigid({ variant, meshes, instances, keepsOrder }: Draw): boolean {
  const { topology, skinned, morphed, merged } = variant;
  // Meshlets are drawn in no order, and a flat mesh may be a decal that depends on it.
  const ordered = merged ? keepsOrder && instances.every(isFlat) : isFlat(instances[0]);
  return topology === 'triangles' && !skinned && !morphed && !meshes[0].onUploaded && !ordered;
}

/** The draws that meshlets can take the place of, and gain by it. */
export function candidatesAmong(draws: Draw[], cullingTriangles: number): Draw[] {
  const bins = new Map<Variant, Map<MaterialBinding, Draw[]>>();
  for (const draw of draws.filter((it) => it.geometry.cornerCount >= 3 && isRigid(it))) {
    const byBinding = entryOf(bins, draw.variant, () => new Map());
    entryOf(byBinding, draw.binding, () => []).push(draw);
  }
  return [...bins.values()]
    .flatMap((byBinding) => [...byBinding.values()])
    .filter((bin) => trianglesIn(bin) >= cullingTriangles * LEAST_IN_BIN)
    .flat();
}

export function meshesIn(draws: Draw[]): Mesh[] {
  return [...new Set(draws.flatMap(({ meshes }) => meshes))];
}
