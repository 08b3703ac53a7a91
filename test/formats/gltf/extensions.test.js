import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import {
  assertClose,
  assertRefused,
  FACING_Z,
  Fixture,
  meshOf,
  pngHeader,
  UVS,
} from './fixture.js';

// For each extension: its factors as [field, our name, value], and its maps as [field, our slot].
const MATERIAL_EXTENSIONS = {
  anisotropy: [
    [
      ['anisotropyStrength', 'anisotropy', 0.6],
      ['anisotropyRotation', 'anisotropyRotation', -1.5],
    ],
    [['anisotropyTexture', 'anisotropy']],
  ],
  clearcoat: [
    [
      ['clearcoatFactor', 'clearcoat', 0.7],
      ['clearcoatRoughnessFactor', 'clearcoatRoughness', 0.2],
    ],
    [
      ['clearcoatTexture', 'clearcoat'],
      ['clearcoatRoughnessTexture', 'clearcoatRoughness'],
      ['clearcoatNormalTexture', 'clearcoatNormal'],
    ],
  ],
  diffuse_transmission: [
    [
      ['diffuseTransmissionFactor', 'diffuseTransmission', 0.3],
      ['diffuseTransmissionColorFactor', 'diffuseTransmissionColor', [0.1, 0.2, 0.3]],
    ],
    [
      ['diffuseTransmissionTexture', 'diffuseTransmission'],
      ['diffuseTransmissionColorTexture', 'diffuseTransmissionColor'],
    ],
  ],
  dispersion: [[['dispersion', 'dispersion', 2]], []],
  emissive_strength: [[['emissiveStrength', 'emissiveStrength', 16]], []],
  ior: [[['ior', 'ior', 2.4]], []],
  iridescence: [
    [
      ['iridescenceFactor', 'iridescence', 0.9],
      ['iridescenceIor', 'iridescenceIor', 1.8],
      ['iridescenceThicknessMinimum', 'iridescenceThicknessMin', 200],
      ['iridescenceThicknessMaximum', 'iridescenceThicknessMax', 900],
    ],
    [
      ['iridescenceTexture', 'iridescence'],
      ['iridescenceThicknessTexture', 'iridescenceThickness'],
    ],
  ],
  pbrSpecularGlossiness: [
    [
      ['diffuseFactor', 'baseColor', [0.1, 0.2, 0.3, 0.4]],
      ['specularFactor', 'specularColor', [0.5, 0.6, 0.7]],
      ['glossinessFactor', 'glossiness', 0.8],
    ],
    [
      ['diffuseTexture', 'baseColor'],
      ['specularGlossinessTexture', 'specularGlossiness'],
    ],
  ],
  sheen: [
    [
      ['sheenColorFactor', 'sheenColor', [0.3, 0.2, 0.1]],
      ['sheenRoughnessFactor', 'sheenRoughness', 0.4],
    ],
    [
      ['sheenColorTexture', 'sheenColor'],
      ['sheenRoughnessTexture', 'sheenRoughness'],
    ],
  ],
  specular: [
    [
      ['specularFactor', 'specular', 0.5],
      ['specularColorFactor', 'specularColor', [10, 0.5, 0]],
    ],
    [
      ['specularTexture', 'specular'],
      ['specularColorTexture', 'specularColor'],
    ],
  ],
  transmission: [
    [['transmissionFactor', 'transmission', 0.9]],
    [['transmissionTexture', 'transmission']],
  ],
  volume: [
    [
      ['thicknessFactor', 'thickness', 3],
      ['attenuationDistance', 'attenuationDistance', 2],
      ['attenuationColor', 'attenuationColor', [1, 0.5, 0]],
    ],
    [['thicknessTexture', 'thickness']],
  ],
};

function point(file, pointer, values, interpolation) {
  const target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } };
  const type = values.length > 1 ? `VEC${values.length}` : 'SCALAR';
  file.animate(target, [1], values, type, interpolation);
}

