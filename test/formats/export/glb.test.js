import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import fc from 'fast-check';
import { mat4 } from 'gl-matrix';
import sharp from 'sharp';
import { exportGlb } from '../../../src/formats/export/engine.js';
import { imageFromBytes } from '../../../src/formats/image.js';
import { loadModel } from '../../../src/formats/load-model.js';
import { DEFAULT_LIMITS } from '../../../src/formats/load-options.js';
import { releaseAfterUpload } from '../../../src/geometry/release.js';
import { createLight } from '../../../src/scene/light.js';
import { MATERIAL_PROPERTIES, SLOT_NAMES } from '../../../src/scene/material-table.js';
import { createMaterial } from '../../../src/scene/material.js';
import { Model } from '../../../src/scene/model.js';
import { SceneNode } from '../../../src/scene/node.js';
import { createTexture } from '../../../src/scene/texture.js';
import { assertNear, modelData } from '../../support/model-data.js';
import { Fixture } from '../gltf/fixture.js';
import { cornersBelow, nodeWith, ofNode, poseAt, riggedModel, track, triangle } from './scenes.js';
import { assertValidGltf, jsonOfGlb } from './validator.js';

const flat = sharp({ create: { width: 4, height: 4, channels: 3, background: 'teal' } });
const [PNG, WEBP] = [await flat.png().toBuffer(), await flat.webp().toBuffer()];
const imageOf = (bytes) => imageFromBytes(bytes, 'The image', DEFAULT_LIMITS);

/** The exported file, which must be valid, and the model that it reads back as. */
async function roundTrip(node, options) {
  const bytes = await exportGlb(node, options);
  await assertValidGltf(bytes);
  const data = await loadModel(bytes);
  return { bytes, data, json: data.gltfJson, model: new Model(data) };
}

