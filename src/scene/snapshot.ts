import { mat4 } from 'gl-matrix';
import { identityMatrix, type Matrix, type Vec3 } from '../base/vectors.js';
import { cornerCountOf, type Mesh } from '../geometry/mesh.js';
import type { Part, SceneNode } from './node.js';
import { poseOf, type Pose } from './pose.js';

/** A visible part with triangles, as it stood at one moment. */
export interface PlacedPart {
  node: SceneNode;
  part: Part;
  /** Leaves `instances` out. */
  pose: Pose;
  instances: Float32Array | undefined;
}

/** What later changes to the scene leave alone, so that slow work sees one pose throughout. */
export type Snapshot = readonly PlacedPart[];

export function triangleCountOf(mesh: Mesh): number {
  return mesh.topology === 'triangles' ? Math.floor(cornerCountOf(mesh) / 3) : 0;
}

/** Whether the pose turns counter-clockwise triangles clockwise. A skin goes by its first joint. */
export function isMirrored({ matrices }: Pose): boolean {
  return mat4.determinant(matrices as unknown as Matrix) < 0;
}

/** A pose that places vertices relative to `origin`, where 32-bit floats can hold them. */
export function relativeTo(origin: Readonly<Vec3>, pose: Pose): Pose {
  const matrices = pose.matrices.slice();
  for (let at = 12; at < matrices.length; at += 16) {
    for (let axis = 0; axis < 3; axis++) matrices[at + axis] -= origin[axis];
  }
  return { ...pose, matrices };
}

/** Scaling to nothing is how many files hide a part. */
function hasExtent({ matrices }: Pose): boolean {
  return matrices.some((value, i) => value !== 0 && i % 16 < 12);
}

export function takeSnapshot(root: SceneNode, framedOnly = false): Snapshot {
  const snapshot: PlacedPart[] = [];
  root.update();
  root.traverse((node) => {
    if (!node.worldVisible || (framedOnly && !node.framed)) return false;
    for (const part of node.shape?.parts ?? []) {
      if (triangleCountOf(part.mesh) === 0) continue;
      const pose = poseOf(node, part);
      const instances = pose.skinned ? undefined : node.shape?.instances;
      if (instances) pose.matrices.set(node.worldMatrix);
      if (hasExtent(pose)) snapshot.push({ node, part, pose, instances });
    }
  });
  return snapshot;
}

function isSameShape(a: PlacedPart, b: PlacedPart): boolean {
  return (
    a.part.mesh === b.part.mesh &&
    a.instances === b.instances &&
    a.pose.matrices.length === b.pose.matrices.length &&
    a.pose.morphs.length === b.pose.morphs.length &&
    a.pose.morphs.every(
      ({ offsets, weight }, i) =>
        offsets === b.pose.morphs[i].offsets && weight === b.pose.morphs[i].weight,
    )
  );
}

/** Whether both hold the same triangles in the same places, whatever their materials. */
export function isSameGeometry(a: Snapshot, b: Snapshot): boolean {
  return (
    a.length === b.length &&
    a.every(
      (placed, i) =>
        isSameShape(placed, b[i]) &&
        placed.pose.matrices.every((value, k) => Object.is(value, b[i].pose.matrices[k])),
    )
  );
}

/** The one matrix that takes all of `before` to `after`, or null if parts changed in other ways. */
export function motionBetween(before: Snapshot, after: Snapshot): Matrix | null {
  if (before.length !== after.length || before.length === 0) return null;
  const matrixOf = ({ pose }: PlacedPart, at = 0): Matrix =>
    pose.matrices.subarray(at, at + 16) as unknown as Matrix;
  const motion = identityMatrix();
  if (!mat4.invert(motion, matrixOf(before[0]))) return null;
  mat4.multiply(motion, matrixOf(after[0]), motion);

  const moved = identityMatrix();
  const follows = (placed: PlacedPart, i: number): boolean => {
    for (let at = 0; at < placed.pose.matrices.length; at += 16) {
      mat4.multiply(moved, motion, matrixOf(placed, at));
      const actual = matrixOf(after[i], at);
      const tolerance = 1e-10 * mat4.frob(actual);
      if (!moved.every((value, k) => Math.abs(value - actual[k]) <= tolerance)) return false;
    }
    return true;
  };
  return before.every((placed, i) => isSameShape(placed, after[i]) && follows(placed, i))
    ? motion
    : null;
}
