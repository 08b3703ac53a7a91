import type { Vec3 } from '../../base/vectors.js';
import type { SceneNode } from '../../scene/node.js';
import type { DebugLines, LinesInput, Pen } from './debug-lines.js';

const BONE: Pen = { color: [0.02, 0.62, 1], width: 6, hidden: 1 };
const BONE_TIP_WIDTH = 2;
const JOINT: Pen = { color: [1, 0.7, 0.03], width: 8, hidden: 1 };

const positionOf = ({ worldMatrix }: SceneNode): Vec3 => [...worldMatrix.slice(12, 15)] as Vec3;

/** The joints of visible skins, with a bone that tapers from each to its children. */
export function composeSkeleton(lines: DebugLines, { scene }: LinesInput): void {
  const joints = new Set<SceneNode>();
  scene.traverse(({ worldVisible, shape }) => {
    if (worldVisible) shape?.skin?.joints.forEach((joint) => joints.add(joint));
    return worldVisible;
  });
  for (const joint of joints) {
    let { parent } = joint;
    while (parent && !joints.has(parent)) parent = parent.parent;
    if (parent) lines.line(BONE, positionOf(parent), positionOf(joint), BONE_TIP_WIDTH);
  }
  for (const joint of joints) lines.dot(JOINT, positionOf(joint));
}
