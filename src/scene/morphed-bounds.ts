import { vec3 } from 'gl-matrix';
import { entryOf } from '../base/maps.js';
import { boundsOfPositions, type Bounds } from '../geometry/bounds.js';
import type { Pose } from './pose.js';

const offsetBounds = new WeakMap<Float32Array, Bounds>();

/** A box that holds the morphed vertices, found without moving them. */
export function morphedBounds(atRest: Bounds, morphs: Pose['morphs']): Bounds {
  if (morphs.length === 0) return atRest;
  const bounds: Bounds = { min: [...atRest.min], max: [...atRest.max] };
  for (const { offsets, weight } of morphs) {
    const { min, max } = entryOf(offsetBounds, offsets, () => boundsOfPositions(offsets));
    vec3.scaleAndAdd(bounds.min, bounds.min, weight > 0 ? min : max, weight);
    vec3.scaleAndAdd(bounds.max, bounds.max, weight > 0 ? max : min, weight);
  }
  return bounds;
}
