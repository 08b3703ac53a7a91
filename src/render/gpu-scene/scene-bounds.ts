import {
  type Bounds,
  clearBounds,
  emptyBounds,
  includeBounds,
  isEmpty,
} from '../../geometry/bounds.js';
import type { Draw } from './draw.js';

function measureDraw(draw: Draw): void {
  clearBounds(draw.bounds);
  clearBounds(draw.framedBounds);
  draw.hasOutlines = draw.hasUnframed = false;
  for (const { bounds, node } of draw.instances) {
    includeBounds(draw.bounds, bounds);
    if (node.worldFramed) includeBounds(draw.framedBounds, bounds);
    else draw.hasUnframed ||= node.worldVisible;
    draw.hasOutlines ||= node.worldOutlined;
  }
}

/** What a scene's draws add up to. */
export class SceneBounds {
  /** In world space: of all that is visible, and of the part that framing covers. */
  readonly bounds = emptyBounds();
  readonly framedBounds = emptyBounds();
  hasOutlines = false;
  /** Whether something visible, such as a floor, is left out of framing. */
  hasUnframed = false;

  /** The framed part, or all that is visible if nothing is framed. */
  get subjectBounds(): Bounds {
    return isEmpty(this.framedBounds) ? this.bounds : this.framedBounds;
  }

  /** Looks again only at the instances of the draws that have `changed`. */
  protected gatherBounds(draws: Draw[], changed: Set<Draw>): void {
    changed.forEach(measureDraw);
    clearBounds(this.bounds);
    clearBounds(this.framedBounds);
    this.hasOutlines = this.hasUnframed = false;
    for (const draw of draws) {
      includeBounds(this.bounds, draw.bounds);
      includeBounds(this.framedBounds, draw.framedBounds);
      this.hasOutlines ||= draw.hasOutlines;
      this.hasUnframed ||= draw.hasUnframed;
    }
  }
}
