import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import fc from 'fast-check';
import {
  box,
  cone,
  extractSubmesh,
  line,
  MeshBuilder,
  sphere,
  unwrap,
  validateMesh,
} from '../../src/geometry/index.js';
import {
  areaOf,
  assertClosed,
  assertNear,
  assertRefused,
  assertSolid,
  assertSound,
  between,
  cross,
  dot,
  forAll,
  length,
  pointsOf,
  subtract,
  unit,
  verticesOf,
  volumeOf,
} from './properties.js';

const { PI } = Math;
const ORIGIN = [0, 0, 0];
const FLOOR = pointsOf('0 0 0, 2 0 0, 2 0 -1, 0 0 -1');
const WALL = pointsOf('0 0 0, 2 0 0, 2 1 0, 0 1 0');
const point = fc.tuple(between(-3, 3), between(-3, 3), between(-3, 3));
const heading = fc.oneof(
  fc.constantFrom([0, 1, 0], [0, -2, 0], [0, 0, -1]),
  point.filter((way) => length(way) > 0.1),
);
const built = (add) => unwrap(add(new MeshBuilder()).build());
const refused = (add, ...expected) => assertRefused(add(new MeshBuilder()).build(), ...expected);

function assertFaces(mesh, front) {
  assertSound(mesh);
  for (const { normal } of verticesOf(mesh)) assertNear(normal, front, 1e-6, 'normal');
}

