// The axes of an orbit. The field of view is held as its logarithm, so zooming feels even.
export const THETA = 0;
export const PHI = 1;
export const RADIUS = 2;
export const LOG_FOV = 3;
/** The first of the target's three axes. */
export const TARGET = 4;

/** How much larger a notch of the wheel or a press of a key makes things look. */
export const ZOOM_STEP = 1.1;

/** Keeps the camera off the poles, where "up" has no meaning. */
const POLE_MARGIN = 1e-6;
/** The share of an axis's scale below which easing ends. */
const REST = 2e-4;
/** The least distance that zooming passes through, as a share of the greatest. */
const NEAREST = 1e-4;
const TURN = 2 * Math.PI;

/** Where the lower limit exceeds the upper, the lower holds. */
export function clamp(value: number, lower: number, upper: number): number {
  return Math.max(lower, Math.min(upper, value));
}

/** A camera that circles a target, and eases each axis to a goal that stays within limits. */
export class Orbit {
  readonly goal = [0, Math.PI / 2, 1, 0, 0, 0, 0];
  readonly current = [...this.goal];
  readonly lower = [-Infinity, 0, 0, -Infinity];
  readonly upper = [Infinity, Math.PI, Infinity, Infinity];

  readonly #velocity = this.goal.map(() => 0);
  /** The distance and field of view before and after a run of zooms, so that each can be undone. */
  #unzoomed: number[] = [];
  #zoomed: number[] = [];

  /** Call after changing the goal or the limits. */
  constrain(): void {
    const { goal, current, lower, upper } = this;
    for (let axis = 0; axis < TARGET; axis++) {
      goal[axis] = clamp(goal[axis], lower[axis], upper[axis]);
    }
    goal[PHI] = clamp(goal[PHI], POLE_MARGIN, Math.PI - POLE_MARGIN);
    if (lower[THETA] === -Infinity && upper[THETA] === Infinity) {
      // Goes the short way round.
      current[THETA] -= TURN * Math.round((current[THETA] - goal[THETA]) / TURN);
    }
  }

  turn(theta: number, phi: number): void {
    const { goal, current } = this;
    // A goal more than half a turn ahead would be reached by turning backwards.
    const reach = Math.PI - 0.001;
    goal[THETA] = clamp(goal[THETA] + theta, current[THETA] - reach, current[THETA] + reach);
    goal[PHI] += phi;
    this.constrain();
  }

  /**
   * Multiplies the height of the view at the target by `factor`, as far as the limits allow. The
   * distance and the field of view share the change so that they reach their limits together.
   */
  zoom(factor: number): void {
    const { goal, lower, upper } = this;
    const view = goal.slice(RADIUS, TARGET);
    if (view.some((value, i) => value !== this.#zoomed[i])) this.#unzoomed = view;
    // A distance of 0 cannot be multiplied, nor reached by multiplying.
    const least = Math.min(NEAREST * upper[RADIUS], this.#unzoomed[0] || Infinity);
    const logsOf = ([radius, logFov]: number[]): number[] => [
      Math.log(Math.max(radius, least, Number.MIN_VALUE)),
      Math.log(Math.tan(Math.exp(logFov) / 2)),
    ];
    const sum = ([first, second]: number[]): number => first + second;

    const start = logsOf(this.#unzoomed);
    const change = sum(logsOf(view)) + Math.log(factor) - sum(start);
    const limit = [RADIUS, LOG_FOV].map((axis) =>
      clamp(change > 0 ? Infinity : -Infinity, lower[axis], upper[axis]),
    );
    const room = logsOf(limit).map((end, i) => end - start[i]);
    const share = Math.abs(change / sum(room));
    const [radius, tangent] = start.map((from, i) => Math.exp(from + share * room[i]));
    goal[RADIUS] = share < 1 && room[0] ? radius : limit[0];
    goal[LOG_FOV] = share < 1 && room[1] ? Math.log(2 * Math.atan(tangent)) : limit[1];
    this.constrain();
    this.#zoomed = goal.slice(RADIUS, TARGET);
  }

  /** Moves the axes from `first` on to their goals at once. */
  jump(first = 0): void {
    for (let axis = first; axis < this.goal.length; axis++) this.current[axis] = this.goal[axis];
    this.#velocity.fill(0, first);
  }

  get atRest(): boolean {
    const { current, goal } = this;
    for (let axis = 0; axis < goal.length; axis++) if (current[axis] !== goal[axis]) return false;
    return true;
  }

  /** Advances a critically damped spring by `time`, given in units of its time constant. */
  ease(time: number): void {
    const { current, goal } = this;
    const velocity = this.#velocity;
    const decay = Math.exp(-time);
    for (let axis = 0; axis < goal.length; axis++) {
      const start = current[axis] - goal[axis];
      const slope = velocity[axis] + start;
      const offset = (start + slope * time) * decay;
      const speed = slope * decay - offset;
      const scale = axis === RADIUS || axis >= TARGET ? Math.abs(goal[RADIUS]) / 4 : 1;
      // Far from the origin, a small enough step is lost to rounding and would never arrive.
      const rests =
        Math.abs(offset) + Math.abs(speed) <= REST * scale + 1e-14 * Math.abs(goal[axis]) + 1e-12;
      current[axis] = goal[axis] + (rests ? 0 : offset);
      velocity[axis] = rests ? 0 : speed;
    }
  }
}
