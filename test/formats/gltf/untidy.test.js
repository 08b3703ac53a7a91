import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import {
  assertClose,
  assertWarnings,
  chunk,
  FACING_Z,
  Fixture,
  glbOf,
  meshOf,
  TRIANGLE,
  UVS,
  words,
} from './fixture.js';

function triangle() {
  const file = new Fixture();
  file.show();
  return file;
}

async function assertTriangle(bytes, ...warnings) {
  const model = await loadModel(bytes);
  assertClose(meshOf(model).attributes.position, TRIANGLE);
  assertWarnings(model, ...warnings);
}

describe('untidy containers', () => {
  const file = triangle();
  const json = (remainder, fill = ' ') => Buffer.from(file.gltf().padEnd(1000 + remainder, fill));
  const binary = chunk('BIN\0', file.binary);

  it('reads an unaligned chunk, with or without uncounted padding', async () => {
    for (const remainder of [1, 2, 3]) {
      const head = chunk('JSON', json(remainder));
      await assertTriangle(glbOf(head, binary), /not aligned/);
      await assertTriangle(glbOf(head, Buffer.alloc(4 - remainder), binary), /not aligned/);
    }
  });

  it('takes zeros as padding, other chunks, trailing bytes and a wrong total', async () => {
    await assertTriangle(glbOf(chunk('JSON', json(0, '\0')), chunk('MORE', words(1)), binary));
    await assertTriangle(Buffer.concat([file.glb(), Buffer.from('\r\n')]));
    for (const total of [0, 100, file.glb().length + 8]) {
      const bytes = file.glb();
      bytes.writeUInt32LE(total, 8);
      await assertTriangle(bytes);
    }
  });

  it('reads a view that starts anywhere in its ArrayBuffer', async () => {
    await assertTriangle(new Uint8Array([9, ...file.glb()]).subarray(1));
  });

  it('takes a BOM, NaN and trailing commas in JSON', async () => {
    const text = file.gltf(`data:;base64,${file.binary.toString('base64')}`);
    await assertTriangle(Buffer.from(`\ufeff\r\n${text}`));
    const untidy = text.replace('"asset"', '"extras":[NaN,-Infinity,"NaN,]",],"asset"');
    await assertTriangle(Buffer.from(untidy), /JSON is not strictly valid/);
    assert.deepEqual((await loadModel(Buffer.from(untidy))).gltfJson.extras, [null, null, 'NaN,]']);
  });

  it('reads data URIs however they are spelt', async () => {
    const other = triangle();
    other.view(new Uint8Array([0xfb, 0xff, 0xfe, 0xff]));
    const base64 = other.binary.toString('base64');
    for (const uri of [
      `DATA:application/gltf-buffer;charset=utf-8;BASE64,${base64.replace(/.{10}/g, '$&\r\n')}`,
      `data:;base64,${other.binary.toString('base64url')}`,
      `data:;base64,${encodeURIComponent(base64)}`,
      `data:,${other.binary.toString('hex').replace(/../g, '%$&')}`,
    ]) {
      await assertTriangle(Buffer.from(other.gltf(uri)));
    }
  });
});

describe('untidy buffers', () => {
  it('reads a last interleaved vertex that lacks its padding', async () => {
    const file = triangle();
    const vertices = new Float32Array([0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0]);
    file.json.accessors[0].bufferView = file.view(vertices, { byteStride: 16 });
    await assertTriangle(file.glb());
    file.json.bufferViews[1].byteLength = 48;
    await assertTriangle(file.glb(), /past the end of its buffer/);
  });

  it('reads accessors of different counts from one strided view', async () => {
    const file = new Fixture();
    const all = file.positions([...TRIANGLE, ...FACING_Z]);
    file.json.bufferViews[0].byteStride = 12;
    file.show({ POSITION: file.add('accessors', { ...file.json.accessors[all], count: 3 }) });
    file.show({ POSITION: all });
    file.show({
      POSITION: file.add('accessors', { ...file.json.accessors[all], count: 3, byteOffset: 36 }),
    });
    const { meshes } = await file.model();
    assert.deepEqual(
      meshes.map(({ parts }) => [...parts[0].mesh.attributes.position]),
      [TRIANGLE, [...TRIANGLE, ...FACING_Z], FACING_Z],
    );
  });

  it('measures bounds whatever min and max say', async () => {
    for (const wrong of [{ min: undefined }, { max: [0, 0, 0] }, { min: [null, 'a'] }]) {
      const file = triangle();
      Object.assign(file.json.accessors[0], wrong);
      assert.deepEqual(meshOf(await file.repaired(/min and max/)).bounds, {
        min: [0, 0, 0],
        max: [1, 1, 0],
      });
    }
  });

  it('ignores harmless invalid values', async () => {
    const file = new Fixture();
    const map = file.texture(undefined, {
      sampler: file.add('samplers', { wrapS: 0, minFilter: -1 }),
    });
    file.add('materials', {
      name: 7,
      alphaMode: 'blend',
      emissiveTexture: map,
      normalTexture: null,
      extensions: null,
    });
    file.show(
      { NORMAL: -1 },
      { indices: null, material: -1, targets: [] },
      { skin: -1, camera: -1, children: null },
    );
    Object.assign(file.json.bufferViews[1], { byteStride: 0, target: 0 });
    Object.assign(file.json, {
      asset: { version: 2 },
      scene: -1,
      animations: [],
      skins: null,
      extensionsRequired: [],
    });
    file.json.accessors[0].normalized = true;
    await assertTriangle(file.glb());
    const [material] = (await file.model()).materials;
    assert.deepEqual(
      [material.name, material.alphaMode, material.textures.emissive.sampler.wrapU],
      ['7', 'blend', 'repeat'],
    );
  });
});

