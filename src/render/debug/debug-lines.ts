import { vec3 } from 'gl-matrix';
import type { WarningSink } from '../../base/errors.js';
import type { Matrix, Vec3 } from '../../base/vectors.js';
import type { Bounds } from '../../geometry/bounds.js';
import type { SceneNode } from '../../scene/node.js';
import type { Scene } from '../../scene/scene.js';

/** Numbers for one `Stroke` in shaders/debug/strokes.wgsl. */
export const STROKE_SIZE = 12;
const CIRCLE_STROKES = 64;

export interface Pen {
  /** Linear. */
  color: Readonly<Vec3>;
  /** In pixels of a picture that is at most 500 high. Larger pictures get wider lines. */
  width: number;
  /** The opacity where something solid is in front. */
  hidden: number;
}

/** What lines are made from. */
export interface LinesInput {
  scene: Scene;
  framedBounds: Bounds;
  lightNodes: readonly SceneNode[];
  warn: WarningSink;
}

export type ComposeLines = (lines: DebugLines, input: LinesInput) => void;

export function along(point: Readonly<Vec3>, direction: Readonly<Vec3>, length: number): Vec3 {
  return vec3.scaleAndAdd([0, 0, 0], point, direction, length) as Vec3;
}

/** The point at `angle` on a circle around `center` that faces along the unit vector `normal`. */
export function onCircle(center: Vec3, normal: Vec3, radius: number, angle: number): Vec3 {
  const first = vec3.cross([0, 0, 0], normal, Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]);
  vec3.normalize(first, first);
  const second = vec3.cross([0, 0, 0], normal, first) as Vec3;
  const start = along(center, first as Vec3, radius * Math.cos(angle));
  return along(start, second, radius * Math.sin(angle));
}

/** Gathers lines that are given in world space. Later ones are drawn over earlier ones. */
export class DebugLines {
  readonly strokes: number[] = [];

  constructor(private readonly origin: Readonly<Vec3>) {}

  line(pen: Pen, start: Readonly<Vec3>, end: Readonly<Vec3>, endWidth = pen.width): void {
    const [x, y, z] = this.origin;
    this.strokes.push(start[0] - x, start[1] - y, start[2] - z, pen.width);
    this.strokes.push(end[0] - x, end[1] - y, end[2] - z, endWidth);
    this.strokes.push(pen.color[0], pen.color[1], pen.color[2], pen.hidden);
  }

  dot(pen: Pen, point: Readonly<Vec3>): void {
    this.line(pen, point, point);
  }

  circle(pen: Pen, center: Vec3, normal: Vec3, radius: number): void {
    const pointAt = (i: number): Vec3 =>
      onCircle(center, normal, radius, (2 * Math.PI * i) / CIRCLE_STROKES);
    for (let i = 0; i < CIRCLE_STROKES; i++) this.line(pen, pointAt(i), pointAt(i + 1));
  }

  box(pen: Pen, { min, max }: Bounds, matrix?: Matrix): void {
    const corners = Array.from({ length: 8 }, (_, bits) => {
      const corner = min.map((low, axis) => (bits & (1 << axis) ? max[axis] : low)) as Vec3;
      return matrix ? (vec3.transformMat4(corner, corner, matrix) as Vec3) : corner;
    });
    corners.forEach((corner, bits) => {
      for (let bit = 1; bit < 8; bit *= 2)
        if (!(bits & bit)) this.line(pen, corner, corners[bits | bit]);
    });
  }
}
