import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animator } from '../../../src/scene/animation/animator.js';
import { createLight } from '../../../src/scene/light.js';
import { MATERIAL_PROPERTIES } from '../../../src/scene/material-table.js';
import { createMaterial, updateMaterial } from '../../../src/scene/material.js';
import { Model } from '../../../src/scene/model.js';
import { createTexture } from '../../../src/scene/texture.js';
import { assertNear, meshOf, modelData } from '../../support/model-data.js';

const nodeTarget = (property) => ({ kind: 'node', index: 0, property });
const aboutY = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];

/** Gives a function that seeks one track and returns the model. Clip "rest" animates nothing. */
function playerOf(target, interpolation, times, values, node = {}) {
  const track = {
    target,
    interpolation,
    times: Float32Array.from(times),
    values: Float32Array.from(values.flat()),
  };
  const model = new Model(
    modelData({
      nodes: [{ mesh: 0, light: 0, camera: 0, ...node }],
      meshes: [meshOf([0, 0, 0], { morphTargets: [{}, {}] })],
      materials: [createMaterial({ textures: { normal: createTexture({}) } })],
      lights: [createLight()],
      cameras: [
        { name: '', lens: { type: 'perspective', fieldOfView: 1, near: 1, far: Infinity } },
      ],
      clips: [
        { name: 'clip', duration: 100, tracks: [track] },
        { name: 'rest', duration: 1, tracks: [] },
      ],
    }),
  );
  const animator = new Animator(model);
  return (time) => {
    animator.select(time === 'rest' ? time : 'clip');
    animator.currentTime = time;
    return model;
  };
}

function xsAt(moments, interpolation, times, xs) {
  const at = playerOf(
    nodeTarget('position'),
    interpolation,
    times,
    xs.map((x) => [x, 0, 0]),
  );
  return moments.map((time) => at(time).nodes[0].position[0]);
}

test('STEP and LINEAR follow uneven keys in any order of seeking, and hold both ends', () => {
  const moments = [0, 1.5, 2, 9, 4, 1, 6.5, 1.25];
  const keys = [
    [1, 2, 6, 7],
    [10, 20, 0, 4],
  ];
  assertNear(xsAt(moments, 'step', ...keys), [10, 10, 20, 4, 20, 10, 0, 10]);
  assertNear(xsAt(moments, 'linear', ...keys), [10, 15, 20, 4, 10, 10, 2, 12.5]);
});

test('CUBICSPLINE scales its tangents by the time between keys', () => {
  // x = t³ on [0, 2] has the slopes 0 and 12. The outer tangents must not be used.
  assertNear(
    xsAt([0, 0.5, 1, 1.5, 2, 3], 'cubic', [0, 2], [99, 0, 0, 12, 8, 99]),
    [0, 0.125, 1, 3.375, 8, 8],
  );
});

test('a repeated key time is a jump, and a lone key is a constant', () => {
  assertNear(
    xsAt([0.5, 1, 1.5, 0.75], 'linear', [0, 1, 1, 1, 2], [0, 2, 7, 10, 20]),
    [1, 10, 15, 1.5],
  );
  assertNear(xsAt([0, 5], 'linear', [3], [4]), [4, 4]);
});

test('rotations turn at a steady rate, the short way, at every angle', () => {
  for (let angle = 0; angle < Math.PI; angle += 0.05) {
    for (const sign of [1, -1]) {
      const keys = [aboutY(0), aboutY(angle).map((value) => value * sign)];
      const at = playerOf(nodeTarget('rotation'), 'linear', [0, 1], keys);
      for (const time of [0.1, 0.3, 0.8])
        assertNear(at(time).nodes[0].rotation, aboutY(angle * time), 3e-7);
    }
  }
});

test('rotations come out of unit length, even from zero keys', () => {
  const zero = [0, 0, 0, 0];
  const cubic = playerOf(
    nodeTarget('rotation'),
    'cubic',
    [0, 1],
    [zero, aboutY(0), zero, zero, aboutY(2), zero],
  );
  assertNear(cubic(0.5).nodes[0].rotation, aboutY(1));
  assertNear(
    playerOf(nodeTarget('rotation'), 'linear', [0, 1], [zero, zero])(0.5).nodes[0].rotation,
    aboutY(0),
  );
});

