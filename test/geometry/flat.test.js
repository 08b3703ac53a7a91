import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import fc from 'fast-check';
import * as geometry from '../../src/geometry/index.js';
import {
  areaOf,
  assertNear,
  assertRefused,
  assertSound,
  between,
  count,
  forAll,
  length,
  pointsOf,
  shoelace,
  starOutline,
  subtract,
  verticesOf,
} from './properties.js';

const { annulus, circle, ellipse, line, polygon, polyline, rectangle, rhombus, sector, segment } =
  geometry;
const { boundingBox, boundingCircle, ring, stadium, triangle, unwrap } = geometry;
const { PI, sin, cos } = Math;
const size = between(0.2, 5);
const angle = between(0.2, 2 * PI - 0.01);
const shape = (arbitraries, make) => fc.tuple(...arbitraries).map((values) => make(...values));

/** Each gives a shape and its area by formula. */
const CLOSED = {
  circle: shape([size], (r) => [circle(r), PI * r * r]),
  sector: shape([size, angle], (r, a) => [sector(r, a, 64), (a * r * r) / 2]),
  segment: shape([size, angle], (r, a) => [segment(r, a, 64), ((a - sin(a)) * r * r) / 2]),
  ellipse: shape([size, size], (x, y) => [ellipse(x, y), PI * x * y]),
  annulus: shape([size, size], (r, w) => [annulus(r, r + w), PI * w * (2 * r + w)]),
  stadium: shape([size, size], (r, l) => [stadium(r, l), PI * r * r + 2 * r * l]),
  rhombus: shape([size, size], (w, h) => [rhombus(w, h), (w * h) / 2]),
  rectangle: shape([size, size], (w, h) => [rectangle(w, h), w * h]),
  polygon: shape([size, count(3, 20)], (r, n) => [
    polygon(r, n),
    (n * r * r * sin((2 * PI) / n)) / 2,
  ]),
  outline: shape([starOutline], (points) => [polygon(points), shoelace(points)]),
  triangle: shape([size, size, size], (w, x, h) => [
    triangle([
      [0, 0],
      [x, h],
      [w, 0],
    ]),
    (w * h) / 2,
  ]),
};
const OPEN = {
  line: shape([size], (l) => [line(l)]),
  polyline: shape([starOutline], (points) => [polyline(points)]),
};

function distanceToEdge(contours, point) {
  const distances = contours.flatMap((contour) =>
    contour.map((to, i) => {
      const [edge, offset] = [to, point].map((end) => subtract(end, contour.at(i - 1)));
      const share = Math.min(
        1,
        Math.max(0, (edge[0] * offset[0] + edge[1] * offset[1]) / length(edge) ** 2),
      );
      return Math.hypot(offset[0] - edge[0] * share, offset[1] - edge[1] * share);
    }),
  );
  return Math.min(...distances);
}

