import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LIST_ROWS, listSky } from '../../../src/render/tracing/sky-list.js';

const SIDE = 16;
const COUNT = SIDE * SIDE;

function cellsOf(radianceOf) {
  const cell = (_, i) => [radianceOf(i), radianceOf(i), radianceOf(i), (4 * Math.PI) / COUNT];
  return new Float32Array(Array.from({ length: COUNT }, cell).flat());
}

test('an even or a black sky has nothing to aim at', () => {
  for (const level of [0, 3]) {
    const { texels, peakShare } = listSky(
      cellsOf(() => level),
      SIDE,
    );
    assert.equal(peakShare, 0);
    assert.deepEqual([...texels.subarray(0, 4)], [level, level, level, 0]);
  }
});

test('lamps are listed by how far they exceed the mean, and their chances say so', () => {
  // The mean is 4, which leaves 192 and 576 above it.
  const lamps = { 37: 196, 200: 580 };
  const { texels, peakShare } = listSky(
    cellsOf((i) => lamps[i] ?? 248 / (COUNT - 2)),
    SIDE,
  );
  const listed = Array.from({ length: SIDE * LIST_ROWS }, (_, i) => {
    const [x, y] = texels.subarray((COUNT + i) * 4);
    return y * SIDE + x;
  });
  for (const [cell, share] of [
    [37, 0.25],
    [200, 0.75],
  ]) {
    assert.equal(listed.filter((entry) => entry === cell).length / listed.length, share);
    assert.equal(texels[cell * 4 + 3], share);
  }
  assert.ok(Math.abs(peakShare - 0.75) < 1e-5);
});