describe('MeshBuilder parts', () => {
  it('place a mesh by offset and scale, mirrored or not', () => {
    const factor = fc
      .tuple(between(0.3, 3), fc.constantFrom(1, -1))
      .map(([size, sign]) => size * sign);
    forAll(point, fc.tuple(factor, factor, factor), (offset, scale) => {
      const mesh = built((builder) => builder.mesh(unwrap(sphere(1, 24)), { offset, scale }));
      const determinant = scale[0] * scale[1] * scale[2];
      assertSolid(mesh, (4 / 3) * PI * Math.abs(determinant), 0.03, { mirrored: determinant < 0 });
      for (const { position, normal } of verticesOf(mesh)) {
        const gradient = subtract(position, offset).map((value, i) => value / scale[i] ** 2);
        assertNear(normal, unit(gradient), 1e-4, "the ellipsoid's normal");
      }
    });
  });

  it('place a mesh by a basis, which must be orthonormal', () => {
    const basis = pointsOf('0 -1 0, 1 0 0, 0 0 1');
    const mesh = built((builder) => builder.mesh(unwrap(cone(1, 4)), { basis, offset: [2, 0, 0] }));
    assertSolid(mesh, (4 * PI) / 3, 0.01);
    assertNear([mesh.bounds.min, mesh.bounds.max], [0, -1, -1, 4, 1, 1], 1e-6);
    for (const bad of ['2 0 0, 0 1 0, 0 0 1', '1 0 0, 0.6 0.8 0, 0 0 1', '1 0 0, 0 1 0'].map(
      pointsOf,
    )) {
      refused((builder) => builder.mesh(mesh, { basis: bad }), 'basis', bad);
    }
    refused((builder) => builder.mesh(mesh, { scale: [1, 0, 1] }), 'scale', [1, 0, 1]);
    refused((builder) => builder.mesh(unwrap(line())), 'topology', 'lines');
  });

  it('make a quad, concave or not', () => {
    assertFaces(
      built((builder) => builder.quad(...WALL)),
      [0, 0, 1],
    );
    assertNear(
      areaOf(built((builder) => builder.quad(...pointsOf('0 0 0, 1 1 0, 2 0 0, 1 3 0')))),
      2,
      1e-6,
    );
    refused((builder) => builder.quad(...pointsOf('0 0 0, 1 0 0, 2 0 0, 3 0 0')), 'corners');
    refused((builder) => builder.quad(...pointsOf('0 0 0, 3 0 0, 0 1 0, 1 1 0')), 'corners');
  });

  it('turn a ground quad up, and refuse a vertical one', () => {
    for (const corners of [FLOOR, FLOOR.toReversed()]) {
      assertFaces(
        built((builder) => builder.groundQuad(...corners)),
        [0, 1, 0],
      );
    }
    refused((builder) => builder.groundQuad(...WALL), 'corners', WALL);
  });

  it('turn a wall quad away from a point, and refuse its own centre', () => {
    for (const corners of [WALL, WALL.toReversed()]) {
      for (const side of [1, -1]) {
        assertFaces(
          built((builder) => builder.wallQuad(...corners, [9, 9, side])),
          [0, 0, -side],
        );
      }
    }
    refused((builder) => builder.wallQuad(...WALL, [1, 0.5, 0]), 'inside', [1, 0.5, 0]);
  });

  it('turn a box to a forward direction and keep it level', () => {
    forAll(point, heading, (center, forward) => {
      const mesh = built((builder) => builder.turnedBox(center, [1, 2, 3], forward));
      assertSolid(mesh, 6, 1e-5);
      const front = verticesOf(mesh).find(({ normal }) => dot(normal, unit(forward)) > 0.9999);
      assertNear(dot(subtract(front.position, center), front.normal), 1.5, 1e-5);
      assertNear(front.tangent[1], 0, 1e-6);
    });
    refused((builder) => builder.turnedBox(ORIGIN, 1, ORIGIN), 'forward', ORIGIN);
    refused((builder) => builder.box(ORIGIN, [1, -1, 1]), 'size', [1, -1, 1]);
  });

  it('span cylinders, capsules and tubes between two points', () => {
    forAll(point, heading, between(0.1, 1), (to, way, radius) => {
      const from = subtract(to, way);
      const shaft = PI * radius ** 2 * length(way);
      const parts = [
        [(builder) => builder.cylinder(from, to, radius), shaft],
        [(builder) => builder.tube([from, to], radius), shaft],
        [(builder) => builder.capsule(from, to, radius), shaft + (4 / 3) * PI * radius ** 3],
      ];
      for (const [add, volume] of parts) {
        const mesh = built(add);
        assertSolid(mesh, volume, 0.03);
        const offAxis = verticesOf(mesh).map(({ position }) =>
          length(cross(subtract(position, to), unit(way))),
        );
        assertNear(Math.max(...offAxis), radius, 1e-5);
      }
    });
    refused((builder) => builder.cylinder(ORIGIN, ORIGIN, 1), 'to', ORIGIN);
  });

  it("give a blob the true surface's normals, however coarse its mesh", () => {
    // A unit sphere around `middle`, measured from the origin.
    const middle = [0.3, 0.2, -0.4];
    const radius = (u, v) => {
      const [sin, cos] = [Math.sin(PI * v), Math.cos(PI * v)];
      const along = dot([-sin * Math.sin(2 * PI * u), cos, -sin * Math.cos(2 * PI * u)], middle);
      return along + Math.sqrt(along ** 2 + 1 - dot(middle, middle));
    };
    const mesh = built((builder) => builder.blob(ORIGIN, radius, (u, v) => [u, v, 0], 10));
    assertSound(mesh);
    assertClosed(mesh);
    for (const { position, normal, color, uv0 } of verticesOf(mesh)) {
      assertNear(normal, subtract(position, middle), 1e-4);
      assertNear(color, [...uv0, 0, 1], 1e-6);
    }
  });

  it('keep a blob closed where its function does not meet itself', () => {
    assertClosed(built((builder) => builder.blob(ORIGIN, (u) => 1 + u, undefined, 12)));
    assert.match(
      new MeshBuilder().blob(ORIGIN, (u, v) => 1 - 2 * v).build().error.field,
      /^radius\(/,
    );
  });

  it('complete raw triangles, and keep extra UV sets', () => {
    const position = WALL.flat();
    const uv0 = [0, 1, 1, 1, 1, 0, 0, 0];
    assertFaces(
      built((builder) => builder.raw({ position, uv0 }, [0, 1, 2, 0, 2, 3])),
      [0, 0, 1],
    );
    const mesh = built((builder) => builder.box(ORIGIN, 1).raw({ position, uv1: uv0 }, [0, 1, 2]));
    assert.deepEqual([...mesh.attributes.uv1], [...new Array(48).fill(0), ...uv0.slice(0, 6)]);
  });
});

describe('MeshBuilder state', () => {
  it('adds no attribute that no part uses', () => {
    const mesh = built((builder) =>
      builder.box(ORIGIN, 1).sphere([2, 0, 0], 1).color([1, 0, 0]).joint(2),
    );
    assert.deepEqual(Object.keys(mesh.attributes), ['position', 'normal', 'tangent', 'uv0']);
    assert.equal(mesh.influences, undefined);
  });

  it('reaches the parts that follow it, and only those', () => {
    const builder = new MeshBuilder().quad(...WALL);
    builder
      .color([1, 0.5, 0])
      .roughness(0.25)
      .grain(0.5)
      .relief(0.75)
      .joint(3)
      .quad(...WALL);
    builder
      .color(null)
      .roughness(null)
      .grain(0)
      .joint(null)
      .quad(...WALL);
    const mesh = unwrap(builder.build());
    const states = verticesOf(mesh).map(({ color, detail }, i) =>
      [...color, ...detail, mesh.influences.joints[i]].join(' '),
    );
    const expected = ['1 1 1 1 -1 0 0 0', '1 0.5 0 1 0.25 0.5 0.75 3', '1 1 1 1 -1 0 0.75 0'];
    assert.deepEqual(
      states,
      expected.flatMap((state) => [state, state, state, state]),
    );
    assert.equal(mesh.influences.perVertex, 1);
    assert.ok(mesh.influences.weights.every((weight) => weight === 1));
  });

  it('widens the indices past 65,535 vertices', () => {
    const ball = unwrap(sphere(1, 256, 140));
    const mesh = built((builder) => builder.mesh(ball).mesh(ball, { offset: [3, 0, 0] }));
    assert.ok(ball.indices instanceof Uint16Array && mesh.indices instanceof Uint32Array);
    assertNear(volumeOf(mesh), (8 / 3) * PI, 0.01);
  });

  it('records submeshes, each of which can be taken out', () => {
    const builder = new MeshBuilder()
      .quad(...WALL)
      .raw({ position: FLOOR.flat() }, [0, 1, 2, 0, 2, 3], [{ name: 'half', start: 3, count: 3 }]);
    const mesh = unwrap(
      builder.submesh('crate').color([1, 0, 0]).box([5, 0, 0], 2).submesh('empty').build(),
    );
    assert.deepEqual(mesh.submeshes, [
      { name: 'half', start: 9, count: 3 },
      { name: 'crate', start: 12, count: 36 },
    ]);
    const crate = unwrap(extractSubmesh(mesh, 'crate'));
    assertSolid(crate, 8, 1e-6);
    assert.deepEqual(verticesOf(crate)[0].color, [1, 0, 0, 1]);
    assertNear(areaOf(unwrap(extractSubmesh(mesh, 0))), 1, 1e-6);
    assertRefused(extractSubmesh(mesh, 'lid'), 'submesh', 'lid');
  });

  it('lets a rejected build be repaired and retried', () => {
    const builder = new MeshBuilder();
    assertRefused(builder.build(), 'parts', 0);
    builder.box(ORIGIN, 1).sphere([2, 0, 0], -1).roughness(2).joint(0.5).color([255, 0, 0]);
    assertRefused(builder.build(), 'radius', -1);
    assert.deepEqual(
      builder.rejected.map(({ field }) => field),
      ['radius', 'roughness', 'joint', 'color'],
    );
    const repaired = unwrap(builder.dropRejected().sphere([2, 0, 0], 1).build());
    assert.deepEqual(
      repaired,
      built((fresh) => fresh.box(ORIGIN, 1).sphere([2, 0, 0], 1)),
    );
  });

  it('shares no arrays with its inputs or outputs', () => {
    const part = unwrap(box());
    const builder = new MeshBuilder().mesh(part);
    const first = structuredClone(builder.build());
    for (const { attributes } of [part, builder.build().value]) attributes.uv0.fill(9);
    assert.deepEqual(builder.build(), first);
  });
});

describe('validateMesh', () => {
  it('names what is wrong with raw arrays', () => {
    const position = WALL.flat();
    const check = (attributes, indices = [0, 1, 2], rest) =>
      validateMesh({ attributes: { position, ...attributes }, indices, ...rest });
    assertRefused(check({ position: [0, 0] }), 'position');
    assertRefused(check({ position: position.with(4, NaN) }), 'position[4]', NaN);
    assertRefused(check({ normal: [0, 0, 1] }), 'normal.length', 3);
    assertRefused(check({ uv: [] }), 'attributes', 'uv');
    assertRefused(check({}, undefined, { morphTargets: [null] }), 'morphTargets');
    assertRefused(check({}, [0, 1, 4]), 'indices[2]', 4);
    assertRefused(check({}, [0, 1, 2, 3]), 'indices.length', 4);
    assertRefused(check({}, undefined, { submeshes: [{ start: 0, count: 6 }] }), 'submeshes[0]');
    assertRefused(check({}, undefined, { topology: 'quads' }), 'topology', 'quads');
    assert.deepEqual(unwrap(check({})).bounds, { min: [0, 0, 0], max: [2, 1, 0] });
  });
});
