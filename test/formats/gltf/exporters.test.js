import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Animator } from '../../../src/scene/animation/animator.js';
import { Model } from '../../../src/scene/model.js';
import { assertRefused, Fixture } from './fixture.js';

const GREEN = [0, 1, 0, 1];

function requiring(name, material) {
  const file = new Fixture().require(name);
  file.show({}, material && { material: file.add('materials', material) });
  return file;
}

test('shows a file that requires an extension which only adds an offset', async () => {
  for (const [name, field] of [
    ['CESIUM_RTC', 'center'],
    ['ACME_site', 'offset'],
  ]) {
    const file = requiring(name);
    file.json.extensions = { [name]: { [field]: [5e5, 5e6, 0] } };
    await file.repaired(RegExp(`${name} is not supported, and is ignored`));
  }
});

test('shows the plain material beside a required extension, and refuses without one', async () => {
  for (const name of ['ACME_materials_velvet', 'KHR_techniques_webgl', 'KHR_materials_common']) {
    const extensions = { [name]: {} };
    const file = requiring(name, { extensions, pbrMetallicRoughness: { baseColorFactor: GREEN } });
    file.json.extensions = extensions;
    assert.deepEqual((await file.repaired(RegExp(name))).materials[0].baseColor, GREEN);
    await assertRefused(
      requiring(name, { extensions }).load(),
      'unsupported-extension',
      RegExp(name),
    );
  }
});

test('refuses an extension that also changes meshes', async () => {
  const extensions = { ACME_packed: {} };
  const file = requiring('ACME_packed', { extensions, pbrMetallicRoughness: {} });
  file.json.meshes[0].primitives[0].extensions = extensions;
  await assertRefused(file.load(), 'unsupported-extension', /ACME_packed/);
});

test("uses the plain image beside a required extension's", async () => {
  const material = {};
  const file = requiring('MSFT_texture_dds', material);
  material.emissiveTexture = file.texture(undefined, { extensions: { MSFT_texture_dds: {} } });
  assert.ok((await file.repaired(/MSFT_texture_dds/)).materials[0].textures.emissive);
});

test('takes the colour and the map from materials in the style of glTF 1.0', async () => {
  for (const [name, key] of [
    ['KHR_materials_common', 'diffuse'],
    ['KHR_techniques_webgl', 'u_diffuse'],
  ]) {
    const values = { [key]: GREEN };
    const file = requiring(name, { extensions: { [name]: { values } } });
    const [{ baseColor, metallic }] = (await file.load()).materials;
    assert.deepEqual([baseColor, metallic], [GREEN, 0]);
    values[key] = file.texture();
    assert.ok((await file.load()).materials[0].textures.baseColor);
  }
});

test("a clip moves a scene's root that has a parent in no scene, and a second parent's copy", async () => {
  for (const [roots, shown] of [
    [[0], 1],
    [[1, 2], 2],
  ]) {
    const file = new Fixture();
    file.show();
    file.json.nodes.push({ children: [0] }, { children: [0] });
    file.json.scenes[0].nodes = roots;
    file.animate({ node: 0, path: 'translation' }, [0, 1], [0, 0, 0, 4, 0, 0], 'VEC3');
    const model = new Model(await file.load());
    const animator = new Animator(model);
    animator.play();
    animator.update(0.5);
    const xs = model.nodes.filter(({ shape }) => shape).map(({ position }) => position[0]);
    assert.deepEqual(xs, Array(shown).fill(2));
  }
});

test('a skin follows the joint that the scene shows, not the one below an outside parent', async () => {
  const file = new Fixture();
  const JOINTS_0 = file.accessor(new Uint8Array(12), 'VEC4');
  const WEIGHTS_0 = file.accessor(Array(3).fill([1, 0, 0, 0]).flat(), 'VEC4');
  file.show({ JOINTS_0, WEIGHTS_0 }, {}, { skin: file.add('skins', { joints: [1] }) });
  file.json.scenes[0].nodes.push(file.add('nodes', { name: 'hips' }));
  file.add('nodes', { children: [1], translation: [9, 0, 0] });
  const model = new Model(await file.load());
  assert.ok(model.nodes[0].shape.skin.joints[0].parent === model.root);
});
