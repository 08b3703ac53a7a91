import type { Influences } from '../../../geometry/mesh.js';
import type { Reading } from '../../reading.js';
import { findPrimvar, type Primvar } from '../geometry/primvars.js';
import { asNumber, type Numbers } from '../layer.js';
import type { Prim } from '../stage.js';

const JOINTS = 'primvars:skel:jointIndices';
const WEIGHTS = 'primvars:skel:jointWeights';

export interface SkinWeights {
  joints: Numbers;
  weights: Numbers;
  perPoint: number;
  /** All points share one set of weights. */
  isRigid: boolean;
  /** The skin has one more joint than this, for the points that no joint moves. */
  jointCount: number;
}

function flattened({ values, indices }: Primvar, perPoint: number, reading: Reading): Numbers {
  if (!indices) return values;
  reading.reserve(indices.length * perPoint * 4);
  return new Float32Array(indices.length * perPoint).map(
    (_, at) => values[indices[Math.floor(at / perPoint)] * perPoint + (at % perPoint)],
  );
}

export function readSkinWeights(prim: Prim, jointCount: number): SkinWeights | undefined {
  const [joints, weights] = [JOINTS, WEIGHTS].map((name) => findPrimvar(prim, name, 1));
  if (!joints || !weights || jointCount === 0) return undefined;
  const perPoint = asNumber(prim.nearestWith(JOINTS)!.metadata('elementSize', JOINTS)) ?? 1;
  if (
    !Number.isInteger(perPoint) ||
    perPoint < 1 ||
    perPoint > joints.values.length ||
    jointCount > 0xffff
  ) {
    prim.warn('its skin has too few weights or too many joints, so it is not skinned');
    return undefined;
  }
  const { reading } = prim.stage;
  return {
    joints: flattened(joints, perPoint, reading),
    weights: flattened(weights, perPoint, reading),
    perPoint,
    isRigid: joints.interpolation === 'constant',
    jointCount,
  };
}

/** For the vertices that stand for `points`. Weights of zero are dropped, and the rest sum to 1. */
export function influencesOf(skin: SkinWeights, points: Int32Array, reading: Reading): Influences {
  const { perPoint, isRigid, jointCount } = skin;
  const counts = (at: number): boolean =>
    skin.weights[at] > 0 &&
    skin.weights[at] < Infinity &&
    skin.joints[at] >= 0 &&
    skin.joints[at] < jointCount;
  reading.check('maxDecodedBytes', points.length * perPoint);
  let most = 1;
  for (let vertex = 0; vertex < points.length && perPoint > 4; vertex++) {
    const start = isRigid ? 0 : points[vertex] * perPoint;
    let used = 0;
    for (let at = start; at < start + perPoint; at++) if (counts(at)) used++;
    most = Math.max(most, used);
  }
  const perVertex = Math.ceil(most / 4) * 4;
  reading.reserve(points.length * perVertex * 6);
  const joints = new Uint16Array(points.length * perVertex);
  const weights = new Float32Array(joints.length);
  for (let vertex = 0; vertex < points.length; vertex++) {
    const start = isRigid ? 0 : points[vertex] * perPoint;
    const first = vertex * perVertex;
    let to = first;
    let sum = 0;
    for (let at = start; at < start + perPoint; at++) if (counts(at)) sum += skin.weights[at];
    for (let at = start; at < start + perPoint; at++) {
      if (!counts(at)) continue;
      joints[to] = skin.joints[at];
      weights[to++] = skin.weights[at] / sum;
    }
    if (to === first) [joints[first], weights[first]] = [jointCount, 1];
  }
  return { perVertex, joints, weights };
}