describe('material extensions', () => {
  for (const [short, [factors, maps]] of Object.entries(MATERIAL_EXTENSIONS)) {
    const name = `KHR_materials_${short}`;
    it(`reads and animates ${name}`, async () => {
      const file = new Fixture().require(name).require('KHR_animation_pointer');
      const extension = {};
      const targets = [];
      const path = `/materials/0/extensions/${name}`;
      for (const [field, property, value] of factors) {
        extension[field] = value;
        point(file, `${path}/${field}`, [value].flat());
        targets.push({ kind: 'material', index: 0, property });
      }
      for (const [field, slot] of maps) {
        extension[field] = file.texture({ name: field, bufferView: file.view(pngHeader()) });
        point(file, `${path}/${field}/extensions/KHR_texture_transform/offset`, [1, 2]);
        targets.push({ kind: 'texture', index: 0, slot, property: 'offset' });
      }
      file.add('materials', { extensions: { [name]: extension } });
      const { materials, clips } = await file.model();
      for (const [, property, value] of factors) assert.deepEqual(materials[0][property], value);
      for (const [field, slot] of maps)
        assert.match(materials[0].textures[slot].image.name, RegExp(`"${field}"`));
      assert.deepEqual(
        clips[0].tracks.map(({ target }) => target),
        targets,
      );
    });
  }

  it('prefers specular-glossiness to its fallback', async () => {
    const file = new Fixture();
    const map = file.texture();
    file.add('materials', {
      pbrMetallicRoughness: {
        baseColorFactor: [1, 0, 0, 1],
        baseColorTexture: map,
        metallicRoughnessTexture: map,
      },
      extensions: { KHR_materials_pbrSpecularGlossiness: {} },
    });
    const [{ specularGlossiness, baseColor, textures }] = (await file.model()).materials;
    assert.deepEqual([specularGlossiness, baseColor, textures], [true, [1, 1, 1, 1], {}]);
  });

  it('reads KHR_materials_unlit', async () => {
    const file = new Fixture().require('KHR_materials_unlit');
    file.json.materials = [{ extensions: { KHR_materials_unlit: {} } }, {}];
    assert.deepEqual(
      (await file.model()).materials.map(({ unlit }) => unlit),
      [true, false],
    );
  });

  it('reads KHR_materials_variants, with tangents for a variant that needs them', async () => {
    const file = new Fixture().require('KHR_materials_variants');
    file.json.extensions = {
      KHR_materials_variants: { variants: [{ name: 'A' }, { name: 'B' }, { name: 'C' }] },
    };
    file.json.materials = [{}, { normalTexture: file.texture() }];
    file.show(
      { NORMAL: file.accessor(FACING_Z, 'VEC3'), TEXCOORD_0: file.accessor(UVS, 'VEC2') },
      {
        material: 0,
        extensions: { KHR_materials_variants: { mappings: [{ material: 1, variants: [0, 2] }] } },
      },
    );
    const model = await file.model();
    assert.deepEqual(model.variants, ['A', 'B', 'C']);
    assert.deepEqual(
      [...model.meshes[0].parts[0].variantMaterials],
      [
        [0, 1],
        [2, 1],
      ],
    );
    assert.equal(meshOf(model).attributes.tangent.length, 12);
  });
});

