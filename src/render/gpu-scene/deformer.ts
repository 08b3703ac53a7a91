import type { Vec3 } from '../../base/vectors.js';
import { clearBounds, emptyBounds } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { ResourceScope } from '../../gpu/resource-scope.js';
import { idOf } from '../../base/identity.js';
import type { StorageTable } from '../../gpu/storage-table.js';
import type { Skin } from '../../scene/node.js';
import { VERSION } from '../../scene/transform-store.js';
import { DeformedMesh } from './deformed-mesh.js';
import type { Draw, Placement } from './draw.js';
import { boundJoints, writeJoints, type JointSource } from './joint-rows.js';
import { measure } from './instance-table.js';

export { default as shader } from '../../../shaders/gpu-scene/deform.wgsl';

/** A skin's matrices in the pose table, shared by every part that it moves. */
interface SkinPose extends JointSource {
  /** The scene's `poseVersion` when they were last written. */
  version: number;
  round: number;
  changed: boolean;
}

const morphedBounds = emptyBounds();

/** Parts that share their vertices share their deformation too. */
function keyOf({ attributes, influences, morphTargets = [] }: Mesh): string {
  const idsIn = (arrays: object): string =>
    Object.entries(arrays)
      .map(([name, array]) => array && name + idOf(array))
      .join();
  const skin = influences && idsIn({ joints: influences.joints, weights: influences.weights });
  return `deformed ${idOf(attributes.position)} ${skin} ${morphTargets.map(idsIn).join(';')}`;
}

function hasMoved({ pages, offsets, version }: SkinPose): boolean {
  for (let i = 0; i < pages.length; i++) if (pages[i][offsets[i] + VERSION] > version) return true;
  return false;
}

/** Keeps joint matrices and morph weights on the GPU, and bounds the meshes that they deform. */
export class Deformer {
  readonly #skins = new Map<Skin, SkinPose>();
  readonly #meshes = new Map<Placement, DeformedMesh>();
  #round = 0;
  #poseVersion = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly table: StorageTable,
    private readonly origin: Vec3,
  ) {}

  allocate(draws: Draw[], resources: ResourceScope): void {
    this.#skins.clear();
    this.#meshes.clear();
    let rows = 0;
    for (const draw of draws) {
      if (!draw.variant.skinned && !draw.variant.morphed) continue;
      const [{ mesh }] = draw.placements;
      const deformed = resources.hold(keyOf(mesh), () => new DeformedMesh(this.gpu, mesh));
      draw.deformation = deformed.group;
      for (const placement of draw.placements) {
        const { skin, morphed } = placement;
        this.#meshes.set(placement, deformed);
        if (skin && !this.#skins.has(skin)) {
          this.#skins.set(skin, {
            row: rows,
            pages: skin.joints.map(({ numbers }) => numbers),
            offsets: Uint16Array.from(skin.joints, ({ offset }) => offset),
            inverseBindMatrices: skin.inverseBindMatrices,
            version: -1,
            round: -1,
            changed: true,
          });
          rows += skin.joints.length * 3;
        }
        if (skin) placement.joints = this.#skins.get(skin)!.row;
        placement.morphs = rows;
        if (morphed) rows += deformed.morphReaches.length + 1;
      }
    }
    this.table.reserve(rows * 4);
  }

  /** Starts a round of `pose` calls. With `everything`, each skin is written anew. */
  beginRound(poseVersion: number, everything: boolean): void {
    this.#poseVersion = poseVersion;
    this.#round++;
    if (everything) for (const pose of this.#skins.values()) pose.version = -1;
  }

  /** Brings a placement's pose and bounds up to date. Returns whether they changed. */
  pose(placement: Placement, nodeChanged: boolean): boolean {
    const { skin, node, mesh } = placement;
    const jointsChanged = skin !== null && this.#poseSkin(skin);
    if (!jointsChanged && !nodeChanged) return false;
    const deformed = this.#meshes.get(placement)!;
    const reach = placement.morphed ? this.#writeMorphs(placement, deformed) : 0;
    if (skin) {
      if (!node.worldVisible) clearBounds(placement.bounds);
      else boundJoints(placement, this.table.floats, deformed.jointSpheres, reach, this.origin);
    } else {
      for (let axis = 0; axis < 3; axis++) {
        morphedBounds.min[axis] = mesh.bounds.min[axis] - reach;
        morphedBounds.max[axis] = mesh.bounds.max[axis] + reach;
      }
      measure(placement, morphedBounds);
    }
    return true;
  }

  #poseSkin(skin: Skin): boolean {
    const pose = this.#skins.get(skin)!;
    if (pose.round === this.#round) return pose.changed;
    pose.round = this.#round;
    pose.changed = hasMoved(pose);
    if (!pose.changed) return false;
    pose.version = this.#poseVersion;

    writeJoints(this.table.floats, pose, this.origin);
    this.table.touch(pose.row * 4, skin.joints.length * 12);
    return true;
  }

  /** Returns how far the weights can move a vertex. */
  #writeMorphs({ node, morphs }: Placement, { morphReaches }: DeformedMesh): number {
    const { floats } = this.table;
    let count = 0;
    let reach = 0;
    for (let target = 0; target < morphReaches.length; target++) {
      const weight = node.morphWeights[target];
      if (!weight) continue;
      count++;
      floats[(morphs + count) * 4] = target;
      floats[(morphs + count) * 4 + 1] = weight;
      reach += Math.abs(weight) * morphReaches[target];
    }
    floats[morphs * 4] = count;
    this.table.touch(morphs * 4, (count + 1) * 4);
    return reach;
  }
}
