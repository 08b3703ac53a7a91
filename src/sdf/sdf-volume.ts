import { mat4, vec3 } from 'gl-matrix';
import sampling from '../../shaders/sdf/sample.wgsl';
import { identityMatrix, type Matrix, type Vec3 } from '../base/vectors.js';
import { emptyBounds, includeTransformed, type Bounds } from '../geometry/bounds.js';
import type { Mesh } from '../geometry/mesh.js';
import type { SceneNode } from '../scene/node.js';
import type { BakeOptions } from './bake.js';
import { sampleGrid, type FilledGrid } from './grid.js';
import { uniformScaleOf } from './similarity.js';

export type { BakeOptions };

/** The size of `SdfPlacement` in shaders/sdf/sample.wgsl. */
const PLACEMENT_FLOATS = 20;

/** A signed distance field, negative inside, that shaders and scripts can both read. */
export class SdfVolume {
  /** Declares `SdfPlacement`, `sdfDistance` and `sdfGradient`. Put it before your own shader. */
  static readonly wgsl: string = sampling.join('\n');

  /** Bakes a mesh, or all that is visible at and below a node in its present pose in world space. */
  static async bake(source: Mesh | SceneNode, options: BakeOptions = {}): Promise<SdfVolume> {
    const { bakeField } = await import('./bake.js');
    const { device, texture, grid } = await bakeField(source, options);
    return new SdfVolume(device, texture, grid);
  }

  /** A uniform buffer that holds the `SdfPlacement`. */
  readonly placement: GPUBuffer;
  /** From a point to the grid, where the centre of voxel (i, j, k) is at (i, j, k). */
  readonly toGrid: Matrix = identityMatrix();

  readonly #grid: FilledGrid;
  #bounds = emptyBounds();
  #scale = 1;

  private constructor(
    readonly device: GPUDevice,
    /** `r32float`, with distances in voxels. */
    readonly texture: GPUTexture,
    grid: FilledGrid,
  ) {
    this.#grid = grid;
    this.placement = device.createBuffer({
      label: 'SDF placement',
      size: PLACEMENT_FLOATS * 4,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
    this.setTransform(identityMatrix());
  }

  /** Voxels along the longest axis. */
  get resolution(): number {
    return Math.max(...this.#grid.dimensions);
  }

  /** Voxels along each axis. */
  get dimensions(): Vec3 {
    return [...this.#grid.dimensions];
  }

  get voxelSize(): number {
    return this.#grid.voxelSize * this.#scale;
  }

  /** The corners of the axis-aligned box around the voxels. */
  get min(): Vec3 {
    return [...this.#bounds.min];
  }

  get max(): Vec3 {
    return [...this.#bounds.max];
  }

  /**
   * Places the field by sixteen numbers, column by column, relative to where it was baked. Throws a
   * RangeError for a shear or a non-uniform scale, under which the distances would be wrong.
   */
  setTransform(matrix: ArrayLike<number>): void {
    const fromGrid = Array.from(matrix);
    const scale = uniformScaleOf(fromGrid);
    if (!scale) {
      throw new RangeError(
        'A baked field can only be moved, turned and scaled uniformly. ' +
          'For a non-uniform scale or a shear, bake it again.',
      );
    }
    const { corner, dimensions, voxelSize, offset } = this.#grid;
    mat4.translate(fromGrid, fromGrid, corner);
    mat4.scale(fromGrid, fromGrid, [voxelSize, voxelSize, voxelSize]);
    mat4.invert(this.toGrid, fromGrid);
    this.#scale = scale;

    const voxels: Bounds = { min: [-0.5, -0.5, -0.5], max: dimensions.map((n) => n - 0.5) as Vec3 };
    includeTransformed((this.#bounds = emptyBounds()), voxels, fromGrid);
    const placement = Float32Array.of(...this.toGrid, this.voxelSize, offset);
    this.device.queue.writeBuffer(this.placement, 0, placement);
  }

  distanceAt(point: Readonly<Vec3>): number {
    const inGrid = vec3.transformMat4([0, 0, 0], point, this.toGrid) as Vec3;
    return sampleGrid(this.#grid, inGrid) * this.voxelSize;
  }

  /** The unit direction in which the distance grows, or zero where there is none. */
  gradientAt(point: Readonly<Vec3>): Vec3 {
    const { voxelSize } = this;
    const slope = [0, 1, 2].map((axis) => {
      const nudged = (by: number): number =>
        this.distanceAt([...point].with(axis, point[axis] + by * voxelSize) as Vec3);
      return (nudged(0.5) - nudged(-0.5)) / voxelSize;
    });
    return vec3.length(slope) > 1e-6 ? (vec3.normalize(slope, slope) as Vec3) : [0, 0, 0];
  }

  contains(point: Readonly<Vec3>): boolean {
    return this.distanceAt(point) < 0;
  }

  /** Frees the GPU's copy. The three queries go on working. */
  destroy(): void {
    this.texture.destroy();
    this.placement.destroy();
  }
}
