import type { Frame } from '../frame.js';
import type { Draw } from '../gpu-scene/draw.js';

/** How far along the view's direction a draw's centre lies. */
export function distanceOf({ bounds: { min, max } }: Draw, { view, gpuScene }: Frame): number {
  let distance = 0;
  for (let axis = 0; axis < 3; axis++) {
    distance += ((min[axis] + max[axis]) / 2 - gpuScene.origin[axis]) * view.forward[axis];
  }
  // A hidden draw has no centre.
  return distance || 0;
}

/**
 * Puts nearer clusters first, so that fewer hidden pixels are shaded. Other draws keep the file's
 * order, which decides between faces in one plane. The list is nearly sorted from the last frame.
 */
export function sortMergedNearestFirst(draws: Draw[], frame: Frame): void {
  for (let i = 0; i < draws.length; i++) {
    const draw = draws[i];
    if (draw.keepsOrder) continue;
    draw.distance = distanceOf(draw, frame);
    for (let at = i; at > 0; at--) {
      const { variant, binding, distance } = draws[at - 1];
      if (variant !== draw.variant || binding !== draw.binding || distance <= draw.distance) break;
      draws[at] = draws[at - 1];
      draws[at - 1] = draw;
    }
  }
}
