// USDZ exports as our own reader takes them.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { unzipSync } from 'fflate';
import { mat4 } from 'gl-matrix';
import sharp from 'sharp';
import { mirrors } from '../../../src/base/vectors.js';
import { exportUsdz } from '../../../src/formats/export/engine.js';
import { imageFromBytes } from '../../../src/formats/image.js';
import { loadModel } from '../../../src/formats/load-model.js';
import { DEFAULT_LIMITS } from '../../../src/formats/load-options.js';
import { box, unwrap } from '../../../src/geometry/index.js';
import { triangleCountOf } from '../../../src/geometry/mesh.js';
import { Animator } from '../../../src/scene/animation/animator.js';
import { createMaterial } from '../../../src/scene/material.js';
import { Model } from '../../../src/scene/model.js';
import { SceneNode } from '../../../src/scene/node.js';
import { createTexture } from '../../../src/scene/texture.js';
import { assertNear } from '../../support/model-data.js';
import { cornersBelow, nodeWith, poseAt, riggedModel, triangle } from './scenes.js';

const PNG = await sharp({ create: { width: 4, height: 4, channels: 3, background: 'teal' } })
  .png()
  .toBuffer();
const image = imageFromBytes(PNG, 'The image', DEFAULT_LIMITS);

async function roundTrip(node) {
  const bytes = await exportUsdz(node);
  const data = await loadModel(bytes.slice());
  assert.deepEqual(data.warnings, []);
  const model = new Model(data);
  const shown = model.nodes.filter(({ shape }) => shape);
  return { bytes, data, model, shown, parts: shown.flatMap(({ shape }) => shape.parts) };
}

