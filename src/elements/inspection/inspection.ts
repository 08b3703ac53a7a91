import { Inspector } from './inspector.js';
import type { Changed } from '../viewer/update-order.js';
import type { ViewerStage } from '../viewer/viewer-stage.js';
import type { Viewer } from '../viewer/viewer.js';

/** Hands the debug attributes to an inspector, whose GPU memory goes when the element does. */
export class Inspection {
  readonly #stage: ViewerStage;
  #inspector?: Inspector;

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    this.#apply();
  }

  update(changed: Changed): void {
    if (changed('debug', 'sdfResolution', 'sdfSlice')) this.#apply();
  }

  modelChanged(): void {
    this.#inspector?.discardField();
  }

  backendChanged(): void {
    if (this.#inspector) this.#inspector.backendChanged();
    else this.#apply();
  }

  afterFrame(): void {
    this.#inspector?.afterFrame();
  }

  release(): void {
    this.#inspector?.destroy();
    this.#inspector = undefined;
  }

  getSdf(): ReturnType<Inspector['getSdf']> {
    return (this.#inspector ?? this.#apply()).getSdf();
  }

  #apply(): Inspector {
    const inspector = (this.#inspector ??= new Inspector(this.#stage));
    inspector.update(this.#stage.values);
    return inspector;
  }
}
