import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import { emptyBounds } from '../../geometry/bounds.js';
import { type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import { holdGeometry } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { StorageTable } from '../../gpu/storage-table.js';
import { attributeSetOf } from '../../gpu/vertex-layout.js';
import { CLUSTER_VERTICES, isFlat, splitIntoClusters } from './clusters.js';
import { type Draw, type Instance, isTransparent, slotCountOf, type Variant } from './draw.js';
import { inTreeOrder, sortDraws } from './draw-order.js';

/** Counting every copy, a mesh with more vertices than this is worth a draw of its own. */
const SMALL_MESH = 4096;
/** Fewer small meshes than this are not worth merging. */
const FEWEST_TO_MERGE = 16;

const TOPOLOGIES = ['triangles', 'lines', 'points'];

/** The opaque draws that share a pipeline and a set of textures. */
interface Group {
  byMesh: Map<Mesh, Draw>;
  clusters: Set<Draw>;
}

/** Equal for instances that one pipeline and one set of textures can draw. */
function groupKeyOf({ mesh, material, mirrored, skin, morphed }: Instance): number {
  const state =
    (attributeSetOf(mesh) << 5) |
    (TOPOLOGIES.indexOf(mesh.topology) << 3) |
    (Number(mirrored) << 2) |
    (Number(morphed) << 1) |
    Number(skin !== null);
  return material.binding.id * 2 ** 20 + state;
}

function verticesOf(meshes: Mesh[]): number {
  return meshes.reduce((sum, mesh) => sum + vertexCountOf(mesh), 0);
}

function isSmall(mesh: Mesh, instances: Instance[]): boolean {
  return (
    vertexCountOf(mesh) * instances.length <= SMALL_MESH &&
    !mesh.onUploaded &&
    instances.every(({ copies, skin, morphed }) => !copies && !skin && !morphed)
  );
}

/**
 * Keeps instances in few draws: those of one mesh are instanced, and small meshes are merged with
 * their neighbours. Each vertex still reads its own slot, so moving, recolouring or hiding a part
 * touches no draw, and adding or removing one touches only its own.
 */
export class Batcher {
  /** Sorted by pipeline, then by textures. */
  draws: Draw[] = [];
  /** Each draw's slots. An entry of 0 hides a merged mesh that has left. */
  readonly lists: StorageTable;
  /** Instances that wait for `commit` to give them a draw. */
  readonly waiting = new Set<Instance>();

  readonly #groups = new Map<number, Group>();
  /** Every draw, and the key of its group. */
  readonly #keys = new Map<Draw, number>();
  readonly #variants = new Map<string, Variant>();
  readonly #changed = new Set<Draw>();
  /** What `commit` releases at its end. */
  readonly #unwanted: ResourceScope[] = [];

  constructor(private readonly gpu: Gpu) {
    this.lists = new StorageTable(gpu, 'draw lists');
  }

  get hasChanges(): boolean {
    return this.waiting.size > 0 || this.#changed.size > 0;
  }

  add(instance: Instance): void {
    this.waiting.add(instance);
  }

  remove(instance: Instance): void {
    if (instance.draw) this.#changed.add(instance.draw);
    instance.draw = undefined;
    this.waiting.delete(instance);
  }

  /** Returns the draws whose instances have changed. */
  commit(): Draw[] {
    try {
      for (const draw of this.#changed) this.#prune(draw);
      const groups = new Map<number, Map<Mesh, Instance[]>>();
      for (const instance of this.waiting) {
        const byMesh = entryOf(groups, groupKeyOf(instance), () => new Map());
        entryOf(byMesh, instance.mesh, () => []).push(instance);
      }
      this.waiting.clear();
      for (const [key, byMesh] of groups) this.#batch(key, byMesh);
    } finally {
      // Only now, so that geometry which went from one draw to another is not uploaded again.
      for (const resources of this.#unwanted.splice(0)) resources.release();
    }
    this.draws = sortDraws([...this.#keys.keys()]);
    const changed = [...this.#changed];
    this.#changed.clear();
    this.#writeLists(changed);
    return changed;
  }

  /** Takes out the instances that have left. A cluster that is half empty is merged anew. */
  #prune(draw: Draw): void {
    draw.instances = draw.instances.filter((instance) => instance.draw === draw);
    const kept = draw.instances.length;
    if (kept > 0 && !(draw.variant.merged && kept * 2 < draw.meshes.length)) return;
    for (const instance of this.#dissolve(draw)) this.waiting.add(instance);
  }

  #batch(key: number, arrivals: Map<Mesh, Instance[]>): void {
    const [[{ material }]] = arrivals.values();
    if (isTransparent(material.binding.structure)) {
      // Each is sorted by itself.
      for (const instance of [...arrivals.values()].flat()) this.#create(key, [instance]);
      return;
    }
    const group = entryOf(this.#groups, key, () => ({
      byMesh: new Map(),
      clusters: new Set<Draw>(),
    }));
    const small: Instance[][] = [];
    for (const [mesh, instances] of arrivals) {
      const draw = group.byMesh.get(mesh);
      if (draw) this.#join(draw, instances);
      else if (isSmall(mesh, instances)) small.push(instances);
      else group.byMesh.set(mesh, this.#create(key, instances));
    }
    const loose = [...group.byMesh.values()].filter((it) => isSmall(it.meshes[0], it.instances));
    if (small.length === 0 || small.length + loose.length < FEWEST_TO_MERGE) {
      for (const instances of small)
        group.byMesh.set(instances[0].mesh, this.#create(key, instances));
      return;
    }
    // Parts that come a few at a time join the last cluster until it is well filled.
    const last = [...group.clusters]
      .slice(-1)
      .filter((it) => verticesOf(it.meshes) * 2 < CLUSTER_VERTICES);
    const earlier = [...last, ...loose].flatMap((draw) => this.#dissolve(draw));
    this.#groups.set(key, group);
    for (const members of splitIntoClusters([...earlier, ...small.flat()].sort(inTreeOrder))) {
      group.clusters.add(this.#create(key, members, members.length > 1));
    }
  }

  #create(key: number, instances: Instance[], merged = false): Draw {
    const [{ mesh, material, mirrored, skin, morphed }] = instances;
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
    const name = `${idOf(binding.structure)} ${Object.values(state)}`;
    const meshes = merged ? instances.map((member) => member.mesh) : [mesh];
    const resources = new ResourceScope(this.gpu);
    // Until the draw exists, so that a mesh which is refused halfway leaves nothing behind.
    this.#unwanted.push(resources);
    const draw: Draw = {
      variant: entryOf(this.#variants, name, () => ({ structure: binding.structure, ...state })),
      binding,
      meshes,
      geometry: holdGeometry(this.gpu, resources, meshes, asEdges),
      resources,
      instances: [],
      firstEntry: 0,
      entryCount: 0,
      deformation: undefined,
      bounds: emptyBounds(),
      framedBounds: emptyBounds(),
      hasOutlines: false,
      hasUnframed: false,
      keepsOrder: !merged || instances.some(isFlat),
      distance: 0,
    };
    this.#unwanted.pop();
    this.#keys.set(draw, key);
    this.#join(draw, instances);
    return draw;
  }

  #join(draw: Draw, instances: Instance[]): void {
    let vertices = 0;
    instances.forEach((instance, member) => {
      instance.draw = draw;
      instance.member = member;
      instance.firstVertex = vertices;
      if (draw.variant.merged) vertices += vertexCountOf(instance.mesh);
      draw.instances.push(instance);
    });
    this.#changed.add(draw);
  }

  /** Returns its instances, which have no draw for now. */
  #dissolve(draw: Draw): Instance[] {
    const key = this.#keys.get(draw)!;
    const group = this.#groups.get(key);
    if (group && !group.clusters.delete(draw)) group.byMesh.delete(draw.meshes[0]);
    if (group && group.clusters.size + group.byMesh.size === 0) this.#groups.delete(key);
    this.#keys.delete(draw);
    this.#changed.delete(draw);
    this.#unwanted.push(draw.resources);
    this.lists.free(draw.firstEntry, draw.entryCount);
    for (const instance of draw.instances) instance.draw = undefined;
    return draw.instances;
  }

  #writeLists(draws: Draw[]): void {
    const { lists } = this;
    for (const draw of draws) {
      lists.free(draw.firstEntry, draw.entryCount);
      draw.entryCount = draw.variant.merged
        ? draw.meshes.length
        : draw.instances.reduce((sum, instance) => sum + slotCountOf(instance), 0);
      draw.firstEntry = lists.allocate(draw.entryCount);
    }
    lists.fit();
    for (const { variant, instances, firstEntry, entryCount } of draws) {
      const entries = lists.uints.subarray(firstEntry, firstEntry + entryCount).fill(0);
      let at = 0;
      for (const instance of instances.sort(inTreeOrder)) {
        if (variant.merged) at = instance.member;
        for (let copy = 0; copy < slotCountOf(instance); copy++)
          entries[at++] = instance.slot + copy;
      }
      lists.touch(firstEntry, entryCount);
    }
    lists.upload();
  }
}
