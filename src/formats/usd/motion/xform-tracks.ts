// Turns animated transform operations into a node's tracks.
import { quat, vec3 } from 'gl-matrix';
import type { Quat, Vec3 } from '../../../base/vectors.js';
import { unionOfTimes, type Timeline } from './timeline.js';
import { addTrack, decompose, differ, keysIn, matrixOf, TRS_PROPERTIES, type Trs } from './trs.js';
import { isTrs, matrixAt, poseAt, RANKS, vectorAt, type XformOp } from './xform.js';

/** How far the clip may stray from the operations between two keys, as a share of the motion. */
const TOLERANCE = 1e-3;
const SHORTEST_STEP_SECONDS = 1 / 60;
const MAX_HALVINGS = 10;
/** Where a step is checked. The middle alone would miss two whole turns. */
const PROBES = [0.5, 0.19];

export function keysOf(ops: XformOp[], timeline: Timeline): number[] {
  return timeline.keysFor(unionOfTimes(ops.map(({ attribute }) => attribute)));
}

/** At a key or between two. A blend of whole matrices does not count, as no author means its shear. */
export function shears(ops: XformOp[], keys: number[]): boolean {
  if (isTrs(ops)) return false;
  const midway = keys.slice(1).map((end, key) => keys[key] + (end - keys[key]) * PROBES[1]);
  return (ops.length > 1 ? [...keys, ...midway] : keys).some((time) => {
    const matrix = matrixAt(ops, time);
    return differ(matrix, matrixOf(decompose(matrix)), TOLERANCE);
  });
}

function between(from: Trs, to: Trs, share: number): Trs {
  return {
    position: vec3.lerp([0, 0, 0], from.position, to.position, share) as Vec3,
    rotation: quat.slerp([0, 0, 0, 1], from.rotation, to.rotation, share) as Quat,
    scale: vec3.lerp([0, 0, 0], from.scale, to.scale, share) as Vec3,
  };
}

/** Euler angles stray from the shortest arc by about a quarter of the products of their changes. */
function turnsEvenly(op: XformOp, start: number, end: number): boolean {
  const [from, to] = [vectorAt(op, start, 0), vectorAt(op, end, 0)];
  const [x, y, z] = from.map((angle, axis) => (Math.abs(to[axis] - angle) * Math.PI) / 180);
  return x + y + z < 3 && x * y + y * z + z * x < 4 * TOLERANCE;
}

/**
 * USD interpolates each operation, and a clip the whole pose. So keys are added wherever the two
 * would differ, as in a turn about a pivot or one of over 180 degrees.
 */
function sampleOps(ops: XformOp[], timeline: Timeline): [times: number[], poses: Trs[]] {
  const keys = keysOf(ops, timeline);
  timeline.reserveKeys(keys.length);
  const given = keys.map((time) => poseAt(ops, time));
  if (keys.length === 0) return [keys, given];
  const turn = ops.length === 1 && ops[0].kind === 'rotate' ? ops[0] : undefined;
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
    const isFine = end - start <= shortest || (turn && turnsEvenly(turn, start, end));
    if (!isFine && halvings < MAX_HALVINGS && PROBES.some(strays)) {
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

export function animateOps(ops: XformOp[], node: number, rest: Trs, timeline: Timeline): void {
  const whole = isTrs(ops) ? undefined : sampleOps(ops, timeline);
  TRS_PROPERTIES.forEach((property, rank) => {
    const own = ops.filter(({ kind }) => RANKS[kind] === rank);
    if (!whole && own.length === 0) return;
    let keys;
    if (!whole && own.length === 1 && own[0].axes === '' && !own[0].isInverse) {
      keys = keysIn(own[0].attribute, timeline);
    } else {
      const [times, poses] = whole ?? sampleOps(own, timeline);
      keys = { times, arrays: poses.map((pose) => pose[property]) };
    }
    addTrack(timeline, node, property, keys, 0, rest[property]);
  });
}
