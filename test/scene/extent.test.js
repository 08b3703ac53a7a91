import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { mat4, quat, vec3 } from 'gl-matrix';
import { boundsOfPositions, isEmpty } from '../../src/geometry/bounds.js';
import { unframeBakedShadows } from '../../src/scene/baked-shadows.js';
import { Extent, framedBounds } from '../../src/scene/extent.js';
import { createMaterial } from '../../src/scene/material.js';
import { Model } from '../../src/scene/model.js';
import { applyPose, poseOf, posedPositions, posedVertices } from '../../src/scene/pose.js';
import { assertNear, meshOf, modelData } from '../support/model-data.js';

const QUARTER_ABOUT_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const moved = (...offset) => mat4.fromTranslation([], offset);

/** The tip starts at (2, 0, 0), is morphed to (3, 0, 0), and hangs on a bent elbow at (1, 0, 0). */
function arm(weights = [0.25, 0.75]) {
  const mesh = meshOf([0, 0, 0, 2, 0, 0], {
    influences: {
      perVertex: 2,
      joints: Uint16Array.of(0, 0, 0, 1),
      weights: Float32Array.of(1, 0, ...weights),
    },
    morphTargets: [{ position: Float32Array.of(0, 0, 0, 2, 0, 0) }],
  });
  const model = new Model(
    modelData({
      nodes: [
        { mesh: 0, skin: 0, position: [50, 50, 50], morphWeights: [0.5] },
        { children: [2] },
        { position: [1, 0, 0], rotation: QUARTER_ABOUT_Z },
      ],
      meshes: [mesh],
      skins: [
        {
          joints: [1, 2],
          inverseBindMatrices: Float32Array.from([...moved(0, 0, 0), ...moved(-1, 0, 0)]),
        },
      ],
    }),
  );
  model.root.update();
  return { model, node: model.nodes[0], part: model.nodes[0].shape.parts[0] };
}

test("morphs, then skins, and ignores the skinned node's own transform", () => {
  const { model, node, part } = arm();
  // A quarter of (3, 0, 0) and three quarters of (1, 2, 0).
  assertNear(posedPositions(node, part), [0, 0, 0, 1.5, 1.5, 0]);
  assertNear(posedVertices(node, part, [1])[0], [1.5, 1.5, 0]);
  assertNear(framedBounds(model.root).max, [1.5, 1.5, 0]);
  node.morphWeights = [0];
  assertNear(framedBounds(model.root).max, [1.25, 0.75, 0]);
});

test('keeps a frozen pose while the scene moves on', () => {
  const { model, node, part } = arm();
  const pose = poseOf(node, part);
  node.morphWeights[0] = 0;
  model.root.setScale([9, 9, 9]).update();
  assertNear(applyPose(part.mesh, pose, new Float32Array(3), 1), [1.5, 1.5, 0]);
});

test('is exact to a micrometre 1,000 km from the origin', () => {
  const { model, node, part } = arm([0.1, 0.9]);
  model.root.setPosition([1e6, 0, 0]).update();
  assertNear(posedVertices(node, part, [1])[0], [1e6 + 1.2, 1.8, 0]);
});

test('leaves out hidden and unframed nodes with all below them', () => {
  const nodes = [
    { mesh: 0 },
    { hidden: true, children: [2] },
    { mesh: 0, position: [9, 0, 0] },
    { children: [4] },
    { mesh: 0, position: [0, 9, 0] },
  ];
  const model = new Model(modelData({ nodes, meshes: [meshOf([0, 0, 0, 1, 1, 1])] }));
  model.nodes[3].framed = false;
  assert.deepEqual(framedBounds(model.root), { min: [0, 0, 0], max: [1, 1, 1] });
  model.nodes[0].visible = false;
  const nothing = new Extent(model.root);
  assert.ok(isEmpty(nothing.bounds));
  assert.equal(nothing.radiusAbout([0, 0, 0]), 0);
});

