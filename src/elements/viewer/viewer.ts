import { ContentController } from '../content/content-controller.js';
import { CameraController } from './camera-controller.js';
import { EnvironmentController } from './environment-controller.js';
import { Features } from './features.js';
import { Loading } from './loading.js';
import { ModelController } from './model-controller.js';
import { Poster } from './poster.js';
import { Presenter } from './presenter.js';
import { Progress } from './progress.js';
import { UpdateOrder } from './update-order.js';
import { ViewerStage, type Host } from './viewer-stage.js';

/** The stage and the controllers of one `<taos-model>`. `UpdateOrder` says when each one runs. */
export class Viewer {
  readonly stage: ViewerStage;
  readonly progress: Progress;
  readonly poster: Poster;
  readonly environment: EnvironmentController;
  readonly camera: CameraController;
  readonly model: ModelController;
  readonly presenter: Presenter;
  readonly content: ContentController;
  readonly features: Features;
  readonly loading: Loading;

  constructor(host: Host) {
    const stage = (this.stage = new ViewerStage(host, new UpdateOrder(this)));
    this.progress = new Progress(stage);
    this.poster = new Poster(stage);
    this.environment = new EnvironmentController(this);
    this.camera = new CameraController(stage);
    this.model = new ModelController(stage, this.camera);
    this.presenter = new Presenter(stage);
    this.content = new ContentController(stage);
    this.features = new Features(this);
    this.loading = new Loading(this);
    this.camera.reset();
  }
}
