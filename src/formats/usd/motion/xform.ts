// A prim's transform: a list of operations, each of which may be animated.
import { mat4, quat, vec3 } from 'gl-matrix';
import { identityMatrix, type Matrix, type Quat, type Vec3 } from '../../../base/vectors.js';
import type { Attribute } from '../attribute.js';
import { asTexts, asTuple } from '../layer.js';
import type { Prim } from '../stage.js';
import { decompose, identityTrs, unitQuaternion, type Trs } from './trs.js';

const OP_NAME = /^(!invert!)?(xformOp:(translate|scale|rotate|orient|transform)([XYZ]*)(?::.*)?)$/;
const TURNS = [quat.rotateX, quat.rotateY, quat.rotateZ];
const RESET = '!resetXformStack!';

export interface XformOp {
  kind: string;
  /** The one axis that it has, or the order of a rotation's three. */
  axes: string;
  isInverse: boolean;
  attribute: Attribute;
}

/** `resets` says that the prim does not inherit its parent's transform. */
export function readXformOps(prim: Prim): { ops: XformOp[]; resets: boolean } {
  const order = asTexts(prim.value('xformOpOrder'));
  const reset = order.lastIndexOf(RESET);
  const ops: XformOp[] = [];
  for (const entry of order.slice(reset + 1)) {
    const [, inverse, name, kind, axes] = OP_NAME.exec(entry) ?? [];
    const attribute = name ? prim.attribute(name) : undefined;
    if (attribute) ops.push({ kind, axes, isInverse: !!inverse, attribute });
  }
  return { ops, resets: reset >= 0 };
}

export function vectorAt({ axes, attribute }: XformOp, time: number, neutral: number): Vec3 {
  const vector: Vec3 = [neutral, neutral, neutral];
  const value = attribute.at(time);
  if (axes.length !== 1) return (asTuple(value, 3) as Vec3 | undefined) ?? vector;
  vector['XYZ'.indexOf(axes)] = asTuple(value, 1)?.[0] ?? neutral;
  return vector;
}

function rotationAt(op: XformOp, time: number): Quat {
  let rotation: Quat = [0, 0, 0, 1];
  if (op.kind === 'orient')
    rotation = unitQuaternion(asTuple(op.attribute.at(time), 4) ?? rotation);
  else {
    const degrees = vectorAt(op, time, 0);
    // The first axis named turns the points first.
    for (let at = op.axes.length - 1; at >= 0; at--) {
      const axis = 'XYZ'.indexOf(op.axes[at]);
      TURNS[axis](rotation, rotation, (degrees[axis] * Math.PI) / 180);
    }
  }
  return op.isInverse ? (quat.conjugate(rotation, rotation) as Quat) : rotation;
}

function translationAt(op: XformOp, time: number): Vec3 {
  return vec3.scale([0, 0, 0], vectorAt(op, time, 0), op.isInverse ? -1 : 1) as Vec3;
}

function scaleAt(op: XformOp, time: number): Vec3 {
  return vectorAt(op, time, 1).map((factor) => (op.isInverse ? 1 / (factor || 1) : factor)) as Vec3;
}

export function matrixAt(ops: XformOp[], time: number): Matrix {
  const matrix = identityMatrix();
  for (const op of ops) {
    if (op.kind === 'translate') mat4.translate(matrix, matrix, translationAt(op, time));
    else if (op.kind === 'scale') mat4.scale(matrix, matrix, scaleAt(op, time));
    else if (op.kind === 'transform') {
      const given = asTuple(op.attribute.at(time), 16);
      const factor = given && op.isInverse ? mat4.invert(identityMatrix(), given) : given;
      if (factor) mat4.multiply(matrix, matrix, factor);
    } else mat4.multiply(matrix, matrix, mat4.fromQuat(identityMatrix(), rotationAt(op, time)));
  }
  return matrix.every((value) => Math.abs(value) < 1e30) ? matrix : identityMatrix();
}

/** Each kind's index in `TRS_PROPERTIES`. */
export const RANKS: Record<string, number> = {
  translate: 0,
  rotate: 1,
  orient: 1,
  scale: 2,
  transform: NaN,
};

/** Translations, then rotations, then scales. These need no matrix, in which a zero scale hides a turn. */
export function isTrs(ops: XformOp[]): boolean {
  return ops.every((op, index) => RANKS[op.kind] >= (index ? RANKS[ops[index - 1].kind] : 0));
}

export function poseAt(ops: XformOp[], time: number): Trs {
  if (!isTrs(ops)) return decompose(matrixAt(ops, time));
  const pose = identityTrs();
  const { position, rotation, scale } = pose;
  for (const op of ops) {
    if (op.kind === 'translate') vec3.add(position, position, translationAt(op, time));
    else if (op.kind === 'scale') vec3.multiply(scale, scale, scaleAt(op, time));
    else quat.multiply(rotation, rotation, rotationAt(op, time));
  }
  return pose;
}