test('falls back to the bounds of meshes whose arrays were released', () => {
  const mesh = meshOf([1, 0, 0, 0, 2, 0, 0, 0, 2]);
  mesh.attributes.position = new Float32Array();
  const extent = new Extent(new Model(modelData({ nodes: [{ mesh: 0 }], meshes: [mesh] })).root);
  assert.deepEqual(extent.bounds, mesh.bounds);
  assertNear(extent.radiusAbout([0, 0, 0]), 3);
});

test('agrees with a walk over every vertex of every instance', () => {
  const number = fc.integer({ min: -40, max: 40 }).map((value) => value / 8);
  const triple = fc.tuple(number, number, number);
  const rotation = fc.oneof(
    fc.constant([0, 0, 0, 1]),
    triple.map((angles) => quat.fromEuler([], ...angles.map((angle) => angle * 30))),
  );
  const node = fc.record({
    position: triple,
    rotation,
    scale: triple,
    copies: fc.array(triple, { maxLength: 3 }),
    morphWeights: fc.constantFrom([0], [0], [1]),
  });
  const scene = fc.tuple(
    fc.array(triple, { minLength: 1 }),
    fc.array(node, { minLength: 1 }),
    triple,
  );
  const check = ([points, placed, center]) => {
    const nodes = placed.map(({ copies, ...rest }) => ({
      ...rest,
      mesh: 0,
      instances: copies.length
        ? Float32Array.from(copies.flatMap((copy) => moved(...copy)))
        : undefined,
    }));
    // The morph doubles every point.
    const mesh = meshOf(points.flat(), {
      morphTargets: [{ position: Float32Array.from(points.flat()) }],
    });
    const vertices = placed.flatMap(({ position, rotation, scale, copies, morphWeights }) => {
      const matrix = mat4.fromRotationTranslationScale([], rotation, position, scale);
      return (copies.length ? copies : [[0, 0, 0]]).flatMap((copy) =>
        points.map((point) =>
          vec3.transformMat4([], vec3.scaleAndAdd([], copy, point, 1 + morphWeights[0]), matrix),
        ),
      );
    });
    const offsets = vertices.map((vertex) => vec3.subtract([], vertex, center));
    const radius = Math.max(...offsets.map((offset) => Math.hypot(...offset)));
    const distance = 4 * radius + 1;
    const tangent = Math.max(
      ...offsets.map(([x, y, z]) => Math.hypot(x, z) / (distance - Math.abs(y))),
    );
    const { min, max } = boundsOfPositions(vertices.flat());

    const extent = new Extent(new Model(modelData({ nodes, meshes: [mesh] })).root);
    assertNear([...extent.bounds.min, ...extent.bounds.max], [...min, ...max]);
    assertNear(extent.radiusAbout(center), radius, 1e-4);
    assertNear(extent.horizontalTangent(center, distance), tangent);
  };
  fc.assert(fc.property(scene, check), { seed: 1, numRuns: 200 });
});

test('takes a baked floor shadow out of the framing, but not a glass shelf', () => {
  const sheet = [{ mesh: meshOf([-2, 0, -2, 2, 0, 2]), material: 1 }];
  const fields = {
    meshes: [meshOf([-1, 0, -1, 1, 2, 1]), sheet],
    materials: [createMaterial(), createMaterial({ alphaMode: 'blend' })],
  };
  const model = new Model(
    modelData({ ...fields, nodes: [{ mesh: 0 }, { mesh: 1 }, { mesh: 1, position: [0, 1, 0] }] }),
  );
  assert.deepEqual(unframeBakedShadows(model.root), [model.nodes[1]]);
  assert.deepEqual(
    model.nodes.map(({ framed }) => framed),
    [true, false, true],
  );
  const alone = new Model(modelData({ ...fields, nodes: [{ mesh: 1 }] }));
  assert.deepEqual(unframeBakedShadows(alone.root), []);
});

test("reads only a part's own vertices from a shared array", () => {
  const mesh = {
    ...meshOf([50, 0, 0, 1, 0, 0, 0, 2, 0]),
    indices: Uint16Array.of(1, 2),
    bounds: { min: [0, 0, 0], max: [1, 2, 0] },
  };
  const { root } = new Model(modelData({ nodes: [{ mesh: 0 }], meshes: [mesh] }));
  assert.equal(new Extent(root).radiusAbout([0, 0, 0]), 2);
});
