// Units and transformations, as ISO 10303-41, -42 and -43 define them.
import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import type { Entity } from './exchange-file.js';

const MILLIMETERS_BY_PREFIX = new Map([
  ['.KILO.', 1e6],
  ['.DECI.', 100],
  ['.CENTI.', 10],
  ['.MILLI.', 1],
  ['.MICRO.', 1e-3],
  ['.NANO.', 1e-6],
]);
/** A foot is given in inches, and those in millimetres. */
const MAX_CONVERSIONS = 4;

/** The millimetres in a representation's unit of length. */
export function unitOf(representation: Entity | undefined): number {
  const units = representation?.link(2)?.links() ?? [];
  let unit = units.find((each) => each.is(/^LENGTH_UNIT/));
  let factor = 1;
  for (let step = 0; unit && step < MAX_CONVERSIONS; step++) {
    if (unit.is(/^SI_UNIT/)) {
      const prefixes = unit.tokens().map((token) => MILLIMETERS_BY_PREFIX.get(token));
      return factor * (prefixes.find(Boolean) ?? 1000);
    }
    const measure = unit.links().find((each) => each.is(/MEASURE_WITH_UNIT/));
    factor *= Math.abs(measure?.numbers()[0] ?? 1) || 1;
    unit = measure?.link();
  }
  return factor;
}

function vectorOf(entity: Entity | undefined, absent: Vec3): Vec3 {
  const values = entity?.numbers(1) ?? [];
  return values.length === 3 ? (values as Vec3) : absent;
}

/** Axes at right angles, with Z as given and X as near to `reference` as it can be. */
function axesOf(axis: Entity | undefined, reference: Entity | undefined): Vec3[] {
  const z = vec3.normalize([0, 0, 0], vectorOf(axis, [0, 0, 1])) as Vec3;
  if (!(vec3.length(z) > 0)) vec3.set(z, 0, 0, 1);
  const tries = [vectorOf(reference, [1, 0, 0]), [1, 0, 0], [0, 1, 0]];
  const across = tries.map((x) => vec3.cross([0, 0, 0], z, vec3.normalize([0, 0, 0], x)));
  const y = vec3.normalize(
    [0, 0, 0],
    across.find((each) => vec3.length(each) > 1e-9)!,
  ) as Vec3;
  return [vec3.cross([0, 0, 0], y, z) as Vec3, y, z];
}

/** Of an `axis2_placement_3d` or a `cartesian_transformation_operator_3d` in a representation. */
export function matrixOf(item: Entity | undefined, representation: Entity | undefined): number[] {
  let axes = axesOf(item?.link(2), item?.link(3));
  let origin = item?.link(1);
  if (item?.is(/^CARTESIAN_TRANSFORMATION_OPERATOR/)) {
    // Writers differ on how many names come first, so its attributes are counted from its origin.
    const at = [2, 3, 4, 5].find((index) => item.link(index)?.is(/POINT/)) ?? 5;
    origin = item.link(at);
    axes = axesOf(item.link(at + 2), item.link(at - 2));
    if (vec3.dot(axes[1], vectorOf(item.link(at - 1), axes[1])) < 0) vec3.negate(axes[1], axes[1]);
    for (const axis of axes) vec3.scale(axis, axis, item.numbers(at + 1)[0] || 1);
  }
  const position = vectorOf(origin, [0, 0, 0]).map((length) => length * unitOf(representation));
  return [...axes.flatMap((axis) => [...axis, 0]), ...position, 1];
}

export function inverseOf(matrix: number[]): number[] {
  return (mat4.invert([], matrix) ?? mat4.identity([])) as number[];
}

/** Takes the frame `from` to the frame `to`. */
export function motionBetween(from: number[], to: number[]): number[] {
  return mat4.multiply([], to, inverseOf(from)) as number[];
}
