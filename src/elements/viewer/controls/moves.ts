import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../../base/vectors.js';
import type { Hit } from '../../../scene/picking.js';
import { hitAtClientPoint, hitAtPixel, pixelAtClientPoint } from '../../content/view-rays.js';
import type { ChangeSource } from '../events.js';
import { frameNodes } from '../frame-nodes.js';
import { LOG_FOV, RADIUS, TARGET, ZOOM_STEP } from '../orbit.js';
import type { Viewer } from '../viewer.js';
import { axesOf, zoomAbout } from './zoom.js';

/** A little over a radian for each radian of view, so that the content keeps up with the pointer. */
const PAN_RATE = (0.018 * 180) / Math.PI;
/** A run of zooms holds on to one surface, until it pauses this long or the pointer moves this many pixels. */
const RUN_MILLISECONDS = 400;
const RUN_PIXELS = 3;
/** No double click takes longer. */
const DOUBLE_MILLISECONDS = 1500;

/** What any kind of input can do to the camera. Distances on screen are in CSS pixels, and points in the viewport's. */
export class Moves {
  /** Who is making the present gesture. */
  source: ChangeSource = 'user-interaction';

  readonly #viewer: Viewer;
  #run?: { surface?: Vec3; pixel: Vec2; time: number };
  /** What the last two taps were on. The first of a double click has moved the camera by the second. */
  #taps: { hit: Hit | null; time: number }[] = [];

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  /** Says that a gesture has begun or goes on. */
  touch(): void {
    this.#run = undefined;
    this.#viewer.camera.moved(this.source);
  }

  hold(held: boolean): void {
    const { turntable } = this.#viewer.camera;
    if (turntable.held && !held) turntable.rest();
    turntable.held = held;
  }

  turn(theta: number, phi: number): void {
    const { camera, stage } = this.#viewer;
    const rate = stage.values.orbitSensitivity * camera.inputSensitivity;
    (camera.walk ?? camera.orbit).turn(-theta * rate, -phi * rate);
    this.touch();
  }

  /** A drag over the element's height is one whole turn. */
  drag(x: number, y: number): void {
    const radiansPerPixel = (2 * Math.PI) / this.#viewer.stage.height;
    this.turn(x * radiansPerPixel, y * radiansPerPixel);
  }

  /** Positive is inwards, towards a point or else the middle. Fingers also take that point `to` another. */
  zoom(steps: number, from?: Vec2, to = from): void {
    const { camera, stage } = this.#viewer;
    const { disablePan, disableZoom, zoomSensitivity, panSensitivity } = stage.values;
    const amount = steps * zoomSensitivity * camera.inputSensitivity;
    if (disableZoom || !isFinite(amount)) return;
    if (camera.walk) return camera.walk.stride(amount);
    if (disablePan) return camera.zoom(steps, this.source);
    const [start, end] = [from, to].map((point): Vec2 =>
      point ? pixelAtClientPoint(stage, ...point) : [stage.width / 2, stage.height / 2],
    );
    const time = performance.now();
    const run = this.#run;
    const goesOn =
      run &&
      time - run.time < RUN_MILLISECONDS &&
      Math.hypot(start[0] - run.pixel[0], start[1] - run.pixel[1]) < RUN_PIXELS;
    const surface = goesOn ? run.surface : hitAtPixel(stage, ...start)?.point;
    const pixel = start.map(
      (at, axis) => at + (end[axis] - at) * panSensitivity * camera.inputSensitivity,
    ) as Vec2;
    const before = this.#target;
    zoomAbout(camera, stage, ZOOM_STEP ** -amount, [start, pixel], surface);
    // Zooming in on something is never held back.
    this.#aim(surface && amount > 0 ? this.#target : this.#withinReach(this.#target, before));
    this.#run = { surface, pixel: end, time };
  }

  /** Makes things look `factor` times as large. */
  magnify(factor: number, from: Vec2, to?: Vec2): void {
    this.zoom(Math.log(factor) / Math.log(ZOOM_STEP), from, to);
  }

  pan(x: number, y: number): void {
    const { camera, stage } = this.#viewer;
    if (camera.walk) return this.drag(x, y);
    const { current } = camera.orbit;
    const rate = PAN_RATE * stage.values.panSensitivity * camera.inputSensitivity;
    const metresPerPixel = (rate * current[RADIUS] * Math.exp(current[LOG_FOV])) / stage.height;
    const [right, up] = axesOf(camera);
    const target = this.#target;
    vec3.scaleAndAdd(target, target, right, -x * metresPerPixel);
    vec3.scaleAndAdd(target, target, up, y * metresPerPixel);
    this.#aim(this.#withinReach(target, this.#target));
  }

  /** After a pan, puts the target on the surface in the middle of the view, without moving the camera. */
  anchor(): void {
    const { camera, stage } = this.#viewer;
    const surface = this.#hitAt()?.point;
    if (!surface || stage.values.projection === 'orthographic') return;
    const { goals, orbit } = camera;
    const target = this.#target;
    const [, , back] = axesOf(camera);
    const advance = vec3.dot(back, vec3.subtract(surface, surface, target));
    if (advance >= orbit.goal[RADIUS]) return;
    goals.approach = orbit.goal[RADIUS] -= advance;
    goals.constrain();
    this.#aim(vec3.scaleAndAdd(target, target, back, advance) as Vec3);
  }

  /** A tap on the content looks at that spot; one beside it shows the whole again. */
  tap(point: Vec2): void {
    const { camera, stage } = this.#viewer;
    const { disablePan, disableTap, disableZoom, measure } = stage.values;
    if (disableTap || measure || (disablePan && !camera.walk)) return;
    const hit = this.#hitAt(point);
    if (camera.walk) return camera.walk.goTo(hit);
    this.#taps = [...this.#taps.slice(-1), { hit, time: performance.now() }];
    if (!hit && !disableZoom) camera.orbit.zoom(Infinity);
    this.#aim(hit?.point ?? camera.framing.target);
  }

  /** Shows the part at a point or in the middle, or all if there is none. Returns false if that is turned off. */
  frame(point?: Vec2 | 'all'): boolean {
    const { camera, stage } = this.#viewer;
    const { disablePan, disableZoom, measure } = stage.values;
    if (disablePan || disableZoom || camera.walk || (measure && point !== 'all')) return false;
    const tap =
      point &&
      this.#taps.splice(0).find(({ time }) => performance.now() - time < DOUBLE_MILLISECONDS);
    const hit = point === 'all' ? null : tap ? tap.hit : this.#hitAt(point);
    frameNodes(this.#viewer, [hit?.node ?? stage.content], this.source);
    return true;
  }

  get #target(): Vec3 {
    return this.#viewer.camera.orbit.goal.slice(TARGET) as Vec3;
  }

  #aim(target: Vec3): void {
    this.#viewer.camera.orbit.goal.splice(TARGET, 3, ...target);
    this.touch();
  }

  /** The content cannot be pushed out of reach. */
  #withinReach(target: Vec3, before: Vec3): Vec3 {
    const { center, radius } = this.#viewer.camera.framing;
    const reach = Math.max(radius, vec3.distance(before, center));
    const distance = vec3.distance(target, center);
    return distance > reach
      ? (vec3.lerp(target, center, target, reach / distance) as Vec3)
      : target;
  }

  #hitAt(point?: Vec2): Hit | null {
    const { stage } = this.#viewer;
    return point
      ? hitAtClientPoint(stage, ...point)
      : hitAtPixel(stage, stage.width / 2, stage.height / 2);
  }
}
