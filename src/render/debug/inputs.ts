import type { Matrix } from '../../base/vectors.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { Camera } from '../../scene/camera.js';

/** A baked distance field and the box around it, in world space. See shaders/sdf/sample.wgsl. */
export interface FieldInput extends Bounds {
  texture: GPUTexture;
  toGrid: Matrix;
  voxelSize: number;
}

/** What a view needs beyond the frame. Its owner changes it in place and raises `version`. */
export interface ViewInputs {
  version: number;
  camera: Camera;
  /** A view that reads it is drawn only while there is one. */
  field: FieldInput | null;
  /** `share` runs from the field's `min` to its `max`. */
  slice: { axis: number; share: number };
}
