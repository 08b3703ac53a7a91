// The renderer puts up with values that glTF forbids. Each of these returns its argument if that is
// valid, and otherwise a mended copy.
import type { Influences } from '../../../geometry/mesh.js';

const UNIT_TOLERANCE = 1e-3;

/** Normals, and tangents, whose fourth number is a sign. */
export function unitVectors(given: Float32Array, size: number): Float32Array {
  let values = given;
  for (let at = 0; at < given.length; at += size) {
    const square = given[at] ** 2 + given[at + 1] ** 2 + given[at + 2] ** 2;
    const signed = size === 3 || Math.abs(given[at + 3]) === 1;
    if (signed && Math.abs(square - 1) < UNIT_TOLERANCE) continue;
    if (values === given) values = given.slice();
    for (let i = 0; i < 3; i++) {
      values[at + i] = square > 0 ? given[at + i] / Math.sqrt(square) : +(i === 2);
    }
    if (size === 4) values[at + 3] = given[at + 3] < 0 ? -1 : 1;
  }
  return values;
}

/** Of each `stride` numbers, the four from `first` on are a rotation. */
export function unitRotations(given: Float32Array, first: number, stride: number): Float32Array {
  let values = given;
  for (let at = first; at < given.length; at += stride) {
    const square = given[at] ** 2 + given[at + 1] ** 2 + given[at + 2] ** 2 + given[at + 3] ** 2;
    if (Math.abs(square - 1) < UNIT_TOLERANCE) continue;
    if (values === given) values = given.slice();
    for (let i = 0; i < 4; i++) {
      values[at + i] = square > 0 ? given[at + i] / Math.sqrt(square) : +(i === 3);
    }
  }
  return values;
}

export function fractions(values: Float32Array): Float32Array {
  for (let at = 0; at < values.length; at++) {
    if (values[at] < 0 || values[at] > 1) return values.map((v) => Math.min(Math.max(v, 0), 1));
  }
  return values;
}

/** From 0 up. Of two equal times, which make a jump, the second moves on by the least step. */
export function risingTimes(given: Float32Array): Float32Array {
  if (given.every((time, key) => (key ? time > given[key - 1] : time >= 0))) return given;
  const times = given.map((time) => Math.max(time, 0));
  for (let key = 1; key < times.length; key++) {
    times[key] = Math.max(times[key], times[key - 1] * (1 + 2 ** -23), times[key - 1] + 1e-9);
  }
  return times;
}

export function affineMatrices(given: Float32Array): Float32Array {
  return given.map((value, at) => (at % 4 < 3 ? value : +(at % 16 === 15)));
}

/** Sets of four, in which a vertex names no joint twice and its weights sum to 1 as floats. */
export function influenceSets({ perVertex, joints, weights }: Influences): Influences[] {
  const vertexCount = joints.length / perVertex;
  const sets = Array.from({ length: Math.ceil(perVertex / 4) }, () => ({
    perVertex: 4,
    joints: new Uint16Array(vertexCount * 4),
    weights: new Float32Array(vertexCount * 4),
  }));
  const ownJoints = new Uint16Array(perVertex);
  const ownWeights = new Float64Array(perVertex);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    let [count, sum, heaviest] = [0, 0, 0];
    for (let from = vertex * perVertex; from < (vertex + 1) * perVertex; from++) {
      if (!(weights[from] > 0)) continue;
      let slot = 0;
      while (slot < count && ownJoints[slot] !== joints[from]) slot++;
      if (slot === count) ownWeights[count++] = 0;
      ownJoints[slot] = joints[from];
      ownWeights[slot] += weights[from];
      sum += weights[from];
      if (ownWeights[slot] > ownWeights[heaviest]) heaviest = slot;
    }
    let rest = 1;
    for (let slot = 0; slot < count; slot++) {
      const [set, to] = [sets[slot >> 2], vertex * 4 + (slot & 3)];
      set.joints[to] = ownJoints[slot];
      if (slot !== heaviest) rest -= set.weights[to] = Math.fround(ownWeights[slot] / sum);
    }
    sets[heaviest >> 2].weights[vertex * 4 + (heaviest & 3)] = rest;
  }
  return sets;
}
