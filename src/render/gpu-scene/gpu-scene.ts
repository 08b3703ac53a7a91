import type { WarningSink } from '../../base/errors.js';
import { nextTask, TimeSlicer } from '../../base/time-slicer.js';
import type { Vec3 } from '../../base/vectors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { bytesIn } from '../../gpu/resource-scope.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { SceneNode } from '../../scene/node.js';
import type { Scene } from '../../scene/scene.js';
import { followContent } from '../origin.js';
import type { Pending } from '../pending.js';
import { Batcher } from './batcher.js';
import type { Deformer } from './deformer.js';
import { type Draw, type Instance, isTransparent } from './draw.js';
import { InstanceTable } from './instance-table.js';
import { instancesOf, isCopyMirrored, measure } from './instances.js';
import { Lights } from './lights.js';
import { Materials } from './materials.js';
import { fetchCodeForInstances, optionalCode, splitLargeMeshes } from './optional-code.js';
import { markStale, SceneBounds } from './scene-bounds.js';
import { SceneMirror } from './scene-mirror.js';

/** After more changes than this, whoever follows them had better look at everything. */
const MOST_NOTED = 1024;

/** Instances that change draws in one commit, at least. A cluster stays whole, and keeps its geometry. */
const REBATCHED_AT_ONCE = 256;

const isDeformed = ({ skin, morphed }: Instance): boolean => skin !== null || morphed;

const instancesIn = (draws: Draw[]): Instance[] => draws.flatMap(({ instances }) => instances);

/** A scene as the GPU holds it, for the rasteriser and the tracer alike. `sync` keeps it in step. */
export class GpuScene extends SceneBounds {
  /** Sorted by pipeline. The next three divide them by how they are shaded. */
  draws: Draw[] = [];
  deferred: Draw[] = [];
  forward: Draw[] = [];
  transparent: Draw[] = [];
  lightNodes: SceneNode[] = [];
  /** The GPU's positions are measured from here, which keeps single precision enough. */
  readonly origin: Vec3 = [0, 0, 0];

  /** Rises when anything is added or removed, or goes to another draw. */
  structureVersion = 0;
  /** Rises when any shape moves or is drawn differently. */
  version = 0;
  /** The `version` at which a shape last moved, came or went, and that at which a material last changed. */
  shapeVersion = 0;
  materialVersion = 0;
  /** Rises when a shape at rest starts to move, and so would leave a ghost in the history. */
  departures = 0;
  /** Whether anything has moved in two frames running since the scene was last empty. */
  animated = false;
  /** How many instances have ever left. */
  removals = 0;
  /** A set that is put here gets the instances that come, go or change, until those are too many. */
  changed?: Set<Instance>;

  readonly instances: InstanceTable;
  readonly materials: Materials;
  readonly lights: Lights;
  readonly poses: StorageTable;

  readonly #batcher: Batcher;
  readonly #mirror: SceneMirror;
  #deformer?: Deformer;
  /** Those that had a draw at the last commit. Their joints may be anywhere in the tree. */
  #skinned: Instance[] = [];
  /** Those that have moved since the last frame. Emptying the list would free its room. */
  readonly #moved: (Instance | undefined)[] = [];
  #movedCount = 0;
  /** By the draw that they had: instances whose material may be `outdated`. */
  #unchecked: Instance[][] = [];
  #frameNumber = 0;
  #poseVersion = -1;
  #uncommitted = false;
  #deformedChanged = false;
  #fetching?: Promise<unknown>;
  #pause?: Promise<unknown>;

