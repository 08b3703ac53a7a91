import { entryOf } from '../../base/maps.js';
import { emptyBounds } from '../../geometry/bounds.js';
import { type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import { holdGeometry, isReleased } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { ResourceScope } from '../../gpu/resource-scope.js';
import { idOf } from '../../base/identity.js';
import { attributeSetOf } from '../../gpu/vertex-layout.js';
import { isFlat, splitIntoClusters } from './clusters.js';
import { type Draw, isTransparent, objectCountOf, type Placement, type Variant } from './draw.js';
import type { MaterialBinding } from './materials.js';

// Turns placements into few draws. Each vertex of a merged draw still reads its own object's
// transform, material and visibility, so moving, recolouring or hiding a part rebuilds nothing.

/** Counting every copy, a mesh with more vertices than this is worth a draw of its own. */
const SMALL_MESH = 4096;
/** Fewer small meshes than this are not worth a second copy in memory. */
const FEWEST_TO_MERGE = 16;

const TOPOLOGIES = ['triangles', 'lines', 'points'];

const newMap = <Key, Value>(): Map<Key, Value> => new Map();
const newList = (): Placement[] => [];

/** Placements that one pipeline and one set of textures can draw, by mesh. */
function groupCompatible(placements: Placement[]): Map<Mesh, Placement[]>[] {
  const groups = new Map<MaterialBinding, Map<number, Map<Mesh, Placement[]>>>();
  for (const placement of placements) {
    const { mesh, material, mirrored, skin, morphed } = placement;
    const state =
      (attributeSetOf(mesh) << 5) |
      (TOPOLOGIES.indexOf(mesh.topology) << 3) |
      (Number(mirrored) << 2) |
      (Number(morphed) << 1) |
      Number(skin !== null);
    const byState = entryOf(groups, material.binding, newMap<number, Map<Mesh, Placement[]>>);
    const byMesh = entryOf(byState, state, newMap<Mesh, Placement[]>);
    entryOf(byMesh, mesh, newList).push(placement);
  }
  return [...groups.values()].flatMap((byState) => [...byState.values()]);
}

function isSmall(mesh: Mesh, copies: Placement[]): boolean {
  return (
    vertexCountOf(mesh) * copies.length <= SMALL_MESH &&
    !isReleased(mesh) &&
    copies.every(({ instances, skin, morphed }) => !instances && !skin && !morphed)
  );
}

/** The draws come sorted by pipeline, then by textures. */
export function batch(gpu: Gpu, resources: ResourceScope, placements: Placement[]): Draw[] {
  const draws: Draw[] = [];
  const variants = new Map<string, Variant>();

  function addDraw(members: Placement[], merged: boolean): void {
    const [{ mesh, material, mirrored, skin, morphed }] = members;
    const { binding } = material;
    const asEdges = binding.structure.wireframe && mesh.topology === 'triangles';
    const state = {
      attributes: attributeSetOf(mesh),
      topology: asEdges ? 'lines' : mesh.topology,
      merged,
      mirrored,
      skinned: skin !== null,
      morphed,
    } as const;
    const key = `${idOf(binding.structure)} ${Object.values(state)}`;
    const meshes = merged ? members.map((member) => member.mesh) : [mesh];
    draws.push({
      variant: entryOf(variants, key, () => ({ structure: binding.structure, ...state })),
      binding,
      geometry: holdGeometry(gpu, resources, meshes, asEdges),
      placements: members,
      instanceCount: merged ? 1 : members.reduce((sum, member) => sum + objectCountOf(member), 0),
      deformation: undefined,
      bounds: emptyBounds(),
      keepsOrder: !merged || members.some(isFlat),
      distance: 0,
    });
  }

  for (const byMesh of groupCompatible(placements)) {
    const small: Placement[][] = [];
    for (const [mesh, copies] of byMesh) {
      // Each transparent placement is sorted by itself.
      if (isTransparent(copies[0].material.binding.structure)) {
        for (const copy of copies) addDraw([copy], false);
      } else if (isSmall(mesh, copies)) small.push(copies);
      else addDraw(copies, false);
    }
    if (small.length < FEWEST_TO_MERGE) for (const copies of small) addDraw(copies, false);
    else
      for (const members of splitIntoClusters(small.flat())) addDraw(members, members.length > 1);
  }

  return draws.sort(
    (a, b) => idOf(a.variant) - idOf(b.variant) || idOf(a.binding) - idOf(b.binding),
  );
}
