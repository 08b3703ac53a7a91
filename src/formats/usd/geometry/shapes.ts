// The gprims that are given by their sizes alone.
import { boundsOfPositions } from '../../../geometry/bounds.js';
import type { Mesh } from '../../../geometry/mesh.js';
import type { Result } from '../../../geometry/result.js';
import { box } from '../../../geometry/solids/box.js';
import { capsule } from '../../../geometry/solids/capsule.js';
import { cylinder } from '../../../geometry/solids/cylinder.js';
import { plane } from '../../../geometry/solids/plane.js';
import { sphere } from '../../../geometry/solids/sphere.js';
import type { Prim } from '../stage.js';

export interface Shape {
  /** The attributes that size it, with their defaults. */
  sizes: Record<string, number>;
  /** Along Y. */
  make(sizes: number[]): Result<Mesh>;
  hasAxis?: boolean;
}

export const SHAPES = new Map<string, Shape>(
  Object.entries<Shape>({
    Cube: { sizes: { size: 2 }, make: ([size]) => box(size, size, size) },
    Sphere: { sizes: { radius: 1 }, make: ([radius]) => sphere(radius) },
    Cylinder: {
      sizes: { radius: 1, height: 2 },
      make: ([radius, height]) => cylinder(radius, radius, height),
      hasAxis: true,
    },
    Cylinder_1: {
      sizes: { radiusTop: 1, radiusBottom: 1, height: 2 },
      make: ([top, bottom, height]) => cylinder(top, bottom, height),
      hasAxis: true,
    },
    Cone: {
      sizes: { radius: 1, height: 2 },
      make: ([radius, height]) => cylinder(0, radius, height),
      hasAxis: true,
    },
    Capsule: {
      sizes: { radius: 0.5, height: 1 },
      make: ([radius, height]) => capsule(radius, height),
      hasAxis: true,
    },
    Capsule_1: {
      sizes: { radiusTop: 0.5, radiusBottom: 0.5, height: 1 },
      make: ([top, bottom, height]) => capsule(Math.max(top, bottom), height),
      hasAxis: true,
    },
    Plane: {
      sizes: { width: 2, length: 2 },
      make: ([width, length]) => plane(width, length),
      hasAxis: true,
    },
  }),
);

/** Turns Y to another axis. The width of a plane then lies along Z if it faces X, and else along X. */
function turn(vectors: Float32Array | undefined, size: number, axis: string): void {
  for (let at = 0; vectors && at < vectors.length; at += size) {
    const [x, y, z] = vectors.subarray(at, at + 3);
    vectors.set(axis === 'X' ? [y, z, x] : [x, -z, y], at);
  }
}

/** A key that is the same for equal shapes, and a way to make the mesh. */
export function readShape(prim: Prim, shape: Shape): [string, () => Mesh | undefined] {
  const sizes = Object.entries(shape.sizes).map(([name, size]) => prim.number(name, size));
  const axis = shape.hasAxis ? (prim.text('axis') ?? 'Z') : 'Y';
  const make = (): Mesh | undefined => {
    const result = shape.make(sizes);
    if (!result.ok) return void prim.warn(`its ${result.error.field} ${result.error.reason}`);
    const mesh = result.value;
    const { position, normal, tangent } = mesh.attributes;
    prim.stage.reading.reserve(position.byteLength * 6);
    if (axis === 'Y') return mesh;
    turn(position, 3, axis);
    turn(normal, 3, axis);
    turn(tangent, 4, axis);
    return { ...mesh, bounds: boundsOfPositions(position) };
  };
  return [[prim.type, axis, ...sizes].join(), make];
}
