import type { ReactiveController } from 'lit';
import { CameraGoals } from './camera-goals.js';
import { CameraRig } from './camera-rig.js';
import { windowOf } from './dom.js';
import type { ChangeSource } from './events.js';
import { Framing } from './framing.js';
import { LOG_FOV, Orbit, PHI, RADIUS, TARGET, THETA, ZOOM_STEP } from './orbit.js';
import { Turntable } from './turntable.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Walk } from './walk/walk.js';

/** The orbit's axes that each attribute sets. Setting it undoes a user's moves along them. */
const AXES = {
  cameraOrbit: [THETA, PHI, RADIUS],
  fieldOfView: [LOG_FOV],
  cameraTarget: [TARGET, TARGET + 1, TARGET + 2],
};
const AIMING = Object.keys(AXES) as (keyof typeof AXES)[];
const ALL_AXES = Object.values(AXES).flat();

/**
 * Frames the content, follows the camera attributes, and places the stage's camera. The goal is
 * always worked out from all of the attributes, so the order in which they were set does not count.
 */
export class CameraController implements ReactiveController {
  readonly orbit = new Orbit();
  readonly framing: Framing;
  readonly goals: CameraGoals;
  readonly turntable: Turntable;
  /** What last moved the goal. */
  source: ChangeSource = 'none';
  /** Multiplies the effect of all input. */
  inputSensitivity = 1;
  /** Places the camera in the orbit's stead, for a file's camera. Returns false if it did not. */
  substitute?: () => boolean;
  /** While it is set, it places the camera, and the controls move it. */
  walk?: Walk;

