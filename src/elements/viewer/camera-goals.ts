import { evaluate, ONE_ANGLE, ORBIT, type Terms } from './expressions.js';
import type { Framing } from './framing.js';
import { clamp, LOG_FOV, RADIUS, TARGET, type Orbit } from './orbit.js';
import type { ViewerStage } from './viewer-stage.js';

const DEGREE = Math.PI / 180;
const DEFAULT_FOV = 30 * DEGREE;
const DEFAULT_MIN_FOV = 12 * DEGREE;
const DEFAULT_PHI = 75 * DEGREE;
/** The default distance, as a share of that at which the content just fits. */
const MARGIN = 1.05;
/** The default nearest distance, in radii of the content. */
const NEAREST = 2.2;

function angleOfView(text: string, whole: number): number | undefined {
  const [angle] = evaluate(text, ONE_ANGLE, [whole])!;
  return angle === undefined ? angle : clamp(angle, 0.001 * DEGREE, 179 * DEGREE);
}

/** Turns the camera attributes into an orbit's goal and limits. */
export class CameraGoals {
  readonly #stage: ViewerStage;
  readonly #framing: Framing;
  readonly #orbit: Orbit;
  /** The limits that the page has set, and what stands in for the others. */
  readonly #lower: Terms = [];
  readonly #upper: Terms = [];
  readonly #autoLower = [-Infinity, 0, 0, Math.log(DEFAULT_MIN_FOV)];
  readonly #autoUpper = [Infinity, Math.PI, Infinity, Infinity];
  /** Values that an `auto` limit must make room for. */
  readonly #authored: Terms = [];

  constructor(stage: ViewerStage, framing: Framing, orbit: Orbit) {
    this.#stage = stage;
    this.#framing = framing;
    this.#orbit = orbit;
  }

  /** The angle of view before it is widened for a narrow element. */
  get fieldOfView(): number {
    return angleOfView(this.#stage.values.fieldOfView, DEFAULT_FOV) ?? DEFAULT_FOV;
  }

  widened(fieldOfView: number): number {
    return this.#framing.widened(fieldOfView, this.#stage.width / this.#stage.height);
  }

  readOrbitLimits(): void {
    const { minCameraOrbit, maxCameraOrbit } = this.#stage.values;
    const nearest = NEAREST * this.#framing.radius;
    const furthest = MARGIN * this.#framing.distanceFor(this.fieldOfView);
    this.#autoLower[RADIUS] = Math.min(nearest, furthest);
    this.#autoUpper[RADIUS] = furthest;
    Object.assign(this.#lower, evaluate(minCameraOrbit, ORBIT, [-Infinity, 0, nearest]));
    Object.assign(this.#upper, evaluate(maxCameraOrbit, ORBIT, [Infinity, Math.PI, furthest]));
  }

  readFovLimits(): void {
    const { minFieldOfView, maxFieldOfView } = this.#stage.values;
    const min = angleOfView(minFieldOfView, DEFAULT_MIN_FOV);
    const max = angleOfView(maxFieldOfView, DEFAULT_FOV);
    this.#lower[LOG_FOV] = min && Math.log(min);
    this.#upper[LOG_FOV] = max && Math.log(this.widened(max));
    this.#autoUpper[LOG_FOV] = Math.log(this.widened(DEFAULT_FOV));
    this.#authored[LOG_FOV] = Math.log(this.widened(this.fieldOfView));
  }

  aimFov(): void {
    this.#orbit.goal[LOG_FOV] = this.#authored[LOG_FOV] = Math.log(this.widened(this.fieldOfView));
  }

  aimOrbit(keepAngles = false): void {
    const { goal } = this.#orbit;
    const fitting = this.#framing.distanceFor(this.fieldOfView);
    const wholes = [0, DEFAULT_PHI, fitting];
    const [theta = 0, phi = DEFAULT_PHI, radius] = evaluate(
      this.#stage.values.cameraOrbit,
      ORBIT,
      wholes,
    )!;
    if (!keepAngles) Object.assign(goal, [theta, phi]);
    this.#authored[RADIUS] = radius && Math.max(radius, 0);
    goal[RADIUS] = radius ?? MARGIN * fitting;
  }

  aimTarget(): void {
    this.#orbit.goal.splice(TARGET, 3, ...this.#framing.target);
  }

  /** Widens the `auto` limits to hold a view that came from elsewhere. */
  admit(radius: number, logFov: number): void {
    this.#authored[RADIUS] = radius;
    this.#authored[LOG_FOV] = logFov;
  }

  /** Call after any of the others. */
  constrain(): void {
    const { lower, upper } = this.#orbit;
    for (let axis = 0; axis < TARGET; axis++) {
      const authored = this.#authored[axis];
      lower[axis] = this.#lower[axis] ?? Math.min(this.#autoLower[axis], authored ?? Infinity);
      upper[axis] = this.#upper[axis] ?? Math.max(this.#autoUpper[axis], authored ?? -Infinity);
    }
    this.#orbit.constrain();
  }
}
