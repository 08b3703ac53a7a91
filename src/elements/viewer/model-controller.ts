import { quat } from 'gl-matrix';
import type { ModelData } from '../../scene/model-data.js';
import { findScene, Model } from '../../scene/model.js';
import { reframeAfterMove } from '../children/drivers/reframing.js';
import type { CameraController } from './camera-controller.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';

/** Puts the model on the stage, with its scene, variant, orientation and scale. */
export class ModelController {
  readonly #stage: ViewerStage;
  readonly #camera: CameraController;
  #gltfJson?: object;

  constructor(stage: ViewerStage, camera: CameraController) {
    this.#stage = stage;
    this.#camera = camera;
  }

  update(changed: Changed): void {
    const stage = this.#stage;
    if (changed('orientation', 'scale') && stage.model) {
      this.#transform(stage.model);
      // While a script animates these, the box and the ground follow, and the camera waits.
      this.#camera.framing.forgetBounds();
      reframeAfterMove(stage, stage.model.root);
    }
    if (changed('variantName') && stage.loaded) this.applyVariant();
  }

  /** A copy, as the data is shared with other elements. */
  get gltfJson(): object | null {
    return (this.#gltfJson ??= structuredClone(this.#stage.model?.data.gltfJson)) ?? null;
  }

  build(data: ModelData): Model {
    const stage = this.#stage;
    const { scene, variantName } = stage.values;
    const model = new Model(data, scene ?? undefined);
    if (scene && findScene(data, scene) < 0) {
      stage.warnOfName(
        'scene',
        data.scenes.map(({ name }) => name),
      );
    }
    if (variantName) model.setVariant(variantName);
    return model;
  }

  show(model?: Model): void {
    const stage = this.#stage;
    if (model === stage.model) return;
    const completesDraft = model && stage.model?.data.draft;
    stage.model?.root.remove();
    this.#gltfJson = undefined;
    if (model) {
      this.#transform(model);
      stage.content.add(model.root);
    }
    stage.model = model;
    stage.order.modelChanged(completesDraft);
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
}