describe('texture extensions', () => {
  it('reads KHR_texture_transform for each use of a texture', async () => {
    const file = new Fixture().require('KHR_texture_transform');
    const plain = file.texture();
    const KHR_texture_transform = { offset: [1, 2], scale: [3, 4], rotation: 0.5, texCoord: 1 };
    file.add('materials', {
      emissiveTexture: { ...plain, extensions: { KHR_texture_transform } },
      normalTexture: plain,
    });
    const { emissive, normal } = (await file.model()).materials[0].textures;
    assert.deepEqual(
      [emissive.offset, emissive.scale, emissive.rotation, emissive.uvSet],
      [[1, 2], [3, 4], 0.5, 1],
    );
    assert.deepEqual(
      [normal.offset, normal.scale, normal.rotation, normal.uvSet],
      [[0, 0], [1, 1], 0, 0],
    );
  });

  for (const name of ['EXT_texture_webp', 'EXT_texture_avif', 'KHR_texture_basisu']) {
    it(`takes the image of ${name} over the fallback`, async () => {
      const file = new Fixture().require(name);
      const source = file.add('images', { name: 'better', bufferView: file.view(pngHeader()) });
      file.add('materials', {
        emissiveTexture: file.texture(undefined, { extensions: { [name]: { source } } }),
      });
      assert.match((await file.model()).materials[0].textures.emissive.image.name, /better/);
    });
  }
});

