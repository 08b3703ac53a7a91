import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { runToEnd } from '../../../src/base/sliced.js';
import { parseInSlices } from '../../../src/formats/gltf/large-json.js';
import { loadModel } from '../../../src/formats/load-model.js';
import { assertClose, FACING_Z, Fixture, meshOf, TRIANGLE, UVS } from './fixture.js';

describe('glTF accessors', () => {
  it('views tight floats and indices without copying', async () => {
    const file = new Fixture();
    file.show({}, { indices: file.indices([0, 1, 2], Uint32Array) });
    const bytes = new Uint8Array(file.glb());
    const mesh = meshOf(await loadModel(bytes));
    assert.equal(mesh.attributes.position.buffer, bytes.buffer);
    assert.equal(mesh.indices.buffer, bytes.buffer);
    assertClose(mesh.attributes.position, TRIANGLE);
  });

  for (const [Type, low, high, expected] of [
    [Int8Array, -128, 127, -1],
    [Uint8Array, 51, 255, 0.2],
    [Int16Array, -32768, 32767, -1],
    [Uint16Array, 13107, 65535, 0.2],
  ]) {
    it(`normalises ${Type.name}`, async () => {
      const file = new Fixture();
      const uvs = Type.from([low, high, 0, 0, 0, 0]);
      file.show({ TEXCOORD_0: file.accessor(uvs, 'VEC2', { normalized: true }) });
      assertClose((await file.mesh()).attributes.uv0, [expected, 1, 0, 0, 0, 0]);
    });
  }

  it('reads interleaved attributes', async () => {
    const file = new Fixture();
    const vertices = new Float32Array([0, 0, 0, 7, 8, 1, 0, 0, 9, 10, 0, 1, 0, 11, 12]);
    const shared = {
      bufferView: file.view(vertices, { byteStride: 20 }),
      componentType: 5126,
      count: 3,
    };
    file.show({
      POSITION: file.add('accessors', { ...shared, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] }),
      TEXCOORD_0: file.add('accessors', { ...shared, type: 'VEC2', byteOffset: 12 }),
    });
    const { position, uv0 } = (await file.mesh()).attributes;
    assertClose(position, TRIANGLE);
    assertClose(uv0, [7, 8, 9, 10, 11, 12]);
  });

  it('applies sparse values over a view or over zeros, and leaves the base alone', async () => {
    const file = new Fixture();
    const sparse = {
      count: 1,
      indices: { bufferView: file.view(new Uint8Array([2])), componentType: 5121 },
      values: { bufferView: file.view(new Float32Array([5, 6])) },
    };
    const base = file.accessor(UVS, 'VEC2');
    const zeros = { componentType: 5126, count: 3, type: 'VEC2' };
    file.show({
      TEXCOORD_0: file.add('accessors', { ...file.json.accessors[base], sparse }),
      TEXCOORD_1: file.add('accessors', { ...zeros, sparse }),
      TEXCOORD_2: file.add('accessors', zeros),
      TEXCOORD_3: base,
    });
    const { uv0, uv1, uv2, uv3 } = (await file.mesh()).attributes;
    assertClose(uv0, [0, 1, 1, 1, 5, 6]);
    assertClose(uv1, [0, 0, 0, 0, 5, 6]);
    assertClose(uv2, [0, 0, 0, 0, 0, 0]);
    assertClose(uv3, UVS);
  });

  it('widens 8-bit indices, and gives RGB colours an alpha', async () => {
    const file = new Fixture();
    file.show(
      { COLOR_0: file.accessor(TRIANGLE, 'VEC3') },
      { indices: file.indices([2, 1, 0], Uint8Array) },
    );
    const mesh = await file.mesh();
    assert.deepEqual(mesh.indices, new Uint16Array([2, 1, 0]));
    assertClose(mesh.attributes.color, [0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1]);
  });
});

