// Each check takes its parameters by name, `checkSizes({ radius, height })`, and refuses the first
// bad one.

import { refuse } from './result.js';

export const FULL_TURN = 2 * Math.PI;

// Within these, the squares of lengths still fit 32-bit floats.
const SMALLEST = 1e-15;
const LARGEST = 1e15;

/** About 400 MB of attributes. */
const MAX_VERTICES = 2 ** 23;

type Fields = Record<string, number>;

function check(fields: Fields, faultOf: (value: number) => string | false): void {
  for (const [field, value] of Object.entries(fields)) {
    const fault = Number.isFinite(value) ? faultOf(value) : 'must be a finite number';
    if (fault) refuse(field, value, fault);
  }
}

export function checkRange(min: number, max: number, fields: Fields): void {
  check(fields, (value) => (value < min || value > max) && `must be from ${min} to ${max}`);
}

export function checkNumbers(fields: Fields): void {
  check(fields, (value) => Math.abs(value) > LARGEST && 'is too large for 32-bit floats');
}

export function checkSizes(fields: Fields): void {
  check(fields, (value) => value <= 0 && 'must be greater than 0');
  check(fields, (value) => value < SMALLEST && 'is too small for 32-bit floats');
  checkNumbers(fields);
}

export function checkSizesOrZero(fields: Fields): void {
  check(fields, (value) => value < 0 && 'must not be negative');
  checkSizes(Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== 0)));
}

export function checkCounts(min: number, fields: Fields): void {
  const reason = `must be a whole number of at least ${min}`;
  check(fields, (value) => (!Number.isInteger(value) || value < min) && reason);
}

/** Blames the largest of `counts` when together they make too many vertices. */
export function checkVertexCount(vertexCount: number, counts: Fields): void {
  if (vertexCount <= MAX_VERTICES) return;
  const [field, value] = Object.entries(counts).sort((a, b) => b[1] - a[1])[0];
  refuse(field, value, `would make more than ${MAX_VERTICES} vertices`);
}

export function checkArcs(fields: Fields): void {
  const reason = 'must be greater than 0 and at most a full turn';
  check(fields, (value) => (value < 1e-6 || value > FULL_TURN + 1e-9) && reason);
}

export function isFullTurn(angle: number): boolean {
  return angle > FULL_TURN - 1e-6;
}

export function checkVectors(size: number, fields: Record<string, ArrayLike<number>>): void {
  for (const [field, value] of Object.entries(fields)) {
    const valid =
      value?.length === size &&
      Array.from(value).every((item) => Number.isFinite(item) && Math.abs(item) <= LARGEST);
    if (!valid) refuse(field, value, `must be ${size} finite numbers`);
  }
}

/** Copies a list of at least `min` points of `size` numbers each. */
export function readPoints<Point extends number[]>(
  field: string,
  points: readonly Readonly<Point>[],
  size: Point['length'],
  min: number,
): Point[] {
  if (!Array.isArray(points) || points.length < min) {
    refuse(field, points, `must be a list of at least ${min} points`);
  }
  return Array.from(points, (point, index) => {
    checkVectors(size, { [`${field}[${index}]`]: point });
    return Array.from(point) as Point;
  });
}
