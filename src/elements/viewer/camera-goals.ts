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

function angleOfView(text: string, whole: number, host?: Element): number | undefined {
  const [angle] = evaluate(text, ONE_ANGLE, [whole], host)!;
  return angle === undefined ? angle : clamp(angle, 0.001 * DEGREE, 179 * DEGREE);
}

/** Turns the camera attributes into an orbit's goal and limits. */
export class CameraGoals {
  /** A distance that someone has come to, which an `auto` limit makes room for. */
  approach = Infinity;

  readonly #stage: ViewerStage;
  readonly #framing: Framing;
  readonly #orbit: Orbit;
  /** The limits that the page has set. Where one is `auto`, `#autoLower` or `#autoUpper` applies. */
  readonly #lower: Terms = [];
  readonly #upper: Terms = [];
  readonly #autoLower = [-Infinity, 0, 0, Math.log(DEFAULT_MIN_FOV)];
  readonly #autoUpper = [Infinity, Math.PI, Infinity, Infinity];
  /** Values that an `auto` limit must make room for: the page's, and those of a file's camera. */
  readonly #authored: Terms = [];
  readonly #admitted: Terms = [];

  constructor(stage: ViewerStage, framing: Framing, orbit: Orbit) {
    this.#stage = stage;
    this.#framing = framing;
    this.#orbit = orbit;
  }

  /** Reads all of the attributes. Returns the view that they ask for, before any limit. */
  read(): number[] {
    const { host, values } = this.#stage;
    const { cameraOrbit, fieldOfView } = values;
    // An angle that follows the scroll zooms, so the distance is that for the top of the page.
    const framedFov = angleOfView(fieldOfView, DEFAULT_FOV) ?? DEFAULT_FOV;
    this.#framing.fit(framedFov);
    const fitting = this.#framing.distanceFor(framedFov);
    this.#readOrbitLimits(MARGIN * fitting);
    this.#readFovLimits();

    const wholes = [0, DEFAULT_PHI, fitting];
    const [theta = 0, phi = DEFAULT_PHI, radius] = evaluate(cameraOrbit, ORBIT, wholes, host)!;
    const logFov = this.#logWidened(angleOfView(fieldOfView, DEFAULT_FOV, host) ?? DEFAULT_FOV);
    this.#authored[RADIUS] = radius && Math.max(radius, 0);
    this.#authored[LOG_FOV] = logFov;
    return [theta, phi, radius ?? MARGIN * fitting, logFov, ...this.#framing.target];
  }

  /** Widens the `auto` limits to hold a file camera's `value`. Without a value, it undoes that. */
  admit(axis: number, value?: number): void {
    this.#admitted[axis] = value;
    if (axis === RADIUS) this.approach = Infinity;
  }

  /** Within this distance the camera may approach a surface. It is 0 if the page has set a limit. */
  get closeRange(): number {
    return this.#lower[RADIUS] === undefined ? this.#autoLowerOf(RADIUS) : 0;
  }

  /** Gives the orbit its limits. Call it after `read()` or `admit()`. */
  constrain(): void {
    const { lower, upper } = this.#orbit;
    for (let axis = 0; axis < TARGET; axis++) {
      const held = this.#admitted[axis] ?? this.#authored[axis];
      lower[axis] = this.#lower[axis] ?? this.#autoLowerOf(axis);
      upper[axis] = this.#upper[axis] ?? Math.max(this.#autoUpper[axis], held ?? -Infinity);
    }
    lower[RADIUS] = this.#lower[RADIUS] ?? Math.min(lower[RADIUS], this.approach);
    this.#orbit.constrain();
  }

  #autoLowerOf(axis: number): number {
    return Math.min(
      this.#autoLower[axis],
      this.#admitted[axis] ?? this.#authored[axis] ?? Infinity,
    );
  }

  #logWidened(fieldOfView: number): number {
    return Math.log(this.#framing.widened(fieldOfView, this.#stage.width / this.#stage.height));
  }

  #readOrbitLimits(furthest: number): void {
    const { host, values } = this.#stage;
    const { minCameraOrbit, maxCameraOrbit } = values;
    const nearest = NEAREST * this.#framing.radius;
    this.#autoLower[RADIUS] = Math.min(nearest, furthest);
    this.#autoUpper[RADIUS] = furthest;
    Object.assign(this.#lower, evaluate(minCameraOrbit, ORBIT, [-Infinity, 0, nearest], host));
    Object.assign(
      this.#upper,
      evaluate(maxCameraOrbit, ORBIT, [Infinity, Math.PI, furthest], host),
    );
  }

  #readFovLimits(): void {
    const { host, values } = this.#stage;
    const { minFieldOfView, maxFieldOfView } = values;
    const min = angleOfView(minFieldOfView, DEFAULT_MIN_FOV, host);
    const max = angleOfView(maxFieldOfView, DEFAULT_FOV, host);
    this.#lower[LOG_FOV] = min && Math.log(min);
    this.#upper[LOG_FOV] = max && this.#logWidened(max);
    this.#autoUpper[LOG_FOV] = this.#logWidened(DEFAULT_FOV);
  }
}
