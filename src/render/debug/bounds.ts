import { isEmpty } from '../../geometry/bounds.js';
import { framedBounds } from '../../scene/extent.js';
import type { Frame } from '../frame.js';
import { SketchView } from './sketch-view.js';
import type { Pen, Sketch } from './sketch.js';

const PART: Pen = { color: [0.02, 0.45, 1], width: 1, hidden: 0.18 };
const FRAMING: Pen = { color: [1, 0.36, 0.01], width: 2, hidden: 0.3 };

/** A box around each part, and one around all that framing covers. */
export default class BoundsView extends SketchView {
  protected compose(sketch: Sketch, { scene, content }: Frame): void {
    for (const { placements } of content.draws) {
      for (const { node, mesh, bounds, skin, morphed, instances } of placements) {
        if (isEmpty(bounds)) continue;
        if (skin || morphed || instances) sketch.box(PART, bounds);
        else sketch.box(PART, mesh.bounds, node.worldMatrix);
      }
    }
    const framed = framedBounds(scene);
    if (!isEmpty(framed)) sketch.box(FRAMING, framed);
  }
}
