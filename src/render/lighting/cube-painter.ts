import type { Pipeline } from '../../gpu/pipelines.js';

/** Paints one face of a cube for each instance. */
export interface CubePainter {
  pipeline: Pipeline;
  groups: GPUBindGroup[];
  /** What the painted values must be multiplied by. They are kept within a half float's range. */
  scale: number;
  /** The panorama itself, at full size. */
  image?: GPUTexture;
}
