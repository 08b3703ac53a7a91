import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import fc from 'fast-check';
import * as geometry from '../../src/geometry/index.js';
import {
  areaOf,
  assertClosed,
  assertNear,
  assertRefused,
  assertSize,
  assertSolid,
  assertSound,
  between,
  count,
  dot,
  forAll,
  length,
  pointsOf,
  shoelace,
  starOutline,
  subtract,
  unit,
  verticesOf,
  volumeOf,
} from './properties.js';

const { box, capsule, cone, cylinder, extrusion, plane, revolution, sphere, sweep, torus, unwrap } =
  geometry;
const { PI } = Math;
const size = between(0.05, 20);
const square = (x, y, side) =>
  pointsOf('0 0, 1 0, 1 1, 0 1').map(([i, j]) => [x + i * side, y + j * side]);

/** The area of a regular polygon whose corners are 1 from its centre. */
const unitArea = (sides) => (sides / 2) * Math.sin((2 * PI) / sides);

const normalsAt = (mesh, point) =>
  new Set(
    verticesOf(mesh)
      .filter(({ position }) => length(subtract(position, point)) < 1e-6)
      .map(({ normal }) => normal.map((value) => Math.round(value * 1e4)).join()),
  ).size;

describe('solids', () => {
  for (const make of [
    box,
    sphere,
    plane,
    cone,
    cylinder,
    capsule,
    torus,
    extrusion,
    sweep,
    revolution,
  ]) {
    it(`${make.name}: is sound and fits a 1 m cube by default`, () => {
      const mesh = unwrap(make());
      assertSound(mesh);
      if (make !== plane) assertClosed(mesh);
      const reach = Math.max(...[...mesh.bounds.min, ...mesh.bounds.max].map(Math.abs));
      assert.ok(reach <= 0.5 && reach > 0.45, `reaches ${reach}`);
    });
  }

  it('box', () => {
    forAll(size, size, size, count(1, 7), count(1, 7), count(1, 7), (x, y, z, ...segments) => {
      const mesh = unwrap(box(x, y, z, ...segments));
      assertSolid(mesh, x * y * z, 1e-6);
      assertSize(mesh, [x, y, z]);
    });
    assert.equal(normalsAt(unwrap(box()), [0.5, 0.5, 0.5]), 3);
  });

  it('plane', () => {
    forAll(size, size, count(1, 7), count(1, 7), (x, z, columns, rows) => {
      const mesh = unwrap(plane(x, z, columns, rows));
      assertSound(mesh);
      assertSize(mesh, [x, 0, z]);
      assertNear(areaOf(mesh), x * z, x * z * 1e-6);
      assert.equal(mesh.indices.length, columns * rows * 6);
      for (const { normal } of verticesOf(mesh)) assert.deepEqual(normal, [0, 1, 0]);
    });
  });

  it('sphere', () => {
    forAll(size, count(6, 9), count(7, 10), (radius, quarters, halves) => {
      const mesh = unwrap(sphere(radius, quarters * 4, halves * 2));
      assertSolid(mesh, (4 / 3) * PI * radius ** 3, 0.03);
      assertSize(mesh, [2 * radius, 2 * radius, 2 * radius]);
      for (const { position, normal } of verticesOf(mesh)) assertNear(normal, unit(position), 1e-6);
    });
    assertSolid(unwrap(sphere(1, 3, 2)), (2 / 3) * unitArea(3), 1e-6);
  });

  it('cylinder', () => {
    forAll(size, size, size, count(3, 20), count(1, 4), (top, bottom, height, sides, rows) => {
      const mesh = unwrap(cylinder(top, bottom, height, sides, rows));
      const meanSquare = (top * top + top * bottom + bottom * bottom) / 3;
      assertSolid(mesh, unitArea(sides) * meanSquare * height, 1e-5);
    });
    assert.equal(normalsAt(unwrap(cylinder()), [0, 0.5, 0.5]), 2);
    assert.equal(normalsAt(unwrap(cylinder(1, 1, 1, 8, 2)), [0, 0, -1]), 1, 'the seam is smooth');
  });

  it('cone, with one apex vertex for each segment', () => {
    forAll(size, size, count(3, 20), count(1, 4), (radius, height, sides, rows) => {
      const mesh = unwrap(cone(radius, height, sides, rows));
      assertSolid(mesh, (unitArea(sides) * radius ** 2 * height) / 3, 1e-5);
      const apex = verticesOf(mesh).filter(({ position }) => position[1] === mesh.bounds.max[1]);
      assert.equal(apex.length, sides);
      for (const { normal } of apex)
        assertNear(normal[1], radius / Math.hypot(radius, height), 1e-6);
    });
  });

  it('capsule', () => {
    forAll(size, fc.oneof(fc.constant(0), size), count(1, 3), (radius, straight, rows) => {
      const mesh = unwrap(capsule(radius, straight, 6, 24, rows));
      assertSolid(mesh, PI * radius ** 2 * (straight + (4 / 3) * radius), 0.03);
      assertSize(mesh, [2 * radius, straight + 2 * radius, 2 * radius]);
    });
  });

  it('torus', () => {
    forAll(size, between(0.05, 0.95), count(2, 4), count(3, 6), (radius, share, around, along) => {
      const tube = radius * share;
      const mesh = unwrap(torus(radius, tube, around * 4, along * 4));
      assertSolid(mesh, unitArea(around * 4) * tube ** 2 * 2 * unitArea(along * 4) * radius, 1e-5);
      assertSize(mesh, [2 * (radius + tube), 2 * tube, 2 * (radius + tube)]);
    });
  });

  it('shows the middle of the image upright at the front of a turned shape', () => {
    for (const result of [
      sphere(),
      cylinder(1, 1, 1, 8, 2, true),
      capsule(1, 1, 4, 8, 2),
      torus(),
    ]) {
      const { position, tangent } = verticesOf(unwrap(result)).find(
        ({ uv0 }) => length(subtract(uv0, [0.5, 0.5])) < 1e-6,
      );
      assertNear(position, [0, 0, result.value.bounds.max[2]], 1e-6);
      assertNear(tangent, [1, 0, 0, 1], 1e-6);
    }
  });

  it('leaves parts of turned shapes open', () => {
    const dome = unwrap(sphere(1, 48, 12, 0, 2 * PI, 0, PI / 2));
    const trough = unwrap(cylinder(1, 1, 2, 48, 1, true, 0, PI));
    [dome, trough].forEach((mesh) => assertSound(mesh));
    assertNear([areaOf(dome), areaOf(trough)], [2 * PI, 2 * PI], 0.05);
    assertNear([dome.bounds.min[1], trough.bounds.min[0]], [0, 0], 0);
  });

  it('takes 32-bit indices only past 65,535 vertices', () => {
    assert.ok(unwrap(plane(1, 1, 254, 256)).indices instanceof Uint16Array);
    assert.ok(unwrap(plane(1, 1, 255, 255)).indices instanceof Uint32Array);
  });
});

