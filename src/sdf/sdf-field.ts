import { mat4, vec3 } from 'gl-matrix';
import { identityMatrix, type Matrix, type Vec3 } from '../base/vectors.js';
import { emptyBounds, includeTransformed, type Bounds } from '../geometry/bounds.js';
import { sampleGrid, type FilledGrid } from './grid.js';
import { uniformScaleOf } from './similarity.js';

/** A signed distance field as a script reads it. Inside is negative. */
export interface Sdf {
  /** Voxels along the longest axis. */
  readonly resolution: number;
  /** The corners of the axis-aligned box around the voxels. */
  readonly min: Vec3;
  readonly max: Vec3;
  distanceAt(point: Readonly<Vec3>): number;
  /** The unit direction in which the distance grows, or zero where there is none. */
  gradientAt(point: Readonly<Vec3>): Vec3;
  contains(point: Readonly<Vec3>): boolean;
}

/** A baked grid in one place. It never changes. */
export class SdfField implements Sdf {
  readonly resolution: number;
  readonly min: Vec3;
  readonly max: Vec3;
  readonly voxelSize: number;
  /** From a point to the grid, where the centre of voxel (i, j, k) is at (i, j, k). */
  readonly toGrid: Matrix = identityMatrix();

  constructor(
    readonly grid: FilledGrid,
    transform: ArrayLike<number> = identityMatrix(),
  ) {
    const fromGrid = Array.from(transform);
    const scale = uniformScaleOf(fromGrid);
    if (!scale) {
      throw new RangeError(
        'A baked field can only be moved, turned and scaled uniformly. ' +
          'For a non-uniform scale or a shear, bake it again.',
      );
    }
    const { corner, dimensions, voxelSize } = grid;
    mat4.translate(fromGrid, fromGrid, corner);
    mat4.scale(fromGrid, fromGrid, [voxelSize, voxelSize, voxelSize]);
    mat4.invert(this.toGrid, fromGrid);
    this.voxelSize = voxelSize * scale;
    this.resolution = Math.max(...dimensions);

    const voxels: Bounds = { min: [-0.5, -0.5, -0.5], max: dimensions.map((n) => n - 0.5) as Vec3 };
    const bounds = emptyBounds();
    includeTransformed(bounds, voxels, fromGrid);
    ({ min: this.min, max: this.max } = bounds);
  }

  distanceAt(point: Readonly<Vec3>): number {
    const inGrid = vec3.transformMat4([0, 0, 0], point, this.toGrid) as Vec3;
    return sampleGrid(this.grid, inGrid) * this.voxelSize;
  }

  gradientAt(point: Readonly<Vec3>): Vec3 {
    const { voxelSize } = this;
    const slope = [0, 1, 2].map((axis) => {
      const nudged = (by: number): number =>
        this.distanceAt(
          point.map((value, i) => (i === axis ? value + by * voxelSize : value)) as Vec3,
        );
      return (nudged(0.5) - nudged(-0.5)) / voxelSize;
    });
    return vec3.length(slope) > 1e-6 ? (vec3.normalize(slope, slope) as Vec3) : [0, 0, 0];
  }

  contains(point: Readonly<Vec3>): boolean {
    return this.distanceAt(point) < 0;
  }
}