const POINTERS = [
  [nodeTarget('scale'), ({ nodes }) => nodes[0].scale],
  [nodeTarget('morphWeights'), ({ nodes }) => nodes[0].morphWeights],
  [{ kind: 'morphWeight', index: 0, morphTarget: 1 }, ({ nodes }) => nodes[0].morphWeights[1]],
  ...Object.keys(MATERIAL_PROPERTIES).map((property) => [
    { kind: 'material', index: 0, property },
    ({ materials }) => materials[0][property],
  ]),
  ...['offset', 'scale', 'rotation'].map((property) => [
    { kind: 'texture', index: 0, slot: 'normal', property },
    ({ materials }) => materials[0].textures.normal[property],
  ]),
  ...['color', 'intensity', 'range', 'innerAngle', 'outerAngle'].map((property) => [
    { kind: 'light', index: 0, property },
    ({ nodes }) => nodes[0].light[property],
  ]),
  ...['fieldOfView', 'near', 'far'].map((property) => [
    { kind: 'camera', index: 0, property },
    ({ cameras }) => cameras[0].lens[property],
  ]),
];

test('every kind of target is animated, and returns to rest', () => {
  for (const [target, read] of POINTERS) {
    const rest = [read(playerOf(target, 'linear', [0], [])('rest'))].flat();
    const at = playerOf(
      target,
      'linear',
      [0, 1],
      [rest.map(() => 2), rest.map((_, i) => 4 + 2 * i)],
    );
    assertNear(
      read(at(0.5)),
      rest.map((_, i) => 3 + i),
    );
    assertNear(read(at('rest')), rest);
  }
});

test('visibility is any value but 0', () => {
  const at = playerOf(nodeTarget('visible'), 'step', [0, 1, 2], [1, 0, 255], { hidden: true });
  assert.deepEqual(
    [0.5, 1.5, 2.5, 'rest'].map((time) => at(time).nodes[0].visible),
    [true, false, true, false],
  );
});

test('announces its changes to the renderer', () => {
  const moving = playerOf(nodeTarget('position'), 'linear', [0, 1], [0, 0, 0, 2, 0, 0]);
  moving(0).root.update();
  const { root, nodes } = moving(0.5);
  root.update();
  assert.equal(nodes[0].worldMatrix[12], 1);

  const target = { kind: 'texture', index: 0, slot: 'normal', property: 'rotation' };
  const turning = playerOf(target, 'linear', [0, 1], [0, 1]);
  const { version } = turning(0).materials[0];
  assert.ok(turning(0.5).materials[0].version > version);
});

test('an override wins over animation, is not written into, and can be undone', () => {
  const at = playerOf(
    { kind: 'material', index: 0, property: 'emissive' },
    'linear',
    [0, 1],
    [0, 0, 0, 1, 1, 1],
  );
  const model = at(0);
  const [material] = model.materials;
  const stop = model.onPose(() => updateMaterial(material, { emissive: Object.freeze([1, 0, 0]) }));
  assert.deepEqual(at(0.5).materials[0].emissive, [1, 0, 0]);
  stop();
  model.repose();
  assert.deepEqual(material.emissive, [0.5, 0.5, 0.5]);
});

test('many rotations that share their key times each turn at their own steady rate', () => {
  const times = Float32Array.of(1, 2, 3);
  const rates = Array.from({ length: 32 }, (_, i) => i / 10);
  const tracks = rates.map((rate, index) => ({
    target: { kind: 'node', index, property: 'rotation' },
    interpolation: 'linear',
    times,
    // The middle key is the same rotation from the far side of the sphere.
    values: Float32Array.from([aboutY(0), aboutY(rate + 2 * Math.PI), aboutY(2 * rate)].flat()),
  }));
  const model = new Model(
    modelData({ nodes: rates.map(() => ({})), clips: [{ name: '', duration: 9, tracks }] }),
  );
  const animator = new Animator(model);
  for (const time of [0, 1.3, 1.8, 2.25, 5, 1.1]) {
    animator.currentTime = time;
    model.root.update();
    rates.forEach((rate, i) => {
      const angle = rate * Math.min(Math.max(time - 1, 0), 2);
      assertNear(model.nodes[i].worldMatrix.slice(0, 3), [Math.cos(angle), 0, -Math.sin(angle)]);
    });
  }
});
