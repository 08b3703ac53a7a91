import type { Vec3 } from '../../base/vectors.js';
import { clearBounds, emptyBounds } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Holdings } from '../../gpu/holdings.js';
import { idOf } from '../../gpu/identity.js';
import type { StorageTable } from '../../gpu/storage-table.js';
import type { Skin } from '../../scene/node.js';
import { DeformedMesh } from './deformed-mesh.js';
import type { Draw, Placement } from './draw.js';
import { measure } from './objects.js';

export { default as shader } from '../../../shaders/mesh/deform.wgsl';

/** A skin's matrices in the pose table, shared by every part that it moves. */
interface SkinPose {
  row: number;
  /** Where each joint's numbers are, which spares a visit to its node. */
  pages: Float64Array[];
  offsets: Int32Array;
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

/** Writes the three rows of world × inverse bind matrix, less the origin. */
function writeJoint(
  out: Float32Array,
  at: number,
  world: Float64Array,
  offset: number,
  bind: Float32Array,
  from: number,
  origin: Vec3,
): void {
  for (let row = 0; row < 3; row++) {
    const x = world[offset + row];
    const y = world[offset + 4 + row];
    const z = world[offset + 8 + row];
    const w = world[offset + 12 + row] - origin[row];
    out[at + row * 4] = x * bind[from] + y * bind[from + 1] + z * bind[from + 2];
    out[at + row * 4 + 1] = x * bind[from + 4] + y * bind[from + 5] + z * bind[from + 6];
    out[at + row * 4 + 2] = x * bind[from + 8] + y * bind[from + 9] + z * bind[from + 10];
    out[at + row * 4 + 3] = x * bind[from + 12] + y * bind[from + 13] + z * bind[from + 14] + w;
  }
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

  allocate(draws: Draw[], holdings: Holdings): void {
    this.#skins.clear();
    this.#meshes.clear();
    let rows = 0;
    for (const draw of draws) {
      if (!draw.variant.skinned && !draw.variant.morphed) continue;
      const [{ mesh }] = draw.placements;
      const deformed = holdings.hold(keyOf(mesh), () => new DeformedMesh(this.gpu, mesh));
      draw.deformation = deformed.group;
      for (const placement of draw.placements) {
        const { skin, morphed } = placement;
        this.#meshes.set(placement, deformed);
        if (skin && !this.#skins.has(skin)) {
          this.#skins.set(skin, {
            row: rows,
            pages: skin.joints.map(({ numbers }) => numbers),
            offsets: Int32Array.from(skin.joints, ({ offset }) => offset),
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
      clearBounds(placement.bounds);
      if (node.worldVisible) this.#measureSkinned(placement, deformed, reach);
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
    const { joints, inverseBindMatrices: bind } = skin;
    let unchanged = 0;
    while (unchanged < joints.length && joints[unchanged].version <= pose.version) unchanged++;
    pose.round = this.#round;
    pose.changed = unchanged < joints.length;
    if (!pose.changed) return false;
    pose.version = this.#poseVersion;

    const { floats } = this.table;
    for (let i = 0; i < joints.length; i++) {
      writeJoint(
        floats,
        pose.row * 4 + i * 12,
        pose.pages[i],
        pose.offsets[i],
        bind,
        i * 16,
        this.origin,
      );
    }
    this.table.touch(pose.row * 4, joints.length * 12);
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

  /** A skinned vertex is a blend of points in its joints' spheres, so their box holds it. */
  #measureSkinned(placement: Placement, { jointSpheres }: DeformedMesh, reach: number): void {
    const { floats } = this.table;
    const { min, max } = placement.bounds;
    const count = Math.min(jointSpheres.length / 4, placement.skin!.joints.length);
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let joint = 0; joint < count; joint++) {
        const s = joint * 4;
        if (jointSpheres[s + 3] < 0) continue;
        const at = (placement.joints + joint * 3 + axis) * 4;
        const x = floats[at];
        const y = floats[at + 1];
        const z = floats[at + 2];
        const centre =
          x * jointSpheres[s] + y * jointSpheres[s + 1] + z * jointSpheres[s + 2] + floats[at + 3];
        const radius = (jointSpheres[s + 3] + reach) * Math.sqrt(x * x + y * y + z * z);
        if (centre - radius < low) low = centre - radius;
        if (centre + radius > high) high = centre + radius;
      }
      min[axis] = low + this.origin[axis];
      max[axis] = high + this.origin[axis];
    }
  }
}
