import assert from 'node:assert/strict';
import { it } from 'node:test';
import { cylinder, sphere, unwrap } from '../../src/geometry/index.js';
import { drawingOf } from '../../src/geometry/linework/drawing.js';
import { snapsOf } from '../../src/geometry/linework/snaps.js';
import { assertNear } from '../support/model-data.js';

const shapeOf = (result) => {
  const { attributes, indices, bounds } = unwrap(result);
  return { topology: 'triangles', attributes: { position: attributes.position }, indices, bounds };
};
const lineCountOf = (ribbons) => ribbons.indices.length / 6;

it("finds a cylinder's rims as creases and circles, and its sides as silhouettes", async () => {
  const mesh = shapeOf(cylinder(2, 2, 1, 20));
  const { creases, silhouettes } = await drawingOf(mesh, Math.PI / 6);
  assert.deepEqual([creases, silhouettes].map(lineCountOf), [40, 20]);
  const { circles, corners } = snapsOf(mesh);
  assertNear(circles.map(({ center }) => center[1]).sort(), [-0.5, 0.5], 1e-6);
  for (const { center, spokes } of circles)
    assertNear([center[0], center[2], Math.hypot(...spokes[1])], [0, 0, 2], 1e-6);
  assert.equal(corners.length, 0);
});

it('takes the silhouettes of a dense mesh from a simpler copy', async () => {
  const { silhouettes } = await drawingOf(shapeOf(sphere(1, 720, 360)), Math.PI / 6);
  assert.ok(lineCountOf(silhouettes) > 100_000 && lineCountOf(silhouettes) <= 450_000);
});
