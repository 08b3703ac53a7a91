import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { triangulateFace } from '../../src/geometry/triangulate.js';
import {
  assertNear,
  between,
  cross,
  dot,
  forAll,
  pointsOf,
  shoelace,
  starOutline,
  subtract,
} from './properties.js';

describe('triangulateFace', () => {
  it('fills a concave face in any plane and keeps its winding', () => {
    forAll(starOutline, between(0, 7), between(0, 7), fc.boolean(), (outline, pitch, yaw, flip) => {
      const turned = (point) =>
        vec3.rotateY([], vec3.rotateX([], point, [0, 0, 0], pitch), [0, 0, 0], yaw);
      const points = (flip ? outline.toReversed() : outline).map((point) => turned([...point, 3]));
      const front = turned([0, 0, flip ? -1 : 1]);
      const corners = triangulateFace(points).map((index) => points[index]);
      let total = 0;
      for (let i = 0; i < corners.length; i += 3) {
        const [a, b, c] = corners.slice(i);
        const area = dot(cross(subtract(b, a), subtract(c, a)), front) / 2;
        assert.ok(area > -1e-12);
        total += area;
      }
      assertNear(total, shoelace(outline), 1e-9);
    });
  });

  it('gives nothing for a face without area', () => {
    assert.deepEqual(triangulateFace(pointsOf('0 0 0, 1 1 1, 2 2 2, 3 3 3')), []);
  });
});