describe('geometry extensions', () => {
  it('reads KHR_mesh_quantization, with the padding of three-number elements', async () => {
    const file = new Fixture().require('KHR_mesh_quantization');
    const padded = (values, byteStride, componentType, more) =>
      file.add('accessors', {
        bufferView: file.view(values, { byteStride }),
        componentType,
        count: 3,
        type: 'VEC3',
        ...more,
      });
    file.show({
      POSITION: padded(new Int16Array([-900, 0, 0, 7, 900, 0, 0, 7, 0, 500, 0, 7]), 8, 5122, {
        min: [-900, 0, 0],
        max: [900, 500, 0],
      }),
      NORMAL: padded(new Int8Array([0, 0, 127, 7, 0, -127, 0, 7, 127, 0, 0, 7]), 4, 5120, {
        normalized: true,
      }),
      TEXCOORD_0: file.accessor(new Uint16Array([0, 1000, 2000, 0, 0, 0]), 'VEC2'),
    });
    const { position, normal, uv0 } = (await file.mesh()).attributes;
    assertClose(position, [-900, 0, 0, 900, 0, 0, 0, 500, 0]);
    assertClose(normal, [0, 0, 1, 0, -1, 0, 1, 0, 0]);
    assertClose(uv0, [0, 1000, 2000, 0, 0, 0]);
  });

  it('reads EXT_mesh_gpu_instancing as matrices on one node', async () => {
    const file = new Fixture().require('EXT_mesh_gpu_instancing');
    const attributes = {
      TRANSLATION: file.accessor([0, 0, 0, 7, 8, 9], 'VEC3'),
      ROTATION: file.accessor(new Int16Array([0, 0, 0, 32767, 0, 0, 23170, 23170]), 'VEC4', {
        normalized: true,
      }),
      SCALE: file.accessor([1, 1, 1, 2, 3, 4], 'VEC3'),
    };
    file.show({}, {}, { extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    const { nodes } = await file.model();
    assert.equal(nodes.length, 1);
    assertClose(
      nodes[0].instances.subarray(16),
      [0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 7, 8, 9, 1],
      1e-5,
    );
  });
});

describe('scene extensions', () => {
  it('reads KHR_lights_punctual', async () => {
    const file = new Fixture().require('KHR_lights_punctual');
    const spot = {
      type: 'spot',
      color: [1, 0.5, 0],
      intensity: 40,
      range: 9,
      spot: { innerConeAngle: 0.2, outerConeAngle: 0.4 },
    };
    file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'point' }, spot] } };
    file.add('nodes', { extensions: { KHR_lights_punctual: { light: 1 } } });
    const { lights, nodes } = await file.model();
    const told = lights.map((light) =>
      ['type', 'color', 'intensity', 'range', 'innerAngle', 'outerAngle'].map(
        (name) => light[name],
      ),
    );
    assert.deepEqual(told, [
      ['point', [1, 1, 1], 1, Infinity, 0, Math.PI / 4],
      ['spot', [1, 0.5, 0], 40, 9, 0.2, 0.4],
    ]);
    assert.equal(nodes[0].light, 1);
  });

  it('reads KHR_node_visibility', async () => {
    const file = new Fixture().require('KHR_node_visibility');
    file.json.nodes = [{ visible: false }, {}].map((KHR_node_visibility) => ({
      extensions: { KHR_node_visibility },
    }));
    assert.deepEqual(
      (await file.model()).nodes.map(({ hidden }) => hidden),
      [true, undefined],
    );
  });

  for (const name of ['KHR_xmp_json_ld', 'KHR_xmp']) {
    it(`reads the asset's packet of ${name}`, async () => {
      const file = new Fixture().require(name);
      file.json.extensions = { [name]: { packets: [{}, { 'dc:title': 'Chair' }] } };
      file.json.asset.extensions = { [name]: { packet: 1 } };
      assert.deepEqual((await file.model()).metadata, { 'dc:title': 'Chair' });
    });
  }

  it('resolves KHR_animation_pointer to nodes, weights, materials, lights and cameras', async () => {
    const file = new Fixture().require('KHR_animation_pointer');
    file.show(
      {},
      { targets: [{}, {}], material: file.add('materials', { normalTexture: file.texture() }) },
    );
    file.json.cameras = [
      { type: 'perspective', perspective: { yfov: 1, znear: 1 } },
      { type: 'orthographic', orthographic: {} },
    ];
    file.json.extensions = { KHR_lights_punctual: { lights: [{ type: 'spot' }] } };
    const light = '/extensions/KHR_lights_punctual/lights/0';
    const pointers = [
      ['/nodes/0/translation', 3, 'node 0 position'],
      ['/nodes/0/rotation', 4, 'node 0 rotation'],
      ['/nodes/0/extensions/KHR_node_visibility/visible', 1, 'node 0 visible'],
      ['/nodes/0/weights/1', 1, 'morphWeight 0 1'],
      ['/materials/0/pbrMetallicRoughness/baseColorFactor', 4, 'material 0 baseColor'],
      ['/materials/0/normalTexture/scale', 1, 'material 0 normalScale'],
      [
        '/materials/0/normalTexture/extensions/KHR_texture_transform/scale',
        2,
        'texture 0 normal scale',
      ],
      [
        '/materials/0/normalTexture/extensions/KHR_texture_transform/rotation',
        1,
        'texture 0 normal rotation',
      ],
      [`${light}/color`, 3, 'light 0 color'],
      [`${light}/spot/outerConeAngle`, 1, 'light 0 outerAngle'],
      ['/cameras/0/perspective/yfov', 1, 'camera 0 fieldOfView'],
      ['/cameras/1/orthographic/ymag', 1, 'camera 1 halfHeight'],
    ];
    for (const [pointer, width] of pointers) point(file, pointer, Array(width).fill(0.5));
    point(file, '/cameras/0/perspective/aspectRatio', [1]);
    point(file, '/nodes/0/extras/mood', [1]);
    const [{ tracks }] = (await file.repaired(/channels\[13\].*cannot be animated/)).clips;
    assert.deepEqual(
      tracks.map(({ target, values }) => [values.length, Object.values(target).join(' ')]),
      pointers.map((row) => row.slice(1)),
    );
    assert.equal(tracks[2].interpolation, 'step');
  });
});

describe('unknown extensions', () => {
  for (const name of [
    'ACME_hologram',
    'KHR_gaussian_splatting',
    'KHR_interactivity',
    'constructor',
  ]) {
    it(`refuses ${name} when required, and warns of it when optional`, async () => {
      const file = new Fixture().require(name);
      file.show({}, { extensions: { [name]: {} } });
      await assertRefused(file.load(), 'unsupported-extension', RegExp(name));
      delete file.json.extensionsRequired;
      assert.equal((await file.repaired(RegExp(name))).warnings[0].code, 'unknown-extension');
    });
  }
});
