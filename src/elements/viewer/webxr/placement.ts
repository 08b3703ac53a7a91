import { mat4, vec3 } from 'gl-matrix';
import { identityMatrix, type Matrix, type Vec3 } from '../../../base/vectors.js';
import { centerOf, sizeOf, type Bounds } from '../../../geometry/bounds.js';
import type { Ray } from '../../../scene/picking.js';

/** Where a hit test met the room. */
export interface Surface {
  point: Vec3;
  normal: Vec3;
}

/** In the room: where the content's foot is, its turn about the upright, and its size. */
export interface Pose {
  position: Vec3;
  yaw: number;
  scale: number;
}

export const ORIGIN: Vec3 = [0, 0, 0];

/** A surface whose normal rises more than this is a floor. */
const LEVEL = 0.75;
/** The time constant of the easing, in seconds. */
const EASING = 0.08;
/** Easing ends this near its goal, in metres, radians or shares of the size. */
const REST = 1e-3;
/** How far the footprint reaches beyond the content, as a share of the content's diagonal. */
const MARGIN = 0.15;

/** The same angle, within half a turn of 0. */
export function wrapped(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

/** The yaw that turns +Z towards a direction. */
export function headingOf([x, , z]: Vec3): number {
  return Math.atan2(x, z);
}

/**
 * Where the content stands in the room. The scene itself never moves: the eye is carried into it by
 * the inverse, so that hotspots, picking and animation work as they do on the page.
 */
export class Placement {
  readonly goal: Pose = { position: [0, 0, 0], yaw: 0, scale: 1 };
  readonly current: Pose = { position: [0, 0, 0], yaw: 0, scale: 1 };
  /** The content's box, in the scene. */
  bounds: Bounds = { min: ORIGIN, max: ORIGIN };
  /** The scene's axis that points away from the surface. */
  readonly axis: number;

  constructor(readonly onWall: boolean) {
    this.axis = onWall ? 2 : 1;
  }

  /** The point of the scene that touches the surface: the middle of the box's bottom or back. */
  get foot(): Vec3 {
    const foot = centerOf(this.bounds);
    foot[this.axis] = this.bounds.min[this.axis];
    return foot;
  }

  /** How far the footprint reaches from the foot along each axis of the scene. */
  get reach(): Vec3 {
    const size = sizeOf(this.bounds);
    const margin = MARGIN * vec3.length(size);
    return size.map((side, axis) => (axis === this.axis ? 0 : side / 2 + margin)) as Vec3;
  }

  /** Hangs the content before the eye, showing the side that a camera at azimuth `theta` sees. */
  floatBefore(eye: ArrayLike<number>, theta: number): void {
    const { goal, bounds } = this;
    const size = sizeOf(bounds);
    const back: Vec3 = [eye[8], eye[9], eye[10]];
    const distance = Math.max(1, vec3.length(size));
    // The eye's right keeps a heading even while it looks straight down.
    const level = Math.abs(back[1]) < 0.9;
    goal.yaw = headingOf(level ? back : [-eye[2], 0, eye[0]]) - theta;
    const toFoot = vec3.subtract([0, 0, 0], this.foot, centerOf(bounds));
    vec3.scaleAndAdd(goal.position, [eye[12], eye[13], eye[14]], back, -distance);
    vec3.add(goal.position, goal.position, vec3.rotateY(toFoot, toFoot, ORIGIN, goal.yaw));
    this.ease(Infinity);
  }

  /** Whether the content can stand or hang there. */
  accepts({ normal }: Surface): boolean {
    return this.onWall ? Math.abs(normal[1]) <= LEVEL : normal[1] > LEVEL;
  }

  /** Lowers the content straight to a floor's height, or moves it to that spot of a wall. */
  land({ point, normal }: Surface): void {
    const { goal } = this;
    if (!this.onWall) return void (goal.position[1] = point[1]);
    vec3.copy(goal.position, point);
    goal.yaw = headingOf(normal);
  }

  /** Where a ray meets the plane that the content stands or hangs on. */
  meet({ origin, direction }: Ray): Vec3 | undefined {
    const { position, yaw } = this.goal;
    const normal = this.onWall ? [Math.sin(yaw), 0, Math.cos(yaw)] : [0, 1, 0];
    const distance =
      (vec3.dot(position, normal) - vec3.dot(origin, normal)) / vec3.dot(direction, normal);
    if (!(distance > 0 && distance < Infinity)) return undefined;
    return vec3.scaleAndAdd([0, 0, 0], origin, direction, distance) as Vec3;
  }

  /** Moves `current` towards `goal`. Returns whether it had anywhere to go. */
  ease(seconds: number): boolean {
    const { current, goal } = this;
    const share = 1 - Math.exp(-seconds / EASING);
    const turn = wrapped(goal.yaw - current.yaw);
    const left =
      vec3.distance(current.position, goal.position) +
      Math.abs(turn) +
      Math.abs(goal.scale / current.scale - 1);
    if (left * (1 - share) < REST) {
      vec3.copy(current.position, goal.position);
      Object.assign(current, { yaw: goal.yaw, scale: goal.scale });
    } else {
      vec3.lerp(current.position, current.position, goal.position, share);
      current.yaw += turn * share;
      current.scale += (goal.scale - current.scale) * share;
    }
    return left > 0;
  }

  /** An eye's pose in the room, as a pose in the scene. It stays free of scale. */
  eyeInScene(eye: ArrayLike<number>): Matrix {
    const { position, yaw, scale } = this.current;
    const out = Array.from(eye);
    for (let axis = 0; axis < 3; axis++) out[12 + axis] = (eye[12 + axis] - position[axis]) / scale;
    mat4.multiply(out, mat4.fromYRotation(identityMatrix(), -yaw), out);
    this.foot.forEach((value, axis) => (out[12 + axis] += value));
    return out;
  }

  /** A projection for lengths in the room, as one for lengths in the scene. */
  projectionInScene(projection: ArrayLike<number>): Matrix {
    return Array.from(projection, (value, i) => (i < 12 ? value : value / this.current.scale));
  }
}
