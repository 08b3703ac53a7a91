import type { Vec4 } from '../../base/vectors.js';
import type { Pass } from '../frame.js';

/**
 * Draws over the shaded picture, or in its place, just before tone mapping. It writes `Shaded`
 * values to `frame.targets.shadedPass()`; a mask with r = alpha keeps its colours as they are.
 */
export interface DebugView extends Pass {
  /** Raise it when the view would draw something else. It is then planned and drawn again. */
  readonly version: number;
  /** The scene is left out, and the view starts from clear colour and depth. */
  readonly replacesScene?: boolean;
  /** Cuts the shaded scene, without caps. */
  readonly section?: Vec4 | null;
}
