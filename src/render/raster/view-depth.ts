import type { Vec3 } from '../../base/vectors.js';
import type { Frame } from '../frame.js';

/** What the depth buffer holds for a point so far along the view's axis, from the eye. */
export function depthAt(distance: number, { view: { projection } }: Frame): number {
  const w = projection[15] - projection[11] * distance;
  const depth = w > 0 ? (projection[14] - projection[10] * distance) / w : 1;
  return Math.min(Math.max(depth, 0), 1);
}

/** How far along the view's axis a point of the world lies from the eye. */
export function distanceTo(point: Vec3, { view, gpuScene }: Frame): number {
  return view.forward.reduce(
    (sum, along, axis) => sum + along * (point[axis] - gpuScene.origin[axis] - view.eye[axis]),
    0,
  );
}