describe('extrusion', () => {
  it('fills concave outlines of either winding', () => {
    forAll(starOutline, size, fc.boolean(), (outline, depth, reversed) => {
      const mesh = unwrap(extrusion(reversed ? outline.toReversed() : outline, depth));
      assertSolid(mesh, shoelace(outline) * depth, 1e-5);
      assertNear([mesh.bounds.min[2], mesh.bounds.max[2]], [-depth / 2, depth / 2], 1e-6);
    });
  });

  it('stays closed where corners line up', () => {
    forAll(fc.array(count(1, 4), { minLength: 2, maxLength: 9 }), (bars) => {
      const skyline = bars.flatMap((height, x) => [
        [x, height],
        [x + 1, height],
      ]);
      const outline = [[0, 0], ...skyline, [bars.length, 0], [0, 0]];
      assertSolid(
        unwrap(extrusion(outline, 1)),
        bars.reduce((sum, height) => sum + height),
        1e-6,
      );
    });
    forAll(fc.uniqueArray(count(0, 8), { minLength: 1 }), (cells) => {
      const holes = cells.map((cell) =>
        square(1 + 2 * (cell % 3), 1 + 2 * Math.floor(cell / 3), 1),
      );
      assertSolid(unwrap(extrusion(square(0, 0, 7), 1, { holes })), 49 - cells.length, 1e-6);
    });
  });

  it('keeps corners hard and curves smooth', () => {
    assert.equal(normalsAt(unwrap(extrusion()), [0, 0, 0.5]), 3);
    const round = unwrap(geometry.circle(1, 32)).contours[0];
    assert.equal(normalsAt(unwrap(extrusion(round)), [0, 1, 0.5]), 2);
  });

  it('bevels within the outline and the depth', () => {
    const mesh = unwrap(extrusion(square(-1, -1, 2), 1, { bevel: 0.1, bevelSegments: 8 }));
    assertSolid(mesh, 4 - 16 * 0.1 ** 2 * (1 - PI / 4), 1e-3);
    assertSize(mesh, [2, 2, 1]);
  });
});

