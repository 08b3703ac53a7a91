import { idOf } from '../../base/identity.js';
import { entryOf } from '../../base/maps.js';
import { type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import { holdGeometry } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { attributeSetOf } from '../../gpu/vertex-layout.js';
import { CLUSTER_VERTICES, halvesByOrder, isFlat, splitIntoClusters } from './clusters.js';
import { type Draw, type Instance, isGlass, type Variant } from './draw.js';
import { DrawLists, MOST_EDITS } from './draw-lists.js';
import { inTreeOrder, placeIn, sortDraws } from './draw-order.js';
import { emptySummary, enterBlock, leaveBlock } from './scene-bounds.js';

/** Counting every copy, a mesh with more vertices than this is worth a draw of its own. */
const SMALL_MESH = 4096;
/** Fewer small meshes than this are not worth merging. */
const FEWEST_TO_MERGE = 16;

const TOPOLOGIES = ['triangles', 'lines', 'points', 'ribbons'];

/** The draws that share a pipeline and a set of textures. */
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
  return material.binding.id * 2 ** 31 + state;
}

/** It stops counting once there are `enough`. */
function verticesOf(meshes: Mesh[], enough = Infinity): number {
  let sum = 0;
  for (let i = 0; i < meshes.length && sum < enough; i++) sum += vertexCountOf(meshes[i]);
  return sum;
}

function isSmall(mesh: Mesh, instances: Instance[]): boolean {
  return (
    vertexCountOf(mesh) * instances.length <= SMALL_MESH &&
    !mesh.onUploaded &&
    instances.every(({ copies, skin, morphed }) => !copies && !skin && !morphed)
  );
}

/** Whether the tree has the instance between the first and the last of a draw's. */
function spans({ instances }: Draw, instance: Instance): boolean {
  return inTreeOrder(instance, instances.at(-1)!) < 0 && inTreeOrder(instances[0], instance) < 0;
}

/** Cuts instances, which are in the tree's order, wherever one of these draws comes between two. */
function runsBetween(draws: Draw[], instances: Instance[]): Instance[][] {
  const cuts = draws.map((draw) => placeIn(instances, draw.instances[0])).sort((a, b) => a - b);
  const runs = [0, ...cuts].map((start, i) => instances.slice(start, cuts[i]));
  return runs.filter((run) => run.length > 0);
}

/**
 * Keeps instances in few draws: those of one mesh are instanced, and small meshes are merged with
 * their neighbours. Each vertex still reads its own slot, so moving, recolouring or hiding a part
 * touches no draw, and adding or removing one touches only its own.
 */
export class Batcher {
  /** Sorted by pipeline, then by textures. */
  draws: Draw[] = [];
  readonly lists: DrawLists;
  /** Instances that wait for `commit` to give them a draw. */
  readonly waiting = new Set<Instance>();

  readonly #groups = new Map<number, Group>();
  /** Every draw, and the key of its group. */
  readonly #keys = new Map<Draw, number>();
  readonly #variants = new Map<string, Variant>();
  /** The instances that have left each draw since `commit`. */
  readonly #leavers = new Map<Draw, Instance[]>();
  /** What `commit` releases at its end. */
  readonly #unwanted: ResourceScope[] = [];

  /** `onJoin` hears of each instance that gets a draw, or another one. */
  constructor(
    private readonly gpu: Gpu,
    private readonly onJoin: (instance: Instance) => void,
  ) {
    this.lists = new DrawLists(gpu, 'draw lists');
  }

  get hasChanges(): boolean {
    return this.waiting.size > 0 || this.#leavers.size > 0;
  }

  add(instance: Instance): void {
    this.waiting.add(instance);
  }

