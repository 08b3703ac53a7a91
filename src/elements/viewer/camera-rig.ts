import type { OrthographicLens, PerspectiveLens } from '../../scene/camera.js';
import type { Framing } from './framing.js';
import { LOG_FOV, PHI, RADIUS, TARGET, THETA, type Orbit } from './orbit.js';
import type { Turntable } from './turntable.js';
import type { ViewerStage } from './viewer-stage.js';

/** Reversed float depth leaves the near plane free to lie this close, as a share of the distance. */
const NEAR = 1e-3;
/** How many radii of the content an orthographic view reaches before and behind its target. */
const ORTHOGRAPHIC_REACH = 30;

/** Puts the stage's camera where an orbit says. It runs in every frame, and allocates nothing. */
export class CameraRig {
  readonly #stage: ViewerStage;
  readonly #orbit: Orbit;
  readonly #framing: Framing;
  readonly #turntable: Turntable;
  readonly #perspective = { type: 'perspective', far: Infinity } as PerspectiveLens;
  readonly #orthographic = { type: 'orthographic' } as OrthographicLens;

  constructor(stage: ViewerStage, orbit: Orbit, framing: Framing, turntable: Turntable) {
    this.#stage = stage;
    this.#orbit = orbit;
    this.#framing = framing;
    this.#turntable = turntable;
  }

  place(): void {
    const { camera, values } = this.#stage;
    const { current } = this.#orbit;
    const size = this.#framing.radius;
    const radius = current[RADIUS];
    const fieldOfView = Math.exp(current[LOG_FOV]);
    let distance = radius;
    if (values.projection === 'perspective') {
      camera.lens = this.#perspective;
      camera.lens.fieldOfView = fieldOfView;
      camera.lens.near = NEAR * Math.max(Math.min(radius, 4 * size), NEAR * size);
    } else {
      distance = Math.max(radius, ORTHOGRAPHIC_REACH * size);
      camera.lens = this.#orthographic;
      camera.lens.halfHeight = Math.max(radius, NEAR * NEAR * size) * Math.tan(fieldOfView / 2);
      camera.lens.near = NEAR * size;
      camera.lens.far = 2 * distance;
    }

    const { position, rotation } = camera;
    const theta = current[THETA] - this.#turntable.angle;
    const phi = current[PHI];
    position[0] = current[TARGET] + distance * Math.sin(phi) * Math.sin(theta);
    position[1] = current[TARGET + 1] + distance * Math.cos(phi);
    position[2] = current[TARGET + 2] + distance * Math.sin(phi) * Math.cos(theta);
    // A pitch about X, then a yaw about Y.
    const halfPitch = phi / 2 - Math.PI / 4;
    rotation[0] = Math.cos(theta / 2) * Math.sin(halfPitch);
    rotation[1] = Math.sin(theta / 2) * Math.cos(halfPitch);
    rotation[2] = -Math.sin(theta / 2) * Math.sin(halfPitch);
    rotation[3] = Math.cos(theta / 2) * Math.cos(halfPitch);
  }

  /** Turns the environment and the fixed lights with the camera, about the upright through the target. */
  turnSurroundings(): void {
    const { scene, surroundings, values } = this.#stage;
    const { angle } = this.#turntable;
    scene.environmentRotation = values.environmentRotation - angle;
    // Any move in the scene costs the renderer a look at all of it.
    if (!surroundings.children.length) return;
    const { position, rotation } = surroundings;
    const x = this.#orbit.current[TARGET];
    const z = this.#orbit.current[TARGET + 2];
    const offsetX = x - x * Math.cos(angle) + z * Math.sin(angle);
    const offsetZ = z - z * Math.cos(angle) - x * Math.sin(angle);
    const sine = Math.sin(-angle / 2);
    if (position[0] === offsetX && position[2] === offsetZ && rotation[1] === sine) return;
    position[0] = offsetX;
    position[2] = offsetZ;
    rotation[1] = sine;
    rotation[3] = Math.cos(angle / 2);
    surroundings.invalidate();
  }
}
