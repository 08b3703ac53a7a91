import type { Vec3 } from '../../base/vectors.js';
import { centerOf, isEmpty, type Bounds } from '../../geometry/bounds.js';
import { Extent } from '../../scene/extent.js';
import { partsToFrame } from '../../scene/framed-parts.js';
import { evaluate, POINT } from './expressions.js';
import type { ViewerStage } from './viewer-stage.js';

function boxOf({ bounds }: Extent): Bounds {
  return isEmpty(bounds) ? { min: [0, 0, 0], max: [0, 0, 0] } : bounds;
}

/** How much room the content takes, by model-viewer's measures. */
export class Framing {
  /** The sphere that holds the content, centred on `camera-target`. */
  center: Vec3 = [0, 0, 0];
  radius = 1;
  /** The width over the height of the narrowest view that holds the content as it turns. */
  idealAspect = 0;
  /** Whether `explode` has moved the parts, which an animated model's pose at rest does not show. */
  exploded = false;

  readonly #stage: ViewerStage;
  #bounds?: Bounds;
  /** The content as it was last measured, which new camera attributes are fitted to. */
  #extent = new Extent([]);
  #fitted?: string;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
  }

  /** With nothing to frame, a point at the origin. */
  get bounds(): Bounds {
    if (!this.#bounds) this.#setBox(new Extent(this.#stage.content));
    return this.#bounds!;
  }

  /** Has the box measured again when it is next needed, and leaves the sphere as it is. */
  forgetBounds(): void {
    this.#bounds = undefined;
  }

  /** Where `camera-target` points. */
  get target(): Vec3 {
    return this.#targetAt(this.#stage.host);
  }

  /** From how far the sphere just fills a view of this angle. */
  distanceFor(fieldOfView: number): number {
    return this.radius / Math.sin(fieldOfView / 2);
  }

  /** The angle of view that shows at `aspect` what `fieldOfView` shows at the ideal one. */
  widened(fieldOfView: number, aspect: number): number {
    return 2 * Math.atan(Math.tan(fieldOfView / 2) * Math.max(1, this.idealAspect / aspect));
  }

  /** Takes in the content, with animated models at rest or `asPosed`. Call `fit()` next. */
  measure(asPosed: boolean): void {
    this.#extent = new Extent(partsToFrame(this.#stage.content, asPosed || this.exploded));
    this.#fitted = undefined;
    this.#setBox(this.#extent);
  }

  /** Fits the sphere about the target. One that follows the scroll is taken at the top of the page. */
  fit(fieldOfView: number): void {
    const extent = this.#extent;
    this.center = this.#targetAt();
    const fitting = `${this.center} ${fieldOfView}`;
    if (fitting === this.#fitted) return;
    this.#fitted = fitting;
    const radius = isEmpty(extent.bounds) ? 0 : extent.radiusAbout(this.center);
    const usable = radius > 0 && radius < Infinity;
    this.radius = usable ? radius : 1;
    const tangent = usable && extent.horizontalTangent(this.center, this.distanceFor(fieldOfView));
    this.idealAspect = +tangent / Math.tan(fieldOfView / 2);
  }

  #targetAt(host?: Element): Vec3 {
    const center = centerOf(boxOf(this.#extent));
    const terms = evaluate(this.#stage.values.cameraTarget, POINT, center, host)!;
    return center.map((auto, axis) => terms[axis] ?? auto) as Vec3;
  }

  #setBox(extent: Extent): void {
    this.#stage.scene.groundBounds = isEmpty(extent.bounds) ? null : extent.bounds;
    this.#bounds = boxOf(extent);
  }
}
