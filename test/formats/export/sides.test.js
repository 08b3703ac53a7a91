import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { runToEnd } from '../../../src/base/sliced.js';
import { isSolid } from '../../../src/formats/usd/write/sides.js';
import { box, plane, sphere, torus, unwrap } from '../../../src/geometry/index.js';

describe('isSolid', () => {
  const solid = (mesh) => runToEnd(isSolid(mesh));

  it('knows a closed mesh, though its vertices are split at edges and seams', () => {
    for (const shape of [box, sphere, torus]) assert.ok(solid(unwrap(shape())), shape.name);
  });

  it('knows a sheet, a mesh with a hole and one that is inside out', () => {
    const closed = unwrap(sphere());
    const { indices } = closed;
    assert.equal(solid(unwrap(plane())), false);
    assert.equal(solid({ ...closed, indices: indices.subarray(3) }), false);
    assert.equal(solid({ ...closed, indices: indices.toReversed() }), false);
  });
});
