import { entryOf } from '../../base/maps.js';
import type { Vec3 } from '../../base/vectors.js';
import { clearBounds, emptyBounds } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import { splitMeshesOf } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { idOf } from '../../base/identity.js';
import type { StorageTable } from '../../gpu/storage-table.js';
import type { Skin } from '../../scene/node.js';
import { VERSION } from '../../scene/transform-store.js';
import { DeformedMesh } from './deformed-mesh.js';
import type { Draw, Instance } from './draw.js';
import { boundJoints, writeJoints, type JointSource } from './joint-rows.js';
import { measure } from './instances.js';

export { default as shader } from '../../../shaders/gpu-scene/deform.wgsl';
export { mostDeformedVertices } from './deformed-mesh.js';

/** A skin's matrices in the pose table, shared by every part that it moves. */
interface SkinPose extends JointSource {
  /** The scene's `poseVersion` when they were last written. */
  version: number;
  round: number;
  changed: boolean;
  /** The frame for which it was last written. */
  writtenAt: number;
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

/**
 * Keeps joint matrices and morph weights on the GPU, and bounds the meshes that they deform. The table
 * has two halves, which each pose takes in turn, so that the last frame's stays for motion vectors.
 */
export class Deformer {
  readonly #skins = new Map<Skin, SkinPose>();
  readonly #meshes = new Map<Instance, DeformedMesh>();
  #round = 0;
  #everything = false;
  #poseVersion = 0;
  #frameNumber = 0;
  /** In rows. */
  #half = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly table: StorageTable,
    private readonly origin: Vec3,
  ) {}

  /** Lays the table out for all the deformed instances. Each must then be posed anew. */
  allocate(instances: Instance[]): void {
    this.#skins.clear();
    this.#meshes.clear();
    const byDraw = new Map<Draw, DeformedMesh>();
    let rows = 0;
    for (const instance of instances) {
      const { skin, morphed, mesh } = instance;
      const draw = instance.draw!;
      const deformed = entryOf(byDraw, draw, () => {
        const pieces = splitMeshesOf(this.gpu).get(mesh)?.pieces;
        const key = pieces ? `deformed pieces ${idOf(mesh)}` : keyOf(mesh);
        return draw.resources.hold(key, () => new DeformedMesh(this.gpu, mesh, pieces));
      });
      draw.deformation = deformed.groups;
      this.#meshes.set(instance, deformed);
      if (skin && !this.#skins.has(skin)) {
        this.#skins.set(skin, {
          row: rows,
          pages: skin.joints.map(({ numbers }) => numbers),
          offsets: Uint16Array.from(skin.joints, ({ offset }) => offset),
          inverseBindMatrices: skin.inverseBindMatrices,
          version: -1,
          round: -1,
          changed: true,
          writtenAt: -1,
        });
        rows += skin.joints.length * 3;
      }
      instance.morphs = rows;
      if (morphed) rows += deformed.morphReaches.length + 1;
    }
    this.#half = rows;
    this.table.reserve(2 * rows * 4);
  }

  /** Starts a round of `pose` calls. With `everything`, each skin that is asked for is written anew. */
  beginRound(poseVersion: number, frameNumber: number, everything: boolean): void {
    this.#poseVersion = poseVersion;
    this.#frameNumber = frameNumber;
    this.#everything = everything;
    this.#round++;
  }

  /** Brings a instance's pose and bounds up to date. Returns whether they changed. */
  pose(instance: Instance, nodeChanged: boolean): boolean {
    const { skin, node, mesh } = instance;
    const joints = skin && this.#poseSkin(skin);
    if (!joints?.changed && !nodeChanged) return false;
    if (joints) instance.joints = joints.row;
    if (instance.morphed && instance.movedAt !== this.#frameNumber)
      instance.morphs = this.#otherHalf(instance.morphs);
    const deformed = this.#meshes.get(instance)!;
    const reach = instance.morphed ? this.#writeMorphs(instance, deformed) : 0;
    if (skin) {
      if (!node.worldVisible) clearBounds(instance.bounds);
      else boundJoints(instance, this.table.floats, deformed.jointSpheres, reach, this.origin);
    } else {
      for (let axis = 0; axis < 3; axis++) {
        morphedBounds.min[axis] = mesh.bounds.min[axis] - reach;
        morphedBounds.max[axis] = mesh.bounds.max[axis] + reach;
      }
      measure(instance, morphedBounds);
    }
    return true;
  }

  #otherHalf(row: number): number {
    return (row + this.#half) % (2 * this.#half);
  }

  #poseSkin(skin: Skin): SkinPose {
    const pose = this.#skins.get(skin)!;
    if (pose.round === this.#round) return pose;
    pose.round = this.#round;
    pose.changed = this.#everything || hasMoved(pose);
    if (!pose.changed) return pose;
    if (pose.writtenAt !== this.#frameNumber) pose.row = this.#otherHalf(pose.row);
    pose.writtenAt = this.#frameNumber;
    pose.version = this.#poseVersion;

    writeJoints(this.table.floats, pose, this.origin);
    this.table.touch(pose.row * 4, skin.joints.length * 12);
    return pose;
  }

  /** Returns how far the weights can move a vertex. */
  #writeMorphs({ node, morphs }: Instance, { morphReaches }: DeformedMesh): number {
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
