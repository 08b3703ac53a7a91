import { ContentController } from '../content/content-controller.js';
import type { AttributeName } from './attributes.js';
import { CameraController } from './camera-controller.js';
import { EnvironmentController } from './environment-controller.js';
import { Features } from './features.js';
import { Loading } from './loading.js';
import { ModelController } from './model-controller.js';
import { Poster } from './poster.js';
import { Presenter } from './presenter.js';
import { Progress } from './progress.js';
import type { ViewerStage } from './viewer-stage.js';

/** The controllers of one `<taos-model>`. The order matters: they watch and listen as they are made. */
export class Viewer {
  readonly progress: Progress;
  readonly poster: Poster;
  readonly environment: EnvironmentController;
  readonly camera: CameraController;
  readonly model: ModelController;
  readonly presenter: Presenter;
  readonly content: ContentController;
  readonly features: Features;
  readonly loading: Loading;

  constructor(readonly stage: ViewerStage) {
    this.progress = new Progress(stage);
    this.poster = new Poster(stage);
    this.environment = new EnvironmentController(this);
    this.camera = new CameraController(stage);
    this.model = new ModelController(stage, this.camera);
    this.presenter = new Presenter(stage, this.camera);
    this.content = new ContentController(stage);
    this.features = new Features(this);
    this.loading = new Loading(this);
  }

  update(changed: Set<AttributeName>): void {
    this.stage.update(changed);
    this.environment.apply();
    this.camera.afterUpdate();
  }
}
