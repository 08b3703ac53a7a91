import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runToEnd } from '../../src/base/sliced.js';
import { sphere } from '../../src/geometry/index.js';
import { cornerCountOf, vertexCountOf } from '../../src/geometry/mesh.js';
import { splitMesh } from '../../src/geometry/split.js';
import { selectVertices } from '../../src/geometry/vertices.js';

const ball = sphere(1, 32).value;
const unindexed = (mesh) => (mesh.indices ? runToEnd(selectVertices(mesh, mesh.indices)) : mesh);
const cornersOf = (mesh) => [...unindexed(mesh).attributes.position];

test('pieces stay within the capacity, and hold every corner in its order', () => {
  for (const mesh of [ball, unindexed(ball)]) {
    for (const most of [
      { vertices: 100, corners: 1e6 },
      { vertices: 1e6, corners: 100 },
      { vertices: 100, corners: 200 },
    ]) {
      const pieces = runToEnd(splitMesh(mesh, most));
      for (const piece of pieces) {
        assert.ok(vertexCountOf(piece) <= most.vertices && cornerCountOf(piece) <= most.corners);
        assert.equal(cornerCountOf(piece) % 3, 0);
      }
      assert.deepEqual(pieces.flatMap(cornersOf), cornersOf(mesh));
    }
  }
});

test('vertices are copied only where there are indices and too many of them', () => {
  const sharesWith = (mesh, most) =>
    runToEnd(splitMesh(mesh, most)).every(
      ({ attributes }) => attributes.position.buffer === mesh.attributes.position.buffer,
    );
  assert.ok(sharesWith(ball, { vertices: 1e6, corners: 99 }));
  assert.ok(sharesWith(unindexed(ball), { vertices: 99, corners: 99 }));
});

test('faces in no order are refused before their vertices are copied many times over', () => {
  let seed = 1;
  const pick = () => (seed = (seed * 16807) % 2147483647) % vertexCountOf(ball);
  const scattered = { ...ball, indices: Uint16Array.from({ length: 9000 }, pick) };
  assert.throws(() => runToEnd(splitMesh(scattered, { vertices: 100, corners: 1e6 })), {
    code: 'limit-exceeded',
    message: /too scattered to split/,
  });
});
