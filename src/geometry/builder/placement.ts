import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { checkNumbers, checkSizes, checkVectors } from '../checks.js';
import { combine, cross, unit } from '../math.js';
import { cornerCountOf, type Mesh } from '../mesh.js';
import { refuse } from '../result.js';

/** Where the X, Y and Z axes go. */
export type Basis = readonly [Readonly<Vec3>, Readonly<Vec3>, Readonly<Vec3>];

/** Applied in this order: scale, basis, offset. */
export interface Placement {
  scale?: number | Readonly<Vec3>;
  basis?: Basis;
  offset?: Readonly<Vec3>;
}

const IDENTITY: Basis = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Allows for axes that were written with four decimals. */
const BASIS_TOLERANCE = 1e-3;

export function readTriple(field: string, value: number | Readonly<Vec3>): Vec3 {
  const triple = typeof value === 'number' ? [value, value, value] : value;
  if (typeof value === 'number') checkNumbers({ [field]: value });
  checkVectors(3, { [field]: triple });
  return Array.from(triple) as Vec3;
}

function checkBasis(basis: Basis): void {
  if (basis?.length !== 3) refuse('basis', basis, 'must be 3 axes');
  basis.forEach((axis, i) => checkVectors(3, { [`basis[${i}]`]: axis }));
  basis.forEach((axis, i) => {
    if (Math.abs(vec3.length(axis) - 1) > BASIS_TOLERANCE) {
      refuse('basis', basis, 'must have axes of length 1');
    }
    if (Math.abs(vec3.dot(axis, basis[(i + 1) % 3])) > BASIS_TOLERANCE) {
      refuse('basis', basis, 'must have axes at right angles');
    }
  });
}

/** An indexed copy of a mesh with normals and tangents. A mirrored copy still faces outwards. */
export function placed(mesh: Mesh, placement?: Placement): Mesh {
  const { scale = 1, basis = IDENTITY, offset = [0, 0, 0] } = placement ?? {};
  const factors = readTriple('scale', scale);
  if (factors.includes(0)) refuse('scale', scale, 'must not be 0 along any axis');
  checkSizes({ scale: Math.min(...factors.map(Math.abs)) });
  checkBasis(basis);
  checkVectors(3, { offset });

  const [x, y, z] = basis.map((axis, i) => combine([axis, factors[i]]));
  const handedness = Math.sign(vec3.dot(cross(x, y), z));
  // Cofactors turn normals as the inverse transpose does.
  const cofactors = [cross(y, z), cross(z, x), cross(x, y)];
  const { position, normal, tangent } = mesh.attributes as Required<Mesh['attributes']>;
  const moved = { position: position.slice(), normal: normal.slice(), tangent: tangent.slice() };
  const apply = (axes: Vec3[], values: Float32Array, start: number): Vec3 =>
    combine([axes[0], values[start]], [axes[1], values[start + 1]], [axes[2], values[start + 2]]);
  for (let vertex = 0; vertex < position.length / 3; vertex++) {
    const point = apply([x, y, z], position, vertex * 3);
    moved.position.set(vec3.add(point, point, offset), vertex * 3);
    moved.normal.set(unit(combine([apply(cofactors, normal, vertex * 3), handedness])), vertex * 3);
    moved.tangent.set(unit(apply([x, y, z], tangent, vertex * 4)), vertex * 4);
    moved.tangent[vertex * 4 + 3] *= handedness;
  }

  const indices = new Uint32Array(cornerCountOf(mesh)).map((_, corner) => {
    const source = handedness < 0 ? corner + 2 - 2 * (corner % 3) : corner;
    return mesh.indices?.[source] ?? source;
  });
  return { ...mesh, attributes: { ...mesh.attributes, ...moved }, indices };
}
