import { Inspector } from './inspector.js';
import type { ViewerStage } from '../viewer/viewer-stage.js';

/** Hands the debug attributes to an inspector, whose GPU memory goes when the element does. */
export class Inspection {
  readonly #stage: ViewerStage;
  #inspector?: Inspector;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    stage.watch(['debug', 'sdfResolution', 'sdfSlice'], () => this.#update());
    stage.on('backend', () => this.#inspector ?? this.#update());
    stage.on('unseen', () => {
      if (stage.host.isConnected) return;
      this.#inspector?.destroy();
      this.#inspector = undefined;
    });
    this.#update();
  }

  getSdf(): ReturnType<Inspector['getSdf']> {
    return (this.#inspector ?? this.#update()).getSdf();
  }

  #update(): Inspector {
    const inspector = (this.#inspector ??= new Inspector(this.#stage));
    inspector.update(this.#stage.values);
    return inspector;
  }
}
