import fragmentShader from '../../../../shaders/webgl/skybox.glsl';
import { Watch } from '../../../base/watch.js';
import { ResourceScope } from '../../../gpu/resource-scope.js';
import { domeOf } from '../../lighting/ground.js';
import type { Effect, Frame } from '../effect.js';
import { ORDER } from '../order.js';
import { type Environment, holdEnvironment } from '../environment.js';
import { Screen } from '../screen.js';

/** An orthographic view's sky spans this much at distance 1, up from its middle. */
const MODEST_LENS = 0.27;

/** three's own background can be neither laid on the ground nor seen orthographically. */
export default class Skybox implements Effect {
  readonly object = new Screen({ fragmentShader, depthTest: true, depthWrite: false });
  readonly #resources: ResourceScope;
  readonly #watch = new Watch();
  #sky!: Environment;

  constructor({ context }: Frame) {
    this.#resources = new ResourceScope(context);
    // After the opaque meshes, which spare it their pixels.
    this.object.renderOrder = ORDER.skybox;
  }

  get bytes(): number {
    return this.#resources.bytes;
  }

  sync({ context, scene: { skybox } }: Frame): Promise<void> | undefined {
    if (this.#watch.see(skybox).changed()) {
      this.#sky = this.#resources.renew(() => holdEnvironment(context, this.#resources, skybox!));
    }
    return this.#sky.loading;
  }

  prepare({ scene, mirror, eye }: Frame): void {
    const { panorama, radiance, roughestLevel } = this.#sky;
    const dome = domeOf(scene, mirror.framedBounds);
    this.object.set({
      clipToView: eye.projectionMatrixInverse,
      viewToWorld: eye.matrixWorld,
      dome: dome
        ? [...dome.centre.map((value, axis) => value - mirror.origin[axis]), dome.radius]
        : [0, 0, 0, 0],
      height: scene.skyboxHeight,
      scale: this.#sky.scale * scene.environmentIntensity,
      panorama,
      cube: radiance,
      sharp: panorama !== null && !(scene.skyboxBlur > 0),
      level: Math.min(Math.max(scene.skyboxBlur, 0), 1) * roughestLevel,
      turn: scene.environmentRotation,
      spread: eye.isOrthographicCamera
        ? MODEST_LENS * eye.projectionMatrix.elements[5] * eye.region[3]
        : 0,
    });
  }

  destroy(): void {
    this.object.destroy();
    this.#resources.release();
  }
}
