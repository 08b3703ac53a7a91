// What must hold for a mesh, measured without the code under test.
import assert from 'node:assert/strict';
import fc from 'fast-check';

export const subtract = (a, b) => a.map((value, i) => value - b[i]);
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const length = (a) => Math.hypot(...a);
export const unit = (a) => a.map((value) => value / length(a));
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

export const between = (min, max) =>
  fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
export const count = (min, max) => fc.integer({ min, max });

/** Runs a property on seeded inputs. */
export function forAll(...args) {
  fc.assert(fc.property(...args), { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 30) });
}

/** An outline around the origin whose corners lie at random distances, so that most are concave. */
export const starOutline = fc.array(between(0.3, 1), { minLength: 4, maxLength: 14 }).map((radii) =>
  radii.map((radius, i) => {
    const angle = (2 * Math.PI * i) / radii.length;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  }),
);

export const shoelace = (points) =>
  points.reduce((sum, [x, y], i) => sum + points.at(i - 1)[0] * y - points.at(i - 1)[1] * x, 0) / 2;

export function assertNear(actual, expected, tolerance, what = 'value') {
  const [got, wanted] = [[actual].flat(2), [expected].flat(2)];
  assert.equal(got.length, wanted.length, what);
  const isNear = got.every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
  assert.ok(isNear, `${what}: ${got} is not within ${tolerance} of ${wanted}`);
}

export function assertRefused(result, field, ...value) {
  assert.equal(result.ok, false, `${field} was accepted`);
  assert.equal(result.error.field, field);
  if (value.length > 0) assert.deepEqual(result.error.value, value[0]);
  assert.match(result.error.reason, /^(must|is|would|cannot) /);
}

/** Each vertex as an object of plain arrays. */
export function verticesOf({ attributes }) {
  const total = attributes.position.length / 3;
  return Array.from({ length: total }, (_, vertex) =>
    Object.fromEntries(
      Object.entries(attributes).map(([name, values]) => {
        const size = values.length / total;
        return [name, [...values.subarray(vertex * size, (vertex + 1) * size)]];
      }),
    ),
  );
}

export function cornersOf(mesh) {
  const vertices = verticesOf(mesh);
  return mesh.indices ? Array.from(mesh.indices, (index) => vertices[index]) : vertices;
}

export function trianglesOf(mesh) {
  const corners = cornersOf(mesh);
  return Array.from({ length: corners.length / 3 }, (_, i) => corners.slice(i * 3, i * 3 + 3));
}

const areaVector = ([a, b, c]) =>
  cross(subtract(b.position, a.position), subtract(c.position, a.position));

export const areaOf = (mesh) =>
  trianglesOf(mesh).reduce((sum, triangle) => sum + length(areaVector(triangle)) / 2, 0);

export const volumeOf = (mesh) =>
  trianglesOf(mesh).reduce(
    (sum, triangle) => sum + dot(triangle[0].position, areaVector(triangle)) / 6,
    0,
  );

/** Every edge is run once in each direction, between bit-equal positions. */
export function assertClosed(mesh) {
  const uses = new Map();
  for (const triangle of trianglesOf(mesh)) {
    triangle.forEach(({ position }, i) => {
      const key = `${position} > ${triangle[(i + 1) % 3].position}`;
      uses.set(key, (uses.get(key) ?? 0) + 1);
    });
  }
  for (const [edge, times] of uses) {
    assert.equal(times, 1, `the edge ${edge} is shared`);
    assert.ok(uses.has(edge.split(' > ').reverse().join(' > ')), `the edge ${edge} is open`);
  }
}

/** Bounds, index type, frames, winding and UV orientation. */
export function assertSound(mesh, { mirrored = false } = {}) {
  const vertices = verticesOf(mesh);
  assert.ok(mesh.indices instanceof (vertices.length > 0xffff ? Uint32Array : Uint16Array));
  assert.equal(new Set(mesh.indices).size, vertices.length, 'every vertex is used');
  for (const axis of [0, 1, 2]) {
    const values = vertices.map(({ position }) => position[axis]);
    assertNear(
      [mesh.bounds.min[axis], mesh.bounds.max[axis]],
      [Math.min(...values), Math.max(...values)],
      0,
      'bounds',
    );
  }
  for (const { normal, tangent, uv0 } of vertices) {
    const frame = [length(normal), length(tangent.slice(0, 3)), dot(normal, tangent), tangent[3]];
    assertNear(frame, [1, 1, 0, mirrored ? -1 : 1], 1e-5, 'frame');
    assertNear(uv0, [0.5, 0.5], 0.5 + 1e-6, 'uv');
  }
  if (mesh.topology === 'triangles') trianglesOf(mesh).forEach(assertSoundTriangle);
}

function assertSoundTriangle(triangle) {
  const [a, b, c] = triangle;
  const face = areaVector(triangle);
  const [first, second] = [b, c].map(({ position }) => subtract(position, a.position));
  assert.ok(length(face) > 1e-7 * length(first) * length(second), 'a triangle is degenerate');
  const [[u1, v1], [u2, v2]] = [b, c].map(({ uv0 }) => subtract(uv0, a.uv0));
  const uvArea = u1 * v2 - u2 * v1;
  const alongU = first.map((value, i) => (value * v2 - second[i] * v1) / uvArea);
  for (const { normal, tangent } of triangle) {
    assert.ok(dot(normal, face) > 0, 'a normal opposes its face');
    // With v running down, an unmirrored image makes counter-clockwise triangles clockwise.
    assert.equal(-Math.sign(uvArea), tangent[3], 'w disagrees with the UVs');
    assert.ok(dot(alongU, tangent) > 0, 'a tangent opposes +u');
  }
}

export function assertSolid(mesh, volume, share, options) {
  assertSound(mesh, options);
  assertClosed(mesh);
  assertNear(volumeOf(mesh), volume, volume * share, 'volume');
}

export function assertSize({ bounds }, size, tolerance = 1e-5) {
  const half = size.map((value) => value / 2);
  assertNear([bounds.min, bounds.max], [half.map((value) => -value), half], tolerance, 'bounds');
}

/** '0 0, 1 2' as [[0, 0], [1, 2]]. */
export const pointsOf = (text) =>
  text.split(',').map((point) => point.trim().split(' ').map(Number));
