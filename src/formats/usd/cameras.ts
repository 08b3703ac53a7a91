import type { Lens } from '../../scene/camera.js';
import { asTuple } from './layer.js';
import type { Prim } from './stage.js';

/** A Camera's aperture and focal length are in tenths of the stage's unit. */
export function lensOf(camera: Prim, metersPerUnit: number): Lens {
  const positive = (name: string, fallback: number): number => {
    const value = camera.number(name, fallback);
    return value > 0 ? value : fallback;
  };
  const halfAperture = positive('verticalAperture', 15.2908) / 2;
  const given = asTuple(camera.value('clippingRange'), 2);
  const range = given && given[0] > 0 && given[1] > given[0] ? given : [1, 1e6];
  const [near, far] = range.map((distance) => distance * metersPerUnit);
  if (camera.text('projection') === 'orthographic') {
    return { type: 'orthographic', halfHeight: (halfAperture / 10) * metersPerUnit, near, far };
  }
  const fieldOfView = 2 * Math.atan(halfAperture / positive('focalLength', 50));
  return { type: 'perspective', fieldOfView, near, far };
}