  remove(instance: Instance): void {
    if (instance.draw) {
      entryOf(this.#leavers, instance.draw, () => []).push(instance);
      leaveBlock(instance);
    }
    instance.draw = undefined;
    this.waiting.delete(instance);
  }

  commit(): void {
    try {
      for (const [draw, leavers] of this.#leavers) this.#prune(draw, leavers);
      this.#leavers.clear();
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
    this.draws = sortDraws([...this.#keys.keys()], (draw) => this.#sortsAs(draw));
    this.lists.commit();
  }

  /** A small mesh that has yet to be merged is drawn among the clusters, where it will be later. */
  #sortsAs(draw: Draw): Variant {
    const { variant, meshes, instances } = draw;
    if (variant.merged || !isSmall(meshes[0], instances)) return variant;
    const clusters = this.#groups.get(this.#keys.get(draw)!)?.clusters ?? [];
    return [...clusters].find((cluster) => cluster.variant.merged)?.variant ?? variant;
  }

  /** Takes out the instances that have left. A cluster that is half empty is merged anew. */
  #prune(draw: Draw, leavers: Instance[]): void {
    this.lists.remove(draw, leavers);
    const kept = draw.instances.length;
    if (kept > 0 && !(draw.variant.merged && kept * 2 < draw.meshes.length)) return;
    for (const instance of this.#dissolve(draw)) this.waiting.add(instance);
  }

  #batch(key: number, arrivals: Map<Mesh, Instance[]>): void {
    const [[{ material }]] = arrivals.values();
    if (isGlass(material.binding.structure)) {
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
      else if (!isSmall(mesh, instances)) group.byMesh.set(mesh, this.#create(key, instances));
      else if (arrivals.size > MOST_EDITS || !this.#reseat(group, instances)) small.push(instances);
    }
    if (small.length > 0) this.#merge(key, group, small);
  }

  /** Gives a lone part back its place in the cluster that it left, if the tree still has it there. */
  #reseat({ clusters }: Group, instances: Instance[]): boolean {
    const [instance, second] = instances;
    for (const draw of second ? [] : clusters) {
      if (!spans(draw, instance)) continue;
      const place = placeIn(draw.instances, instance);
      const [before, after] = draw.instances.slice(place - 1, place + 1);
      const member = draw.meshes.indexOf(instance.mesh, before.member + 1);
      if (member < 0 || member >= after.member) continue;
      const skipped = verticesOf(draw.meshes.slice(before.member, member));
      this.#join(draw, instances, member, before.firstVertex + skipped);
      return true;
    }
    return false;
  }

  /** `small` has the instances of each small mesh. While those are few, each gets a draw. */
  #merge(key: number, group: Group, small: Instance[][]): void {
    const clusters = [...group.clusters];
    const arrivals = small.flat();
    const loose = [...group.byMesh.values()].filter((it) => isSmall(it.meshes[0], it.instances));
    // Drawn before or after such a cluster, a part could cover a decal, or be covered as one.
    const entered = clusters.filter(
      (it) => it.keepsOrder && arrivals.some((one) => spans(it, one)),
    );
    const few = small.length + loose.length < FEWEST_TO_MERGE;
    if (few && entered.length === 0) {
      for (const instances of small)
        group.byMesh.set(instances[0].mesh, this.#create(key, instances));
      return;
    }
    // Parts that come a few at a time join the last cluster until it is well filled.
    const sparse = (few ? [] : clusters).filter((it) => {
      const most = it === clusters.at(-1) ? CLUSTER_VERTICES : SMALL_MESH;
      return verticesOf(it.meshes, most) * 2 < most;
    });
    const earlier = [...new Set([...entered, ...sparse, ...loose])];
    const members = earlier.flatMap((draw) => this.#dissolve(draw)).concat(arrivals);
    this.#groups.set(key, group);
    const ordered = [...group.clusters].filter(({ keepsOrder }) => keepsOrder);
    for (const run of runsBetween(ordered, members.sort(inTreeOrder))) {
      // Halves make it cheaper for the next part that comes to this place.
      const halved = few && verticesOf(run.map(({ mesh }) => mesh)) > SMALL_MESH;
      for (const cluster of (halved ? halvesByOrder(run) : [run]).flatMap(splitIntoClusters)) {
        group.clusters.add(this.#create(key, cluster, cluster.length > 1));
      }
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
      blocks: [],
      firstEntry: 0,
      entryCount: 0,
      entryRoom: 0,
      deformation: undefined,
      keepsOrder: !merged || instances.some(isFlat),
      distance: 0,
      ...emptySummary(),
    };
    this.#unwanted.pop();
    this.#keys.set(draw, key);
    this.#join(draw, instances);
    return draw;
  }

  /** In a merged draw, they take the places from that of mesh number `member` on. */
  #join(draw: Draw, instances: Instance[], member = 0, vertices = 0): void {
    for (const instance of instances) {
      instance.draw = draw;
      instance.member = member++;
      instance.firstVertex = vertices;
      if (draw.variant.merged) vertices += vertexCountOf(instance.mesh);
      enterBlock(instance);
      this.onJoin(instance);
    }
    this.lists.insert(draw, instances);
  }

  /** Returns its instances, which have no draw for now. */
  #dissolve(draw: Draw): Instance[] {
    const key = this.#keys.get(draw)!;
    const group = this.#groups.get(key);
    if (group && !group.clusters.delete(draw)) group.byMesh.delete(draw.meshes[0]);
    if (group && group.clusters.size + group.byMesh.size === 0) this.#groups.delete(key);
    this.#keys.delete(draw);
    this.#unwanted.push(draw.resources);
    this.lists.drop(draw);
    for (const instance of draw.instances) instance.draw = instance.block = undefined;
    return draw.instances;
  }
}
