// Skeletons become a node for each joint, and skins name those nodes.
import { mat4 } from 'gl-matrix';
import { identityMatrix, type Matrix } from '../../../base/vectors.js';
import type { SkinData } from '../../../scene/model-data.js';
import { asNumbers, asTexts, asTuple, tupleAt } from '../layer.js';
import type { NodeTree } from '../node-tree.js';
import type { Prim } from '../stage.js';
import { PoseArrays } from './pose-arrays.js';
import type { Timeline } from './timeline.js';
import { decompose } from './trs.js';

/** A Skeleton's nodes. */
export interface Rig {
  node: number;
  /** By the joint's path. */
  joints: Map<string, { node: number; bindMatrix: Matrix }>;
}

const inverseOf = (matrix: Matrix): Matrix =>
  (mat4.invert(identityMatrix(), matrix) as Matrix | null) ?? identityMatrix();

/** What a relationship names, on a prim or on the nearest of its ancestors that has it. */
const inherited = (prim: Prim, name: string): Prim | undefined =>
  prim.nearestWith(name)?.target(name);

export function skeletonOf(gprim: Prim): Prim | undefined {
  const skeleton = inherited(gprim, 'skel:skeleton');
  return skeleton?.type === 'Skeleton' ? skeleton : undefined;
}

export function animationOf(skeleton: Prim): Prim | undefined {
  return inherited(skeleton, 'skel:animationSource');
}

/** The joints that a gprim's indices count through. */
export function jointOrderOf(gprim: Prim, skeleton: Prim): string[] {
  const own = asTexts(gprim.nearestWith('skel:joints')?.value('skel:joints'));
  return own.length > 0 ? own : asTexts(skeleton.value('joints'));
}

/** Sets the joints' nodes to the animation's pose at rest, and gives them its tracks. */
function animateJoints(animation: Prim, rig: Rig, tree: NodeTree, timeline: Timeline): void {
  const attributes = ['translations', 'rotations', 'scales'].map((name) =>
    animation.attribute(name),
  );
  const poses = new PoseArrays(attributes, animation.stage.restTime, timeline);
  const paths = asTexts(animation.value('joints'));
  for (const [path, index] of new Map(paths.map((path, index) => [path, index]))) {
    const joint = rig.joints.get(path);
    if (!joint) continue;
    const { matrix, ...node } = tree.nodes[joint.node];
    const rest = poses.restOf(index, decompose(matrix!));
    tree.nodes[joint.node] = { ...node, ...rest };
    poses.addTracks(index, joint.node, rest);
  }
}

export function addRig(skeleton: Prim, node: number, tree: NodeTree, timeline: Timeline): Rig {
  const [binds, rests] = ['bindTransforms', 'restTransforms'].map((name) =>
    asNumbers(skeleton.value(name)),
  );
  const rig: Rig = { node, joints: new Map() };
  for (const [index, path] of asTexts(skeleton.value('joints')).entries()) {
    // A joint's parent is the nearest of its ancestors that is listed.
    let parent;
    for (let end = path.length; !parent && (end = path.lastIndexOf('/', end - 1)) > 0;) {
      parent = rig.joints.get(path.slice(0, end));
    }
    const bindMatrix = tupleAt(binds, index, 16) ?? identityMatrix();
    const matrix =
      tupleAt(rests, index, 16) ??
      (mat4.multiply([], inverseOf(parent?.bindMatrix ?? identityMatrix()), bindMatrix) as Matrix);
    const name = path.slice(path.lastIndexOf('/') + 1);
    rig.joints.set(path, { node: tree.add(name, parent?.node ?? node, { matrix }), bindMatrix });
  }
  const animation = animationOf(skeleton);
  if (animation) animateJoints(animation, rig, tree, timeline);
  return rig;
}

/** Its last joint is the skeleton itself, which also stands in for any joint that it lacks. */
export function skinOf(gprim: Prim, order: string[], rig: Rig): SkinData {
  const name = 'primvars:skel:geomBindTransform';
  const geomBind = asTuple(gprim.nearestWith(name)?.value(name), 16) ?? identityMatrix();
  gprim.stage.reading.reserve((order.length + 1) * 128);
  const inverseBindMatrices = new Float32Array((order.length + 1) * 16);
  const joints = [...order.map((path) => rig.joints.get(path)), undefined].map((joint, index) => {
    const matrix = joint ? mat4.multiply([], inverseOf(joint.bindMatrix), geomBind) : geomBind;
    inverseBindMatrices.set(matrix, index * 16);
    return joint?.node ?? rig.node;
  });
  return { joints, inverseBindMatrices };
}