describe('flat shapes', () => {
  it('face +Z and fit a 1 m square by default', () => {
    for (const name of Object.keys({ ...CLOSED, ...OPEN }).filter((name) => name !== 'outline')) {
      const mesh = unwrap(geometry[name]());
      assertSound(mesh);
      assert.equal(mesh.topology, name in OPEN ? 'lines' : 'triangles');
      for (const { position, normal } of verticesOf(mesh)) {
        assertNear(position, [0, 0, 0], 0.5);
        assert.deepEqual([position[2], ...normal], [0, 0, 0, 1]);
      }
      if (name in CLOSED) assertSound(unwrap(ring(mesh, 0.05)));
    }
  });

  for (const [name, shapes] of Object.entries(CLOSED)) {
    it(`${name}: has the formula's area`, () => {
      forAll(shapes, ([result, area]) => {
        assertSound(unwrap(result));
        assertNear(areaOf(result.value), area, area * 0.002);
      });
    });

    it(`${name}: has a ring of even thickness`, () => {
      forAll(shapes, between(0.05, 0.35), ([{ value: whole }, area], share) => {
        const edges = whole.contours.flatMap((points) =>
          points.map((point, i) => length(subtract(point, points.at(i - 1)))),
        );
        const perimeter = edges.reduce((sum, edge) => sum + edge);
        const thickness = (share * area) / perimeter;
        const rim = unwrap(ring(whole, thickness));
        assertSound(rim);
        assert.deepEqual(rim.bounds, whole.bounds);
        assertNear(areaOf(rim), thickness * perimeter, thickness * perimeter * 0.12, 'area');
        for (const point of rim.contours.slice(whole.contours.length).flat()) {
          // Only a mitre at a notch lies further in.
          const depth = distanceToEdge(whole.contours, point) / thickness;
          assert.ok(depth > 0.999 && depth < 1.5, `an inner corner is ${depth} thicknesses in`);
        }
      });
    });
  }

  for (const [name, shapes] of Object.entries({ ...CLOSED, ...OPEN })) {
    it(`${name}: has tight bounds under a pose`, () => {
      forAll(shapes, between(-7, 7), size, size, ([{ value: mesh }], rotation, dx, dy) => {
        const pose = { position: [dx, -dy], rotation };
        const points = verticesOf(mesh).map(({ position: [x, y] }) => [
          x * cos(rotation) - y * sin(rotation) + dx,
          x * sin(rotation) + y * cos(rotation) - dy,
        ]);
        const { min, max } = unwrap(boundingBox(mesh, pose));
        const { center, radius } = unwrap(boundingCircle(mesh, pose));
        const slack = radius * 0.003;
        for (const axis of [0, 1]) {
          const values = points.map((point) => point[axis]);
          const gaps = [Math.min(...values) - min[axis], max[axis] - Math.max(...values)];
          assertNear(gaps, [slack / 2, slack / 2], slack / 2 + 1e-5, 'gaps to the box');
        }
        // A circle is the smallest when the points that touch it fit no half of it.
        const offsets = points.map((point) => subtract(point, center));
        assert.ok(offsets.every((offset) => length(offset) < radius + 1e-5));
        const touching = offsets
          .filter((offset) => length(offset) > radius - slack)
          .map(([x, y]) => Math.atan2(y, x))
          .sort((a, b) => a - b);
        const gaps = touching.map((at, i) => (touching[i + 1] ?? touching[0] + 2 * PI) - at);
        assert.ok(Math.max(...gaps) < PI + 0.01);
      });
    });
  }

  it('bound the true curves, however few the segments', () => {
    const pose = { position: [1, 2], rotation: PI / 6 };
    const { min, max } = unwrap(boundingBox(unwrap(ellipse(2, 1, 5)), pose));
    const reach = [Math.sqrt(4 * 0.75 + 0.25), Math.sqrt(4 * 0.25 + 0.75)];
    assertNear([subtract([1, 2], min), subtract(max, [1, 2])], [reach, reach], 1e-9);
    const { center, radius } = unwrap(boundingCircle(unwrap(ring(unwrap(circle(3, 7)))), pose));
    assertNear([center, radius], [1, 2, 3], 1e-9);
  });

  it('make rings with the exact inner shape', () => {
    assertNear(areaOf(unwrap(ring(unwrap(rectangle(4, 2)), 0.25))), 8 - 3.5 * 1.5, 1e-6);
    assertNear(areaOf(unwrap(ring(unwrap(circle(1, 256)), 0.9))), PI * 0.99, 1e-3);
    // Thicker than the ellipse's tips are round.
    assertSound(unwrap(ring(unwrap(ellipse(2, 1)), 0.9)));
  });

  it('treat a half and a full turn as a half and a whole disc', () => {
    for (const make of [sector, segment]) {
      assertSound(unwrap(make(1, PI)));
      assertNear(areaOf(unwrap(make(1, PI))), PI / 2, 0.01);
      assert.deepEqual(unwrap(make(1, 2 * PI, 64)), unwrap(circle(1, 64)));
    }
  });

  it('join the points of a line', () => {
    const mesh = unwrap(polyline(pointsOf('0 0, 3 0, 3 0, 3 1')));
    assert.deepEqual([...mesh.indices], [0, 1, 1, 2]);
    assert.deepEqual(
      verticesOf(mesh).map(({ uv0 }) => uv0[0]),
      [0, 0.75, 1],
    );
    assert.deepEqual(unwrap(line(pointsOf('-1 0, 1 0'))), unwrap(line(2)));
  });

  it('name bad parameters', () => {
    for (const make of [circle, sector, segment, stadium, polygon])
      assertRefused(make(-1), 'radius', -1);
    assertRefused(ellipse(1, 0), 'radiusY', 0);
    assertRefused(sector(1, 7), 'angle', 7);
    for (const tiny of [0, 0.001]) assertRefused(segment(1, tiny), 'angle', tiny);
    assertRefused(circle(1, 1e6), 'segments', 1e6);
    for (const inner of [1, 2]) assertRefused(annulus(inner, 1), 'innerRadius', inner);
    assertRefused(rhombus(NaN), 'width', NaN);
    assertRefused(rectangle(1, -2), 'height', -2);
    assertRefused(polygon(1, 2), 'sides', 2);
    assertRefused(triangle(pointsOf('0 0, 1 1, 2 2')), 'points');
    assertRefused(line(0), 'length', 0);
    assertRefused(polyline(pointsOf('1 1, 1 1')), 'points');
    assertRefused(ring(unwrap(line())), 'shape');
    assertRefused(boundingBox(unwrap(geometry.box())), 'shape');
    assertRefused(boundingCircle(unwrap(circle()), { rotation: NaN }), 'rotation', NaN);
    for (const make of [circle, rectangle, rhombus, annulus, stadium, ellipse, triangle, sector]) {
      for (const thickness of [0, 0.5, 3])
        assertRefused(ring(unwrap(make()), thickness), 'thickness', thickness);
    }
  });
});
