import type { WarningSink } from '../../base/errors.js';
import type { Vec3 } from '../../base/vectors.js';
import {
  clearBounds,
  emptyBounds,
  includeBounds,
  isEmpty,
  type Bounds,
} from '../../geometry/bounds.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { SceneNode } from '../../scene/node.js';
import type { Scene } from '../../scene/scene.js';
import type { Pending } from '../pending.js';
import { Watch } from '../../base/watch.js';
import { batch } from './batching.js';
import type { Deformer } from './deformer.js';
import { type Draw, isTransparent, type Placement } from './draw.js';
import { Lights } from './lights.js';
import { Materials } from './materials.js';
import { measure, Objects } from './instance-table.js';
import { fetchCodeFor, isDeformed, optionalCode } from './optional-code.js';
import { isCopyMirrored, placeShape } from './instances.js';

/** The origin moves to the content when that is this many times its own size away. */
const DRIFT_LIMIT = 4;

/** A scene's shapes as the GPU holds them, kept in step with the scene. */
export class GpuScene {
  /** Sorted by pipeline. The next three divide them by how they are shaded. */
  draws: Draw[] = [];
  deferred: Draw[] = [];
  forward: Draw[] = [];
  transparent: Draw[] = [];
  lightNodes: SceneNode[] = [];

  /** The GPU's positions are measured from here, which keeps single precision enough. */
  readonly origin: Vec3 = [0, 0, 0];
  /** In world space: of all that is visible, and of the part that framing covers. */
  readonly bounds = emptyBounds();
  readonly framedBounds = emptyBounds();
  hasOutlines = false;
  /** Whether something visible, such as a floor, is left out of framing. */
  hasUnframed = false;

  /** Rises when the draws are made anew. */
  structureVersion = 0;
  /** Rises when any shape moves or is drawn differently. */
  version = 0;
  /** The `version` at which a material's values or images last changed. */
  materialVersion = 0;
  /** Rises when a shape at rest starts to move, and so would leave a ghost in the history. */
  departures = 0;

  readonly objects: Objects;
  readonly materials: Materials;
  readonly poses: StorageTable;
  readonly lights: Lights;
  deformer?: Deformer;

  readonly #resources: ResourceScope;
  readonly #structure = new Watch();
  #placements: Placement[] = [];
  /** Starts with the placements that changed in the last `sync`. Emptying it would free its room. */
  #moved: Placement[] = [];
  #movedCount = 0;
  #poseVersion = -1;
  #round = 0;

