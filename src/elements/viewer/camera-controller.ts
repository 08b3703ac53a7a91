import type { ReactiveController } from '@lit/reactive-element';
import { quat } from 'gl-matrix';
import type { OrthographicLens, PerspectiveLens } from '../../scene/camera.js';
import type { AttributeName } from './attributes.js';
import { CameraGoals } from './camera-goals.js';
import type { ChangeSource } from './events.js';
import { Framing } from './framing.js';
import { LOG_FOV, Orbit, PHI, RADIUS, TARGET, THETA } from './orbit.js';
import { Turntable } from './turntable.js';
import type { ViewerStage } from './viewer-stage.js';

/** Reversed float depth leaves the near plane free to lie this close, as a share of the distance. */
const NEAR = 1e-3;
/** How many radii of the content an orthographic view reaches before and behind its target. */
const ORTHOGRAPHIC_REACH = 30;
/** How much one press of a key changes the logarithm of the field of view. */
const ZOOM_STEP = 0.04;
const UP = [0, 1, 0] as const;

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
  readonly #perspective: PerspectiveLens = {
    type: 'perspective',
    fieldOfView: 1,
    near: 1,
    far: Infinity,
  };
  readonly #orthographic: OrthographicLens = {
    type: 'orthographic',
    halfHeight: 1,
    near: 1,
    far: 2,
  };
  /** The orbit and the turntable's angle that the camera was last placed for. */
  readonly #placed: number[] = [];
  /** The goal after the last framing, which tells the axes that have been moved since. */
  #framedGoal: number[] = [];
  #started = false;
  #stale = false;
  #jump = true;
  /** The framed angle of view at the element's last shape. */
  #widened = 1;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    this.framing = new Framing(stage);
    this.turntable = new Turntable(stage);
    const goals = (this.goals = new CameraGoals(stage, this.framing, this.orbit));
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
    stage.watch(['projection', 'camera'], () => (this.#placed.length = 0));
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
    this.#placed.length = 0;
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
    const amount = -steps * ZOOM_STEP * zoomSensitivity * this.inputSensitivity;
    if (disableZoom || !isFinite(amount)) return;
    this.orbit.zoom(amount);
    this.moved(source);
  }

  /** Places the camera for this frame. Returns true while it is still easing. */
  advance(seconds: number): boolean {
    const { orbit } = this;
    const { visible, values } = this.#stage;
    this.flush();
    void this.framing.bounds;
    const easing = !orbit.atRest;
    if (easing && visible) orbit.ease((seconds * 1000) / Math.max(values.interpolationDecay, 1e-3));
    else orbit.jump();
    this.#place();
    if (easing) {
      if (this.source === 'user-interaction') this.turntable.rest();
      this.#announce();
    }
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
    const { camera, surroundings, scene, values } = this.#stage;
    const substituted = this.substitute?.();
    const { current } = this.orbit;
    const { angle } = this.turntable;
    scene.environmentRotation = values.environmentRotation - angle;
    if (!this.#noteChange(angle) && !substituted) return;

    // The surroundings turn about the upright through the target.
    const x = current[TARGET];
    const z = current[TARGET + 2];
    const offsetX = x - x * Math.cos(angle) + z * Math.sin(angle);
    const offsetZ = z - z * Math.cos(angle) - x * Math.sin(angle);
    if (angle || surroundings.rotation[1]) {
      surroundings.position[0] = offsetX;
      surroundings.position[2] = offsetZ;
      quat.setAxisAngle(surroundings.rotation, UP, -angle);
      surroundings.invalidate();
    }
    if (substituted) this.#placed.length = 0;
    else this.#placeOnOrbit(current[THETA] - angle, current[PHI], this.#chooseLens());
    camera.invalidate().update();
  }

  #noteChange(angle: number): boolean {
    const { current } = this.orbit;
    const placed = this.#placed;
    let changed = false;
    for (let axis = 0; axis <= current.length; axis++) {
      const value = axis < current.length ? current[axis] : angle;
      changed ||= placed[axis] !== value;
      placed[axis] = value;
    }
    return changed;
  }

  /** Returns how far from the target the camera has to stand. */
  #chooseLens(): number {
    const { camera, values } = this.#stage;
    const size = this.framing.radius;
    const radius = this.orbit.current[RADIUS];
    const fieldOfView = Math.exp(this.orbit.current[LOG_FOV]);
    if (values.projection === 'perspective') {
      camera.lens = this.#perspective;
      camera.lens.fieldOfView = fieldOfView;
      camera.lens.near = NEAR * Math.max(Math.min(radius, 4 * size), NEAR * size);
      return radius;
    }
    const distance = Math.max(radius, ORTHOGRAPHIC_REACH * size);
    camera.lens = this.#orthographic;
    camera.lens.halfHeight = Math.max(radius, NEAR * NEAR * size) * Math.tan(fieldOfView / 2);
    camera.lens.near = NEAR * size;
    camera.lens.far = 2 * distance;
    return distance;
  }

  #placeOnOrbit(theta: number, phi: number, distance: number): void {
    const { position, rotation } = this.#stage.camera;
    const { current } = this.orbit;
    position[0] = current[TARGET] + distance * Math.sin(phi) * Math.sin(theta);
    position[1] = current[TARGET + 1] + distance * Math.cos(phi);
    position[2] = current[TARGET + 2] + distance * Math.sin(phi) * Math.cos(theta);
    quat.rotateX(rotation, quat.setAxisAngle(rotation, UP, theta), phi - Math.PI / 2);
  }
}
