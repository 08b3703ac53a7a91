import type { Vec2, Vec3 } from '../../../base/vectors.js';
import type { FlatMesh } from '../../../geometry/flat/flat-mesh.js';
import { ring } from '../../../geometry/flat/ring.js';
import {
  annulus,
  circle,
  ellipse,
  sector,
  segment,
  stadium,
} from '../../../geometry/flat/round.js';
import {
  line,
  polygon,
  polyline,
  rectangle,
  rhombus,
  triangle,
} from '../../../geometry/flat/straight.js';
import type { Mesh } from '../../../geometry/mesh.js';
import type { Result } from '../../../geometry/result.js';
import { box } from '../../../geometry/solids/box.js';
import { capsule } from '../../../geometry/solids/capsule.js';
import { cone } from '../../../geometry/solids/cone.js';
import { cylinder } from '../../../geometry/solids/cylinder.js';
import { extrusion } from '../../../geometry/solids/extrusion.js';
import { plane } from '../../../geometry/solids/plane.js';
import { revolution } from '../../../geometry/solids/revolution.js';
import { sphere } from '../../../geometry/solids/sphere.js';
import { sweep } from '../../../geometry/solids/sweep.js';
import { torus } from '../../../geometry/solids/torus.js';
import type { SHAPE_ATTRIBUTES } from '../attribute-tables.js';
import type { Given } from './driver.js';

export type GivenShape = Given<typeof SHAPE_ATTRIBUTES>;

/** The attributes with their lists parsed. What is absent takes the geometry library's default. */
export interface Sizes extends Omit<GivenShape, 'type' | 'size' | 'points'> {
  size?: number[];
  points?: Vec2[] & Vec3[];
}

export interface ShapeType {
  /** The attributes that this type reads. */
  uses: (keyof Sizes)[];
  /** How many numbers make up `size`, or one of the `points`. */
  axes: number;
  build(sizes: Sizes): Result<Mesh>;
}

function shape(uses: ShapeType['uses'], build: ShapeType['build'], axes = 2): ShapeType {
  return { uses, build, axes };
}

function closed(uses: ShapeType['uses'], build: (sizes: Sizes) => Result<FlatMesh>): ShapeType {
  return shape([...uses, 'ring'], (sizes) => {
    const whole = build(sizes);
    return whole.ok && sizes.ring ? ring(whole.value, sizes.ring) : whole;
  });
}

/** `whole` times `factor`. An absent `whole` stays absent, so the library's default applies. */
function share(whole: number | undefined, factor: number): number | undefined {
  return whole && whole * factor;
}

/** Segments for a part of a turn. */
function steps(segments: number | undefined, factor: number, least: number): number | undefined {
  return segments && Math.max(least, Math.round(segments * factor));
}

export const SHAPE_TYPES: Record<Exclude<GivenShape['type'] & string, 'cube'>, ShapeType> = {
  box: shape(
    ['size', 'segments'],
    ({ size = [], segments }) => box(size[0], size[1], size[2], segments, segments, segments),
    3,
  ),
  sphere: shape(['radius', 'segments'], ({ radius, segments }) => sphere(radius, segments)),
  plane: shape(['size', 'segments'], ({ size = [], segments }) =>
    plane(size[0], size[1], segments, segments),
  ),
  cone: shape(['radius', 'height', 'segments'], ({ radius, height, segments }) =>
    cone(radius, height, segments),
  ),
  cylinder: shape(
    ['radius', 'radiusTop', 'height', 'segments'],
    ({ radius = 0.5, radiusTop = radius, height, segments }) =>
      cylinder(radiusTop, radius, height, segments),
  ),
  capsule: shape(['radius', 'length', 'segments'], ({ radius, length, segments }) =>
    capsule(radius, length, steps(segments, 1 / 4, 1), segments),
  ),
  torus: shape(['radius', 'tube', 'segments'], ({ radius, tube, segments }) =>
    torus(radius, tube ?? share(radius, 3 / 7), steps(segments, 1 / 2, 3), segments),
  ),
  extrusion: shape(['points', 'depth'], ({ points, depth }) => extrusion(points, depth)),
  sweep: shape(
    ['points', 'radius', 'segments'],
    ({ points, radius, segments }) => sweep(points, radius, segments),
    3,
  ),
  revolution: shape(['points', 'segments'], ({ points, segments }) => revolution(points, segments)),

  circle: closed(['radius', 'segments'], ({ radius, segments }) => circle(radius, segments)),
  sector: closed(['radius', 'angle', 'segments'], ({ radius, angle, segments }) =>
    sector(radius, angle, segments),
  ),
  segment: closed(['radius', 'angle', 'segments'], ({ radius, angle, segments }) =>
    segment(radius, angle, segments),
  ),
  ellipse: closed(['size', 'segments'], ({ size = [], segments }) =>
    ellipse(share(size[0], 1 / 2), share(size[1], 1 / 2), segments),
  ),
  annulus: closed(['innerRadius', 'radius', 'segments'], ({ radius, innerRadius, segments }) =>
    annulus(innerRadius ?? share(radius, 1 / 2), radius, segments),
  ),
  stadium: closed(['radius', 'length', 'segments'], ({ radius, length, segments }) =>
    stadium(radius, length, segments),
  ),
  rhombus: closed(['size'], ({ size = [] }) => rhombus(size[0], size[1])),
  rectangle: closed(['size'], ({ size = [] }) => rectangle(size[0], size[1])),
  polygon: closed(['points', 'radius', 'sides'], ({ points, radius, sides }) =>
    polygon(points ?? radius, sides),
  ),
  triangle: closed(['points'], ({ points }) => triangle(points)),
  line: shape(['points', 'length'], ({ points, length }) => line(points ?? length)),
  polyline: shape(['points'], ({ points }) => polyline(points)),
};
