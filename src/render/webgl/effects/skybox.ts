import fragmentShader from '../../../../shaders/webgl/skybox.glsl';
import { Watch } from '../../../base/watch.js';
import { ResourceScope } from '../../../gpu/resource-scope.js';
import { domeOf } from '../../lighting/ground.js';
import type { Effect, Frame } from '../effect.js';
import { type Environment, holdEnvironment } from '../environment.js';
import { Screen } from './screen.js';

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
    this.object.renderOrder = 1;
  }

  get bytes(): number {
    return this.#resources.bytes;
  }

  sync(frame: Frame): Promise<void> | undefined {
    const { skybox, skyboxBlur } = frame.scene;
    const sharp = !(skyboxBlur > 0);
    if (this.#watch.see(skybox).see(sharp).changed()) {
      this.#sky = this.#resources.renew(() =>
        holdEnvironment(frame.context, this.#resources, skybox!, sharp),
      );
    }
    const { texture, loading } = this.#sky;
    const { material } = this.object;
    if (texture && texture !== material.uniforms.sky?.value) {
      // By this, three defines what its `textureCubeUV` needs.
      Object.assign(material, {
        envMap: texture.isRenderTargetTexture ? texture : null,
        needsUpdate: true,
      });
      this.object.set({ sky: texture });
    }
    this.prepare(frame);
    return loading;
  }

  prepare({ scene, mirror, eye }: Frame): void {
    const dome = domeOf(scene, mirror.framedBounds);
    this.object.set({
      clipToView: eye.projectionMatrixInverse,
      viewToWorld: eye.matrixWorld,
      dome: dome
        ? [...dome.centre.map((value, axis) => value - mirror.origin[axis]), dome.radius]
        : [0, 0, 0, 0],
      height: scene.skyboxHeight,
      scale: this.#sky.scale * scene.environmentIntensity,
      roughness: 1 - Math.sqrt(1 - Math.min(Math.max(scene.skyboxBlur, 0), 1)),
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
