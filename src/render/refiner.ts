import type { Bounds } from '../geometry/bounds.js';
import type { Frame, Pass } from './frame.js';

/** The ground's share of shadow under the true lighting, in the red channel. */
export interface TracedGround {
  view: GPUTextureView;
  /** In world space. u runs along x and v along z, and min and max have the same y. */
  area: Bounds;
}

/** Lights the G-buffer in place of the plain deferred pass, and does better given time. */
export interface Refiner extends Pass {
  /** The picture has changed, so what was worked out for it no longer holds. */
  restart(): void;
  /**
   * Does one short step of work for the still picture, with the view unjittered. Returns true once
   * `draw` has better light to show. `drawSurfaces` fills the G-buffer, should it need that.
   */
  refine(frame: Frame, drawSurfaces: (frame: Frame) => void): boolean;
  readonly ground?: TracedGround;
  /** Frees what only the present picture needs. `restart` comes before any further use. */
  releaseTargets(): void;
}