  readonly #stage: ViewerStage;
  readonly #rig: CameraRig;
  /** The view that the attributes last asked for. */
  #asked: number[] = [];
  /** That view clamped to the limits. Where the goal differs from it, someone has moved the camera. */
  #aimed: number[] = [];
  /** The window whose scrolling is followed. */
  #window: Window = window;
  #started = false;
  /** Whether a change of the content has moved the camera since the last frame. */
  #reframed = false;
  #stale = false;
  #jump = true;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    this.framing = new Framing(stage);
    this.turntable = new Turntable(stage);
    this.goals = new CameraGoals(stage, this.framing, this.orbit);
    this.#rig = new CameraRig(stage, this.orbit, this.framing, this.turntable);
    stage.host.addController(this);
  }

  hostConnected(): void {
    const previous = this.#window;
    this.#window = windowOf(this.#stage.host);
    this.#window.addEventListener('scroll', this.#scrolled, { passive: true });
    if (this.#window !== previous) this.#scrolled();
  }

  hostDisconnected(): void {
    this.#window.removeEventListener('scroll', this.#scrolled);
  }

  extentChanged(): void {
    this.#stale = true;
  }

  resized(): void {
    this.#aim();
    this.jump();
  }

  update(changed: Changed): void {
    const aiming = AIMING.filter((name) => changed(name));
    const limited = changed('minFieldOfView', 'maxFieldOfView', 'minCameraOrbit', 'maxCameraOrbit');
    this.#jump ||= limited;
    if (limited || aiming.length > 0) {
      this.flush();
      this.#aim(aiming.flatMap((name) => AXES[name]));
      this.source = 'none';
    }
    if (!this.#jump) return;
    this.#jump = false;
    this.jump();
  }

  /** `camera-change` is held back until loading begins, so that it follows the first `progress`. */
  start(): void {
    if (this.#started) return;
    this.#started = true;
    this.#announce();
  }

  /** Skips the easing, also for attributes that are set later in this task. */
  jumpSoon(): void {
    this.#jump = true;
    this.#stage.requestUpdate();
  }

  jump(): void {
    this.orbit.jump();
    this.#place();
    this.#stage.invalidate();
    this.#announce();
  }

  /** Measures the content and aims at it, from the present direction. */
  frame(asPosed = false): void {
    this.#measure(asPosed, ALL_AXES.slice(RADIUS));
  }

  /** Measures the content and goes back to the view of the attributes. */
  reset(): void {
    this.#measure(false, ALL_AXES);
  }

  /** Frames content that has changed, without undoing anyone's zooming or panning. */
  flush(): void {
    if (this.#stale) this.follow(false);
  }

  /** Frames the content as `flush()` does, even if no change was announced. */
  follow(asPosed: boolean): void {
    const { goal } = this.orbit;
    const before = [...goal];
    this.#measure(asPosed, []);
    this.#reframed ||= goal.some((value, axis) => value !== before[axis]);
  }

  /** Says that the orbit's goal was moved directly. */
  moved(source: ChangeSource): void {
    this.source = source;
    if (source === 'user-interaction') this.#stage.order.userMovedCamera();
    this.#stage.wake();
  }

  /** Positive steps zoom in. */
  zoom(steps: number, source: ChangeSource): void {
    const { disableZoom, zoomSensitivity } = this.#stage.values;
    const amount = steps * zoomSensitivity * this.inputSensitivity;
    if (disableZoom || !isFinite(amount)) return;
    this.orbit.zoom(ZOOM_STEP ** -amount);
    this.moved(source);
  }

  /** Places the camera for this frame. Returns true while it is still easing. */
  advance(seconds: number): boolean {
    const { orbit } = this;
    const { visible, values } = this.#stage;
    this.flush();
    // Reading the box measures it again if it was forgotten, which also moves the ground.
    void this.framing.bounds;
    const easing = !orbit.atRest;
    if (easing && visible) orbit.ease((seconds * 1000) / Math.max(values.interpolationDecay, 1e-3));
    else orbit.jump();
    this.#place();
    if (easing && this.#handled) this.turntable.rest();
    if (easing || this.#reframed) this.#announce();
    this.#reframed = false;
    return easing;
  }

  get #handled(): boolean {
    return this.source === 'user-interaction';
  }

  #announce(): void {
    if (this.#started) this.#stage.emit('camera-change', { source: this.source });
  }

  #measure(asPosed: boolean, retaken: number[]): void {
    this.#stale = false;
    this.framing.measure(asPosed);
    this.#aim(retaken);
    this.orbit.jump(RADIUS);
    this.#stage.invalidate();
  }

  /** Sets the goal from the attributes. An axis that someone has moved stays, unless `retaken`. */
  #aim(retaken: number[] = []): void {
    const { goals, orbit } = this;
    const { goal } = orbit;
    const moved = goal.map((value, axis) =>
      value === this.#aimed[axis] || retaken.includes(axis) ? undefined : value,
    );
    const asked = goals.read();
    // A zoom is kept in proportion.
    const growth = asked[RADIUS] / this.#asked[RADIUS];
    if (moved[RADIUS] && growth > 0 && growth < Infinity) moved[RADIUS] *= growth;
    if (moved[LOG_FOV] !== undefined) moved[LOG_FOV] += asked[LOG_FOV] - this.#asked[LOG_FOV];
    this.#asked = asked;

    for (const axis of retaken) goals.admit(axis);
    Object.assign(goal, asked);
    goals.constrain();
    this.#aimed = [...goal];
    moved.forEach((value, axis) => (goal[axis] = value ?? goal[axis]));
    orbit.constrain();
  }

  readonly #scrolled = (): void => {
    const following = AIMING.filter((name) => /env\(/i.test(this.#stage.values[name]));
    if (following.length === 0) return;
    this.#aim(following.flatMap((name) => AXES[name]));
    this.moved('none');
  };

  #place(): void {
    const isPlaced = this.#stage.presenting || this.walk?.place() || this.substitute?.();
    if (!isPlaced) this.#rig.place();
    const { settings, values } = this.#stage;
    settings.focusDistance = values.focusDistance || (isPlaced ? 0 : this.orbit.current[RADIUS]);
    this.#rig.turnSurroundings();
    this.#stage.camera.invalidate().update();
  }
}
