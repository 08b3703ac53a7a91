import { mat4, vec3 } from 'gl-matrix';
import { identityMatrix, type Matrix } from '../base/vectors.js';
import { SceneNode } from './node.js';

export interface PerspectiveLens {
  type: 'perspective';
  /** Vertical, in radians. */
  fieldOfView: number;
  near: number;
  /** May be Infinity, at no cost in precision. */
  far: number;
}

export interface OrthographicLens {
  type: 'orthographic';
  /** Half the view's height, in metres. */
  halfHeight: number;
  near: number;
  far: number;
}

/** A plain value that may be changed in place. The view's width follows the target's shape. */
export type Lens = PerspectiveLens | OrthographicLens;

/** Looks along its -Z axis. It need not be in the scene that it views. */
export class Camera extends SceneNode {
  constructor(
    public lens: Lens = {
      type: 'perspective',
      fieldOfView: Math.PI / 4,
      near: 0.01,
      far: Infinity,
    },
  ) {
    super('camera');
  }

  /** From world to clip space, as the renderer has it. Depth is 1 at the near plane and falls to 0. */
  viewProjection(aspect: number): Float32Array {
    this.update();
    const [up, back, eye] = [4, 8, 12].map((at) => this.worldMatrix.subarray(at, at + 3));
    const view = mat4.lookAt(identityMatrix(), eye, vec3.subtract([0, 0, 0], eye, back), up);
    const projection = projectionMatrix(identityMatrix(), this.lens, aspect);
    return new Float32Array(mat4.multiply(view, projection, view));
  }
}

/** Depth is reversed, 1 at the near plane and 0 at the far one, which suits float precision. */
export function projectionMatrix(out: Matrix, lens: Lens, aspect: number): Matrix {
  const { near, far } = lens;
  if (lens.type === 'orthographic') {
    const { halfHeight } = lens;
    const halfWidth = halfHeight * aspect;
    mat4.orthoZO(out, -halfWidth, halfWidth, -halfHeight, halfHeight, far, near);
    return out;
  }
  mat4.perspectiveZO(out, lens.fieldOfView, aspect, near, far);
  out[10] = far === Infinity ? 0 : near / (far - near);
  out[14] = near * (1 + out[10]);
  return out;
}
