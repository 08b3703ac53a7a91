import type { Vec3 } from '../../base/vectors.js';
import { centerOf, isEmpty, type Bounds } from '../../geometry/bounds.js';
import { Extent } from '../../scene/extent.js';
import { evaluate, POINT } from './expressions.js';
import type { ViewerStage } from './viewer-stage.js';

/** How much room the content takes, by model-viewer's measures. */
export class Framing {
  /** The sphere that holds the content, centred on the camera's target when it was measured. */
  center: Vec3 = [0, 0, 0];
  radius = 1;
  /** The width over the height of the narrowest view that holds the content as it turns. */
  idealAspect = 0;

  readonly #stage: ViewerStage;
  #bounds?: Bounds;

  constructor(stage: ViewerStage) {
    this.#stage = stage;
  }

  /** With nothing to frame, a point at the origin. */
  get bounds(): Bounds {
    if (!this.#bounds) this.#measureBox();
    return this.#bounds!;
  }

  /** Has the box measured again when it is next needed, and leaves the sphere as it is. */
  forgetBounds(): void {
    this.#bounds = undefined;
  }

  /** Where `camera-target` points. */
  get target(): Vec3 {
    const center = centerOf(this.bounds);
    const terms = evaluate(this.#stage.values.cameraTarget, POINT, center)!;
    return center.map((auto, axis) => terms[axis] ?? auto) as Vec3;
  }

  /** From how far the sphere just fills a view of this angle. */
  distanceFor(fieldOfView: number): number {
    return this.radius / Math.sin(fieldOfView / 2);
  }

  /** The angle of view that shows at `aspect` what `fieldOfView` shows at the ideal one. */
  widened(fieldOfView: number, aspect: number): number {
    return 2 * Math.atan(Math.tan(fieldOfView / 2) * Math.max(1, this.idealAspect / aspect));
  }

  measure(fieldOfView: number): void {
    const extent = this.#measureBox();
    this.center = this.target;
    const radius = isEmpty(extent.bounds) ? 0 : extent.radiusAbout(this.center);
    const usable = radius > 0 && radius < Infinity;
    this.radius = usable ? radius : 1;
    const tangent = usable && extent.horizontalTangent(this.center, this.distanceFor(fieldOfView));
    this.idealAspect = +tangent / Math.tan(fieldOfView / 2);
  }

  #measureBox(): Extent {
    const extent = new Extent(this.#stage.content);
    const ground = isEmpty(extent.bounds) ? null : extent.bounds;
    this.#stage.scene.groundBounds = ground;
    this.#bounds = ground ?? { min: [0, 0, 0], max: [0, 0, 0] };
    return extent;
  }
}
