import type { Vec4 } from '../../base/vectors.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import type { ColorTargets, Target } from '../targets.js';

export interface DebugTargets {
  color: ColorTargets;
  depth: Target;
}

/**
 * Draws over the shaded picture, or in its place, just before tone mapping. It writes `Shaded`
 * values; a mask with r = alpha keeps its colours as they are.
 */
export interface DebugView {
  /** Raise it when the view would draw something else. It is then planned and drawn again. */
  readonly version: number;
  /** The scene is left out, and the view starts from clear colour and depth. */
  readonly replacesScene?: boolean;
  /** Cuts the shaded scene, without caps. */
  readonly section?: Vec4 | null;
  readonly bytes?: number;
  plan(frame: Frame, pending: Pending): void;
  draw(frame: Frame, targets: DebugTargets): void;
  destroy?(): void;
}
