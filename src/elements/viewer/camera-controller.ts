import type { ReactiveController } from '@lit/reactive-element';
import type { AttributeName } from './attributes.js';
import { CameraGoals } from './camera-goals.js';
import { CameraRig } from './camera-rig.js';
import type { ChangeSource } from './events.js';
import { Framing } from './framing.js';
import { LOG_FOV, Orbit, RADIUS, ZOOM_STEP } from './orbit.js';
import { Turntable } from './turntable.js';
import type { ViewerStage } from './viewer-stage.js';

/** Frames the content, follows the camera attributes, and places the stage's camera. */
export class CameraController implements ReactiveController {
  readonly orbit = new Orbit();
  readonly framing: Framing;
  readonly goals: CameraGoals;
  readonly turntable: Turntable;
  /** What last moved the goal. */
  source: ChangeSource = 'none';
  /** Multiplies the effect of all input. */
  inputSensitivity = 1;
  /** A file's camera takes the orbit's place through this. It returns false to leave it be. */
  substitute?: () => boolean;

  readonly #stage: ViewerStage;
  readonly #rig: CameraRig;
  /** The goal after the last framing, which tells the axes that have been moved since. */
  #framedGoal: number[] = [];
  #started = false;
  /** Whether a change of the content has moved the camera since the last frame. */
  #reframed = false;
  #stale = false;
  #jump = true;
  /** The framed angle of view at the element's last shape. */
  #widened = 1;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    this.framing = new Framing(stage);
    this.turntable = new Turntable(stage);
    const goals = (this.goals = new CameraGoals(stage, this.framing, this.orbit));
    this.#rig = new CameraRig(stage, this.orbit, this.framing, this.turntable);
    stage.host.addController(this);
    const follow = (names: AttributeName[], read: () => void, jump = false): void =>
      stage.watch(names, () => {
        this.flush();
        read();
        this.#jump ||= jump;
        this.source = 'none';
      });
    follow(['minFieldOfView', 'maxFieldOfView'], () => goals.readFovLimits(), true);
    follow(['minCameraOrbit', 'maxCameraOrbit'], () => goals.readOrbitLimits(), true);
    follow(['fieldOfView'], () => goals.aimFov());
    follow(['cameraTarget'], () => goals.aimTarget());
    follow(['cameraOrbit'], () => goals.aimOrbit());
    stage.on('reframe', () => (this.#stale = true));
    stage.on('resize', () => this.#resized());
    this.frame(false);
  }

  hostConnected(): void {
    addEventListener('scroll', this.#scrolled, { passive: true });
  }

  hostDisconnected(): void {
    removeEventListener('scroll', this.#scrolled);
  }

  /** Call once an update's attributes have all been read. */
  afterUpdate(): void {
    this.#constrain();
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
    this.#stage.host.requestUpdate();
  }

  jump(): void {
    this.orbit.jump();
    this.#place();
    this.#stage.invalidate();
    this.#announce();
  }

  /** Measures the content and aims at it. */
  frame(keepAngles = true): void {
    const { goals } = this;
    this.#stale = false;
    this.framing.measure(goals.fieldOfView);
    goals.readFovLimits();
    goals.readOrbitLimits();
    goals.aimFov();
    goals.aimTarget();
    goals.aimOrbit(keepAngles);
    this.#constrain();
    this.#framedGoal = [...this.orbit.goal];
    this.orbit.jump(RADIUS);
    this.#stage.invalidate();
  }

  /** Frames content that has changed, without undoing anyone's zooming or panning. */
  flush(): void {
    if (!this.#stale) return;
    const { goal } = this.orbit;
    const before = [...goal];
    const framed = this.#framedGoal;
    this.frame();
    for (let axis = RADIUS; this.#handled && axis < goal.length; axis++) {
      if (before[axis] === framed[axis]) continue;
      goal[axis] = axis === RADIUS ? (goal[axis] * before[axis]) / framed[axis] : before[axis];
    }
    this.orbit.constrain();
    this.orbit.jump(RADIUS);
    this.#reframed ||= goal.some((value, axis) => value !== before[axis]);
  }

  /** Says that the orbit's goal was moved directly. */
  moved(source: ChangeSource): void {
    this.source = source;
    if (source === 'user-interaction') {
      this.turntable.rest();
      this.#stage.notify('interaction');
    }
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

  #constrain(): void {
    this.goals.constrain();
    this.#widened = this.goals.widened(this.goals.fieldOfView);
  }

  #resized(): void {
    const { goals } = this;
    const { goal } = this.orbit;
    const unzoomed = goal[LOG_FOV] === this.#framedGoal[LOG_FOV];
    goal[LOG_FOV] += Math.log(goals.widened(goals.fieldOfView) / this.#widened);
    goals.readFovLimits();
    // Limits that held at the old shape need not hold at the new one.
    if (unzoomed) goals.aimFov();
    this.#constrain();
    if (unzoomed) this.#framedGoal[LOG_FOV] = goal[LOG_FOV];
    this.jump();
  }

  readonly #scrolled = (): void => {
    const { goals } = this;
    const { cameraOrbit, cameraTarget, fieldOfView } = this.#stage.values;
    const follows = (text: string): boolean => /env\(/i.test(text);
    if (!follows(cameraOrbit + cameraTarget + fieldOfView)) return;
    if (follows(fieldOfView)) goals.aimFov();
    if (follows(cameraTarget)) goals.aimTarget();
    if (follows(cameraOrbit)) goals.aimOrbit();
    this.#constrain();
    this.moved('none');
  };

  #place(): void {
    if (!this.substitute?.()) this.#rig.place();
    this.#rig.turnSurroundings();
    this.#stage.camera.invalidate().update();
  }
}
