import { composeBounds } from './bounds.js';
import type { ComposeLines } from './debug-lines.js';
import { composeLights } from './lights.js';
import { composeSkeleton } from './skeleton.js';

/** The views that are lines over the scene, for both backends. Each runs when the scene or a light has changed. */
export const LINE_COMPOSERS: Record<string, ComposeLines> = {
  bounds: composeBounds,
  skeleton: composeSkeleton,
  lights: composeLights,
};
