import type { Vec2 } from '../../base/vectors.js';
import { checkArcs, checkNumbers, FULL_TURN, isFullTurn } from '../checks.js';
import { Draft } from '../draft.js';
import { direction, divide } from '../math.js';

export const DEFAULT_SEGMENTS = 48;

/** Puts the seam at the back, so that the middle of the image faces +Z. */
export const BACK = -Math.PI;

/** One circle of a turned surface. `normal` is outwards, then up. */
export interface Parallel {
  radius: number;
  y: number;
  normal: Vec2;
  v: number;
}

/** A draft of surfaces turned about Y. Angles run from +Z towards +X. */
export class Lathe extends Draft {
  readonly #meridians: Vec2[];

  constructor(
    private readonly segments: number,
    private readonly startAngle = BACK,
    private readonly arc = FULL_TURN,
  ) {
    super();
    checkNumbers({ startAngle });
    checkArcs({ arc });
    this.#meridians = divide(segments, (u) => direction(startAngle + u * arc));
    if (isFullTurn(arc)) this.#meridians[segments] = this.#meridians[0];
  }

  /** One smooth surface, from the top of its image to the bottom. */
  surface(parallels: readonly Parallel[]): void {
    const { segments } = this;
    const rows = parallels.map(({ radius, y, normal: [outwards, up], v }) => {
      const add = ([cos, sin]: Vec2, u: number): number =>
        this.vertex(
          [radius * sin, y, radius * cos],
          [outwards * sin, up, outwards * cos],
          [cos, 0, -sin],
          [u, v],
        );
      if (radius > 0) return this.#meridians.map((meridian, i) => add(meridian, i / segments));
      // On the axis each segment has its own vertex, turned to the middle of the segment.
      return Array.from({ length: segments }, (_, i) => {
        const u = (i + 0.5) / segments;
        return add(direction(this.startAngle + u * this.arc), u);
      });
    });
    this.grid(rows);
  }

  /** A flat lid that faces up (1) or down (-1), with the image laid across it. */
  disc(radius: number, y: number, facing: number): void {
    if (radius === 0) return;
    const add = ([cos, sin]: Vec2): number =>
      this.vertex(
        [radius * sin, y, radius * cos],
        [0, facing, 0],
        [1, 0, 0],
        [(1 + sin) / 2, (1 + cos * facing) / 2],
      );
    const rows = [new Array<number>(this.segments).fill(add([0, 0])), this.#meridians.map(add)];
    this.grid(facing > 0 ? rows : rows.reverse());
  }
}

/** The parallel of a sphere around `y`, at an angle down from its top. */
export function sphereParallel(radius: number, y: number, angle: number, v: number): Parallel {
  const [cos, sin] = direction(angle);
  return { radius: radius * sin, y: y + radius * cos, normal: [sin, cos], v };
}
