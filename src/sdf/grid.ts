// Reads a baked field. shaders/sdf/sample.wgsl does the same on the GPU.
import type { Vec3 } from '../base/vectors.js';
import { centerOf, sizeOf, type Bounds } from '../geometry/bounds.js';

export const MAX_RESOLUTION = 256;

export interface GridOptions {
  /** Voxels along the longest axis, from 2 to 256. The default is 64. */
  resolution: number;
  /** The room on each side of the content, as a share of its longest side. The default is 0.1. */
  padding: number;
  /** Moves the zero surface outward by this length, or inward if negative. The default is 0. */
  offset: number;
}

export interface Grid {
  dimensions: Vec3;
  /** The centre of voxel (0, 0, 0). */
  corner: Vec3;
  voxelSize: number;
  /** In voxels. */
  offset: number;
}

/** Signed distances in voxels, with x running fastest. */
export interface FilledGrid extends Grid {
  values: Float32Array;
}

/** Cubic voxels, centred on the content. */
export function gridAround(content: Bounds, { resolution, padding, offset }: GridOptions): Grid {
  const size = sizeOf(content);
  const longest = Math.max(...size);
  const margin = 2 * (padding * longest + Math.max(offset, 0));
  const voxelSize = (longest + margin) / resolution;
  const dimensions = size.map((side, axis) => {
    if (axis === size.indexOf(longest)) return resolution;
    // An odd count puts a layer through the middle, which is where a thin plate lies, and where the
    // field of a symmetric shape has the ridge that blending between voxels would flatten.
    const odd = Math.max(Math.ceil((side + margin) / voxelSize) | 1, 3);
    if (odd <= resolution) return odd;
    const canSpareOne = resolution > 2 && (resolution - 1) * voxelSize > side + margin / 2;
    return resolution % 2 === 0 && canSpareOne ? resolution - 1 : resolution;
  }) as Vec3;
  const corner = centerOf(content).map(
    (center, axis) => center - ((dimensions[axis] - 1) / 2) * voxelSize,
  ) as Vec3;
  return { dimensions, corner, voxelSize, offset: offset / voxelSize };
}

function blend({ dimensions, values }: FilledGrid, point: readonly number[]): number {
  const [width, height] = dimensions;
  const [x, y, z] = point.map((value, axis) => Math.min(Math.floor(value), dimensions[axis] - 2));
  const mix = (a: number, b: number, share: number): number => a + (b - a) * share;
  const alongX = (at: number): number => mix(values[at], values[at + 1], point[0] - x);
  const alongY = (at: number): number => mix(alongX(at), alongX(at + width), point[1] - y);
  const first = x + width * (y + height * z);
  return mix(alongY(first), alongY(first + width * height), point[2] - z);
}

/**
 * The distance in voxels at a point whose unit is the voxel. Beyond the grid, it is the distance to
 * the surface point that is nearest to the grid's border.
 */
export function sampleGrid(grid: FilledGrid, point: Readonly<Vec3>): number {
  const border = point.map((value, axis) =>
    Math.min(Math.max(value, 0), grid.dimensions[axis] - 1),
  );
  const beyond = point.map((value, axis) => value - border[axis]);
  const gap = Math.hypot(...beyond);
  const atBorder = blend(grid, border) + grid.offset;
  if (gap === 0 || atBorder <= 0) return atBorder + gap - grid.offset;

  let sum = atBorder ** 2;
  beyond.forEach((excess, axis) => {
    const inward = border.map((value, i) => (i === axis ? value - Math.sign(excess) : value));
    const further = blend(grid, inward) + grid.offset;
    // If the surface point lies `depth` inward, the two squares differ by 2 * depth - 1.
    const depth = Math.min(Math.max((atBorder ** 2 - further ** 2 + 1) / 2, 0), atBorder);
    sum += Math.abs(excess) * (Math.abs(excess) + 2 * depth);
  });
  return Math.sqrt(sum) - grid.offset;
}
