import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import type { ChangeSource } from '../events.js';
import { LOG_FOV, PHI, RADIUS, TARGET, THETA, ZOOM_STEP } from '../orbit.js';
import type { Viewer } from '../viewer.js';

/** A little over a radian for each radian of view, so that the content keeps up with the pointer. */
const PAN_RATE = (0.018 * 180) / Math.PI;

/** What any kind of input can do to the camera. Distances on screen are in CSS pixels. */
export class Moves {
  /** Who is making the present gesture. */
  source: ChangeSource = 'user-interaction';

  readonly #viewer: Viewer;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  /** Says that a gesture has begun or goes on. */
  touch(): void {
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
    camera.orbit.turn(-theta * rate, -phi * rate);
    this.touch();
  }

  /** A drag over the element's height is one whole turn. */
  drag(x: number, y: number): void {
    const radiansPerPixel = (2 * Math.PI) / this.#viewer.stage.height;
    this.turn(x * radiansPerPixel, y * radiansPerPixel);
  }

  /** Positive is inwards. */
  zoom(steps: number): void {
    this.#viewer.camera.zoom(steps, this.source);
  }

  /** Makes things look `factor` times as large. */
  magnify(factor: number): void {
    this.zoom(Math.log(factor) / Math.log(ZOOM_STEP));
  }

  pan(x: number, y: number): void {
    const { camera, stage } = this.#viewer;
    const { current } = camera.orbit;
    const rate = PAN_RATE * stage.values.panSensitivity * camera.inputSensitivity;
    const metresPerPixel = (rate * current[RADIUS] * Math.exp(current[LOG_FOV])) / stage.height;
    const target = this.#target;
    vec3.scaleAndAdd(
      target,
      target,
      this.#direction(Math.PI / 2, Math.PI / 2),
      -x * metresPerPixel,
    );
    vec3.scaleAndAdd(
      target,
      target,
      this.#direction(0, current[PHI] - Math.PI / 2),
      y * metresPerPixel,
    );
    // The content cannot be pushed out of reach.
    const { center, radius } = camera.framing;
    const reach = Math.max(radius, vec3.distance(this.#target, center));
    const distance = vec3.distance(target, center);
    if (distance > reach) vec3.lerp(target, center, target, reach / distance);
    this.#aim(target);
  }

  /** After a pan, puts the target on the surface in the middle of the view, without moving the camera. */
  anchor(): void {
    const { camera, stage } = this.#viewer;
    const { left, top, width, height } = stage.tree.view.getBoundingClientRect();
    const surface = this.#surfaceAt(left + width / 2, top + height / 2);
    if (!surface || stage.values.projection === 'orthographic') return;
    const target = this.#target;
    const back = this.#direction(0, camera.orbit.current[PHI]);
    const advance = vec3.dot(back, vec3.subtract(surface, surface, target));
    camera.orbit.goal[RADIUS] -= advance;
    camera.orbit.constrain();
    this.#aim(vec3.scaleAndAdd(target, target, back, advance) as Vec3);
  }

  /** A tap on the content looks at that spot; one beside it shows the whole again. */
  recenter(clientX: number, clientY: number): void {
    const { camera, stage } = this.#viewer;
    const surface = this.#surfaceAt(clientX, clientY);
    if (!surface && !stage.values.disableZoom) camera.orbit.zoom(Infinity);
    this.#aim(surface ?? camera.framing.target);
  }

  get #target(): Vec3 {
    return this.#viewer.camera.orbit.goal.slice(TARGET) as Vec3;
  }

  #aim(target: Vec3): void {
    this.#viewer.camera.orbit.goal.splice(TARGET, 3, ...target);
    this.touch();
  }

  /** The direction that lies `aside` round from the camera's and `phi` down from straight up. */
  #direction(aside: number, phi: number): Vec3 {
    const { orbit, turntable } = this.#viewer.camera;
    const theta = orbit.current[THETA] - turntable.angle + aside;
    return [Math.sin(phi) * Math.sin(theta), Math.cos(phi), Math.sin(phi) * Math.cos(theta)];
  }

  #surfaceAt(clientX: number, clientY: number): Vec3 | undefined {
    const position = this.#viewer.content.positionAndNormalFromPoint(clientX, clientY)?.position;
    return position && [position.x, position.y, position.z];
  }
}
