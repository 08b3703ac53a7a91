import { unframeBakedShadows } from '../../scene/baked-shadows.js';
import type { SceneNode } from '../../scene/node.js';
import type { ViewerStage } from './viewer-stage.js';

/** A file's own shadow, a see-through sheet, is not framed, and gives way to the one that is drawn. */
export class BakedShadows {
  sheets: SceneNode[] = [];

  readonly #stage: ViewerStage;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
    stage.watch(['shadowIntensity'], () => this.#showOrHide());
    stage.on('model', () => this.#find());
    // This code may have come after the model.
    this.#find();
    if (this.sheets.length > 0) stage.reframe();
  }

  #find(): void {
    const { model } = this.#stage;
    this.sheets = model ? unframeBakedShadows(model.root) : [];
    this.#showOrHide();
  }

  #showOrHide(): void {
    for (const sheet of this.sheets) sheet.visible = !this.#stage.values.shadowIntensity;
  }
}