describe('sweep', () => {
  const leg = fc.tuple(between(-1, 1), between(1, 2), between(-1, 1));

  it('keeps its section through mitred corners', () => {
    forAll(
      fc.array(leg, { minLength: 1, maxLength: 8 }),
      between(0.02, 0.25),
      count(5, 12),
      (legs, radius, sides) => {
        const points = [[0, 0, 0]];
        for (const step of legs) points.push(subtract(points.at(-1), step));
        const distance = legs.reduce((sum, step) => sum + length(step), 0);
        assertSolid(
          unwrap(sweep(points, radius, sides)),
          unitArea(sides) * radius ** 2 * distance,
          1e-4,
        );
      },
    );
  });

  it('lays the image straight along each leg of a sharp corner', () => {
    const vertices = verticesOf(unwrap(sweep(pointsOf('0 0 0, 0 2 0, 2 2 0'), 0.5, 8)));
    const rising = vertices.slice(0, 18);
    assertNear(
      rising.map(({ uv0 }) => uv0[1]),
      rising.map(({ position }) => 1 - position[1] / 4),
      1e-6,
    );
  });

  it('carries a concave outline upright', () => {
    const mesh = unwrap(sweep(pointsOf('0 0 0, 0 0 3'), pointsOf('0 0, 2 0, 2 1, 1 1, 1 4, 0 4')));
    assertSolid(mesh, 15, 1e-6);
    assertNear([mesh.bounds.min, mesh.bounds.max], [0, 0, 0, 2, 4, 3], 1e-6);
  });

  it('does not twist through a change of curvature', () => {
    const wave = Array.from({ length: 30 }, (_, i) => [i / 4, Math.sin(i / 4), 0]);
    const seam = verticesOf(unwrap(sweep(wave, 0.1, 8))).filter(({ uv0 }) => uv0[0] === 0.25);
    assert.equal(seam.length, 30);
    for (const { position } of seam) assertNear(position[2], seam[0].position[2], 1e-6);
  });

  it('joins a knot to itself without a kink', () => {
    const knot = Array.from({ length: 90 }, (_, i) => {
      const t = (2 * PI * i) / 90;
      return [
        Math.sin(t) + 2 * Math.sin(2 * t),
        Math.cos(t) - 2 * Math.cos(2 * t),
        -Math.sin(3 * t),
      ];
    });
    const distance = knot.reduce(
      (sum, point, i) => sum + length(subtract(point, knot.at(i - 1))),
      0,
    );
    const mesh = unwrap(sweep(knot, 0.2, 12, true));
    assertSolid(mesh, unitArea(12) * 0.04 * distance, 0.01);
    const seam = verticesOf(mesh).filter(({ uv0 }) => uv0[0] === 0);
    seam.forEach(({ normal }, i) => assert.ok(dot(normal, seam.at(i - 1).normal) > 0.95));
    assert.deepEqual(unwrap(sweep([...knot, knot[0]], 0.2, 12)), mesh);
  });
});

