import assert from 'node:assert/strict';
import { test } from 'node:test';
import { identityMatrix } from '../../src/base/vectors.js';
import { createLight } from '../../src/scene/light.js';
import { createMaterial } from '../../src/scene/material.js';
import { findScene, Model } from '../../src/scene/model.js';
import { meshOf, modelData } from '../support/model-data.js';

const mesh = meshOf([0, 0, 0]);
const lens = { type: 'perspective', fieldOfView: 1, near: 0.1, far: 10 };

test('builds the hierarchy with its transforms and visibility', () => {
  const shear = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1];
  const nodes = [
    { matrix: shear, mesh: 0 },
    { children: [0], position: [1, 0, 0], hidden: true },
  ];
  const model = new Model(modelData({ nodes, meshes: [mesh] }));
  model.root.update();
  assert.deepEqual(model.root.children, [model.nodes[1]]);
  assert.deepEqual([...model.nodes[0].worldMatrix], shear.with(12, 1));
  assert.equal(model.nodes[0].worldVisible, false);
  assert.equal(model.nodes[0].shape.parts[0].mesh, mesh);
});

test('shares nothing that can change with the data or another model', () => {
  const data = modelData({
    nodes: [{ mesh: 0, light: 0, camera: 0, position: [1, 2, 3], morphWeights: [0.5] }],
    meshes: [mesh],
    lights: [createLight()],
    cameras: [{ name: 'main', lens }],
    variants: ['a'],
  });
  const before = structuredClone(data);
  const model = new Model(data);
  model.materials[0].baseColor[0] = model.lights[0].color[0] = model.cameras[0].lens.near = 9;
  model.nodes[0].position[0] = model.nodes[0].morphWeights[0] = 9;
  model.variants.push('b');
  assert.deepEqual(data, before);
});

test('chooses a scene by name or index, and the default for an unknown one', () => {
  const data = modelData({
    nodes: [{ name: 'twin', camera: 0 }, { name: 'twin' }, { name: 'twin' }],
    cameras: [{ name: '', lens }],
    scenes: [
      { name: 'day', nodes: [0] },
      { name: 'night', nodes: [2, 1] },
    ],
    defaultScene: 1,
  });
  assert.deepEqual(
    ['day', 0, '1', 'dusk', 2, ''].map((scene) => findScene(data, scene)),
    [0, 0, 1, -1, -1, -1],
  );
  assert.deepEqual(
    new Model(data, 'day').cameras.map(({ name }) => name),
    ['twin'],
  );
  const night = new Model(data, 'dusk');
  assert.equal(night.root.children.length, 2);
  assert.equal(night.findNode('twin'), night.nodes[1]);
  assert.deepEqual(night.cameras, []);
});

test('places joints that are outside the scene, without drawing what they hold', () => {
  const model = new Model(
    modelData({
      nodes: [{ mesh: 0, skin: 0 }, { children: [2], position: [0, 1, 0], mesh: 0 }, {}],
      meshes: [mesh],
      skins: [{ joints: [2], inverseBindMatrices: Float32Array.from(identityMatrix()) }],
      scenes: [{ name: '', nodes: [0] }],
    }),
  );
  model.root.setPosition([5, 0, 0]).update();
  assert.deepEqual([...model.nodes[0].shape.skin.joints[0].worldMatrix.slice(12, 15)], [5, 1, 0]);
  assert.equal(model.nodes[1].shape, null);
});

test('switches variants, and leaves unmapped parts alone', () => {
  const parts = [
    { mesh, material: 0, variantMaterials: new Map([[1, 1]]) },
    { mesh, material: 0 },
  ];
  const materials = ['plain', 'red'].map((name) => createMaterial({ name }));
  const model = new Model(
    modelData({
      nodes: [{ mesh: 0 }, { mesh: 1 }],
      meshes: [parts, mesh],
      materials,
      variants: ['a', 'b'],
    }),
  );
  const shown = () => model.nodes[0].shape.parts.map(({ material }) => material.name);
  const untouched = model.nodes[1].shape;
  assert.equal(model.setVariant('b'), true);
  assert.deepEqual([model.variant, shown()], ['b', ['red', 'plain']]);
  assert.equal(model.nodes[1].shape, untouched);
  model.setVariant('a');
  assert.deepEqual(shown(), ['plain', 'plain']);
  model.variantMaterials.set(parts[1], new Map([[0, 1]]));
  model.setVariant('a');
  assert.deepEqual(shown(), ['plain', 'red']);
  assert.equal(model.setVariant('unknown'), false);
  assert.deepEqual([model.variant, shown()], [null, ['plain', 'plain']]);
});
