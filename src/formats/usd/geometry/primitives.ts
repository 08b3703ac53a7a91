// Cuts faces into triangles, and curves into lines.
import { doubles, type Vec3 } from '../../../base/vectors.js';
import { triangulateFace } from '../../../geometry/triangulate.js';
import { scratch } from '../array-pool.js';
import { faceNormal, type Topology } from './topology.js';

/** Ear clipping takes more than linear time on a tangled outline. */
const MAX_CLIPPED_CORNERS = 4096;
const SEVERAL = -1;

const normal = doubles([0, 0, 0]);

/** Whether the halves of a quad, cut from its first corner, face the same way. */
function halvesAgree({ points, corners }: Topology, start: number): boolean {
  const a = corners[start] * 3;
  const b = corners[start + 1] * 3;
  const c = corners[start + 2] * 3;
  const d = corners[start + 3] * 3;
  let bc = 0;
  let cd = 0;
  let bd = 0;
  let cc = 0;
  for (let axis = 0; axis < 3; axis++) {
    const origin = points[a + axis];
    const toB = points[b + axis] - origin;
    const toC = points[c + axis] - origin;
    const toD = points[d + axis] - origin;
    bc += toB * toC;
    cd += toC * toD;
    bd += toB * toD;
    cc += toC * toC;
  }
  // The dot product of their normals, by the Binet-Cauchy identity.
  return bc * cd > bd * cc;
}

/** The corner that sees all of a face: its one dent, or the first. */
function hubOf(topology: Topology, face: number): number {
  const { points, starts, corners } = topology;
  const start = starts[face];
  const size = starts[face + 1] - start;
  faceNormal(topology, face, normal);
  let hub: number | undefined;
  for (let i = 0; i < size; i++) {
    const at = corners[start + i] * 3;
    const next = corners[start + (i + 1 === size ? 0 : i + 1)] * 3;
    const previous = corners[start + (i === 0 ? size : i) - 1] * 3;
    const ax = points[next] - points[at];
    const ay = points[next + 1] - points[at + 1];
    const az = points[next + 2] - points[at + 2];
    const bx = points[previous] - points[at];
    const by = points[previous + 1] - points[at + 1];
    const bz = points[previous + 2] - points[at + 2];
    const turn =
      (ay * bz - az * by) * normal[0] +
      (az * bx - ax * bz) * normal[1] +
      (ax * by - ay * bx) * normal[2];
    if (turn > 0) continue;
    if (hub !== undefined && size > 4 && size <= MAX_CLIPPED_CORNERS) return SEVERAL;
    hub = i;
  }
  return hub ?? 0;
}

function addTriangles(topology: Topology, face: number, out: Int32Array, at: number): number {
  const { points, starts, corners } = topology;
  const start = starts[face];
  const size = starts[face + 1] - start;
  const isPlain = size < 4 || (size === 4 && halvesAgree(topology, start));
  const hub = isPlain ? 0 : hubOf(topology, face);
  if (hub === SEVERAL) {
    const outline = Array.from({ length: size }, (_, i): Vec3 => {
      const point = corners[start + i] * 3;
      return [points[point], points[point + 1], points[point + 2]];
    });
    for (const corner of triangulateFace(outline).slice(0, (size - 2) * 3))
      out[at++] = start + corner;
    return at;
  }
  for (let i = hub + 1; i < hub + size - 1; i++) {
    out[at++] = start + hub;
    out[at++] = start + (i < size ? i : i - size);
    out[at++] = start + (i + 1 < size ? i + 1 : i + 1 - size);
  }
  return at;
}

/** The corners of the triangles, lines or points that draw some faces. Fronts are counter-clockwise. */
export function cornersToDraw(topology: Topology, faces: Int32Array): Int32Array {
  const { starts, primitives, isClosed, isLeftHanded } = topology;
  if (primitives === 'points') return faces.slice();
  let room = 0;
  for (let i = 0; i < faces.length; i++) {
    const size = starts[faces[i] + 1] - starts[faces[i]];
    room += primitives === 'lines' ? size * 2 : Math.max(size - 2, 0) * 3;
  }
  const out = scratch.make(Int32Array, room);
  let at = 0;
  for (let i = 0; i < faces.length; i++) {
    const face = faces[i];
    if (primitives === 'triangles') {
      at = addTriangles(topology, face, out, at);
      continue;
    }
    const end = starts[face + 1];
    for (let corner = starts[face]; corner < (isClosed ? end : end - 1); corner++) {
      out[at++] = corner;
      out[at++] = corner + 1 < end ? corner + 1 : starts[face];
    }
  }
  for (let i = 0; isLeftHanded && primitives === 'triangles' && i < at; i += 3) {
    const second = out[i + 1];
    out[i + 1] = out[i + 2];
    out[i + 2] = second;
  }
  return at < room ? out.subarray(0, at) : out;
}
