import { mat4, quat, vec3 } from 'gl-matrix';
import { identityMatrix, type Quat, type Vec3 } from '../../base/vectors.js';
import type { Lens } from '../../scene/camera.js';
import type { ModelCamera } from '../../scene/model.js';
import { clamp, LOG_FOV, PHI, RADIUS, TARGET, THETA } from './orbit.js';
import type { Changed } from './update-order.js';
import type { Viewer } from './viewer.js';

const UP: Vec3 = [0, 1, 0];
const ORIGIN: Vec3 = [0, 0, 0];
/** The angle of view that an orbit is given when it takes over from an orthographic camera. */
const USUAL_FOV = Math.PI / 6;

/**
 * Looks through one of the file's cameras, wherever its animation takes it. The orbit follows, so
 * that a person can take over from the same view.
 */
export class FileCamera {
  readonly #viewer: Viewer;
  #chosen?: ModelCamera;
  #leading = false;
  #lens?: Lens;
  readonly #back: Vec3 = [0, 0, 0];
  readonly #up: Vec3 = [0, 0, 0];
  readonly #target: Vec3 = [0, 0, 0];
  readonly #turn: Quat = [0, 0, 0, 1];
  readonly #basis = identityMatrix();

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.camera.substitute = () => this.#lead();
    this.#choose();
  }

  update(changed: Changed): void {
    if (changed('camera')) this.#choose();
  }

  modelChanged(): void {
    this.#choose();
  }

  yieldToUser(): void {
    this.#leading = false;
  }

  #choose(): void {
    const { stage, camera } = this.#viewer;
    const name = stage.values.camera;
    const cameras = stage.model?.cameras ?? [];
    const previous = this.#chosen;
    const byIndex = /^\s*\d+\s*$/.test(name ?? '') ? cameras[+name!] : undefined;
    const byName =
      cameras.find((found) => found.name === name) ??
      cameras.find(({ node }) => node.name === name);
    this.#chosen = name ? (byName ?? byIndex) : undefined;
    this.#leading = !!this.#chosen;
    this.#lens = this.#chosen && { ...this.#chosen.lens };
    if (name && stage.model && !this.#chosen) {
      stage.warnOfName(
        'camera',
        cameras.map((found) => found.name),
      );
    }
    if (previous && !this.#chosen) camera.reset();
    if (stage.loaded && previous !== this.#chosen) camera.jumpSoon();
  }

  #lead(): boolean {
    if (!this.#leading) return false;
    const { stage, camera } = this.#viewer;
    const { node, lens } = this.#chosen!;
    const { position, rotation } = stage.camera;
    node.update();
    // Only the directions count: glTF has a camera ignore its node's scale.
    const m = node.worldMatrix;
    const back = vec3.normalize(this.#back, vec3.set(this.#back, m[8], m[9], m[10]));
    mat4.targetTo(this.#basis, back, ORIGIN, vec3.set(this.#up, m[4], m[5], m[6]));
    quat.normalize(rotation, mat4.getRotation(rotation, this.#basis));
    mat4.getTranslation(position, m);
    stage.camera.lens = Object.assign(this.#lens!, lens);

    const { center, radius } = camera.framing;
    const ahead = vec3.dot(back, vec3.subtract(this.#target, position, center));
    const distance = Math.max(ahead, radius / 10);
    const target = vec3.scaleAndAdd(this.#target, position, back, -distance) as Vec3;
    this.#guideOrbit(target, distance, lens);

    const { angle } = camera.turntable;
    if (angle) {
      vec3.rotateY(position, position, target, -angle);
      quat.multiply(rotation, quat.setAxisAngle(this.#turn, UP, -angle), rotation);
    }
    return true;
  }

  #guideOrbit(target: Vec3, distance: number, lens: Lens): void {
    const { orbit, goals } = this.#viewer.camera;
    const { goal } = orbit;
    const back = this.#back;
    const perspective = lens.type === 'perspective';
    goal[THETA] = Math.atan2(back[0], back[2]);
    goal[PHI] = Math.acos(clamp(back[1], -1, 1));
    goal[RADIUS] = perspective ? distance : lens.halfHeight / Math.tan(USUAL_FOV / 2);
    goal[LOG_FOV] = Math.log(perspective ? lens.fieldOfView : USUAL_FOV);
    for (let axis = 0; axis < 3; axis++) goal[TARGET + axis] = target[axis];
    goals.admit(RADIUS, goal[RADIUS]);
    goals.admit(LOG_FOV, goal[LOG_FOV]);
    goals.constrain();
    orbit.jump();
  }
}
