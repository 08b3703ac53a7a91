import { mat4 } from 'gl-matrix';
import { identityMatrix, mirrors, type Matrix, type Vec3 } from '../base/vectors.js';
import type { Mesh } from '../geometry/mesh.js';
import type { Part, SceneNode, Skin } from './node.js';

// Vertices as the GPU places them: morphed, then skinned or moved by their node, in world space.
// Everything here reads world matrices, so call `update()` on the tree first.

const scratch = identityMatrix();

function matrixAt(matrices: Float32Array, index: number): Matrix {
  for (let i = 0; i < 16; i++) scratch[i] = matrices[index * 16 + i];
  return scratch;
}

/** The skin that places a part, if one does. */
export function skinOf(node: SceneNode, part: Part): Skin | undefined {
  return part.mesh.influences && node.shape?.skin;
}

export function isMorphed(node: SceneNode, { mesh }: Part): boolean {
  return !!mesh.morphTargets?.some((target, i) => target.position && node.morphWeights[i]);
}

/** How many copies of a part are drawn. */
export function copyCountOf(node: SceneNode, part: Part): number {
  const instances = node.shape?.instances;
  return instances && !skinOf(node, part) ? instances.length / 16 : 1;
}

/** Valid until the next call here. */
export function instanceMatrixOf(
  world: Matrix | Float64Array,
  instances: Float32Array,
  copy: number,
): Matrix {
  mat4.multiply(scratch, world, matrixAt(instances, copy));
  return scratch;
}

/** From mesh to world space, for one copy of an unskinned part. Valid until the next call here. */
export function copyMatrixOf(node: SceneNode, copy: number): Matrix {
  const instances = node.shape?.instances;
  if (instances) return instanceMatrixOf(node.worldMatrix, instances, copy);
  for (let i = 0; i < 16; i++) scratch[i] = node.numbers[node.offset + i];
  return scratch;
}

/** Sixteen numbers for each joint, from mesh to world space. */
export function jointMatricesOf({ joints, inverseBindMatrices }: Skin): Float64Array {
  const matrices = new Float64Array(joints.length * 16);
  joints.forEach((joint, index) => {
    mat4.multiply(scratch, joint.worldMatrix, matrixAt(inverseBindMatrices, index));
    for (let i = 0; i < 16; i++) matrices[index * 16 + i] = scratch[i];
  });
  return matrices;
}

/** A copy of all that places one part's vertices, which later changes to the scene leave alone. */
export interface Pose {
  skinned: boolean;
  /** One for each joint if skinned, or else one for the whole mesh. */
  matrices: Float64Array;
  morphs: { offsets: Float32Array; weight: number }[];
}

const NO_MORPHS: Pose['morphs'] = [];

export function morphsOf({ morphWeights }: SceneNode, { mesh }: Part): Pose['morphs'] {
  return (
    mesh.morphTargets?.flatMap(({ position }, i) =>
      position && morphWeights[i] ? { offsets: position, weight: morphWeights[i] } : [],
    ) ?? NO_MORPHS
  );
}

export function poseOf(node: SceneNode, part: Part, copy = 0): Pose {
  const skin = skinOf(node, part);
  return {
    skinned: !!skin,
    matrices: skin ? jointMatricesOf(skin) : new Float64Array(copyMatrixOf(node, copy)),
    morphs: morphsOf(node, part),
  };
}

/** Fills `out` with the vertices from `first` on. Content far from the origin needs doubles. */
export function applyPose<Out extends Float32Array | Float64Array>(
  { attributes: { position: positions }, influences }: Mesh,
  { skinned, matrices: m, morphs }: Pose,
  out: Out,
  first = 0,
): Out {
  const perVertex = skinned ? influences!.perVertex : 1;
  const end = Math.min(positions.length, first * 3 + out.length);

  for (let i = first * 3, at = 0, influence = first * perVertex; i < end; i += 3, at += 3) {
    let x = positions[i];
    let y = positions[i + 1];
    let z = positions[i + 2];
    for (let morph = 0; morph < morphs.length; morph++) {
      const { offsets, weight } = morphs[morph];
      x += offsets[i] * weight;
      y += offsets[i + 1] * weight;
      z += offsets[i + 2] * weight;
    }
    let worldX = 0;
    let worldY = 0;
    let worldZ = 0;
    let total = 0;
    for (let k = 0; k < perVertex; k++, influence++) {
      const weight = skinned ? influences!.weights[influence] : 1;
      const j = skinned ? influences!.joints[influence] * 16 : 0;
      if (weight === 0 || j >= m.length) continue;
      worldX += (m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12]) * weight;
      worldY += (m[j + 1] * x + m[j + 5] * y + m[j + 9] * z + m[j + 13]) * weight;
      worldZ += (m[j + 2] * x + m[j + 6] * y + m[j + 10] * z + m[j + 14]) * weight;
      total += weight;
    }
    // Float weights miss 1 by up to 1e-7, which is 10 cm at 1,000 km from the origin.
    const scale = total ? 1 / total : 0;
    out[at] = worldX * scale;
    out[at + 1] = worldY * scale;
    out[at + 2] = worldZ * scale;
  }
  return out;
}

/** Three numbers for each vertex. */
export function posedPositions(
  node: SceneNode,
  part: Part,
  out: Float32Array | Float64Array = new Float32Array(part.mesh.attributes.position.length),
  copy = 0,
): Float32Array | Float64Array {
  return applyPose(part.mesh, poseOf(node, part, copy), out);
}

export function posedVertices(node: SceneNode, part: Part, vertices: number[], copy = 0): Vec3[] {
  const pose = poseOf(node, part, copy);
  return vertices.map(
    (vertex) => [...applyPose(part.mesh, pose, new Float64Array(3), vertex)] as Vec3,
  );
}

/** A `Pose` in a plain array, which is many times cheaper to make than a typed one. */
export interface PlainPose extends Omit<Pose, 'matrices'> {
  matrices: number[];
}

/** Whether the pose turns counter-clockwise triangles clockwise. A skin goes by its first joint. */
export function isMirrored({ matrices }: Pose | PlainPose): boolean {
  return mirrors(matrices);
}

/** A pose that places vertices relative to `origin`, where 32-bit floats can hold them. */
export function relativeTo(origin: Readonly<Vec3>, pose: Pose | PlainPose): Pose {
  const matrices = new Float64Array(pose.matrices);
  for (let at = 12; at < matrices.length; at += 16) {
    for (let axis = 0; axis < 3; axis++) matrices[at + axis] -= origin[axis];
  }
  return { ...pose, matrices };
}
