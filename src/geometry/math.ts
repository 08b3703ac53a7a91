import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../base/vectors.js';

/** Calls `make` at both ends and between each of `segments` equal steps from 0 to 1. */
export function divide<Value>(segments: number, make: (share: number) => Value): Value[] {
  return Array.from({ length: segments + 1 }, (_, index) => make(index / segments));
}

/** The cosine and sine, exact at quarter turns. */
export function direction(angle: number): Vec2 {
  const snap = (value: number): number => (Math.abs(value) < 1e-12 ? 0 : value);
  return [snap(Math.cos(angle)), snap(Math.sin(angle))];
}

/** The sum of each vector times its factor. */
export function combine(...terms: [Readonly<Vec3>, number][]): Vec3 {
  const sum: Vec3 = [0, 0, 0];
  for (const [vector, factor] of terms) vec3.scaleAndAdd(sum, sum, vector, factor);
  return sum;
}

export function cross(a: Readonly<Vec3>, b: Readonly<Vec3>): Vec3 {
  return vec3.cross([0, 0, 0], a, b) as Vec3;
}

export function unit(vector: Readonly<Vec3>): Vec3 {
  return vec3.normalize([0, 0, 0], vector) as Vec3;
}

export function between(from: Readonly<Vec3>, to: Readonly<Vec3>): Vec3 {
  return vec3.subtract([0, 0, 0], to, from) as Vec3;
}

/** The unit vector to the right of something upright that faces along `normal`. */
export function rightOf([x, , z]: Readonly<Vec3>): Vec3 {
  return Math.hypot(x, z) > 1e-6 ? unit([z, 0, -x]) : [1, 0, 0];
}
