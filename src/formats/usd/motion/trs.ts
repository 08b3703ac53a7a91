import { mat4, quat } from 'gl-matrix';
import {
  identityMatrix,
  mirrors,
  type Matrix,
  type Quat,
  type Vec3,
} from '../../../base/vectors.js';
import type { Timeline } from './timeline.js';

/** A transform as a node can be animated. */
export interface Trs {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

export function matrixOf({ position, rotation, scale }: Trs): Matrix {
  return mat4.fromRotationTranslationScale(identityMatrix(), rotation, position, scale) as Matrix;
}

/** Any shear is lost. */
export function decompose(matrix: Matrix): Trs {
  const scale = mat4.getScaling([0, 0, 0], matrix) as Vec3;
  if (mirrors(matrix)) scale[0] = -scale[0];
  const basis = [0, 1, 2, 4, 5, 6, 8, 9, 10].map((at) => matrix[at] / scale[at >> 2] || 0);
  const rotation = unitQuaternion(quat.fromMat3([0, 0, 0, 1], basis) as Quat);
  return { position: [matrix[12], matrix[13], matrix[14]], rotation, scale };
}

export function unitQuaternion([x, y, z, w]: number[]): Quat {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return length > 0 && length < Infinity
    ? [x / length, y / length, z / length, w / length]
    : [0, 0, 0, 1];
}

/** Whether two matrices differ by more than `share` of the first's size, in their axes or their place. */
export function differ(a: Matrix, b: Matrix, share: number, reach = Infinity): boolean {
  const size = Math.hypot(...mat4.getScaling([0, 0, 0], a));
  return a.some((value, at) => Math.abs(value - b[at]) > share * (at < 12 ? size : reach));
}

/** Gives a node the tracks that it needs to take each pose at its time. */
export function addPoses(
  timeline: Timeline,
  node: number,
  times: number[],
  poses: Trs[],
  rest: Trs,
): void {
  for (const property of ['position', 'rotation', 'scale'] as const) {
    const keys = poses.map((pose) => pose[property]);
    timeline.add(node, property, times, keys, rest[property]);
  }
}
