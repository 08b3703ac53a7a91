import assert from 'node:assert/strict';
import { it } from 'node:test';
import { joined, lathe } from '../../bench/scenes/surfaces.mjs';
import { cylinder, featureEdges, unwrap } from '../../src/geometry/index.js';
import { creasesOf } from '../../src/geometry/linework/creases.js';
import { snapsOf } from '../../src/geometry/linework/snaps.js';
import { assertNear } from '../support/model-data.js';
import { roughBall } from './rough-ball.js';

const shapeOf = (result) => {
  const { attributes, indices, bounds } = unwrap(result);
  return { topology: 'triangles', attributes: { position: attributes.position }, indices, bounds };
};
const lineCountOf = (ribbons) => ribbons.indices.length / 6;

it("finds a cylinder's rims as creases and circles", () => {
  const mesh = shapeOf(cylinder(2, 2, 1, 20));
  assert.equal(lineCountOf(creasesOf(mesh, Math.PI / 6)), 40);
  const { circles, corners } = snapsOf(mesh);
  assertNear(circles.map(({ center }) => center[1]).sort(), [-0.5, 0.5], 1e-6);
  for (const { center, spokes } of circles)
    assertNear([center[0], center[2], Math.hypot(...spokes[1])], [0, 0, 2], 1e-6);
  assert.equal(corners.length, 0);
});

it("keeps a scan's ridge and its holes, and none of its noise", () => {
  const { positions, indices } = roughBall(0.02, 0.1);
  const bounds = { min: [-1.1, -1, -1.1], max: [1.1, 1, 1.1] };
  const mesh = { topology: 'triangles', attributes: { position: positions }, indices, bounds };
  assert.ok(unwrap(featureEdges(mesh)).indices.length / 2 > 3000, 'it is rough');
  const { position } = creasesOf(mesh, Math.PI / 6).attributes;
  // Of each line's start.
  const heights = position.filter((_, at) => at % 12 === 1).map(Math.abs);
  const count = (low, high) => heights.filter((y) => y >= low && y < high).length;
  assert.deepEqual([count(0, 0.01), count(0.06, 0.9999), count(0.9999, 2)], [120, 0, 2 * 120]);
});

it('keeps every crease of a designed part, however many and short', () => {
  const studs = joined(
    Array.from({ length: 400 }, (_, i) => lathe(8, 1, (v) => [0.01, i + v / 2])),
  );
  const bounds = { min: [-0.01, 0, -0.01], max: [0.01, 400, 0.01] };
  const { positions: position, indices } = studs;
  const mesh = { topology: 'triangles', attributes: { position }, indices, bounds };
  assert.equal(lineCountOf(creasesOf(mesh, Math.PI / 6)), 400 * 3 * 8);
});