  constructor(
    private readonly gpu: Gpu,
    warn: WarningSink,
    private readonly onError: (error: unknown) => void,
  ) {
    super();
    this.instances = new InstanceTable(gpu);
    this.materials = new Materials(gpu, warn);
    this.lights = new Lights(gpu);
    this.poses = new StorageTable(gpu, 'joints and morph weights');
    this.#batcher = new Batcher(gpu, (instance) => this.#note(instance));
    this.#mirror = new SceneMirror({
      add: (node) => this.#add(node),
      remove: (instance) => this.#remove(instance),
      move: (instance) => this.#move(instance),
    });
  }

  get drawLists(): StorageTable {
    return this.#batcher.lists;
  }

  /** Whether any instance has moved since the last frame. */
  get moving(): boolean {
    return this.#movedCount > 0;
  }

  get bytes(): number {
    const scopes = [...this.draws, ...this.materials.records].map(({ resources }) => resources);
    return this.#tables.reduce((sum, { bytes }) => sum + bytes, bytesIn(scopes));
  }

  /** Follows the scene. `blocking` gets what must arrive first, and `updates` newer images. */
  sync(scene: Scene, forceForward: boolean, blocking: Pending, updates: Pending): void {
    const { materials } = this;
    scene.update();
    const change = materials.sync(forceForward);
    if (change !== 'none') this.materialVersion = ++this.version;
    const restructured = !this.#mirror.isCurrent(scene);
    // What a fetch was for may have left.
    if (restructured || change === 'structure') this.#fetching = undefined;
    if (restructured) {
      this.#mirror.follow(scene);
      this.lightNodes = this.#mirror.lightNodes;
      this.#uncommitted = true;
    }
    if (change === 'structure') {
      const lists = [this.#batcher.waiting, ...this.draws.map(({ instances }) => instances)];
      this.#unchecked = lists.map((list) => [...list]).reverse();
    }
    this.#rebatchSome();
    if (restructured || scene.poseVersion !== this.#poseVersion)
      this.#followMoves(scene.poseVersion);

    if ((this.#uncommitted || this.#batcher.hasChanges) && this.#hasCode(blocking)) {
      blocking.clear();
      updates.clear();
      this.gpu.guardMemory(() => this.#commitSlice(blocking)).catch(this.onError);
      for (const { geometry } of this.draws) blocking.add(geometry.loading, true);
    } else if (this.stale) this.#finishMoves();
    if (this.#unchecked.length > 0 && !this.#fetching) {
      blocking.add((this.#pause ??= nextTask().then(() => (this.#pause = undefined))));
    }
    this.instances.current.upload();
    this.poses.upload();
    this.lights.sync(this.lightNodes, this.origin, blocking);
    for (const image of materials.images.keys()) {
      (materials.canDoWithout(image) ? updates : blocking).add(image.loading, true);
    }
  }

  /** Call once a frame has been recorded. What it drew becomes the previous transforms. */
  endFrame(): void {
    this.#frameNumber++;
    while (this.#movedCount > 0) {
      const instance = this.#moved[--this.#movedCount]!;
      this.#moved[this.#movedCount] = undefined;
      if (instance.draw) this.instances.markAtRest(instance);
    }
  }

  /** Lets go of the scene. The next `sync` starts afresh. */
  release(): void {
    this.#mirror.clear();
    this.lightNodes = [];
    this.#unchecked = [];
    this.#commit();
  }

  destroy(): void {
    this.release();
    for (const table of this.#tables) table.destroy();
  }

  get #tables(): StorageTable[] {
    const { instances, materials, lights } = this;
    return [
      instances.current,
      instances.previous,
      materials.table,
      lights.table,
      this.poses,
      this.drawLists,
    ];
  }

  #add(node: SceneNode): Instance[] {
    const added = instancesOf(node, this.instances, this.materials);
    for (const instance of added) this.#batcher.add(instance);
    return added;
  }

  #remove(instance: Instance): void {
    this.#deformedChanged ||= isDeformed(instance);
    this.removals++;
    this.#note(instance);
    this.#batcher.remove(instance);
    this.instances.free(instance);
    this.materials.release(instance.material);
  }

  /** For an instance whose material or winding needs another draw. It keeps its slots. */
  #rebatch(instance: Instance): void {
    const { node, mesh, skin, copies, material } = instance;
    this.#batcher.remove(instance);
    instance.material = this.materials.acquire(material.material, mesh);
    instance.mirrored = isCopyMirrored(node, skin, copies?.[0]);
    this.materials.release(material);
    this.#batcher.add(instance);
  }

  /** Returns whether any instance has left its draw. */
  #rebatchSome(): boolean {
    const { waiting } = this.#batcher;
    let count = 0;
    while (count < REBATCHED_AT_ONCE && this.#unchecked.length > 0 && !this.#pause) {
      for (const instance of this.#unchecked.pop()!) {
        if (!instance.material.outdated || !(instance.draw ?? waiting.has(instance))) continue;
        this.#rebatch(instance);
        count++;
      }
    }
    return count > 0;
  }

  /** When many parts change draws, frames wait while that is done over several tasks. */
  #commitSlice(blocking: Pending): void {
    const slicer = new TimeSlicer();
    do this.#commit();
    while (!slicer.due && this.#rebatchSome() && this.#hasCode(blocking));
  }

  #hasCode(blocking: Pending): boolean {
    const forget = (): void => (this.#fetching = undefined);
    const { waiting } = this.#batcher;
    this.#fetching ??= (
      fetchCodeForInstances(waiting) ?? splitLargeMeshes(this.gpu, waiting)
    )?.finally(forget);
    blocking.add(this.#fetching);
    return !this.#fetching;
  }

  /** Gives each waiting instance its draw, and writes its slots. */
  #commit(): void {
    const arrivals = [...this.#batcher.waiting];
    // They may have moved while their code was on its way.
    for (const it of arrivals) it.mirrored = isCopyMirrored(it.node, it.skin, it.copies?.[0]);
    this.#batcher.commit();
    this.materials.commit();
    this.instances.fit();
    this.#adopt(this.#batcher.draws);

    let written = arrivals;
    if (this.#deformedChanged || arrivals.some(isDeformed)) {
      const deformed = instancesIn(
        this.draws.filter(({ variant }) => variant.skinned || variant.morphed),
      );
      this.#skinned = deformed.filter(({ skin }) => skin);
      if (deformed.length > 0) {
        this.#deformer ??= new optionalCode.deformer!.Deformer(this.gpu, this.poses, this.origin);
      }
      this.#deformer?.allocate(deformed);
      written = [...arrivals.filter((instance) => !isDeformed(instance)), ...deformed];
    }
    this.#uncommitted = this.#deformedChanged = false;
    this.#writeAtRest(written);
    this.#finishMoves();
  }

  #adopt(draws: Draw[]): void {
    this.draws = draws;
    this.transparent = draws.filter(({ variant }) => isTransparent(variant.structure));
    const opaque = draws.filter(({ variant }) => !isTransparent(variant.structure));
    this.deferred = opaque.filter(({ variant }) => !variant.structure.forward);
    this.forward = opaque.filter(({ variant }) => variant.structure.forward);
    this.animated &&= draws.length > 0;
    this.structureVersion++;
  }

  #followMoves(poseVersion: number): void {
    this.#poseVersion = poseVersion;
    this.#deformer?.beginRound(poseVersion, this.#frameNumber, false);
    this.#mirror.followMoves();
    for (const instance of this.#skinned) this.#move(instance);
  }

  #move(instance: Instance): void {
    const now = this.#frameNumber;
    const { node, skin, draw } = instance;
    if (!draw || !this.#pose(instance, node.version !== instance.version)) return;
    if (isCopyMirrored(node, skin, instance.copies?.[0]) !== instance.mirrored) {
      return this.#rebatch(instance);
    }
    if (instance.movedAt !== now) {
      if (instance.movedAt === now - 1) this.animated = true;
      else this.departures++;
      instance.movedAt = now;
      this.instances.keepPrevious(instance);
      this.#moved[this.#movedCount++] = instance;
    }
    this.instances.write(instance, this.origin, true);
    this.#markChanged(instance);
  }

  /** Brings an instance's joints, morphs and bounds up to date. Returns whether it has changed. */
  #pose(instance: Instance, nodeChanged: boolean): boolean {
    if (isDeformed(instance)) return this.#deformer!.pose(instance, nodeChanged);
    if (nodeChanged) measure(instance, instance.mesh.bounds);
    return nodeChanged;
  }

  #writeAtRest(instances: Instance[]): void {
    this.#deformer?.beginRound(this.#poseVersion, this.#frameNumber, true);
    for (const instance of instances) {
      if (!instance.draw) continue;
      this.#pose(instance, true);
      this.instances.write(instance, this.origin, false);
      this.#markChanged(instance);
    }
  }

  #markChanged(instance: Instance): void {
    this.stale = true;
    markStale(instance);
    this.#note(instance);
  }

  #note(instance: Instance): void {
    if (this.changed && this.changed.add(instance).size > MOST_NOTED) this.changed = undefined;
  }

  #finishMoves(): void {
    this.shapeVersion = ++this.version;
    this.gatherBounds(this.draws);
    if (followContent(this.origin, this.subjectBounds)) {
      this.#writeAtRest(instancesIn(this.draws));
      // A skin's bounds were worked out in single precision, from the old origin.
      this.gatherBounds(this.draws);
    }
  }
}
