import { mat4 } from 'gl-matrix';
import { identityMatrix, type Matrix } from '../base/vectors.js';
import { triangleCountOf } from '../geometry/mesh.js';
import type { Part, SceneNode } from './node.js';
import { isMorphed, poseOf, skinOf, type PlainPose, type Pose } from './pose.js';

/** A visible part with triangles, as it stood at one moment. */
export interface PlacedPart {
  node: SceneNode;
  part: Part;
  /** Leaves `instances` out. */
  pose: PlainPose;
  instances: Float32Array | undefined;
}

/** What later changes to the scene leave alone, so that slow work sees one pose throughout. */
export type Snapshot = readonly PlacedPart[];

const NO_MORPHS: Pose['morphs'] = [];

function place(node: SceneNode, part: Part): PlacedPart {
  const skinned = Boolean(skinOf(node, part));
  const deformed = skinned || isMorphed(node, part) ? poseOf(node, part) : undefined;
  const matrices = skinned ? Array.from(deformed!.matrices) : [...node.worldMatrix];
  const pose = { skinned, matrices, morphs: deformed?.morphs ?? NO_MORPHS };
  return { node, part, pose, instances: skinned ? undefined : node.shape?.instances };
}

/** Scaling to nothing is how many files hide a part. */
function hasExtent({ pose }: PlacedPart): boolean {
  return pose.matrices.some((value, i) => value !== 0 && i % 16 < 12);
}

export function takeSnapshot(root: SceneNode, framedOnly = false): Snapshot {
  const snapshot: PlacedPart[] = [];
  root.update();
  root.traverse((node) => {
    if (!node.worldVisible || (framedOnly && !node.framed)) return false;
    for (const part of node.shape?.parts ?? []) {
      if (triangleCountOf(part.mesh) > 0) snapshot.push(place(node, part));
    }
  });
  return snapshot.filter(hasExtent);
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

/** Whether `motion` takes each of the matrices in `before` to its fellow in `after`. */
function follows(motion: Matrix, before: number[], after: number[], tolerance: number): boolean {
  let error = 0;
  let size = 0;
  for (let column = 0; column < before.length; column += 4) {
    for (let row = 0; row < 3; row++) {
      let moved = 0;
      for (let k = 0; k < 4; k++) moved += motion[k * 4 + row] * before[column + k];
      error += Math.abs(moved - after[column + row]);
      size += Math.abs(moved);
    }
  }
  return error <= tolerance * size;
}

function differBy(motion: Matrix, before: Snapshot, after: Snapshot, tolerance: number): boolean {
  return (
    before.length === after.length &&
    before.every(
      (placed, i) =>
        isSameShape(placed, after[i]) &&
        follows(motion, placed.pose.matrices, after[i].pose.matrices, tolerance),
    )
  );
}

/** Whether both hold the same triangles in the same places, whatever their materials. */
export function isSameGeometry(a: Snapshot, b: Snapshot): boolean {
  return differBy(identityMatrix(), a, b, 0);
}

/** The one matrix that takes all of `before` to `after`, or null if parts changed in other ways. */
export function motionBetween(before: Snapshot, after: Snapshot): Matrix | null {
  const motion = identityMatrix();
  if (!before[0] || !after[0] || !mat4.invert(motion, before[0].pose.matrices)) return null;
  mat4.multiply(motion, after[0].pose.matrices, motion);
  return differBy(motion, before, after, 1e-12) ? motion : null;
}