describe('revolution', () => {
  it('closes a profile that runs either way', () => {
    forAll(
      fc.array(between(0.1, 2), { minLength: 2, maxLength: 8 }),
      count(6, 16),
      fc.boolean(),
      (radii, sides, reversed) => {
        const points = radii.map((radius, y) => [radius, y]);
        const mesh = unwrap(revolution(reversed ? points.toReversed() : points, sides));
        const slabs = radii.slice(1).map((a, i) => (a * a + a * radii[i] + radii[i] ** 2) / 3);
        assertSolid(mesh, unitArea(sides) * slabs.reduce((sum, slab) => sum + slab), 1e-5);
      },
    );
  });

  const profiles = {
    'a ring': ['1 0, 2 0, 2 1, 1 1, 1 0', 3],
    'a ring whose ends are level': ['1 0, 1 1, 2 1, 2 0', 3],
    'a cup': ['0 0, 2 0, 2 2, 1 2, 1 1, 0 1', 7],
    'a cup without its floors': ['2 0, 2 2, 1 2, 1 1', 7],
    'an outline that returns along the axis': ['0 0, 1 0, 1 1, 0 1, 0 0', 1],
    'an hourglass': ['1 -1, 0 0, 1 1', 2 / 3],
    'a spindle': ['0 -1, 1 0, 0 1', 2 / 3],
  };
  for (const [name, [points, volumeOverPi]] of Object.entries(profiles)) {
    it(`makes ${name}`, () => {
      assertSolid(unwrap(revolution(pointsOf(points), 16)), unitArea(16) * volumeOverPi, 1e-5);
    });
  }

  it('shades a half circle as a sphere', () => {
    const half = Array.from({ length: 17 }, (_, i) => [
      Math.sin((i * PI) / 16),
      Math.cos((i * PI) / 16),
    ]);
    const mesh = unwrap(revolution(half, 32));
    assertNear(volumeOf(mesh), (4 / 3) * PI, 0.1);
    for (const { position, normal } of verticesOf(mesh)) assertNear(normal, position, 1e-5);
  });
});

describe('bad parameters', () => {
  it('are named, never clamped', () => {
    const sized = { width: box, radius: sphere };
    for (const value of [0, -1, NaN, Infinity, 1e39, 1e-46, '1', null]) {
      for (const [field, make] of Object.entries(sized)) assertRefused(make(value), field, value);
      for (const make of [cone, capsule, torus]) assertRefused(make(value), 'radius', value);
      assertRefused(plane(1, value), 'depth', value);
      assertRefused(cylinder(1, 1, value), 'height', value);
      assertRefused(extrusion(undefined, value), 'depth', value);
      assertRefused(sweep(undefined, value), 'radius', value);
    }
    for (const value of [2, 3.5, -3, NaN, 1e9]) {
      assertRefused(sphere(1, value, 8), 'widthSegments', value);
      assertRefused(cone(1, 1, value), 'radialSegments', value);
      assertRefused(torus(2, 1, 8, value), 'tubularSegments', value);
      assertRefused(revolution(undefined, value), 'segments', value);
    }
    assertRefused(cylinder(0, 0), 'radiusBottom', 0);
    assertRefused(capsule(1, -1), 'length', -1);
    assertRefused(torus(1, 1), 'tube', 1);
    assertRefused(torus(2, 1, 8, 8, 7), 'arc', 7);
    assertRefused(sphere(1, 8, 8, 0, 1, 2, 2), 'polarArc', 2);
  });

  it('include outlines and paths that make no solid', () => {
    for (const points of [
      '0 0, 1 1',
      '0 0, 1 1, 2 2',
      '0 0, 2 2, 2 0, 0 1',
      '0.1 0.3, 0 0.4, 0.2 0.2, 0.3 0.4',
      '1 1, 1 1, 1 1',
    ]) {
      assertRefused(extrusion(pointsOf(points)), 'points', pointsOf(points));
    }
    assertRefused(extrusion(pointsOf('0 0, 1 x, 0 1')), 'points[1]', [1, NaN]);
    assertRefused(extrusion([0, 0, 1, 0, 0, 1]), 'points[0]', 0);
    assertRefused(extrusion(square(0, 0, 1), 1, { holes: [square(2, 2, 1)] }), 'holes');
    assertRefused(extrusion(square(0, 0, 1), 4, { bevel: 0.6 }), 'bevel', 0.6);
    for (const points of ['0 0 0', '1 1 1, 1 1 1', '0 0 0, 2 0 0, 1 0 0']) {
      assertRefused(sweep(pointsOf(points)), 'points', pointsOf(points));
    }
    assertRefused(revolution(pointsOf('1 0, -1 1')), 'points[1]', [-1, 1]);
    for (const points of ['0 0, 0 1', '0 0, 1 0', '1 1, 1 1', '1 0, 2 2, 1 2, 2 1']) {
      assertRefused(revolution(pointsOf(points)), 'points', pointsOf(points));
    }
  });

  it('make unwrap throw', () => {
    assert.throws(() => unwrap(sphere(-1)), /radius must be greater than 0/);
  });
});
