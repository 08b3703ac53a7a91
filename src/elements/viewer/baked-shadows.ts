import { unframeBakedShadows } from '../../scene/baked-shadows.js';
import type { SceneNode } from '../../scene/node.js';
import type { Changed } from './update-order.js';
import type { ViewerStage } from './viewer-stage.js';
import type { Viewer } from './viewer.js';

/** Leaves a file's own shadow, a see-through sheet, out of framing. `shadow-intensity` hides it. */
export class BakedShadows {
  sheets: SceneNode[] = [];

  readonly #stage: ViewerStage;

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    // This code may have come after the model.
    this.modelChanged();
    if (this.sheets.length > 0) stage.reframe();
  }

  update(changed: Changed): void {
    if (changed('shadowIntensity')) this.#showOrHide();
  }

  modelChanged(): void {
    const { model } = this.#stage;
    this.sheets = model ? unframeBakedShadows(model.root) : [];
    this.#showOrHide();
  }

  #showOrHide(): void {
    for (const sheet of this.sheets) sheet.visible = !this.#stage.values.shadowIntensity;
  }
}
