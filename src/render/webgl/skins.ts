import { Bone, Skeleton } from 'three';
import type { Vec3 } from '../../base/vectors.js';
import type { Skin } from '../../scene/node.js';
import { jointMatricesOf } from '../../scene/pose.js';

/** Takes its matrices ready made, and has no use for its bones but their number. */
class PosedSkeleton extends Skeleton {
  override update(): void {}
}

/** A skin's matrices, shared by every part that it moves. */
export class MirroredSkin {
  readonly skeleton: Skeleton;
  /** From mesh to world space. */
  matrices!: Float64Array;
  /** When a joint last moved. */
  version = -1;

  constructor(private readonly skin: Skin) {
    const bone = new Bone();
    this.skeleton = new PosedSkeleton(skin.joints.map(() => bone)).computeBoneTexture();
  }

  follow(): void {
    const version = this.skin.joints.reduce((last, joint) => Math.max(last, joint.version), 0);
    if (version !== this.version) this.matrices = jointMatricesOf(this.skin);
    this.version = version;
  }

  place(origin: Vec3): void {
    const { matrices, skeleton } = this;
    const out = skeleton.boneMatrices!;
    out.set(matrices);
    for (let at = 12; at < matrices.length; at += 16) {
      for (let axis = 0; axis < 3; axis++) out[at + axis] = matrices[at + axis] - origin[axis];
    }
    skeleton.boneTexture!.needsUpdate = true;
  }

  destroy(): void {
    this.skeleton.dispose();
  }
}
