// A prim's transform: a list of operations, each of which may be animated.
import { mat4, quat, vec3 } from 'gl-matrix';
import { identityMatrix, type Matrix, type Quat, type Vec3 } from '../../../base/vectors.js';
import type { Attribute } from '../attribute.js';
import { asTexts, asTuple } from '../layer.js';
import type { Prim } from '../stage.js';
import { unionOfTimes, type Timeline } from './timeline.js';
import { decompose, differ, matrixOf, unitQuaternion, type Trs } from './trs.js';

const OP_NAME = /^(!invert!)?(xformOp:(translate|scale|rotate|orient|transform)([XYZ]*)(?::.*)?)$/;
const RESET = '!resetXformStack!';
/** How far the clip may stray from the operations between two keys, as a share of the motion. */
const TOLERANCE = 1e-3;
const SHORTEST_STEP_SECONDS = 1 / 60;
const MAX_HALVINGS = 10;
/** Where a step is checked. The middle alone would miss two whole turns. */
const PROBES = [0.5, 0.19];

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

function vectorAt({ axes, attribute }: XformOp, time: number, neutral: number): Vec3 {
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
    for (const axis of [...op.axes].reverse() as ('X' | 'Y' | 'Z')[]) {
      quat[`rotate${axis}`](rotation, rotation, (degrees['XYZ'.indexOf(axis)] * Math.PI) / 180);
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

const RANKS: Record<string, number> = {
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
  const pose: Trs = { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const { position, rotation, scale } = pose;
  for (const op of ops) {
    if (op.kind === 'translate') vec3.add(position, position, translationAt(op, time));
    else if (op.kind === 'scale') vec3.multiply(scale, scale, scaleAt(op, time));
    else quat.multiply(rotation, rotation, rotationAt(op, time));
  }
  return pose;
}

export function keysOf(ops: XformOp[], timeline: Timeline): number[] {
  return timeline.keysFor(unionOfTimes(ops.map(({ attribute }) => attribute)));
}

export function shearsAt(ops: XformOp[], time: number): boolean {
  if (isTrs(ops)) return false;
  const matrix = matrixAt(ops, time);
  return differ(matrix, matrixOf(decompose(matrix)), TOLERANCE);
}

function between(from: Trs, to: Trs, share: number): Trs {
  return {
    position: vec3.lerp([0, 0, 0], from.position, to.position, share) as Vec3,
    rotation: quat.slerp([0, 0, 0, 1], from.rotation, to.rotation, share) as Quat,
    scale: vec3.lerp([0, 0, 0], from.scale, to.scale, share) as Vec3,
  };
}

/**
 * USD interpolates each operation, and a clip the whole pose. So keys are added wherever the two
 * would differ, as in a turn about a pivot or one of over 180 degrees.
 */
export function sampleOps(
  ops: XformOp[],
  keys: number[],
  timeline: Timeline,
): [times: number[], poses: Trs[]] {
  const given = keys.map((time) => poseAt(ops, time));
  const kinds = ops.filter(({ attribute }) => attribute.times.length > 0).map(({ kind }) => kind);
  if (isTrs(ops) && !kinds.includes('rotate') && new Set(kinds).size === kinds.length) {
    return [keys, given];
  }
  const [times, poses] = [[keys[0]], [given[0]]];
  const shortest = SHORTEST_STEP_SECONDS * timeline.timeCodesPerSecond;
  const stepTo = (end: number, to: Trs, halvings: number): void => {
    const [start, from] = [times.at(-1)!, poses.at(-1)!];
    const strays = (share: number): boolean => {
      const pose = poseAt(ops, start + (end - start) * share);
      const reach =
        vec3.distance(from.position, to.position) + vec3.length(pose.position) * TOLERANCE;
      return differ(matrixOf(pose), matrixOf(between(from, to, share)), TOLERANCE, reach);
    };
    if (end - start > shortest && halvings < MAX_HALVINGS && PROBES.some(strays)) {
      const middle = (start + end) / 2;
      timeline.reserveKeys(1);
      stepTo(middle, poseAt(ops, middle), halvings + 1);
      stepTo(end, to, halvings + 1);
    } else {
      times.push(end);
      poses.push(to);
    }
  };
  for (let key = 1; key < keys.length; key++) stepTo(keys[key], given[key], 0);
  return [times, poses];
}
