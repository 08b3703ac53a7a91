import type { Frame } from './frame.js';
import type { Pending } from './pending.js';

/** How long ago the picture last moved. Each level frees what those before it do, and more. */
export const Idle = {
  /** Light is about to be traced. */
  STILL: 0,
  /** The picture is finished. */
  SETTLED: 1,
  /** It has been finished for a while. */
  RESTING: 2,
  /** Nobody can see it. */
  HIDDEN: 3,
} as const;

export type IdleLevel = (typeof Idle)[keyof typeof Idle];

/** One step of a frame. Its row in passes.ts names its inputs and outputs. */
export interface Pass<In = object, Out = void> {
  /**
   * Asks for pipelines, and returns what the pass makes. It runs when the scene's structure or a
   * setting changes, and again whenever something in `pending` ends. `draw` waits for all of that.
   */
  plan: (frame: Frame, inputs: In, pending: Pending) => Out;
  /** Whether it sits this frame out. It is asked before any pass draws, and may be asked twice. */
  skips?: (frame: Frame, inputs: In) => boolean;
  draw?: (frame: Frame, inputs: In) => void;
  /** GPU memory beyond what it takes from `frame.targets`. */
  readonly bytes?: number;
  /** Frees what it can make again. */
  release?(level: IdleLevel): void;
  destroy?(): void;
}
