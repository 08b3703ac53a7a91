import { mat4, quat, vec3 } from 'gl-matrix';
import { identityMatrix, mirrors, type Matrix, type Quat, type Vec3 } from '../../base/vectors.js';
import type { NodeData } from '../../scene/model-data.js';

export interface Trs {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

/** The cosine between two axes that counts as a right angle. Matrices of floats are no better. */
const SQUARE = 1e-5;
const MOST_SWEEPS = 30;
const PAIRS = [
  [0, 1],
  [0, 2],
  [1, 2],
];

export function matrixOf(node: Partial<NodeData>): Matrix {
  const { matrix, position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = node;
  return (
    matrix ??
    (mat4.fromRotationTranslationScale(identityMatrix(), rotation, position, scale) as Matrix)
  );
}

/** `axes` are at right angles, but may have no length. */
function rotationAndScale(axes: Vec3[]): Omit<Trs, 'position'> {
  const scale = axes.map((axis) => vec3.length(axis)) as Vec3;
  if (mirrors(axes.flatMap((axis) => [...axis, 0]))) scale[0] = -scale[0];
  const units = axes.map((axis, at) => vec3.scale([0, 0, 0], axis, scale[at] && 1 / scale[at]));
  const [longest, middle, shortest] = [0, 1, 2].sort(
    (a, b) => Math.abs(scale[b]) - Math.abs(scale[a]),
  );
  if (!scale[longest]) return { rotation: [0, 0, 0, 1], scale };
  if (!scale[middle]) {
    const across: Vec3 = Math.abs(units[longest][0]) < 0.5 ? [1, 0, 0] : [0, 1, 0];
    vec3.normalize(units[middle], vec3.cross(across, across, units[longest]));
  }
  vec3.cross(units[shortest], units[(shortest + 1) % 3], units[(shortest + 2) % 3]);
  const rotation: Quat = [0, 0, 0, 1];
  quat.normalize(rotation, quat.fromMat3(rotation, (units as Vec3[]).flat()));
  return { rotation, scale };
}

/**
 * A matrix as position, rotation and scale. One with shear also needs a `turn` that is applied
 * before those: this is its singular value decomposition, by one-sided Jacobi rotations.
 */
export function decompose(matrix: ArrayLike<number>, at = 0): Trs & { turn?: Quat } {
  const column = (start: number): Vec3 => [matrix[start], matrix[start + 1], matrix[start + 2]];
  const axes = [column(at), column(at + 4), column(at + 8)];
  const size = Math.max(...axes.map((axis) => vec3.squaredLength(axis)));
  let turn: Quat | undefined;
  for (let sweep = 0, turned = true; turned && sweep < MOST_SWEEPS; sweep++) {
    turned = false;
    for (const [i, j] of PAIRS) {
      const [a, b] = [axes[i], axes[j]];
      const [aa, bb, ab] = [vec3.dot(a, a), vec3.dot(b, b), vec3.dot(a, b)];
      if (Math.abs(ab) <= SQUARE * Math.sqrt(aa * bb) + Number.EPSILON * size) continue;
      const angle = Math.atan2(2 * ab, aa - bb) / 2;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      axes[i] = a.map((value, k) => cos * value + sin * b[k]) as Vec3;
      axes[j] = b.map((value, k) => cos * value - sin * a[k]) as Vec3;
      const about: Vec3 = [0, 0, 0];
      about[3 - i - j] = j === i + 1 ? 1 : -1;
      turn ??= [0, 0, 0, 1];
      quat.multiply(turn, quat.setAxisAngle([0, 0, 0, 1], about, -angle), turn);
      turned = true;
    }
  }
  return { position: column(at + 12), ...rotationAndScale(axes), turn };
}
