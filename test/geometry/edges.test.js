import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import fc from 'fast-check';
import { SphereGeometry } from 'three';
import {
  box,
  cone,
  cylinder,
  extrusion,
  featureEdges,
  line,
  MeshBuilder,
  plane,
  sphere,
  torus,
  unwrap,
  validateMesh,
  wireframe,
} from '../../src/geometry/index.js';
import { assertRefused, count, forAll, pointsOf, trianglesOf } from './properties.js';

const edgeCount = (result) => unwrap(result).indices.length / 2;
const soup = (points) => unwrap(validateMesh({ attributes: { position: points.flat() } }));

describe('edges', () => {
  it("wireframe has the count of Euler's formula for a closed mesh", () => {
    for (const result of [box(), sphere(1, 9, 5), cone(1, 1, 7), torus(2, 1, 5, 6), extrusion()]) {
      assert.equal(edgeCount(wireframe(result.value)), result.value.indices.length / 2);
    }
  });

  it('features are boundaries and sharp bends, not seams', () => {
    assert.equal(edgeCount(featureEdges(unwrap(box(1, 2, 3)))), 12);
    assert.equal(edgeCount(featureEdges(unwrap(plane(1, 1, 3, 2)))), 10);
    assert.equal(edgeCount(featureEdges(unwrap(cylinder(1, 1, 1, 16)))), 32);
    assert.equal(edgeCount(featureEdges(unwrap(sphere()))), 0);
  });

  it('features are sharper than the threshold, not as sharp', () => {
    const prism = unwrap(cylinder(1, 1, 1, 12));
    assert.equal(edgeCount(featureEdges(prism, Math.PI / 6)), 24);
    assert.equal(edgeCount(featureEdges(prism, Math.PI / 6 - 0.01)), 36);
    assert.equal(edgeCount(featureEdges(unwrap(box()), 0)), 12);
  });

  it('features include an edge with three flat triangles', () => {
    const fins = soup(pointsOf('0 0 0, 1 0 0, 0 1 0, 1 0 0, 0 0 0, 0 -1 0, 0 0 0, 1 0 0, 0 2 0'));
    assert.equal(edgeCount(featureEdges(fins, Math.PI)), 7);
  });

  it('welds seams that differ by rounding, at any scale', () => {
    for (const radius of [1e-5, 1, 1e5]) {
      const { attributes, index } = new SphereGeometry(radius, 24, 16);
      const mesh = validateMesh({
        attributes: { position: attributes.position.array },
        indices: index.array,
      });
      assert.equal(edgeCount(featureEdges(unwrap(mesh))), 0);
    }
  });

  it("do not depend on the input's order or indexing", () => {
    const mesh = unwrap(cone(1, 2, 7, 2));
    const triangles = trianglesOf(mesh).map((corners) => corners.map(({ position }) => position));
    forAll(
      fc.shuffledSubarray(triangles, { minLength: triangles.length }),
      count(0, 2),
      (shuffled, first) => {
        const other = soup(
          shuffled.flatMap((corners) => [...corners, ...corners].slice(first, first + 3)),
        );
        assert.deepEqual(wireframe(other), wireframe(mesh));
        assert.deepEqual(featureEdges(other), featureEdges(mesh));
      },
    );
  });

  it('keep touching parts on their own joints', () => {
    const built = new MeshBuilder().box([0, 0, 0], 1).joint(1).box([1, 0, 0], 1).build();
    const { influences, indices } = unwrap(featureEdges(unwrap(built)));
    assert.equal(indices.length, 48);
    assert.equal(influences.joints.filter((joint) => joint === 1).length, 8);
  });

  it('name bad parameters', () => {
    assertRefused(featureEdges(unwrap(box()), 30), 'angle', 30);
    assertRefused(wireframe(unwrap(line())), 'topology', 'lines');
    assertRefused(wireframe(box()), 'mesh');
  });
});