  constructor(
    private readonly gpu: Gpu,
    warn: WarningSink,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#resources = new ResourceScope(gpu, onError);
    this.objects = new Objects(gpu);
    this.materials = new Materials(gpu, this.#resources, warn);
    this.lights = new Lights(gpu);
    this.poses = new StorageTable(gpu, 'joints and morph weights');
  }

  /** The framed part, or all that is visible if nothing is framed. */
  get subjectBounds(): Bounds {
    return isEmpty(this.framedBounds) ? this.bounds : this.framedBounds;
  }

  get bytes(): number {
    const tables = this.objects.table.bytes + this.materials.table.bytes + this.poses.bytes;
    return this.#resources.bytes + tables + this.lights.table.bytes;
  }

  /** Follows the scene. `pending` gets what must arrive first, `updates` newer images. */
  sync(scene: Scene, forceForward: boolean, pending: Pending, updates: Pending): void {
    scene.update();
    this.#round++;
    while (this.#movedCount > 0) this.objects.markAtRest(this.#moved[--this.#movedCount]);

    this.#structure.see(scene).see(scene.structureVersion).see(forceForward);
    let rebuild = this.#structure.changed();
    if (!rebuild) {
      const change = this.materials.sync();
      if (change === 'values') this.materialVersion = ++this.version;
      rebuild = change === 'structure';
    }
    const posed = scene.poseVersion !== this.#poseVersion;
    this.#poseVersion = scene.poseVersion;
    if (!rebuild && posed) rebuild = !this.#pose(false);
    if (rebuild) {
      pending.clear();
      updates.clear();
      this.#rebuild(scene, forceForward, pending);
    }
    this.objects.table.upload();
    this.poses.upload();
    this.lights.sync(this.lightNodes, this.origin);
    for (const image of this.materials.images.keys()) {
      (this.materials.canDoWithout(image) ? updates : pending).add(image.loading, true);
    }
  }

  /** Lets go of the scene. The next `sync` starts afresh. */
  release(): void {
    this.#resources.release();
    this.materials.clear();
    this.#adopt([]);
    this.#structure.force();
  }

  destroy(): void {
    this.release();
    for (const table of [this.objects.table, this.materials.table, this.poses, this.lights.table])
      table.destroy();
  }

  #rebuild(scene: Scene, forceForward: boolean, pending: Pending): void {
    const placements: Placement[] = [];
    this.lightNodes = [];
    const holdAgain = (): void => {
      this.materials.clear();
      scene.traverse((node) => {
        if (node.light) this.lightNodes.push(node);
        if (node.shape) placeShape(placements, node, this.materials, forceForward);
      });
      this.materials.commit();
      const draws = batch(this.gpu, this.#resources, placements);
      const variants = draws.map(({ variant }) => variant);
      const fetching = fetchCodeFor(variants);
      pending.add(fetching?.then(() => this.#structure.force()));
      this.#adopt(fetching ? [] : draws);
      if (!fetching && variants.some(isDeformed)) {
        this.deformer ??= new optionalCode.deformer!.Deformer(this.gpu, this.poses, this.origin);
      }
      this.deformer?.allocate(this.draws, this.#resources);
      this.objects.allocate(this.#placements);
    };
    this.gpu.guardMemory(() => this.#resources.renew(holdAgain)).catch(this.onError);
    for (const { geometry } of this.draws) pending.add(geometry.loading, true);
    this.#pose(true);
  }

  #adopt(draws: Draw[]): void {
    this.draws = draws;
    this.transparent = draws.filter(({ variant }) => isTransparent(variant.structure));
    const opaque = draws.filter(({ variant }) => !isTransparent(variant.structure));
    this.deferred = opaque.filter(({ variant }) => !variant.structure.forward);
    this.forward = opaque.filter(({ variant }) => variant.structure.forward);
    this.#placements = draws.flatMap((draw) => draw.placements);
    this.#moved = [];
    this.#movedCount = 0;
    this.structureVersion++;
    this.version++;
  }

  /** Updates what moved. Returns false if a winding turned over, which needs other draws. */
  #pose(everything: boolean): boolean {
    let count = 0;
    this.deformer?.beginRound(this.#poseVersion, everything);
    for (const placement of this.#placements) {
      const { node, skin } = placement;
      const nodeChanged = everything || node.version !== placement.version;
      if (skin || placement.morphed) {
        if (!this.deformer!.pose(placement, nodeChanged)) continue;
      } else if (nodeChanged) measure(placement, placement.mesh.bounds);
      else continue;
      if (isCopyMirrored(node, skin, placement.instances?.[0]) !== placement.mirrored) return false;
      placement.version = node.version;
      if (placement.movedInRound !== this.#round - 1) this.departures++;
      placement.movedInRound = everything ? -1 : this.#round;
      this.#moved[count++] = placement;
    }
    if (count === 0 && !everything) return true;

    this.version++;
    this.#gatherBounds();
    if (this.#followContent()) return this.#pose(true);
    for (let i = 0; i < count; i++) this.objects.write(this.#moved[i], this.origin, !everything);
    if (!everything) this.#movedCount = count;
    return true;
  }

  #gatherBounds(): void {
    clearBounds(this.bounds);
    clearBounds(this.framedBounds);
    this.hasOutlines = this.hasUnframed = false;
    for (const draw of this.draws) {
      clearBounds(draw.bounds);
      for (const { bounds, node } of draw.placements) {
        includeBounds(draw.bounds, bounds);
        if (node.worldFramed) includeBounds(this.framedBounds, bounds);
        else this.hasUnframed ||= node.worldVisible;
        this.hasOutlines ||= node.worldOutlined;
      }
      includeBounds(this.bounds, draw.bounds);
    }
  }

  /** Returns whether the origin moved. */
  #followContent(): boolean {
    const { min, max } = this.subjectBounds;
    const { origin } = this;
    const size = Math.hypot(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    const drift = Math.hypot(min[0] - origin[0], min[1] - origin[1], min[2] - origin[2]);
    if (!(size > 0 && drift > size * DRIFT_LIMIT)) return false;
    for (let axis = 0; axis < 3; axis++) origin[axis] = (min[axis] + max[axis]) / 2;
    return true;
  }
}