describe('untidy meshes', () => {
  it('cuts long attributes, and drops short ones and incomplete triangles', async () => {
    const file = new Fixture();
    file.show(
      {
        NORMAL: file.accessor([...FACING_Z, 1, 0, 0], 'VEC3'),
        TEXCOORD_0: file.accessor([0, 0], 'VEC2'),
      },
      { indices: file.indices([0, 1, 2, 1]) },
    );
    const { attributes, indices } = meshOf(
      await file.repaired(/more values/, /fewer values/, /incomplete/),
    );
    assert.deepEqual(
      [[...attributes.normal], attributes.uv0, [...indices]],
      [FACING_Z, undefined, [0, 1, 2]],
    );
  });

  it('drops triangles that touch NaN, and zeroes other NaN', async () => {
    const file = new Fixture();
    file.show({
      POSITION: file.positions([9, 9, 9, NaN, 0, 0, 0, Infinity, 0, ...TRIANGLE], {
        max: [9, 9, 9],
      }),
      TEXCOORD_0: file.accessor([...UVS, NaN, 1, 1, 1, 0, 0], 'VEC2'),
    });
    const model = await file.load();
    const { indices, bounds, attributes } = meshOf(model);
    assert.deepEqual(
      [[...indices], bounds.max],
      [
        [3, 4, 5],
        [1, 1, 0],
      ],
    );
    assert.ok([...attributes.position, ...attributes.uv0].every(Number.isFinite));
    assert.ok(model.warnings.some(({ message }) => /positions are NaN/.test(message)));
  });

  it('mends normals and tangents that have no length', async () => {
    const file = new Fixture();
    const material = file.add('materials', { normalTexture: file.texture() });
    file.show({ NORMAL: file.accessor([1, 0, 0, 0, 0, 0, 1, 0, 0], 'VEC3') });
    file.show({ NORMAL: file.accessor(Array(9).fill(0), 'VEC3') });
    file.show(
      {
        NORMAL: file.accessor(FACING_Z, 'VEC3'),
        TEXCOORD_0: file.accessor(UVS, 'VEC2'),
        TANGENT: file.accessor(Array(12).fill(0), 'VEC4'),
      },
      { material },
    );
    const model = await file.repaired(/normals have no length/, /tangents have no length/);
    assertClose(meshOf(model, 0).attributes.normal, [1, 0, 0, 0, 0, 1, 1, 0, 0]);
    assert.equal(meshOf(model, 1).attributes.normal, undefined);
    assertClose(meshOf(model, 2).attributes.tangent.slice(0, 4), [1, 0, 0, 1]);
  });

  it('keeps the colours of points that have no normals, though not marked normalised', async () => {
    const file = new Fixture();
    file.show({ COLOR_0: file.accessor(new Uint8Array(12).fill(51), 'VEC4') }, { mode: 0 });
    const { color, normal } = (await file.mesh()).attributes;
    assertClose(color, Array(12).fill(0.2));
    assert.equal(normal, undefined);
  });

  it('stands the first UV set in for one that is missing', async () => {
    const file = new Fixture();
    const material = file.add('materials', {
      occlusionTexture: { ...file.texture(), texCoord: 1 },
    });
    file.show({ TEXCOORD_0: file.accessor(UVS, 'VEC2') }, { material });
    assertClose(meshOf(await file.repaired(/no TEXCOORD_1/)).attributes.uv1, UVS);
  });

  it('tidies skin weights, and joints that the skin lacks', async () => {
    const file = new Fixture();
    file.show(
      {
        JOINTS_0: file.accessor(new Uint8Array([0, 1, 255, 255, 1, 0, 0, 0, 2, 1, 0, 0]), 'VEC4'),
        WEIGHTS_0: file.accessor([3, 1, 0, 0, 0, 0, 0, 0, 0.5, -1, 0, 0], 'VEC4'),
      },
      {},
      { skin: file.add('skins', { joints: [1, 2] }) },
    );
    file.json.nodes.push({}, {});
    const model = await file.repaired(/do not sum to 1/, /joints that its skin lacks/);
    const { joints, weights } = meshOf(model).influences;
    assertClose(joints, [0, 1, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0]);
    assertClose(weights, [0.75, 0.25, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);
    assert.deepEqual(
      [model.skins[0].joints, model.skins[0].inverseBindMatrices.length],
      [[1, 2, 1], 48],
    );
  });
});

describe('untidy content', () => {
  it('mends material values, and leaves out a map that does not exist', async () => {
    const file = new Fixture();
    file.add('materials', {
      pbrMetallicRoughness: {
        baseColorFactor: [1, 0, 0],
        metallicFactor: 7,
        roughnessFactor: '0.5',
        baseColorTexture: { index: 4 },
      },
      alphaCutoff: 'half',
    });
    for (const attenuationDistance of [0, Number.MAX_VALUE]) {
      file.add('materials', { extensions: { KHR_materials_volume: { attenuationDistance } } });
    }
    const { materials } = await file.repaired(
      /wrong length/,
      /clamped/,
      /not a number/,
      /textures is out of range/,
    );
    const [{ baseColor, metallic, roughness, alphaCutoff, textures }] = materials;
    assert.deepEqual(
      [baseColor, metallic, roughness, alphaCutoff, textures],
      [[1, 0, 0, 1], 1, 0.5, 0.5, {}],
    );
    assert.ok(materials.every(({ attenuationDistance }) => attenuationDistance === Infinity));
  });

  it('keeps two nodes of one name, and mends rotations', async () => {
    const file = new Fixture();
    const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    file.json.nodes = [
      { name: 'Leg', rotation: [0, 2, 0, 0], matrix },
      { name: 'Leg', rotation: [0, 0, 0, 0] },
    ];
    assert.deepEqual((await file.repaired(/unit quaternion/)).nodes, [
      { name: 'Leg', children: [], rotation: [0, 1, 0, 0] },
      { name: 'Leg', children: [] },
    ]);
  });

  it('copies a node for its second parent, and shows a node that the scene repeats once', async () => {
    const file = triangle();
    file.json.nodes.push({ children: [0] }, { children: [1] }, { children: [1, 1] });
    file.json.scenes[0].nodes = [2, 3, 0];
    const { nodes, scenes } = await file.repaired(/a node twice/, /two parents/, /has a parent/);
    assert.deepEqual(
      nodes.map(({ children }) => children),
      [[], [0], [1], [4], [5], []],
    );
    assert.deepEqual([nodes[5].mesh, scenes[0].nodes], [0, [2, 3]]);
  });

  it('shows the root nodes of a file with no scene, and the meshes of one with no nodes', async () => {
    const file = triangle();
    delete file.json.scenes;
    file.add('nodes', { children: [0] });
    assert.deepEqual((await file.model()).scenes[0].nodes, [1]);
    delete file.json.nodes;
    const { scenes, nodes } = await file.model();
    assert.equal(nodes[scenes[0].nodes[0]].mesh, 0);
  });

  it('keeps repeated key times, sorts disordered ones, and leaves out broken channels', async () => {
    const file = triangle();
    const values = [1, 1, 1, 2, 2, 2, 3, 3, 3];
    file.animate({ node: 0, path: 'translation' }, [0, 1, 1], values, 'VEC3');
    file.animate({ node: 0, path: 'scale' }, [2, 0, 1], values, 'VEC3');
    file.animate({ node: 0, path: 'scale' }, [0, 1, 2, 3], values, 'VEC3');
    file.animate({ node: 0, path: 'rotation' }, [0, 1, 2], values, 'VEC3');
    file.animate({ node: 9, path: 'scale' }, [0, 1, 2], values, 'VEC3');
    file.animate({ node: 0, path: 'scale' }, 99, values, 'VEC3');
    const model = await file.repaired(
      /out of order/,
      /more times than values/,
      /do not fit/,
      /is missing/,
      /cannot be read/,
    );
    assert.deepEqual(
      model.clips[0].tracks.map((track) => `${track.times} ${track.values.join('')}`),
      ['0,1,1 111222333', '0,1,2 222333111', '0,1,2 111222333'],
    );
  });

  it('warns once of a fault that is everywhere', async () => {
    const file = new Fixture();
    for (let i = 0; i < 50; i++) file.show({ POSITION: file.accessor(TRIANGLE, 'VEC3') });
    await file.repaired(/accessors\[0\]: its min and max/);
  });
});