describe('exportUsdz', () => {
  it('stores the layer first, and each file as it is at a multiple of 64 bytes', async () => {
    const textures = { baseColor: createTexture(image), emissive: createTexture(image) };
    const material = createMaterial({ textures, emissive: [1, 1, 1] });
    const bytes = Buffer.from(await exportUsdz(nodeWith(triangle(), material)));
    const files = unzipSync(bytes);
    assert.deepEqual(Object.keys(files), ['model.usdc', 'textures/0.png']);
    for (const file of Object.values(files)) assert.equal(bytes.indexOf(file) % 64, 0);
  });

  it('keeps the values of a material, and its cut-out', async () => {
    const values = {
      metallic: 0.25,
      roughness: 0.75,
      ior: 1.25,
      clearcoat: 0.5,
      clearcoatRoughness: 0.125,
      alphaMode: 'mask',
      alphaCutoff: 0.375,
      baseColor: [0.5, 0.25, 1, 0.75],
      emissive: [1, 0.5, 0],
    };
    const { parts } = await roundTrip(nodeWith(triangle(), createMaterial(values)));
    for (const name in values) assert.deepEqual(parts[0].material[name], values[name], name);
  });

  it('keeps the colour of velvet and of tinted glass', async () => {
    const colorOf = async (values) => {
      const given = createMaterial({ metallic: 0, ...values });
      return (await roundTrip(nodeWith(triangle(), given))).parts[0].material.baseColor;
    };
    // At a roughness of 1, the sheen's albedo, integrated over all views, is 0.30.
    const velvet = { baseColor: [0, 0, 0.1, 1], sheenColor: [1, 0.5, 0], sheenRoughness: 1 };
    assertNear(await colorOf(velvet), [0.3, 0.15, 0.07, 1]);

    const glass = { transmission: 1, thickness: 2, attenuationDistance: 1 };
    const clear = await colorOf(glass);
    const blue = await colorOf({ ...glass, attenuationColor: [0.1, 0.5, 1] });
    assertNear(blue.slice(0, 3), [0.1 ** 2, 0.5 ** 2, 1]);
    assert.ok(clear[3] < blue[3] && blue[3] < 1);
  });

  it("puts each map's transform into UVs of its own, and keeps its factor and wrapping", async () => {
    const mesh = triangle();
    mesh.attributes.uv0 = Float32Array.of(0, 0, 1, 0, 0, 1);
    const turned = { offset: [0.5, 0.25], scale: [2, 3], rotation: Math.PI / 2 };
    const baseColor = createTexture(image, turned);
    baseColor.sampler = { ...baseColor.sampler, wrapU: 'mirror-repeat', wrapV: 'clamp-to-edge' };
    const textures = { baseColor, normal: createTexture(image) };
    const given = createMaterial({ textures, baseColor: [0.5, 0.25, 1, 1], normalScale: 0.5 });
    const [{ mesh: read, material }] = (await roundTrip(nodeWith(mesh, given))).parts;
    const uvsOf = ({ uvSet, offset, scale, rotation }) => {
      assert.equal(rotation, 0);
      return [...read.attributes[`uv${uvSet}`]].map(
        (uv, at) => offset[at % 2] + scale[at % 2] * uv,
      );
    };
    // KHR_texture_transform: scale, turn anticlockwise on the image, then move.
    assertNear(uvsOf(material.textures.baseColor), [0.5, 0.25, 0.5, -1.75, 3.5, 0.25]);
    assertNear(uvsOf(material.textures.normal), [0, 0, 1, 0, 0, 1]);
    const { wrapU, wrapV } = material.textures.baseColor.sampler;
    assert.deepEqual([wrapU, wrapV], ['mirror-repeat', 'clamp-to-edge']);
    assert.deepEqual([material.baseColor, material.normalScale], [given.baseColor, 0.5]);
  });

  it('writes the clip that is playing: joints, blend shapes and rigid nodes', async () => {
    const original = riggedModel();
    new Animator(original).play();
    const { model } = await roundTrip(original.root);
    for (const time of [0, 0.4, 0.95]) {
      // A joint's scale is in half floats.
      assertNear(cornersBelow(poseAt(model, time)), cornersBelow(poseAt(original, time)), 2e-3);
    }
  });

  it('writes a paused model in its pose', async () => {
    const original = poseAt(riggedModel(), 0.7);
    const { data, model } = await roundTrip(original);
    assert.deepEqual(data.clips, []);
    assertNear(cornersBelow(model.root), cornersBelow(original), 1e-5);
  });

  it('leaves the normals of a faceted mesh to the viewer only if it bends', async () => {
    const { shown } = await roundTrip(riggedModel().root);
    const given = shown.filter(({ shape }) => shape.parts[0].mesh.attributes.normal);
    assert.deepEqual(
      given.map(({ parent }) => parent.name),
      ['face', 'hand'],
    );
  });

  it('refuses a scene that shows no triangles', async () => {
    const refusal = { code: 'invalid-model', message: /only triangles/ };
    await assert.rejects(exportUsdz(nodeWith(triangle({ topology: 'points' }))), refusal);
  });

  it('writes instances, and leaves out hidden nodes, lines and points', async () => {
    const node = nodeWith().setScale([1, 2, 3]);
    const copies = [1, 2].flatMap((x) => mat4.fromTranslation([], [x, 0, 0]));
    node.shape = { ...node.shape, instances: Float32Array.from(copies) };
    const root = new SceneNode().add(node).add(Object.assign(nodeWith(), { visible: false }));
    const expected = cornersBelow(root);
    root.add(nodeWith(triangle({ topology: 'points' })));
    assertNear(cornersBelow((await roundTrip(root)).model.root), expected);
  });

  it('gives back faces to what a double-sided material shows from behind', async () => {
    const countOf = async (mesh, values) => {
      const material = createMaterial({ doubleSided: true, ...values });
      return triangleCountOf((await roundTrip(nodeWith(mesh, material))).parts[0].mesh);
    };
    assert.equal(await countOf(unwrap(box())), 12);
    assert.equal(await countOf(unwrap(box()), { alphaMode: 'blend' }), 24);
    assert.equal(await countOf(triangle(), { doubleSided: false }), 1);

    const sheet = nodeWith(triangle(), createMaterial({ doubleSided: true }));
    const { model, parts } = await roundTrip(sheet);
    assertNear(cornersBelow(model.root), [0, 0, 0, 1, 0, 0, 0, 2, 3, 0, 2, 3, 1, 0, 0, 0, 0, 0]);
    const normals = [...parts[0].mesh.attributes.normal];
    assertNear(
      normals.slice(9),
      normals.slice(0, 9).map((value) => -value),
    );
  });

  it('puts a mirrored part in its place with a transform that does not mirror', async () => {
    const root = new SceneNode().setScale([1, -2, 1]).add(nodeWith().setPosition([1, 1, 1]));
    const { model, shown } = await roundTrip(root);
    // The corners are in the opposite order, so the same side is the front.
    assertNear(cornersBelow(model.root), [1, -6, 4, 2, -2, 1, 1, -2, 1]);
    assert.equal(mirrors(shown[0].worldMatrix), false);
  });

  it('gives distinct identifiers to any names', async () => {
    const root = new SceneNode();
    for (const name of ['2 legs', '2 legs', 'Materials', '椅']) {
      root.add(nodeWith(undefined, undefined, name));
    }
    const { model, parts } = await roundTrip(root);
    assert.equal(parts.length, 4);
    for (const name of ['_2_legs', '_2_legs_1', 'Materials_1', '_'])
      assert.ok(model.findNode(name));
  });
});
