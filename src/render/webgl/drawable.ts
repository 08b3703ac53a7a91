import { mat4 } from 'gl-matrix';
import { type BufferGeometry, InstancedMesh, Mesh as ThreeMesh, SkinnedMesh, Sphere } from 'three';
import { identityMatrix, type Matrix, mirrors, type Vec3 } from '../../base/vectors.js';
import {
  centerOf,
  clearBounds,
  emptyBounds,
  includeBounds,
  includeTransformed,
  isEmpty,
  sizeOf,
} from '../../geometry/bounds.js';
import { type Mesh, pivotOf } from '../../geometry/mesh.js';
import type { SceneNode } from '../../scene/node.js';
import { copyMatrixOf, morphsOf } from '../../scene/pose.js';
import { morphedBounds } from '../../scene/morphed-bounds.js';
import { roughBounds } from '../../scene/rough-bounds.js';
import type { MirroredMaterial } from './materials.js';
import type { MirroredSkin } from './skins.js';

/** One copy of a node's shape. */
export interface Copy {
  node: SceneNode;
  copy: number;
}

/** What the copies in one draw must have in common, besides their mesh and material. */
export function traitsOf({ node, copy }: Copy): number {
  const mirrored = mirrors(copyMatrixOf(node, copy));
  return +mirrored + 2 * flagsOf(node);
}

export function flagsOf(node: SceneNode): number {
  const { worldOutlined, worldFramed, worldGhosted, silhouetted = false } = node;
  return +worldOutlined + 2 * +worldFramed + 4 * +worldGhosted + 8 * +silhouetted;
}

const AS_LINES = { isMesh: false, isLine: true, isLineSegments: true };
const AS_POINTS = { isMesh: false, isPoints: true };

const scratch = identityMatrix();

/** Copies of one part, as one of three's objects. */
export class Drawable {
  readonly object: ThreeMesh & { boundingSphere?: Sphere | null };
  /** In world space, of the copies that are visible. */
  readonly bounds = emptyBounds();
  readonly #traits: number;
  readonly #pivot: Vec3 | null;
  #version = -1;

  constructor(
    readonly mesh: Mesh,
    geometry: BufferGeometry,
    readonly material: MirroredMaterial,
    readonly copies: Copy[],
    readonly skin?: MirroredSkin,
  ) {
    this.#traits = traitsOf(copies[0]);
    this.#pivot = pivotOf(mesh);
    const shaded = material.as();
    if (skin)
      this.object = Object.assign(new SkinnedMesh(geometry, shaded), { skeleton: skin.skeleton });
    else if (copies.length > 1) this.object = new InstancedMesh(geometry, shaded, copies.length);
    else this.object = new ThreeMesh(geometry, shaded);
    const { object } = this;
    // three skins and instances any primitive, but has classes only for triangles.
    if (!material.hasFaces && mesh.topology !== 'ribbons')
      Object.assign(object, mesh.topology === 'points' ? AS_POINTS : AS_LINES);
    object.receiveShadow = true;
    // An instanced mesh has none of its own. Its copies are one node's, and share that node's weights.
    object.morphTargetInfluences ??= geometry.morphAttributes.position?.map(() => 0);
    if (skin || copies.length > 1 || mesh.morphTargets?.length)
      object.boundingSphere = new Sphere();
  }

  /** The first of them, which stands for the others' flags. */
  get node(): SceneNode {
    return this.copies[0].node;
  }

  /** Whether a node has changed so that it no longer belongs with the others. */
  get isDivided(): boolean {
    return this.copies.length > 1 && this.copies.some((copy) => traitsOf(copy) !== this.#traits);
  }

  /** Brings the bounds up to date. Returns whether anything has moved since the last call. */
  measure(): boolean {
    const { mesh, node, skin, bounds, copies } = this;
    let version = skin?.version ?? 0;
    for (const copy of copies) version = Math.max(version, copy.node.version);
    if (version === this.#version) return false;
    this.#version = version;
    const morphs = morphsOf(node, { mesh, material: this.material.source });
    const local = morphedBounds(mesh.bounds, morphs);
    clearBounds(bounds);
    for (const { node, copy } of copies) {
      if (!node.worldVisible) continue;
      if (!skin) includeTransformed(bounds, local, copyMatrixOf(node, copy));
      else {
        const part = { mesh, matrix: scratch, instances: undefined, joints: skin.matrices, morphs };
        includeBounds(bounds, roughBounds([part]));
      }
    }
    return true;
  }

  /** Gives three the pose, with positions measured from `origin`. */
  place(origin: Vec3): void {
    const { object, skin, node, bounds } = this;
    object.visible = !isEmpty(bounds);
    if (!object.visible) return;
    if (object instanceof SkinnedMesh) {
      skin!.place(origin);
      // three tells the winding from the object's own matrix.
      object.matrixWorld.makeScale(mirrors(skin!.matrices) ? -1 : 1, 1, 1);
      object.bindMatrixInverse.copy(object.matrixWorld);
    } else if (object instanceof InstancedMesh) this.#placeInstances(object, origin);
    else object.matrixWorld.fromArray(this.#matrixOf(this.copies[0], origin));

    const weights = object.morphTargetInfluences ?? [];
    for (let i = 0; i < weights.length; i++) weights[i] = node.morphWeights[i] ?? 0;
    if (!object.boundingSphere) return;
    const center = centerOf(bounds).map((value, axis) => value - origin[axis]);
    object.boundingSphere.center.fromArray(center);
    object.boundingSphere.radius = Math.hypot(...sizeOf(bounds)) / 2;
    const invertible = object.matrixWorld.determinant() !== 0;
    object.frustumCulled = invertible;
    if (invertible) object.boundingSphere.applyMatrix4(object.matrixWorld.clone().invert());
  }

  destroy(): void {
    if (this.object instanceof InstancedMesh) this.object.dispose();
  }

  #matrixOf({ node, copy }: Copy, origin: Vec3): Matrix {
    const matrix = copyMatrixOf(node, copy);
    if (this.#pivot) mat4.translate(matrix, matrix, this.#pivot);
    for (let axis = 0; axis < 3; axis++) matrix[12 + axis] -= origin[axis];
    return matrix;
  }

  #placeInstances(object: InstancedMesh, origin: Vec3): void {
    // The object keeps a scale, by which three tells the winding and the thickness of glass.
    const first = this.#matrixOf(this.copies[0], origin);
    const size = Math.abs(Math.cbrt(mat4.determinant(first))) || 1;
    const scale = [this.#traits & 1 ? -size : size, size, size, 1];
    object.matrixWorld.makeScale(scale[0], size, size);
    const { array } = object.instanceMatrix;
    object.count = 0;
    for (const copy of this.copies) {
      if (!copy.node.worldVisible) continue;
      const matrix = this.#matrixOf(copy, origin);
      const at = 16 * object.count++;
      for (let i = 0; i < 16; i++) array[at + i] = matrix[i] / scale[i & 3];
    }
    object.instanceMatrix.needsUpdate = true;
  }
}
