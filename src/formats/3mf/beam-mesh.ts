import { vec3 } from 'gl-matrix';
import type { Sliced } from '../../base/sliced.js';
import type { Vec3 } from '../../base/vectors.js';
import { boundsOfPositions } from '../../geometry/bounds.js';
import { allocateIndices, type Mesh } from '../../geometry/mesh.js';
import type { Reading } from '../reading.js';
import type { Beam } from './resources.js';

/** Each of so many beams is small on the screen, and gets fewer triangles. */
const MANY_BEAMS = 2000;

/** An axis from `from` to `to`, and two directions across it. */
function frameOf(from: Vec3, to: Vec3): Vec3[] {
  const axis = vec3.sub([0, 0, 0], to, from) as Vec3;
  if (vec3.length(axis) === 0) axis[2] = 1;
  vec3.normalize(axis, axis);
  const across = vec3.cross([0, 0, 0], axis, Math.abs(axis[0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]);
  vec3.normalize(across, across);
  return [axis, across, vec3.cross([0, 0, 0], axis, across)] as Vec3[];
}

/** Each beam as a cone, whose ends are closed by hemispheres or discs. */
export function* beamMesh(beams: Beam[], vertices: Float32Array, reading: Reading): Sliced<Mesh> {
  const [sides, capRings] = beams.length > MANY_BEAMS ? [6, 3] : [16, 5];
  const perBeam = 2 * capRings * sides;
  const indexCount = beams.length * (perBeam - sides) * 6;
  reading.reserve(beams.length * perBeam * 24 + indexCount * 4);
  const position = new Float32Array(beams.length * perBeam * 3);
  const normal = new Float32Array(position.length);
  const indices = allocateIndices(indexCount, beams.length * perBeam);
  let vertex = 0;
  let corner = 0;
  for (const { ends } of beams) {
    const centers = ends.map(([at]) => [...vertices.subarray(at * 3, at * 3 + 3)] as Vec3);
    const [axis, across, beside] = frameOf(centers[0], centers[1]);
    for (let ring = 0; ring < 2 * capRings; ring++) {
      const end = ring < capRings ? 0 : 1;
      const [, radius, isRound] = ends[end];
      const fromRim = end ? ring - capRings : ring - capRings + 1;
      const latitude = (Math.PI / 2) * (fromRim / (capRings - 1));
      // A flat end has a second ring at the rim, which faces along the axis.
      const width = isRound ? Math.cos(latitude) : Number(Math.abs(fromRim) < 2);
      const rise = isRound ? Math.sin(latitude) : 0;
      const tilt = isRound ? latitude : (Math.PI / 2) * Math.sign(fromRim);
      for (let side = 0; side < sides; side++, vertex++) {
        const angle = (2 * Math.PI * side) / sides;
        for (let i = 0; i < 3; i++) {
          const outward = across[i] * Math.cos(angle) + beside[i] * Math.sin(angle);
          position[vertex * 3 + i] = centers[end][i] + radius * (outward * width + axis[i] * rise);
          normal[vertex * 3 + i] = outward * Math.cos(tilt) + axis[i] * Math.sin(tilt);
        }
        if (ring === 0) continue;
        const next = vertex - side + ((side + 1) % sides);
        indices.set([vertex - sides, next - sides, next, vertex - sides, next, vertex], corner);
        corner += 6;
      }
    }
    yield;
  }
  const bounds = boundsOfPositions(position);
  return { topology: 'triangles', attributes: { position, normal }, indices, bounds };
}
