import sampling from '../../shaders/sdf/sample.wgsl';
import { lazy } from '../base/lazy.js';
import type { Vec3 } from '../base/vectors.js';
import type { Mesh } from '../geometry/mesh.js';
import { createMaterial } from '../scene/material.js';
import { SceneNode } from '../scene/node.js';
import { takeSnapshot } from '../scene/snapshot.js';
import type { BakedField, BakeOptions } from './bake.js';
import { SdfField, type Sdf } from './sdf-field.js';

export type { BakeOptions };

/** The size of `SdfPlacement` in shaders/sdf/sample.wgsl. */
const PLACEMENT_BYTES = 80;

/** A lasting node for each mesh, under which its BVH is found again. */
const meshNodes = new WeakMap<Mesh, SceneNode>();

function rootOf(source: Mesh | SceneNode): SceneNode {
  if (source instanceof SceneNode) return source;
  if (!source?.attributes?.position) {
    throw new TypeError('An SDF is baked from a mesh or a scene node, but got neither.');
  }
  let node = meshNodes.get(source);
  if (!node) {
    meshNodes.set(source, (node = new SceneNode()));
    node.shape = { parts: [{ mesh: source, material: createMaterial() }] };
  }
  return node;
}

/** A signed distance field, negative inside, that shaders and scripts can both read. */
export class SdfVolume implements Sdf {
  /** Declares `SdfPlacement`, `sdfDistance` and `sdfGradient`. Put it before your own shader. */
  static readonly wgsl: string = sampling.join('\n');

  /** Bakes a mesh, or all that is visible at and below a node in its present pose in world space. */
  static async bake(source: Mesh | SceneNode, options: BakeOptions = {}): Promise<SdfVolume> {
    const root = rootOf(source);
    const snapshot = takeSnapshot(root, options.framedOnly);
    const { bakeField } = await lazy(() => import('./bake.js'));
    return new SdfVolume(await bakeField(root, snapshot, options));
  }

  readonly device: GPUDevice;
  /** `r32float`, with distances in voxels. */
  readonly texture: GPUTexture;
  /** A uniform buffer that holds the `SdfPlacement`. */
  readonly placement: GPUBuffer;
  #field!: SdfField;

  private constructor({ device, texture, grid }: BakedField) {
    this.device = device;
    this.texture = texture;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.placement = device.createBuffer({ label: 'SDF placement', size: PLACEMENT_BYTES, usage });
    this.#place(new SdfField(grid));
  }

  get resolution(): number {
    return this.#field.resolution;
  }

  /** Voxels along each axis. */
  get dimensions(): Vec3 {
    return [...this.#field.grid.dimensions];
  }

  get voxelSize(): number {
    return this.#field.voxelSize;
  }

  get min(): Vec3 {
    return [...this.#field.min];
  }

  get max(): Vec3 {
    return [...this.#field.max];
  }

  /**
   * Places the field by sixteen numbers, column by column, relative to where it was baked. Throws a
   * RangeError for a shear or a non-uniform scale, under which the distances would be wrong.
   */
  setTransform(matrix: ArrayLike<number>): void {
    this.#place(new SdfField(this.#field.grid, matrix));
  }

  distanceAt(point: Readonly<Vec3>): number {
    return this.#field.distanceAt(point);
  }

  gradientAt(point: Readonly<Vec3>): Vec3 {
    return this.#field.gradientAt(point);
  }

  contains(point: Readonly<Vec3>): boolean {
    return this.#field.contains(point);
  }

  /** Frees the GPU's copy. The three queries go on working. */
  destroy(): void {
    this.texture.destroy();
    this.placement.destroy();
  }

  #place(field: SdfField): void {
    this.#field = field;
    const placement = Float32Array.of(...field.toGrid, field.voxelSize, field.grid.offset);
    this.device.queue.writeBuffer(this.placement, 0, placement);
  }
}
