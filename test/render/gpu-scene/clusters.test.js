import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitIntoClusters } from '../../../src/render/gpu-scene/clusters.js';
import { sortMergedNearestFirst } from '../../../src/render/raster/order.js';
import { SceneNode } from '../../../src/scene/node.js';

const VERTICES = 1000;
const position = new Float32Array(3 * VERTICES);
const ORIGIN = [0, 0, 0];

/** A part that is put in its place by its node, or by its own vertices. */
function partAt(place, byNode = true, size = [1, 1, 1]) {
  const node = new SceneNode().setPosition(byNode ? place : ORIGIN);
  node.update();
  const own = byNode ? ORIGIN : place;
  return {
    place,
    node,
    mesh: {
      attributes: { position },
      bounds: { min: own, max: own.map((it, axis) => it + size[axis]) },
    },
  };
}

test('clusters hold neighbours, in the order of the file', () => {
  const corners = [0, 1, 2, 3].map((i) => [100 * (i & 1), 0, 100 * (i >> 1)]);
  const parts = Array.from({ length: 240 }, (_, i) => partAt(corners[i % 4], i % 3 > 0));
  const clusters = splitIntoClusters(parts);
  assert.equal(clusters.length, 4);
  for (const cluster of clusters) {
    const expected = parts.filter(({ place }) => place === cluster[0].place);
    assert.deepEqual(
      cluster.map((part) => parts.indexOf(part)),
      expected.map((part) => parts.indexOf(part)),
    );
  }
});

test('every cluster fits 16-bit indices, wherever the parts lie', () => {
  const places = [
    () => ORIGIN,
    (i) => [1.2 ** i, 0, 0],
    (i) => [[NaN, Infinity, -Infinity, i][i % 4], 0, 0],
  ];
  for (const placeOf of places) {
    const parts = Array.from({ length: 300 }, (_, i) => partAt(placeOf(i)));
    const clusters = splitIntoClusters(parts);
    assert.equal(new Set(clusters.flat()).size, parts.length);
    for (const { length } of clusters) assert.ok(length > 0 && length * VERTICES <= 0xffff);
  }
});

test('clusters stay as they were when their parts have moved', () => {
  const parts = Array.from({ length: 300 }, (_, i) => partAt([i % 17, i % 5, i % 23]));
  const indices = () => splitIntoClusters(parts).map((it) => it.map((part) => parts.indexOf(part)));
  const before = indices();
  parts.forEach(({ node }, i) => node.setPosition([i, 0, 0]).update());
  assert.deepEqual(indices(), before);
});

test('flat meshes come after the solid ones, in the order of the file', () => {
  const parts = Array.from({ length: 300 }, (_, i) => partAt([i % 17, 0, 0], true, [1, 1, i % 2]));
  const order = splitIntoClusters(parts)
    .flat()
    .map((part) => parts.indexOf(part));
  assert.deepEqual(
    order.slice(150),
    Array.from({ length: 150 }, (_, i) => 2 * i),
  );
});

test('merged draws of one state go nearest first, and the others stay in place', () => {
  const [single, merged] = [{ merged: false }, { merged: true }];
  const draw = (variant, binding, z) => ({
    variant,
    keepsOrder: !variant.merged,
    binding,
    bounds: { min: [0, 0, z], max: [0, 0, z] },
  });
  const draws = [
    ...[1, 2].map((z) => draw(single, 'a', z)),
    ...[3, 5, 4].map((z) => draw(merged, 'a', z)),
    ...[6, 7].map((z) => draw(merged, 'b', z)),
  ];
  const orderFacing = (forward) => {
    sortMergedNearestFirst(draws, { view: { forward }, gpuScene: { origin: ORIGIN } });
    return draws.map(({ bounds }) => bounds.min[2]);
  };
  assert.deepEqual(orderFacing([0, 0, -1]), [1, 2, 5, 4, 3, 7, 6]);
  assert.deepEqual(orderFacing([0, 0, 1]), [1, 2, 3, 4, 5, 6, 7]);
});
