import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';
import { buildLods } from '../../src/geometry/lod/build.js';
import { buildHierarchy } from '../../src/geometry/lod/hierarchy.js';
import * as layout from '../../src/geometry/lod/layout.js';
import { denseTorus, gridMesh } from '../support/dense-meshes.js';

const worker = (jobs) => Promise.all(jobs.map(buildHierarchy));
const VERTEX_ROWS = layout.rowsOf(layout.wordsOf(['position', 'normal', 'uv0']));

function meshletsIn(block) {
  const floats = new Float32Array(block.buffer, block.byteOffset, block.length);
  const count = layout.meshletCountOf(block);
  const firstRow = layout.HEADER_ROWS + Math.ceil(count / layout.CHUNK_SIZE);
  return Array.from({ length: count }, (_, number) => {
    const at = 4 * (firstRow + number * layout.MESHLET_ROWS);
    const [dataRow, , triangleCount] = block.subarray(at + 16);
    const cornerAt = (vertex) => {
      const start = 4 * (dataRow + vertex * VERTEX_ROWS);
      return [...floats.subarray(start, start + 3)];
    };
    const triangleAt = (word) => [0, 8, 16].map((shift) => cornerAt((word >> shift) & 255));
    return {
      own: { error: floats[at + 3], sphere: floats.subarray(at + 8, at + 12) },
      parent: { error: floats[at + 7], sphere: floats.subarray(at + 12, at + 16) },
      triangles: () =>
        Array.from(block.subarray(4 * dataRow - triangleCount, 4 * dataRow), triangleAt),
    };
  });
}

async function meshletsOf(mesh) {
  return (await buildLods([mesh], [worker, worker])).get(mesh).flatMap(meshletsIn);
}

/** The triangles that are drawn where `allowed(sphere)` is the error that may show. */
function cut(meshlets, allowed) {
  const isFine = ({ error, sphere }) => error <= allowed(sphere);
  return meshlets
    .filter(({ own, parent }) => isFine(own) && !isFine(parent))
    .flatMap((meshlet) => meshlet.triangles());
}

const seenFrom =
  (eye, pixel) =>
  ([x, y, z, radius]) =>
    pixel * Math.max(Math.hypot(x - eye[0], y - eye[1], z - eye[2]) - radius, 0);

/** Those that no other triangle runs along in the other direction. */
function openEdgesOf(triangles) {
  const balance = new Map();
  for (const corners of triangles) {
    const names = corners.map(String);
    names.forEach((from, i) => {
      const to = names[(i + 1) % 3];
      const key = from < to ? `${from} ${to}` : `${to} ${from}`;
      if (from !== to) balance.set(key, (balance.get(key) ?? 0) + (from < to ? 1 : -1));
    });
  }
  return [...balance].filter(([, sum]) => sum !== 0).map(([edge]) => edge);
}

/** The greatest distance from the torus, among the middles of edges and faces. */
function distanceFromTorus(triangles) {
  const distance = ([x, y, z]) => Math.abs(Math.hypot(Math.hypot(x, y) - 0.7, z) - 0.3);
  const middle = (...points) =>
    [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  return triangles
    .flatMap(([a, b, c]) => [middle(a, b), middle(b, c), middle(c, a), middle(a, b, c)])
    .reduce((most, point) => Math.max(most, distance(point)), 0);
}

for (const [name, side] of [
  ['a mesh', 96],
  ['a mesh that is built in sections', 270],
]) {
  describe(`the levels of detail of ${name}`, () => {
    let meshlets;
    before(async () => (meshlets = await meshletsOf(denseTorus(side))));

    it('are the full mesh where no error is allowed', () => {
      const triangles = cut(meshlets, () => 0);
      assert.equal(triangles.length, 2 * side * side);
      assert.deepEqual(openEdgesOf(triangles), []);
    });

    it('stay closed however they are mixed', () => {
      for (const pixel of [0.002, 0.01, 0.05]) {
        const triangles = cut(meshlets, seenFrom([1.1, 0.2, 0.1], pixel));
        assert.deepEqual(openEdgesOf(triangles), [], `at ${pixel}`);
      }
    });

    it('stay within their error of the full mesh', () => {
      const ofFullMesh = distanceFromTorus(cut(meshlets, () => 0));
      const shares = meshlets
        .filter(({ own }) => own.error > 0)
        .map(({ own, triangles }) => (distanceFromTorus(triangles()) - ofFullMesh) / own.error);
      assert.ok(Math.max(...shares) <= 1, `one is ${Math.max(...shares)} times its error away`);
    });

    it('have under half the triangles at four times the error', () => {
      const counts = [0.008, 0.032, 0.128].map((error) => cut(meshlets, () => error).length);
      [2 * side * side, ...counts].reduce((finer, coarser) => {
        assert.ok(coarser < finer / 2, `${coarser} triangles after ${finer}`);
        return coarser;
      });
    });
  });
}

describe('the levels of detail of an open sheet', () => {
  it('keep its area', async () => {
    const meshlets = await meshletsOf(gridMesh(64, (u, v) => [u, v, 0]));
    const areaOf = ([a, b, c]) =>
      ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    const triangles = cut(meshlets, () => 0.001);
    assert.ok(triangles.length < 200, `${triangles.length} triangles`);
    const area = triangles.reduce((sum, triangle) => sum + areaOf(triangle), 0);
    assert.ok(Math.abs(area - 1) < 1e-6, `its area is ${area}`);
  });
});
