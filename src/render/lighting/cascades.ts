// Where a close view of a large scene needs finer maps of the sun's shadow than one over all of it.
import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { type Bounds, isEmpty, sizeOf } from '../../geometry/bounds.js';
import type { Camera } from '../../scene/camera.js';

/** A camera, and the width over the height of its picture. */
export interface Sight {
  camera: Camera;
  aspect: number;
}

export interface Sphere {
  center: Vec3;
  radius: number;
}

/** Among the content, nothing says how near the nearest surface is. This is its share of the farthest. */
const LEAST_NEAR = 1 / 200;
/** Cascades that are not this much smaller than the content are not worth drawing as the view moves. */
const MOST_SHARE = 0.4;

/** Spheres around `count` slices of the frustum, the nearest first, or none. The last slice is the content's own map's. */
export function cascadesFor({ camera, aspect }: Sight, content: Bounds, count: number): Sphere[] {
  const { lens, worldMatrix: m } = camera;
  if (lens.type !== 'perspective' || isEmpty(content)) return [];
  const eye: Vec3 = [m[12], m[13], m[14]];
  const forward = vec3.normalize([0, 0, 0], [-m[8], -m[9], -m[10]]);
  const beyond = eye.map((at, axis) => [content.min[axis] - at, at - content.max[axis]]);
  const far = Math.hypot(...beyond.map((sides) => -Math.min(...sides)));
  const outside = Math.hypot(...beyond.map((sides) => Math.max(...sides, 0)));
  const spread = Math.tan(lens.fieldOfView / 2) * Math.hypot(1, aspect);
  const nearest = outside / Math.hypot(1, spread);
  const near = Math.max(nearest, far * LEAST_NEAR);
  const splitAt = (slice: number): number =>
    slice === 0 ? nearest : near * (far / near) ** (slice / (count + 1));

  const spheres = Array.from({ length: count }, (_, slice): Sphere => {
    const [from, to] = [splitAt(slice), splitAt(slice + 1)];
    const along = Math.min(((from + to) / 2) * (1 + spread ** 2), to);
    const center = vec3.scaleAndAdd([0, 0, 0], eye, forward, along) as Vec3;
    return { center, radius: Math.hypot(to - along, to * spread) };
  });
  return spheres[0].radius < (MOST_SHARE * vec3.length(sizeOf(content))) / 2 ? spheres : [];
}
