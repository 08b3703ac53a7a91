import { vec3 } from 'gl-matrix';
import { centerOf } from '../../../geometry/bounds.js';
import type { Frame } from '../../frame.js';
import type { ThinLens } from './film.js';

/** Of a full-frame sensor, in metres. With the field of view, it gives the focal length. */
const SENSOR_HEIGHT = 0.024;

export function thinLensOf({ camera: { lens }, settings, gpuScene, view }: Frame): ThinLens {
  const eye = vec3.add([0, 0, 0], view.eye, gpuScene.origin);
  const toContent = vec3.subtract(eye, centerOf(gpuScene.framedBounds), eye);
  const focusDistance = settings.focusDistance || vec3.dot(toContent, view.forward);
  if (lens.type !== 'perspective' || !(settings.fStop > 0 && focusDistance > 0)) {
    return { radius: 0, focusDistance: 1 };
  }
  const focalLength = SENSOR_HEIGHT / 2 / Math.tan(lens.fieldOfView / 2);
  return { radius: focalLength / settings.fStop / 2, focusDistance };
}
