import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { DoubleSide, Ray, TorusKnotGeometry, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { buildBranch, cutBranches, graftBranches } from '../../../src/geometry/bvh/branches.js';
import { buildBvh } from '../../../src/geometry/bvh/build.js';
import { looseness, MAX_DEPTH } from '../../../src/geometry/bvh/bvh.js';
import { closestPoint } from './closest-point.js';
import { crossTriangle, traverseRay } from '../../../src/geometry/bvh/ray.js';
import { buildTriangleBvh } from '../../../src/geometry/bvh/triangle-bvh.js';
import { randomSource } from '../../support/spatial.js';

/** Calls `visit(node, slots, depth)` for each node, with the slots of all items below it. */
function walk({ links }, visit, node = 0, depth = 1) {
  const [first, count] = [links[node * 8 + 3], links[node * 8 + 7]];
  const slots = count
    ? Array.from({ length: count }, (_, i) => first + i)
    : [first, first + 1].flatMap((child) => walk({ links }, visit, child, depth + 1));
  visit(node, slots, depth);
  return slots;
}

function assertSound(boxes, bvh = buildBvh(boxes)) {
  const slots = walk(bvh, (node, below, depth) => {
    assert.ok(depth <= MAX_DEPTH);
    for (const slot of below) {
      for (let axis = 0; axis < 3; axis++) {
        assert.ok(!(bvh.bounds[node * 8 + axis] > boxes[bvh.order[slot] * 6 + axis]));
        assert.ok(!(bvh.bounds[node * 8 + 4 + axis] < boxes[bvh.order[slot] * 6 + 3 + axis]));
      }
    }
  });
  assert.equal(new Set(slots.map((slot) => bvh.order[slot])).size, boxes.length / 6);
  assert.ok(bvh.bounds.every((value) => !Number.isNaN(value)));
}

const pointBoxes = (count, pointOf) =>
  Float32Array.from(Array.from({ length: count }, (_, i) => Array(2).fill(pointOf(i))).flat(2));

describe('buildBvh', () => {
  const random = randomSource();
  const inputs = {
    'one item': pointBoxes(1, () => [1, 2, 3]),
    'scattered items': pointBoxes(3000, () => random.vector()),
    'items in one place': pointBoxes(3000, () => [1, 1, 1]),
    'items spaced exponentially': pointBoxes(2400, (i) => [2 ** (i / 10 - 120), 0, 0]),
    'NaN and infinity': pointBoxes(300, (i) => [[NaN, Infinity, i][i % 3], i, 0]),
  };
  for (const [name, boxes] of Object.entries(inputs)) {
    it(`holds each item once, within the depth limit, for ${name}`, () => assertSound(boxes));
  }

  it('has no nodes without items', () => {
    assert.equal(buildBvh(new Float32Array()).links.length, 0);
  });
});

function buildInBranches(triangles) {
  const { trunk, branches } = cutBranches(triangles, 5);
  assert.ok(branches.length >= 5);
  return graftBranches(trunk, branches.map(buildBranch));
}

describe('a triangle BVH built whole', () => describeTriangleBvh(buildTriangleBvh));
describe('a triangle BVH built in branches', () => describeTriangleBvh(buildInBranches));

function describeTriangleBvh(build) {
  const geometry = new TorusKnotGeometry(1, 0.3, 160, 24);
  const positions = geometry.attributes.position.array;
  const indices = Uint32Array.from(geometry.index.array);
  const bvh = build({ positions, indices: indices.slice() });
  const oracle = new MeshBVH(geometry, { maxLeafSize: 4 });

  it('finds three-mesh-bvh’s first crossing of a ray, testing few triangles', () => {
    const random = randomSource(2);
    let hits = 0;
    let tests = 0;
    for (let i = 0; i < 500; i++) {
      const origin = random.vector(3);
      const direction = new Vector3(...random.vector()).sub(new Vector3(...origin)).normalize();
      const segment = { origin, direction: direction.toArray(), near: 0, far: Infinity };
      traverseRay(bvh, segment, (triangle) => {
        tests++;
        segment.far = crossTriangle(segment, positions, indices, triangle)?.distance ?? segment.far;
      });
      const expected = oracle.raycastFirst(new Ray(new Vector3(...origin), direction), DoubleSide);
      hits += Boolean(expected);
      assert.ok(expected ? Math.abs(segment.far - expected.distance) < 1e-9 : segment.far > 1e9);
    }
    assert.ok(hits > 200);
    assert.ok(tests / 500 < 20, `${tests / 500} triangles a ray`);
    assert.ok(looseness(bvh) < 60);
  });

  it('finds three-mesh-bvh’s closest points', () => {
    const random = randomSource(3);
    for (let i = 0; i < 200; i++) {
      const point = random.vector(2.5);
      const expected = oracle.closestPointToPoint(new Vector3(...point));
      assert.ok(Math.abs(closestPoint(bvh, point).distance - expected.distance) < 1e-6);
    }
    assert.equal(closestPoint(bvh, [9, 0, 0], 1), null);
  });

  it("keeps every vertex within its nodes' discs", () => {
    assert.equal(new Set(bvh.order).size, indices.length / 3);
    walk(bvh, (node, slots) => {
      const [x, y, z, radius, nx, ny, nz, thickness] = bvh.patches.subarray(node * 8);
      const axis = new Vector3(nx, ny, nz).normalize();
      for (const vertex of slots.flatMap((slot) => [
        ...bvh.indices.slice(slot * 3, slot * 3 + 3),
      ])) {
        const offset = new Vector3().fromArray(positions, vertex * 3).sub({ x, y, z });
        assert.ok(offset.length() <= radius + 1e-5);
        assert.ok(Math.abs(offset.dot(axis)) <= thickness + 1e-5);
      }
    });
  });

  it('is not spoiled by a vertex at NaN', () => {
    const spoiled = positions.with(0, NaN);
    const { patches } = build({ positions: spoiled, indices: indices.slice() });
    assert.ok(patches.every(Number.isFinite));
  });
}
