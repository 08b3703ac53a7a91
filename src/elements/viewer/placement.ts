import { quat } from 'gl-matrix';
import { unframeBakedShadows } from '../../scene/baked-shadows.js';
import type { ModelData } from '../../scene/model-data.js';
import { findScene, Model } from '../../scene/model.js';
import type { SceneNode } from '../../scene/node.js';
import type { CameraController } from './camera-controller.js';
import type { ViewerStage } from './viewer-stage.js';

/** Puts the model on the stage, with its scene, variant, orientation and scale. */
export class Placement {
  /** See-through sheets that the file carries as its own shadow. */
  bakedShadows: SceneNode[] = [];

  readonly #stage: ViewerStage;
  readonly #camera: CameraController;
  #gltfJson?: object;

  constructor(stage: ViewerStage, camera: CameraController) {
    this.#stage = stage;
    this.#camera = camera;
    stage.watch(['orientation', 'scale'], () => {
      if (stage.model) this.#transform(stage.model);
      // As in model-viewer, the camera stays until `updateFraming()` is called.
      camera.framing.forgetBounds();
    });
    stage.watch(['shadowIntensity'], () => this.#showBakedShadows());
    stage.watch(['variantName'], () => stage.loaded && this.applyVariant());
  }

  /** A copy, as the data is shared with other elements. */
  get gltfJson(): object | null {
    return (this.#gltfJson ??= structuredClone(this.#stage.model?.data.gltfJson)) ?? null;
  }

  show(data?: ModelData): void {
    const stage = this.#stage;
    const { scene, variantName } = stage.values;
    if (!data && !stage.model) return;
    const model = data && new Model(data, scene ?? undefined);
    stage.model?.root.remove();
    this.bakedShadows = [];
    this.#gltfJson = undefined;
    if (model) {
      if (scene && findScene(model.data, scene) < 0) {
        stage.warnOfName(
          'scene',
          model.data.scenes.map(({ name }) => name),
        );
      }
      if (variantName) model.setVariant(variantName);
      this.#transform(model);
      stage.content.add(model.root);
      this.bakedShadows = unframeBakedShadows(model.root);
      this.#showBakedShadows();
    }
    stage.model = model;
    stage.notify('model');
    this.#camera.frame();
  }

  applyVariant(announce = true): void {
    const stage = this.#stage;
    const { model, values } = stage;
    if (!model) return;
    if (!model.setVariant(values.variantName || null))
      stage.warnOfName('variant-name', model.variants);
    stage.invalidate();
    if (announce) stage.emit('variant-applied');
  }

  #transform({ root }: Model): void {
    const { orientation, scale } = this.#stage.values;
    const [roll, pitch, yaw] = orientation;
    const { rotation } = root;
    quat.setAxisAngle(rotation, [0, 1, 0], yaw);
    quat.rotateZ(rotation, quat.rotateX(rotation, rotation, pitch), roll);
    root.setScale(scale);
  }

  /** The file's shadow gives way to the one that is drawn. */
  #showBakedShadows(): void {
    for (const node of this.bakedShadows) node.visible = !this.#stage.values.shadowIntensity;
  }
}