describe('glTF meshes', () => {
  for (const [mode, topology, order] of [
    [0, 'points', [0, 1, 2, 3, 4, 5]],
    [1, 'lines', [0, 1, 2, 3, 4, 5]],
    [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0]],
    [3, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 5]],
    [4, 'triangles', [0, 1, 2, 3, 4, 5]],
    [5, 'triangles', [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]],
    [6, 'triangles', [1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0]],
  ]) {
    it(`makes a list of mode ${mode}, with and without indices`, async () => {
      const file = new Fixture();
      const POSITION = file.positions([...TRIANGLE, ...TRIANGLE]);
      file.show({ POSITION }, { mode });
      file.show({ POSITION }, { mode, indices: file.indices([5, 4, 3, 2, 1, 0]) });
      const model = await file.model();
      assert.equal(meshOf(model).topology, topology);
      assert.deepEqual([...(meshOf(model).indices ?? [0, 1, 2, 3, 4, 5])], order);
      assert.deepEqual(
        [...meshOf(model, 1).indices],
        order.map((corner) => 5 - corner),
      );
      assert.equal(meshOf(model).attributes.normal, undefined);
    });
  }

  it('shares arrays between primitives, and one mesh between identical ones', async () => {
    const file = new Fixture();
    const POSITION = file.positions([...TRIANGLE, 5, 5, 5, 6, 5, 5, 5, 6, 5]);
    const indices = file.indices([0, 1, 2]);
    file.show({ POSITION }, { indices });
    file.show({ POSITION }, { indices, material: file.add('materials', {}) });
    file.show({ POSITION }, { indices: file.indices([3, 4, 5]) });
    const model = await file.model();
    assert.equal(meshOf(model, 0), meshOf(model, 1));
    assert.equal(meshOf(model, 0).attributes.position, meshOf(model, 2).attributes.position);
    assert.deepEqual(meshOf(model, 2).bounds, { min: [5, 5, 5], max: [6, 6, 5] });
  });

  it('generates tangents only where a material reads them, on the UV set of its map', async () => {
    const file = new Fixture();
    const attributes = {
      POSITION: file.positions(),
      NORMAL: file.accessor(FACING_Z, 'VEC3'),
      TEXCOORD_0: file.accessor(UVS, 'VEC2'),
      TEXCOORD_1: file.accessor([0, 0, 0, 1, 1, 0], 'VEC2'),
    };
    const show = (material, more) =>
      file.show({ ...attributes, ...more }, { material: file.add('materials', material) });
    const normalTexture = file.texture();
    show({ normalTexture });
    show({ normalTexture: { ...normalTexture, texCoord: 1 } });
    show({ extensions: { KHR_materials_anisotropy: { anisotropyStrength: 1 } } });
    show({ extensions: { KHR_materials_clearcoat: { clearcoatNormalTexture: normalTexture } } });
    show(
      { normalTexture },
      { TANGENT: file.accessor([0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1], 'VEC4') },
    );
    show({});
    show({ normalTexture }, { NORMAL: undefined });
    const { meshes } = await file.model();
    const tangents = meshes.map(({ parts }) =>
      parts[0].mesh.attributes.tangent?.slice(0, 4).join(),
    );
    assert.deepEqual(tangents, [
      '1,0,0,1',
      '0,1,0,1',
      '1,0,0,1',
      '1,0,0,1',
      '0,-1,0,-1',
      undefined,
      undefined,
    ]);
  });

  it('generates tangents for just the part of a shared accessor that a primitive uses', async () => {
    const file = new Fixture();
    file.show(
      {
        POSITION: file.positions([...FACING_Z, ...TRIANGLE]),
        NORMAL: file.accessor([...FACING_Z, ...FACING_Z], 'VEC3'),
        TEXCOORD_0: file.accessor([...UVS, ...UVS], 'VEC2'),
      },
      {
        indices: file.indices([3, 4, 5]),
        material: file.add('materials', { normalTexture: file.texture() }),
      },
    );
    const { attributes } = await file.mesh();
    assertClose(attributes.position, TRIANGLE);
    assertClose(attributes.tangent, [1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1]);
  });

  it('renumbers UV sets above the fourth, and drops a map that needs a fifth', async () => {
    const file = new Fixture();
    const attributes = {};
    for (let set = 0; set < 8; set++)
      attributes[`TEXCOORD_${set}`] = file.accessor(Array(6).fill(set), 'VEC2');
    const on = (texCoord) => ({ ...file.texture(), texCoord });
    const material = file.add('materials', {
      pbrMetallicRoughness: { baseColorTexture: on(7), metallicRoughnessTexture: on(1) },
      normalTexture: on(5),
      emissiveTexture: on(4),
      occlusionTexture: on(6),
    });
    file.show(attributes, { material });
    const model = await file.repaired(/occlusion map would need more than 4 UV sets/);
    const sources = Object.values(model.materials[0].textures).map(
      ({ uvSet }) => meshOf(model).attributes[`uv${uvSet}`][0],
    );
    assert.deepEqual(sources, [7, 5, 1, 4]);
  });

  it('reads morph targets, their names and their weights', async () => {
    const file = new Fixture();
    const offsets = file.accessor(FACING_Z, 'VEC3');
    file.show({ NORMAL: offsets }, { targets: [{ POSITION: offsets }, { NORMAL: offsets }] });
    Object.assign(file.json.meshes[0], {
      weights: [0.5, 0.25],
      extras: { targetNames: ['smile'] },
    });
    file.add('nodes', { mesh: 0, weights: [1] });
    const model = await file.model();
    assert.deepEqual(meshOf(model).morphTargets.map(Object.keys), [['position'], ['normal']]);
    assert.deepEqual(model.meshes[0].morphNames, ['smile', '1']);
    assert.deepEqual(
      model.nodes.map((node) => node.morphWeights),
      [
        [0.5, 0.25],
        [1, 0],
      ],
    );
  });

  it('joins several sets of influences', async () => {
    const file = new Fixture();
    const thrice = (Type, values) =>
      file.accessor(Type.from([...values, ...values, ...values]), 'VEC4');
    file.show(
      {
        JOINTS_0: thrice(Uint8Array, [0, 1, 0, 0]),
        WEIGHTS_0: thrice(Float32Array, [0.25, 0.25, 0, 0]),
        JOINTS_1: thrice(Uint16Array, [2, 0, 0, 0]),
        WEIGHTS_1: thrice(Float32Array, [0.5, 0, 0, 0]),
      },
      {},
      { skin: file.add('skins', { joints: [1, 2, 3] }) },
    );
    file.json.nodes.push({}, {}, {});
    const model = await file.model();
    const { perVertex, joints, weights } = meshOf(model).influences;
    assert.equal(perVertex, 8);
    assertClose(joints.slice(8, 16), [0, 1, 0, 0, 2, 0, 0, 0]);
    assertClose(weights.slice(8, 16), [0.25, 0.25, 0, 0, 0.5, 0, 0, 0]);
    assertClose(model.skins[0].inverseBindMatrices.slice(32, 38), [1, 0, 0, 0, 0, 1]);
    assert.equal(model.nodes[0].skin, 0);
  });
});

