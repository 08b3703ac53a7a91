import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../../base/vectors.js';
import type { Ray } from '../../../scene/picking.js';
import { clamp } from '../orbit.js';
import { headingOf, ORIGIN, wrapped, type Placement, type Surface } from './placement.js';

/** A finger on the screen, or a controller whose trigger is held. */
export interface Pointer {
  /** The same from press to release. */
  id: unknown;
  ray: Ray;
  /** Its place in the view. Both axes count half widths from the middle, and y runs up. */
  spot: Vec2;
  /** What its ray meets in the room. */
  surface?: Surface;
}

/** Radians of turn for a swipe over half the view's width. */
const TURN_RATE = 1.5;
/** A pinch that comes this near to the true size snaps to it. */
const SNAP = 0.2;
const SCALE_LIMITS = [0.001, 1000] as const;
/** Near the horizon a finger would throw the content out of sight. In metres. */
const FURTHEST_DRAG = 10;

type Follow = (pointers: readonly Pointer[]) => void;

/** One pointer drags the content by its footprint, or turns it from elsewhere. Two twist and pinch. */
export class Gestures {
  canScale = true;
  /** The height of a lower floor that the content is carried over, and drops to when let go. */
  floorBelow?: number;

  readonly #placement: Placement;
  #ids: unknown[] = [];
  #follow?: Follow;

  constructor(placement: Placement) {
    this.#placement = placement;
  }

  get active(): boolean {
    return this.#ids.length > 0;
  }

  /** Call it in each frame, with the pointers that are down. */
  update(pointers: readonly Pointer[]): void {
    const before = this.#ids;
    const ids = (this.#ids = pointers.slice(0, 2).map(({ id }) => id));
    if (ids.length === before.length && ids.every((id, i) => id === before[i])) {
      return this.#follow?.(pointers);
    }
    const { position } = this.#placement.goal;
    position[1] = this.floorBelow ?? position[1];
    this.floorBelow = undefined;
    if (ids.length === 2) this.#follow = this.#pinch(pointers);
    // Two fingers never lift at once, and the last must not nudge the content.
    else if (ids.length === 0 || before.includes(ids[0])) this.#follow = undefined;
    else this.#follow = this.#drag(pointers[0]) ?? this.#turn(pointers[0]);
  }

  /** Undefined if the pointer is off the footprint. */
  #drag({ ray }: Pointer): Follow | undefined {
    const placement = this.#placement;
    const { goal, reach, axis, onWall } = placement;
    const grabbed = placement.meet(ray);
    if (!grabbed) return undefined;
    // In the content's own directions, so that it stays flat on a wall that it is dragged on to.
    const grip = vec3.subtract(grabbed, grabbed, goal.position) as Vec3;
    vec3.rotateY(grip, grip, ORIGIN, -goal.yaw);
    if (grip.some((far, i) => i !== axis && Math.abs(far) > reach[i] * goal.scale))
      return undefined;

    return ([{ ray, surface }]) => {
      const found = surface && placement.accepts(surface) ? surface : undefined;
      const lower = found && !onWall && found.point[1] < goal.position[1];
      const point = found && !lower ? found.point : placement.meet(ray);
      if (!point || vec3.distance(point, ray.origin) > FURTHEST_DRAG) return;
      if (found) this.floorBelow = lower ? found.point[1] : undefined;
      if (found && onWall) goal.yaw = headingOf(found.normal);
      vec3.subtract(goal.position, point, vec3.rotateY([0, 0, 0], grip, ORIGIN, goal.yaw));
    };
  }

  #turn({ spot: [start] }: Pointer): Follow | undefined {
    const { goal, onWall } = this.#placement;
    const { yaw } = goal;
    return onWall ? undefined : ([{ spot }]) => (goal.yaw = yaw + TURN_RATE * (spot[0] - start));
  }

  #pinch(pointers: readonly Pointer[]): Follow {
    const { goal, onWall } = this.#placement;
    const { scale } = goal;
    const start = spanOf(pointers);
    let { angle } = start;
    return (pointers) => {
      const span = spanOf(pointers);
      if (!onWall) goal.yaw += wrapped(span.angle - angle);
      angle = span.angle;
      if (!this.canScale || !start.length) return;
      const wanted = (scale * span.length) / start.length;
      goal.scale = Math.abs(wanted - 1) < SNAP ? 1 : clamp(wanted, ...SCALE_LIMITS);
    };
  }
}

function spanOf([first, second]: readonly Pointer[]): { length: number; angle: number } {
  const x = second.spot[0] - first.spot[0];
  const y = second.spot[1] - first.spot[1];
  return { length: Math.hypot(x, y), angle: Math.atan2(y, x) };
}
