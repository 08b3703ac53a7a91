import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from '../../src/scene/model.js';
import { read, refuses } from '../support/polygon-files.js';
import { assertWarnings, Fixture } from './gltf/fixture.js';

function triangle(node, material, attributes = () => ({})) {
  const file = new Fixture();
  file.show(attributes(file), material && { material: file.add('materials', material) }, node);
  return file;
}

const shownNodes = (data) => new Model(data).nodes.filter(({ shape }) => shape);
const withAlpha = (alphaMode, alpha) => ({
  alphaMode,
  pbrMetallicRoughness: { baseColorFactor: [0, 1, 0, alpha] },
});

test('shows meshes that the default scene leaves out, if it has none', async () => {
  for (const [changes, message] of [
    [{ scenes: [{ nodes: [] }, { nodes: [0] }] }, /scenes\[1\] is shown/],
    [{ scenes: [{}] }, /in no scene/],
    [{ nodes: [{ name: 'empty' }] }, /on no node/],
    [{ nodes: undefined, scenes: [{}] }, /on no node/],
  ]) {
    const file = triangle();
    Object.assign(file.json, changes);
    assert.equal(shownNodes(await file.repaired(message)).length, 1);
  }
});

test('makes materials opaque if all are fully transparent', async () => {
  const clearColors = (file) => ({ COLOR_0: file.accessor(Array(12).fill(0), 'VEC4') });
  for (const file of [
    triangle({}, withAlpha('BLEND', 0)),
    triangle({}, withAlpha('MASK', 0.2)),
    triangle({}, withAlpha('BLEND', 1), clearColors),
  ]) {
    assert.equal((await file.repaired(/fully transparent/)).materials[0].alphaMode, 'opaque');
  }
  const obj = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3';
  const model = await read(obj, { 'a.mtl': 'newmtl a\nKd 0 1 0\nd 0.0' });
  assert.deepEqual(model.materials[0].baseColor, [0, 1, 0, 1]);
  assertWarnings(model, /fully transparent/);
});

test('leaves a transparent or scaled-away part alone when another shows', async () => {
  const file = triangle({ scale: [0, 0, 0] }, withAlpha('BLEND', 0));
  file.show();
  const { materials, nodes } = await file.model();
  assert.deepEqual([materials[0].baseColor[3], nodes[0].scale], [0, [0, 0, 0]]);
});

test('ignores a scale of 0 on everything, unless a clip changes it', async () => {
  for (const node of [{ scale: [0, 0, 0] }, { matrix: Array(16).fill(0) }]) {
    const [{ scale }] = shownNodes(await triangle(node).repaired(/scale of 0/));
    assert.deepEqual([...scale], [1, 1, 1]);
  }
  const file = triangle({ scale: [0, 0, 0] });
  file.animate({ node: 0, path: 'scale' }, [0, 1], [0, 0, 0, 1, 1, 1], 'VEC3');
  assert.deepEqual((await file.repaired(/until a clip plays/)).nodes[0].scale, [0, 0, 0]);
});

test('names the cause where nothing can be shown', async () => {
  const at = (positions) =>
    triangle({}, undefined, (file) => ({ POSITION: file.positions(positions) }));
  await triangle({ extensions: { KHR_node_visibility: { visible: false } } }).repaired(/hides all/);
  await at([0, 0, 0, 1, 1, 1, 2, 2, 2]).repaired(/no area/);
  await triangle({}, { alphaMode: 'MASK', alphaCutoff: 1.1 }).repaired(/alphaCutoff above 1/);
  const nowhere = await at(Array(9).fill(NaN)).load();
  assert.match(JSON.stringify(nowhere.warnings), /NaN.*nothing is shown/);

  const instanced = triangle();
  const attributes = { SCALE: instanced.accessor([0, 0, 0], 'VEC3') };
  instanced.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
  await instanced.repaired(/instances have no size/);

  const skeleton = new Fixture();
  skeleton.json.scenes[0].nodes.push(skeleton.add('nodes', { name: 'hips' }));
  assertWarnings(await skeleton.load(), /it has no meshes/);

  assertWarnings(await read('v 0 0 0\nv 1 0 0\nf 1 2 2\nl 1 1'), /no area/);
  assertWarnings(await read('v 0 0 0\nv 1 0 0\nv 0 1e30 0\nf 1 2 3'), /units across/);
  await refuses(read('v 0 nan nan\nf 1 1 1'), 'invalid-model', /not finite/);
  await refuses(read('solid a\nendsolid a'), 'invalid-model', /no vertices/);
});