describe('glTF materials, scenes and clips', () => {
  it("appends one material with glTF's defaults for primitives that have none", async () => {
    const file = new Fixture();
    file.add('materials', { name: 'Unused' });
    file.show();
    file.show();
    const { materials, meshes } = await file.model();
    assert.deepEqual(
      meshes.map(({ parts }) => parts[0].material),
      [1, 1],
    );
    assert.deepEqual([materials.length, materials[1].metallic, materials[1].roughness], [2, 1, 1]);
  });

  it('reads factors, modes and samplers, and shares images and equal samplers', async () => {
    const file = new Fixture();
    const sampler = { wrapS: 33071, wrapT: 33648, magFilter: 9728, minFilter: 9985 };
    const first = file.texture(undefined, { sampler: file.add('samplers', sampler) });
    const second = file.texture(
      { ...file.json.images[0] },
      { sampler: file.add('samplers', sampler) },
    );
    file.add('materials', {
      alphaMode: 'MASK',
      alphaCutoff: 0.25,
      doubleSided: true,
      pbrMetallicRoughness: { baseColorFactor: [0.1, 0.2, 0.3, 0.4], baseColorTexture: first },
      occlusionTexture: { ...second, strength: 0.5, texCoord: 1 },
    });
    const [material] = (await file.model()).materials;
    const { baseColor, occlusion } = material.textures;
    assert.deepEqual(
      [
        material.alphaMode,
        material.alphaCutoff,
        material.doubleSided,
        material.occlusionStrength,
        material.baseColor,
      ],
      ['mask', 0.25, true, 0.5, [0.1, 0.2, 0.3, 0.4]],
    );
    assert.deepEqual(baseColor.sampler, {
      wrapU: 'clamp-to-edge',
      wrapV: 'mirror-repeat',
      magFilter: 'nearest',
      minFilter: 'linear',
      mipmapFilter: 'nearest',
    });
    assert.equal(baseColor.image, occlusion.image);
    assert.equal(baseColor.sampler, occlusion.sampler);
    assert.equal(occlusion.uvSet, 1);
  });

  it('keeps scenes, mirrored scales, far translations in full precision, and the JSON as written', async () => {
    const file = new Fixture();
    file.show({}, {}, { scale: [-1, 1, 1], translation: [1_000_000.001, 0, 0] });
    file.json.scene = file.add('scenes', {
      name: 'Other',
      nodes: [file.add('nodes', { mesh: 0 })],
    });
    const model = await file.model();
    assert.deepEqual(model.scenes[model.defaultScene], { name: 'Other', nodes: [1] });
    assert.deepEqual(
      [model.nodes[0].scale, model.nodes[0].position],
      [
        [-1, 1, 1],
        [1_000_000.001, 0, 0],
      ],
    );
    assert.deepEqual(model.gltfJson, JSON.parse(file.gltf()));
  });

  it('reads cameras', async () => {
    const file = new Fixture();
    file.add('cameras', {
      name: 'Wide',
      type: 'perspective',
      perspective: { yfov: 1, znear: 0.5 },
    });
    file.add('cameras', {
      type: 'orthographic',
      orthographic: { xmag: 3, ymag: 2, znear: 0, zfar: 9 },
    });
    file.add('nodes', { camera: 1 });
    const { cameras, nodes } = await file.model();
    assert.deepEqual(cameras, [
      { name: 'Wide', lens: { type: 'perspective', fieldOfView: 1, near: 0.5, far: Infinity } },
      { name: '', lens: { type: 'orthographic', halfHeight: 2, near: 0, far: 9 } },
    ]);
    assert.equal(nodes[0].camera, 1);
  });

  it('reads each interpolation, shares key times, and can skip clips', async () => {
    const file = new Fixture();
    file.show();
    const times = file.accessor([0, 2], 'SCALAR');
    file.animate({ node: 0, path: 'translation' }, times, [0, 0, 0, 1, 2, 3], 'VEC3', 'STEP');
    file.animate(
      { node: 0, path: 'rotation' },
      times,
      new Int8Array([0, 0, 0, 127, 0, 90, 0, 90]),
      'VEC4',
    );
    file.animate({ node: 0, path: 'scale' }, times, Array(18).fill(1), 'VEC3', 'CUBICSPLINE');
    const [{ name, duration, tracks }] = (await file.model()).clips;
    assert.deepEqual([name, duration], ['animation_0', 2]);
    assert.deepEqual(
      tracks.map(
        (track) => `${track.target.property} ${track.interpolation} ${track.values.length}`,
      ),
      ['position step 6', 'rotation linear 8', 'scale cubic 18'],
    );
    assertClose(tracks[1].values, [0, 0, 0, 1, 0, Math.SQRT1_2, 0, Math.SQRT1_2]);
    assert.equal(tracks[0].times, tracks[2].times);
    assert.deepEqual((await file.model({ skipAnimation: true })).clips, []);
  });

  it('lets go of the download when CPU data is not to be kept', async () => {
    const file = new Fixture();
    file.show();
    file.animate({ node: 0, path: 'scale' }, [0, 1], Array(6).fill(1), 'VEC3');
    const model = await file.model({ keepCpuData: false });
    const [{ times, values }] = model.clips[0].tracks;
    assert.equal(typeof meshOf(model).onUploaded, 'function');
    assert.deepEqual([times.buffer.byteLength, values.buffer.byteLength], [8, 24]);
  });
});

describe('large JSON', () => {
  it('parses in slices to what JSON.parse gives', () => {
    const awkward = (i) => ({ name: `é "[${i}],{\\`, list: [[i], {}], text: '\\' });
    const document = {
      empty: [],
      asset: { a: [1, 2] },
      long: Array.from({ length: 20_000 }, (_, i) => awkward(i)),
      end: '],[',
    };
    for (const text of [JSON.stringify(document), `\ufeff${JSON.stringify(document, null, 1)}`]) {
      assert.deepEqual(runToEnd(parseInSlices(Buffer.from(text))), document);
      assert.throws(
        () => runToEnd(parseInSlices(Buffer.from(text.slice(0, 500_000)))),
        SyntaxError,
      );
    }
  });
});
