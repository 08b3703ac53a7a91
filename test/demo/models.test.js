import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, it } from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import validator from 'gltf-validator';
import { HDRLoader } from 'three/examples/jsm/loaders/HDRLoader.js';
import { FloatType } from 'three';
import { bottle } from '../../scripts/demo-models/bottle.mjs';
import { chair } from '../../scripts/demo-models/chair.mjs';
import { gearbox } from '../../scripts/demo-models/gearbox.mjs';
import { robot } from '../../scripts/demo-models/robot.mjs';
import { assertClosed, volumeOf } from '../geometry/properties.js';

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
const bytesOf = async (file) =>
  new Uint8Array(await readFile(new URL(`../../demo/models/${file}`, import.meta.url)));
const jsonOf = async (name) => (await io.binaryToJSON(await bytesOf(`${name}.glb`))).json;
const names = (list) => list.map(({ name }) => name);

describe('the demo models', () => {
  for (const write of [robot, chair, gearbox, bottle]) {
    it(`${write.name}.glb is valid, and is what its script writes`, async () => {
      const { issues } = await validator.validateBytes(await bytesOf(`${write.name}.glb`));
      assert.deepEqual(
        issues.messages.filter(({ severity }) => severity < 2),
        [],
      );
      // Images depend on the machine's fonts and encoders, so only the structure is compared.
      const structure = ({ nodes, meshes, materials, accessors }) => [
        names(nodes),
        meshes,
        names(materials),
        accessors.map(({ count }) => count),
      ];
      const fresh = await io.binaryToJSON(await write());
      assert.deepEqual(structure(fresh.json), structure(await jsonOf(write.name)));
    });
  }

  it('robot.glb has the names that the pages use', async () => {
    const { nodes, meshes, animations, skins } = await jsonOf('robot');
    assert.deepEqual(names(animations), ['Wave', 'Walk', 'Idle']);
    const joints = skins[0].joints.map((index) => nodes[index].name);
    for (const name of ['Head', 'Hand.R', 'Hand.L']) assert.ok(joints.includes(name), name);
    const head = nodes.find(({ name }) => name === 'Head');
    assert.deepEqual(meshes[head.mesh].extras.targetNames, ['smile', 'blink']);
  });

  it('chair.glb has three variants', async () => {
    const { extensions } = await jsonOf('chair');
    assert.deepEqual(names(extensions.KHR_materials_variants.variants), [
      'Moss',
      'Terracotta',
      'Midnight',
    ]);
  });

  it('gearbox.glb is an assembly of closed, uniquely named parts', async () => {
    const root = (await io.readBinary(await bytesOf('gearbox.glb'))).getRoot();
    const parts = root.listNodes().filter((node) => node.getMesh());
    assert.ok(parts.length >= 20);
    assert.equal(new Set(parts.map((node) => node.getName())).size, parts.length);
    for (const primitive of root.listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
      const mesh = {
        attributes: { position: primitive.getAttribute('POSITION').getArray() },
        indices: primitive.getIndices().getArray(),
      };
      assertClosed(mesh);
      assert.ok(volumeOf(mesh) > 0);
    }
    assert.equal(root.listAnimations()[0].getName(), 'Run');
    assert.equal(root.listCameras().length, 1);
  });

  it('sunset.hdr has a sun above a darker ground', async () => {
    const { data } = new HDRLoader()
      .setDataType(FloatType)
      .parse((await bytesOf('sunset.hdr')).buffer);
    const peak = (values) =>
      values.reduce((max, value, i) => (i % 4 < 3 ? Math.max(max, value) : max), 0);
    assert.ok(peak(data.subarray(0, data.length / 2)) > 500);
    assert.ok(peak(data.subarray(data.length * 0.75)) < 0.5);
  });
});
