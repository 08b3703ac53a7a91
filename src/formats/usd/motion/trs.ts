import { mat4, quat } from 'gl-matrix';
import {
  identityMatrix,
  mirrors,
  type Matrix,
  type Quat,
  type Vec3,
} from '../../../base/vectors.js';
import type { Attribute } from '../attribute.js';
import type { Numbers } from '../layer.js';
import type { Timeline } from './timeline.js';

/** A transform as a node can be animated. */
export interface Trs {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

export function identityTrs(): Trs {
  return { position: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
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

export const TRS_PROPERTIES = ['position', 'rotation', 'scale'] as const;

/** A property's keys. Each is an array of tuples, one for each joint or instance. */
export interface Keys {
  times: number[];
  arrays: (Numbers | undefined)[];
}

export function keysIn(attribute: Attribute | undefined, timeline: Timeline): Keys {
  const times = timeline.keysFor(attribute?.times ?? []);
  return { times, arrays: attribute?.numbersAt(times) ?? [] };
}

/** Gives a node a track of the tuple at `index` of each key. `rest` stands in for a bad one. */
export function addTrack(
  timeline: Timeline,
  node: number,
  property: keyof Trs,
  { times, arrays }: Keys,
  index: number,
  rest: number[],
): void {
  if (times.length === 0) return;
  const size = rest.length;
  const values = timeline.allocate(times.length * size);
  for (let key = 0, from = index * size, to = 0; key < times.length; key++, to += size) {
    const array = arrays[key] ?? [];
    let squares = 0;
    for (let i = 0; i < size; i++) {
      const value = Math.fround(array[from + i]);
      values[to + i] = value;
      squares += value * value;
    }
    if (!(squares < Infinity) || (size === 4 && squares === 0)) values.set(rest, to);
    else if (size === 4) {
      const length = Math.sqrt(squares);
      for (let i = 0; i < 4; i++) values[to + i] /= length;
    }
  }
  timeline.add(node, property, times, values, rest);
}
