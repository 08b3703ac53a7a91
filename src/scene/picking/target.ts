import { mat4, vec3 } from 'gl-matrix';
import { identityMatrix, type Vec3 } from '../../base/vectors.js';
import {
  clearBounds,
  emptyBounds,
  includeBlended,
  includeTransformed,
} from '../../geometry/bounds.js';
import type { Bvh } from '../../geometry/bvh/bvh.js';
import {
  crossTriangle,
  traverseRay,
  type Segment,
  type TriangleCrossing,
} from '../../geometry/bvh/ray.js';
import { triangleCountOf } from '../../geometry/mesh.js';
import type { Part, SceneNode } from '../node.js';
import {
  applyPose,
  copyMatrixOf,
  isMirrored,
  isMorphed,
  poseOf,
  relativeTo,
  skinOf,
} from '../pose.js';
import { morphedBounds } from '../morphed-bounds.js';
import { isDrawnAt } from './coverage.js';
import { meshBvhOf, refittedBvhOf } from '../mesh-bvh.js';

/** More than the rounding of a 32-bit float, so that a stored box still holds its part. */
const BOX_GROWTH = 2e-7;

export interface Crossing extends TriangleCrossing {
  target: Target;
  triangle: number;
  backFace: boolean;
}

/** A part's vertices in world space, less `origin`. */
interface PosedVertices {
  origin: Vec3;
  positions: Float32Array;
  mirrored: boolean;
  bvh?: Bvh;
}

const worldBounds = emptyBounds();
const toMesh = identityMatrix();

/** One copy of one part, as something that a ray can meet. */
export class Target {
  readonly #joints: readonly SceneNode[] | undefined;
  #posed: PosedVertices | undefined;

  constructor(
    readonly node: SceneNode,
    readonly part: Part,
    readonly instance: number,
  ) {
    this.#joints = skinOf(node, part)?.joints;
  }

  get #isDeformed(): boolean {
    return !!this.#joints || isMorphed(this.node, this.part);
  }

  hasMovedSince(version: number): boolean {
    return this.node.version > version || !!this.#joints?.some((joint) => joint.version > version);
  }

  /** Takes in the present pose, and writes a box around it in world space. */
  place(boxes: Float32Array, at: number): void {
    const { node, part, instance } = this;
    this.#posed = undefined;
    clearBounds(worldBounds);
    if (this.#isDeformed) {
      const pose = poseOf(node, part, instance);
      includeBlended(worldBounds, morphedBounds(part.mesh.bounds, pose.morphs), pose.matrices);
    } else {
      includeTransformed(worldBounds, part.mesh.bounds, copyMatrixOf(node, instance));
    }
    const { min, max } = worldBounds;
    for (let axis = 0; axis < 3; axis++) {
      const growth = (Math.abs(min[axis]) + Math.abs(max[axis])) * BOX_GROWTH;
      boxes[at + axis] = min[axis] - growth;
      boxes[at + axis + 3] = max[axis] + growth;
    }
  }

  /** The nearest drawn crossing within the segment, or with `anyHit` the first that is found. */
  cross(world: Segment, cullBackFaces: boolean, anyHit: boolean): Crossing | null {
    const { mesh, material } = this.part;
    const segment = { ...world };
    let positions = mesh.attributes.position;
    let bvh = meshBvhOf(mesh);
    let mirrored = false;
    // A part that is scaled flat has no inverse, and is met in world space as a deformed one is.
    if (!this.#isDeformed && mat4.invert(toMesh, copyMatrixOf(this.node, this.instance))) {
      segment.origin = vec3.transformMat4([0, 0, 0], world.origin, toMesh) as Vec3;
      toMesh.fill(0, 12, 15);
      segment.direction = vec3.transformMat4([0, 0, 0], world.direction, toMesh) as Vec3;
    } else {
      const posed = this.#posedVertices();
      ({ positions, bvh, mirrored } = posed);
      segment.origin = vec3.subtract([0, 0, 0], world.origin, posed.origin) as Vec3;
    }

    let nearest: Crossing | null = null;
    const visit = (triangle: number): void => {
      const crossing = crossTriangle(segment, positions, mesh.indices, triangle);
      if (!crossing) return;
      const backFace = crossing.clockwise !== mirrored;
      if (backFace && cullBackFaces && (mesh.oneSided || !material.doubleSided)) return;
      if (!isDrawnAt(this.node, this.part, triangle, crossing)) return;
      nearest = { ...crossing, target: this, triangle, backFace };
      segment.far = anyHit ? -1 : crossing.distance;
    };
    if (bvh) traverseRay(bvh, segment, visit);
    else for (let i = 0, end = triangleCountOf(mesh); i < end && segment.far >= 0; i++) visit(i);
    return nearest;
  }

  #posedVertices(): PosedVertices {
    const { mesh } = this.part;
    if (this.#posed) {
      // Fitting costs more than one ray does, so it waits for the second ray at a pose.
      this.#posed.bvh ??= refittedBvhOf(mesh, this.#posed.positions);
      return this.#posed;
    }
    const pose = poseOf(this.node, this.part, this.instance);
    const origin = [...pose.matrices.subarray(12, 15)] as Vec3;
    const positions = new Float32Array(mesh.attributes.position.length);
    applyPose(mesh, relativeTo(origin, pose), positions);
    return (this.#posed = { origin, positions, mirrored: isMirrored(pose) });
  }
}
