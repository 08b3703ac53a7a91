import { quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import { centerOf, sizeOf } from '../../../geometry/bounds.js';
import { preparePicking, type Hit } from '../../../scene/picking.js';
import { evaluate, ONE_ANGLE, POINT } from '../expressions.js';
import { clamp, PHI, THETA } from '../orbit.js';
import type { Changed } from '../update-order.js';
import type { Viewer } from '../viewer.js';
import { Body, cast, EYE_HEIGHT, LEVEL } from './body.js';
import { Keys } from './keys.js';

const FIELD_OF_VIEW = Math.PI / 3;
const STEEPEST = Math.PI / 2 - 0.05;
/** A second, in metres and in radians. */
const SPEED = 1.6;
const TURNING = 1.5;
/** In metres: the near plane, a notch of the wheel, and the distance of the orbit's target. */
const NEAR = 0.05;
const NOTCH = 0.4;
const AHEAD = 2;
/** The way to a tapped spot takes no longer than this. */
const MOST_TAP_SECONDS = 2;
/** The eye rises and sinks this many times more slowly than it moves, which smooths stairs. */
const SUSPENSION = 2;

/**
 * `camera-mode="walk"`. The body goes at once where input takes it, and the view eases after it. The
 * orbit is kept in step, so that its getters and `camera-change` hold here too.
 */
export class Walk {
  readonly #viewer: Viewer;
  readonly #keys = new Keys();
  /** Absent until the walk has started in the present content. */
  #body?: Body;
  /** Radians to the left of -Z, and upwards. */
  #angles = [0, 0];
  /** What is on screen: the eye, then the angles. */
  #shown: number[] = [];
  #destination?: { point: Vec3; speed: number };
  /** Whether anyone has moved, after which changes to the content no longer move the start. */
  #moved = false;
  #structureVersion = -1;
  #listening?: AbortController;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    this.update(() => true);
  }

  update(changed: Changed): void {
    const { stage, camera } = this.#viewer;
    if (changed('cameraMode')) {
      const walks = stage.values.cameraMode === 'walk';
      if (camera.walk && !walks) camera.reset();
      camera.walk = walks ? this : undefined;
      this.#listening?.abort();
      this.#listening = new AbortController();
      if (walks) this.#keys.listen(stage, () => this.#touch(), this.#listening.signal);
    }
    if (changed('cameraMode') || (camera.walk && changed('cameraPosition'))) {
      this.modelChanged();
      camera.jumpSoon();
    } else if (camera.walk && changed('cameraTarget')) this.face(camera.framing.target);
  }

  modelChanged(completesDraft?: boolean): void {
    if (completesDraft && this.#moved) return;
    this.#body = this.#destination = undefined;
    this.#moved = false;
  }

  face(point: Vec3): void {
    const [x, y, z] = vec3.subtract([0, 0, 0], point, this.#ready().eye);
    const level = Math.hypot(x, z);
    this.#angles =
      level > 1e-6 * Math.abs(y)
        ? [Math.atan2(-x, -z), clamp(Math.atan2(y, level), -STEEPEST, STEEPEST)]
        : [0, 0];
    // Goes the short way round.
    this.#shown[3] -= 2 * Math.PI * Math.round((this.#shown[3] - this.#angles[0]) / (2 * Math.PI));
  }

  /** Takes the angles of an orbit's drag, and keeps what is under the pointer there. */
  turn(theta: number, phi: number): void {
    const rate = -Math.tan(this.#fieldOfView / 2) / Math.PI;
    this.#look(theta * rate, phi * rate);
    this.#moved = true;
  }

  /** Forwards, in notches of the wheel. */
  stride(notches: number): void {
    this.#walk(clamp(notches, -50, 50) * NOTCH, 0);
    this.#touch();
  }

  goTo(hit: Hit | null): void {
    if (!hit || hit.normal[1] < LEVEL) return;
    const { eye, scale } = this.#ready();
    const speed = Math.max(2 * SPEED * scale, vec3.distance(eye, hit.point) / MOST_TAP_SECONDS);
    this.#touch();
    this.#destination = { point: hit.point, speed };
  }

  advance(seconds: number): void {
    const { stage, camera } = this.#viewer;
    if (!camera.walk) return;
    const { eye, scale } = this.#ready();
    const { forward = 0, aside = 0, turn = 0, tilt = 0 } = this.#keys.take();
    this.#look(turn * TURNING, tilt * TURNING);
    // Two keys at once are no quicker than one.
    const pace =
      (SPEED * Math.max(Math.abs(forward), Math.abs(aside))) / Math.hypot(forward, aside);
    if (pace) this.#walk(forward * pace, aside * pace);
    this.#approach(seconds);

    const time = stage.visible
      ? (seconds * 1000) / Math.max(2 * stage.values.interpolationDecay, 1e-3)
      : Infinity;
    const goal = [...eye, ...this.#angles];
    const moves =
      this.#keys.active || this.#destination || goal.some((value, i) => value !== this.#shown[i]);
    this.#shown = goal.map((value, i) => {
      const left = (this.#shown[i] - value) * Math.exp(-time / (i === 1 ? SUSPENSION : 1));
      return value + (Math.abs(left) > 5e-4 * (i < 3 ? scale : 1) ? left : 0);
    });
    // An orbit that is not at rest has the next frame drawn and announced.
    if (moves) camera.orbit.goal[THETA]++;
  }

  /** Puts the stage's camera at the eye. */
  place(): true {
    const { stage, camera } = this.#viewer;
    const { scale } = this.#ready();
    const [x, y, z, yaw, pitch] = this.#shown;
    const fieldOfView = this.#fieldOfView;
    const { position, rotation } = stage.camera;
    stage.camera.lens = { type: 'perspective', fieldOfView, near: NEAR * scale, far: Infinity };
    vec3.set(position, x, y, z);
    quat.rotateX(rotation, quat.setAxisAngle(rotation, [0, 1, 0], yaw), pitch);
    const ahead = vec3.scale(
      [0, 0, 0],
      [-Math.sin(yaw), Math.tan(pitch), -Math.cos(yaw)],
      AHEAD * scale * Math.cos(pitch),
    );
    const { orbit, turntable } = camera;
    orbit.goal[THETA] = yaw + turntable.angle;
    orbit.goal.splice(
      PHI,
      6,
      Math.PI / 2 + pitch,
      AHEAD * scale,
      Math.log(fieldOfView),
      ...vec3.add(ahead, ahead, position),
    );
    orbit.jump();
    return true;
  }

  get #fieldOfView(): number {
    const { host, values } = this.#viewer.stage;
    const [angle = FIELD_OF_VIEW] = evaluate(values.fieldOfView, ONE_ANGLE, [FIELD_OF_VIEW], host)!;
    return clamp(angle, 0.01, 3);
  }

  #touch(): void {
    this.#moved = true;
    this.#destination = undefined;
    this.#viewer.camera.moved('user-interaction');
  }

  #look(left: number, up: number): void {
    const [yaw, pitch] = this.#angles;
    this.#angles = [yaw + left, clamp(pitch + up, -STEEPEST, STEEPEST)];
  }

  /** In the metres of a person. */
  #walk(forward: number, aside: number): void {
    const body = this.#ready();
    const path: Vec3 = [aside * body.scale, 0, -forward * body.scale];
    body.move(vec3.rotateY(path, path, [0, 0, 0], this.#angles[0]) as Vec3);
  }

  #approach(seconds: number): void {
    if (!this.#destination) return;
    const body = this.#ready();
    const { point, speed } = this.#destination;
    const left = (): Vec3 => [point[0] - body.eye[0], 0, point[2] - body.eye[2]];
    const distance = vec3.length(left());
    const length = Math.min(distance, speed * (seconds || Infinity));
    body.move(vec3.scale([0, 0, 0], left(), length / distance || 0) as Vec3);
    // It has arrived, or something is in the way.
    if (length === distance || distance - vec3.length(left()) < length / 10)
      this.#destination = undefined;
  }

  /** The body, at the start if it has none or the content has changed before anyone moved. */
  #ready(): Body {
    const { stage, camera } = this.#viewer;
    const isNew = stage.content.structureVersion !== this.#structureVersion;
    this.#structureVersion = stage.content.structureVersion;
    if (isNew) void preparePicking(stage.scene);
    if (this.#body && (this.#moved || !isNew)) return this.#body;
    camera.flush();
    const { bounds, target } = camera.framing;
    const center = centerOf(bounds);
    const usualHeight = Math.min(EYE_HEIGHT, 0.65 * sizeOf(bounds)[1]) || EYE_HEIGHT;
    const [x = center[0], y, z = center[2]] = evaluate(
      stage.values.cameraPosition,
      POINT,
      center,
      stage.host,
    )!;
    const floor = cast(stage, [x, bounds.min[1] + usualHeight, z], [0, -1, 0], Infinity);
    const eye: Vec3 = [x, y ?? (floor?.point[1] ?? bounds.min[1]) + usualHeight, z];
    this.#body = new Body(stage, eye, usualHeight);
    const [, targetHeight] = evaluate(stage.values.cameraTarget, POINT, center)!;
    this.face([target[0], targetHeight ?? eye[1], target[2]]);
    this.#shown = [...eye, ...this.#angles];
    return this.#body;
  }
}
