import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { checkSizes, FULL_TURN } from '../checks.js';
import { between, combine, cross, direction, unit } from '../math.js';
import { vertexCountOf, type Mesh } from '../mesh.js';
import { refuse, unwrap } from '../result.js';
import { BACK } from '../solids/lathe.js';
import { sphere } from '../solids/sphere.js';
import { readColor, type Color } from './paint.js';

/** u runs once around +Y from the back, and v from the top to the bottom, both from 0 to 1. */
export type SurfaceFunction<Value> = (u: number, v: number) => Value;

/** The step in u and v over which slopes are measured. */
const STEP = 1e-4;

/** A sphere whose every vertex is moved to its own radius. */
export function blobMesh(
  radius: SurfaceFunction<number>,
  color?: SurfaceFunction<Color>,
  segments?: number,
): Mesh {
  if (typeof radius !== 'function') refuse('radius', radius, 'must be a function of u and v');
  if (color !== undefined && typeof color !== 'function')
    refuse('color', color, 'must be a function of u and v');
  const mesh = unwrap(sphere(1, segments));
  const { position, normal, tangent, uv0 } = mesh.attributes as Required<Mesh['attributes']>;
  const colors = color && new Float32Array(vertexCountOf(mesh) * 4);

  const pointAt = (turns: number, v: number): Vec3 => {
    const u = turns - Math.floor(turns);
    const distance = radius(u, v);
    // Naming the field is slow, so only a doubtful radius gets the full check.
    if (!(distance > 1e-6 && distance < 1e6)) checkSizes({ [`radius(${u}, ${v})`]: distance });
    const [cos, sin] = direction(BACK + u * FULL_TURN);
    const [up, outwards] = direction(v * Math.PI);
    return combine([[outwards * sin, up, outwards * cos], distance]);
  };

  for (let vertex = 0; vertex < vertexCountOf(mesh); vertex++) {
    const [u, v] = uv0.subarray(vertex * 2);
    const around = Array.from(tangent.subarray(vertex * 4, vertex * 4 + 3)) as Vec3;
    const { point, outwards, alongU } =
      v === 0 || v === 1 ? poleOf(pointAt, v, around) : slopeOf(pointAt, u, v);
    position.set(point, vertex * 3);
    normal.set(outwards, vertex * 3);
    tangent.set(unit(combine([alongU, 1], [outwards, -vec3.dot(alongU, outwards)])), vertex * 4);
    colors?.set(readColor(`color(${u}, ${v})`, color!(u, v)), vertex * 4);
  }
  if (colors) mesh.attributes.color = colors;
  return mesh;
}

interface Sample {
  point: Vec3;
  outwards: Vec3;
  alongU: Vec3;
}

function slopeOf(pointAt: SurfaceFunction<Vec3>, u: number, v: number): Sample {
  const alongU = between(pointAt(u - STEP, v), pointAt(u + STEP, v));
  const upwards = between(pointAt(u, v + STEP), pointAt(u, v - STEP));
  return { point: pointAt(u, v), outwards: unit(cross(alongU, upwards)), alongU };
}

/** All u meet at a pole, so it takes one radius and the normal of a tiny ring around it. */
function poleOf(pointAt: SurfaceFunction<Vec3>, v: number, alongU: Vec3): Sample {
  const turns = [0, 0.25, 0.5, 0.75];
  const point = combine(...turns.map((u): [Vec3, number] => [pointAt(u, v), 0.25]));
  // The ring is measured from each u's own pole, in case the function gives it several.
  const [a, b, c, d] = turns.map((u) => between(pointAt(u, v), pointAt(u, Math.abs(v - STEP))));
  const across = cross(between(a, c), between(b, d));
  return { point, outwards: unit(combine([across, v === 0 ? 1 : -1])), alongU };
}
