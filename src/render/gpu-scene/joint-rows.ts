// The loops that run for every joint of every moving skin. They are written out so that each
// number is read once: a write to one typed array makes the engine read all others again.
import type { Vec3 } from '../../base/vectors.js';
import type { Instance } from './draw.js';

/** As `jointSpheres` in deformed-mesh.ts. */
const SPHERE_LENGTH = 5;
/** No index is larger. Knowing so, the engine leaves out a test for overflow at each sum. */
const INDEX_MASK = 0x3fffffff;

export interface JointSource {
  /** Where the skin starts in the pose table, in rows of four. */
  row: number;
  /** Where each joint's numbers are, which spares a visit to its node. */
  pages: Float64Array[];
  offsets: Uint16Array;
  inverseBindMatrices: Float32Array;
}

/** Writes for each joint the three rows of world × inverse bind matrix, less the origin. */
export function writeJoints(out: Float32Array, source: JointSource, origin: Vec3): void {
  const { pages, offsets, inverseBindMatrices: bind } = source;
  for (let joint = 0; joint < pages.length; joint++) {
    const at = ((source.row + joint * 3) * 4) & INDEX_MASK;
    const world = pages[joint];
    const offset = offsets[joint];
    const from = (joint * 16) & INDEX_MASK;
    const xx = bind[from];
    const xy = bind[from + 1];
    const xz = bind[from + 2];
    const yx = bind[from + 4];
    const yy = bind[from + 5];
    const yz = bind[from + 6];
    const zx = bind[from + 8];
    const zy = bind[from + 9];
    const zz = bind[from + 10];
    const moveX = bind[from + 12];
    const moveY = bind[from + 13];
    const moveZ = bind[from + 14];

    let a = world[offset];
    let b = world[offset + 4];
    let c = world[offset + 8];
    let d = world[offset + 12] - origin[0];
    out[at] = a * xx + b * xy + c * xz;
    out[at + 1] = a * yx + b * yy + c * yz;
    out[at + 2] = a * zx + b * zy + c * zz;
    out[at + 3] = a * moveX + b * moveY + c * moveZ + d;

    a = world[offset + 1];
    b = world[offset + 5];
    c = world[offset + 9];
    d = world[offset + 13] - origin[1];
    out[at + 4] = a * xx + b * xy + c * xz;
    out[at + 5] = a * yx + b * yy + c * yz;
    out[at + 6] = a * zx + b * zy + c * zz;
    out[at + 7] = a * moveX + b * moveY + c * moveZ + d;

    a = world[offset + 2];
    b = world[offset + 6];
    c = world[offset + 10];
    d = world[offset + 14] - origin[2];
    out[at + 8] = a * xx + b * xy + c * xz;
    out[at + 9] = a * yx + b * yy + c * yz;
    out[at + 10] = a * zx + b * zy + c * zz;
    out[at + 11] = a * moveX + b * moveY + c * moveZ + d;
  }
}

/**
 * Sets a skinned instance's bounds. A vertex is a blend of points in its joints' spheres, grown by
 * the `reach` of its morphs, so their box holds it.
 */
export function boundJoints(
  { bounds: { min, max }, joints: firstRow, skin }: Instance,
  rows: Float32Array,
  spheres: Float64Array,
  reach: number,
  origin: Vec3,
): void {
  const jointCount = skin!.joints.length;
  let lowX = Infinity;
  let lowY = Infinity;
  let lowZ = Infinity;
  let highX = -Infinity;
  let highY = -Infinity;
  let highZ = -Infinity;
  for (let sphere = 0; sphere < spheres.length; sphere += SPHERE_LENGTH) {
    const s = sphere & INDEX_MASK;
    const joint = spheres[s] | 0;
    if (joint >= jointCount) break;
    const x = spheres[s + 1];
    const y = spheres[s + 2];
    const z = spheres[s + 3];
    const radius = spheres[s + 4] + reach;
    const at = ((firstRow + joint * 3) * 4) & INDEX_MASK;

    let a = rows[at];
    let b = rows[at + 1];
    let c = rows[at + 2];
    let centre = a * x + b * y + c * z + rows[at + 3];
    let extent = radius * Math.sqrt(a * a + b * b + c * c);
    if (centre - extent < lowX) lowX = centre - extent;
    if (centre + extent > highX) highX = centre + extent;

    a = rows[at + 4];
    b = rows[at + 5];
    c = rows[at + 6];
    centre = a * x + b * y + c * z + rows[at + 7];
    extent = radius * Math.sqrt(a * a + b * b + c * c);
    if (centre - extent < lowY) lowY = centre - extent;
    if (centre + extent > highY) highY = centre + extent;

    a = rows[at + 8];
    b = rows[at + 9];
    c = rows[at + 10];
    centre = a * x + b * y + c * z + rows[at + 11];
    extent = radius * Math.sqrt(a * a + b * b + c * c);
    if (centre - extent < lowZ) lowZ = centre - extent;
    if (centre + extent > highZ) highZ = centre + extent;
  }
  min[0] = lowX + origin[0];
  min[1] = lowY + origin[1];
  min[2] = lowZ + origin[2];
  max[0] = highX + origin[0];
  max[1] = highY + origin[1];
  max[2] = highZ + origin[2];
}