describe('exportGlb', () => {
  it('writes every row of the material table that glTF has', async () => {
    const rows = Object.entries(MATERIAL_PROPERTIES).filter(([, { gltf }]) => gltf);
    const values = rows.map(([name, { initial }], at) => {
      const level = /ior/i.test(name) ? 1.25 : 1 - (at + 1) / 64;
      return [name, Array.isArray(initial) ? initial.map(() => level) : level];
    });
    const image = imageOf(PNG);
    const sampler = {
      wrapU: 'mirror-repeat',
      wrapV: 'clamp-to-edge',
      magFilter: 'nearest',
      minFilter: 'linear',
      mipmapFilter: 'none',
    };
    const maps = SLOT_NAMES.map((slot, at) => [
      slot,
      createTexture(image, { sampler, uvSet: at % 4, offset: [at, 1], scale: [2, 3], rotation: 1 }),
    ]);
    for (const specularGlossiness of [false, true]) {
      const given = createMaterial({
        ...Object.fromEntries(values),
        name: 'all',
        alphaMode: 'mask',
        doubleSided: true,
        specularGlossiness,
        textures: Object.fromEntries(maps),
      });
      const { data, json } = await roundTrip(nodeWith(triangle(), given));
      const [read] = data.materials;
      assert.equal(json.images.length, 1);
      for (const map of Object.values(read.textures)) map.image = image;
      // Each workflow has no use for the other's values.
      const unused = specularGlossiness
        ? {
            values: ['metallic', 'roughness', 'specular'],
            maps: ['metallicRoughness', 'specular', 'specularColor'],
          }
        : { values: ['glossiness'], maps: ['specularGlossiness'] };
      for (const name of unused.values) given[name] = read[name];
      for (const slot of unused.maps) delete given.textures[slot];
      assert.deepEqual(read, given);
    }
  });

  it('copies images byte for byte, and warns of one that cannot be had', async () => {
    const textures = {
      baseColor: createTexture(imageOf(WEBP)),
      emissive: createTexture(imageOf(PNG)),
      occlusion: createTexture({
        name: 'gone.png',
        decode: () => Promise.reject(new Error('404')),
      }),
    };
    const warnings = [];
    const node = nodeWith(triangle(), createMaterial({ textures }));
    const { data, json } = await roundTrip(node, { onWarning: (each) => warnings.push(each) });
    const read = data.materials[0].textures;
    assert.deepEqual(Buffer.from(await read.baseColor.image.bytes), WEBP);
    assert.deepEqual(Buffer.from(await read.emissive.image.bytes), PNG);
    assert.deepEqual(json.extensionsRequired, ['EXT_texture_webp']);
    assert.equal(read.occlusion, undefined);
    assert.ok(node.shape.parts[0].material.textures.occlusion, 'the scene itself was changed');
    assert.deepEqual(warnings, [
      { code: 'texture-failed', message: 'gone.png is left out of the export: 404' },
    ]);
  });

  it('keeps skins, morphs and clips, though a joint is hidden', async () => {
    const original = riggedModel();
    original.findNode('hip').visible = false;
    const { model } = await roundTrip(original.root);
    for (const time of [0, 0.4, 1]) {
      assertNear(cornersBelow(poseAt(model, time)), cornersBelow(poseAt(original, time)), 1e-5);
    }
  });

  it('writes a skinned node alone in its present pose', async () => {
    const original = riggedModel();
    poseAt(original, 0.7);
    const leg = original.findNode('leg');
    assertNear(cornersBelow((await roundTrip(leg)).model.root), cornersBelow(leg), 1e-5);
  });

  it('leaves out hidden nodes, unless they are asked for or a clip shows them', async () => {
    const nodes = ['shown', 'hidden', 'blinking'].map((name, at) => ({
      name,
      mesh: 0,
      hidden: at > 0,
    }));
    const tracks = [track(ofNode(2, 'visible'), [0, 1], [0, 1], 'step')];
    const clips = [{ name: 'blink', duration: 1, tracks }];
    const { root } = new Model(modelData({ nodes, meshes: [triangle()], clips }));
    const statesOf = ({ nodes }) => nodes.map(({ name, visible }) => `${name} ${visible}`);
    const { model } = await roundTrip(root);
    assert.deepEqual(statesOf(model), ['shown true', 'blinking false']);
    poseAt(model, 1);
    assert.deepEqual(statesOf(model), ['shown true', 'blinking true']);
    const all = await roundTrip(root, { onlyVisible: false });
    assert.deepEqual(statesOf(all.model), ['shown true', 'hidden false', 'blinking false']);
  });

  it('makes the variant on screen the default, and keeps the others as they were', async () => {
    const materials = ['plain', 'red'].map((name) => createMaterial({ name }));
    const parts = [{ mesh: triangle(), material: 0, variantMaterials: new Map([[0, 1]]) }];
    const variants = ['Red', 'Unmapped'];
    const original = new Model(
      modelData({ nodes: [{ mesh: 0 }], meshes: [parts], materials, variants }),
    );
    original.setVariant('Red');
    const { model } = await roundTrip(original.root);
    const names = [null, ...variants].map((variant) => {
      model.setVariant(variant);
      return model.nodes[0].shape.parts[0].material.name;
    });
    assert.deepEqual(names, ['red', 'red', 'plain']);
  });

  it('points clips at the materials, maps, lights and cameras where they end up', async () => {
    const material = createMaterial({ textures: { emissive: createTexture(imageOf(PNG)) } });
    const tracks = [
      track({ kind: 'material', index: 1, property: 'clearcoat' }, [0, 1], [0, 1]),
      track({ kind: 'material', index: 0, property: 'roughness' }, [0, 1], [0, 1]),
      track(
        { kind: 'texture', index: 1, slot: 'emissive', property: 'offset' },
        [0, 1],
        [0, 0, 2, 4],
      ),
      track({ kind: 'light', index: 1, property: 'outerAngle' }, [0, 1], [0.5, 1]),
      track({ kind: 'camera', index: 0, property: 'fieldOfView' }, [0, 1], [1, 2]),
    ];
    const data = modelData({
      nodes: [{ light: 0 }, { mesh: 0, light: 1, camera: 0 }],
      meshes: [[{ mesh: triangle(), material: 1 }]],
      materials: [createMaterial(), material],
      lights: [createLight({ type: 'ambient' }), createLight({ type: 'spot' })],
      cameras: [
        { name: '', lens: { type: 'perspective', fieldOfView: 1, near: 1, far: Infinity } },
      ],
      clips: [{ name: 'all', duration: 1, tracks }],
    });
    const { model } = await roundTrip(new Model(data).root);
    poseAt(model, 0.5);
    const [{ clearcoat, roughness, textures }] = model.materials;
    assertNear(
      [
        clearcoat,
        roughness,
        ...textures.emissive.offset,
        model.lights[0].outerAngle,
        model.lenses[0].fieldOfView,
      ],
      [0.5, 1, 1, 2, 0.75, 1.5],
    );
  });

  it('keeps any affine matrix, of a node or of an instance', async () => {
    const entry = fc.constantFrom(0, 0, 1, -1, 0.5, 2, -3.25);
    const matrix = fc
      .array(entry, { minLength: 16, maxLength: 16 })
      .map((numbers) => numbers.map((value, at) => (at % 4 < 3 ? value : +(at === 15))));
    const property = fc.asyncProperty(matrix, matrix, async (own, instance) => {
      const node = nodeWith().setMatrix(own);
      node.shape = { ...node.shape, instances: Float32Array.from(instance) };
      // Something must show, or the reader would repair the file.
      const root = new SceneNode().add(node).add(nodeWith().setPosition([500, 0, 0]));
      assertNear(cornersBelow((await roundTrip(root)).model.root), cornersBelow(root), 1e-3);
    });
    await fc.assert(property, { numRuns: 100, seed: 1 });
  });

  it('mends what the renderer puts up with and glTF forbids', async () => {
    const influences = {
      perVertex: 1,
      joints: Uint16Array.of(0, 1, 2),
      weights: Float32Array.of(1, 1, 1),
    };
    const skinned = triangle({ influences, morphTargets: [{}] });
    Object.assign(skinned.attributes, {
      normal: Float32Array.of(0, 0, 2, 0, 0, 0, 0, 0, 1),
      color: new Float32Array(12).fill(1.5),
      uv2: new Float32Array(6),
    });
    const material = createMaterial({
      emissive: [4, 2, 0],
      anisotropy: 1,
      ior: 0.5,
      sheenColor: [2, 0, 0],
    });
    const tracks = [
      track(ofNode(0, 'position'), [0, 1, 1, 1], [0, 0, 0, 1, 0, 0, 5, 0, 0, 9, 0, 0]),
      track(ofNode(1, 'scale'), [0], [1, 1, 1]),
      track(ofNode(1, 'scale'), [0], [0, 0, 0, 2, 2, 2, 0, 0, 0], 'cubic'),
    ];
    const inverseBindMatrices = Float32Array.from(
      [0, 1, 2].flatMap((x) => mat4.fromTranslation([], [x, 0, 0])),
    );
    const original = new Model(
      modelData({
        nodes: [{}, {}, { mesh: 0, skin: 0, position: [0, 9, 0] }],
        meshes: [[skinned, triangle()].map((mesh) => ({ mesh, material: 0 }))],
        materials: [material],
        skins: [{ joints: [0, 1, 0], inverseBindMatrices }],
        clips: [{ name: 'jump', duration: 1, tracks }],
      }),
    );
    const { model } = await roundTrip(original.root);
    const [{ emissive, emissiveStrength }] = model.materials;
    assert.deepEqual([...emissive, emissiveStrength], [1, 0.5, 0, 4]);
    assertNear(cornersBelow(poseAt(model, 0.5)), cornersBelow(poseAt(original, 0.5)));
  });

  it('writes a wireframe as lines, and a one-sided mesh with a one-sided material', async () => {
    const material = createMaterial({ doubleSided: true });
    const root = new SceneNode()
      .add(nodeWith(triangle(), createMaterial({ wireframe: true })))
      .add(nodeWith(triangle({ oneSided: true }), material))
      .add(nodeWith(triangle(), material));
    const parts = (await roundTrip(root)).model.nodes.map(({ shape }) => shape.parts[0]);
    assert.deepEqual(
      [parts[0].mesh.topology, ...parts[0].mesh.indices],
      ['lines', 0, 1, 1, 2, 2, 0],
    );
    assert.deepEqual(
      parts.map((part) => part.material.doubleSided),
      [false, false, true],
    );
  });

  it('writes a shared mesh once, and gives the same file when that is exported again', async () => {
    const [root, mesh] = [new SceneNode(), triangle()];
    for (let i = 0; i < 20; i++) root.add(nodeWith(mesh).setPosition([i, 0, 0]));
    const { bytes, json, model } = await roundTrip(root);
    assert.equal(json.accessors.length, 1);
    assert.deepEqual(await exportGlb(model.root), bytes);
  });

  it('keeps the copyright and extras, and unknown extensions if asked', async () => {
    const file = new Fixture();
    file.json.asset.copyright = '© Somebody';
    file.show({}, {}, { extras: { sku: 7 }, extensions: { ACME_price: { euros: 3 } } });
    const { root } = new Model(await file.load());
    const { json } = await roundTrip(root);
    assert.equal(json.asset.copyright, '© Somebody');
    assert.deepEqual(json.nodes, [{ extras: { sku: 7 }, mesh: 0 }]);
    const custom = await roundTrip(root, { includeCustomExtensions: true });
    assert.deepEqual(custom.json.nodes[0].extensions, { ACME_price: { euros: 3 } });
  });

  it('takes binary and forceIndices, and writes an empty scene', async () => {
    const { bytes, json, model } = await roundTrip(nodeWith(), {
      binary: false,
      forceIndices: true,
    });
    assert.deepEqual(JSON.parse(Buffer.from(bytes)), json);
    assert.deepEqual([...model.nodes[0].shape.parts[0].mesh.indices], [0, 1, 2]);
    const empty = await exportGlb(new SceneNode());
    await assertValidGltf(empty);
    assert.deepEqual(jsonOfGlb(empty).scenes, [{}]);
  });

  it('refuses a mesh whose vertices were freed, and says why', async () => {
    const mesh = releaseAfterUpload(triangle());
    assert.equal((await roundTrip(nodeWith(mesh))).json.accessors[0].count, 3);
    mesh.onUploaded();
    await assert.rejects(exportGlb(nodeWith(mesh, undefined, 'lid')), /"lid".*keepCpuData/);
  });
});
