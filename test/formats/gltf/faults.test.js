import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import sharp from 'sharp';
import { TaosError } from '../../../src/base/errors.js';
import { readDracoCounts } from '../../../src/formats/gltf/decoders/draco-header.js';
import { inspectImage } from '../../../src/formats/image-header.js';
import { loadModel } from '../../../src/formats/load-model.js';
import { DEFAULT_LIMITS } from '../../../src/formats/load-options.js';
import { assertRefused, FACING_Z, Fixture, pngHeader, UVS, words } from './fixture.js';

const named = (content) => new File([content], 'robot.glb');

function triangle() {
  const file = new Fixture();
  file.show({}, { indices: file.indices([0, 1, 2]) });
  return file;
}

describe('files that are not models', () => {
  for (const [kind, content, code, message] of [
    ['an empty file', '', 'not-a-model', /empty/],
    ['an HTML page', '\n<!DOCTYPE html><title>App</title>', 'not-a-model', /HTML page/],
    [
      'an LFS pointer',
      'version https://git-lfs.github.com/spec/v1\noid sha256:1\n',
      'not-a-model',
      /Git LFS/,
    ],
    ['an XML error', '<?xml version="1.0"?><Error/>', 'not-a-model', /XML/],
    ['other JSON', '{"error":"denied"}', 'not-a-model', /JSON, but not glTF/],
    ['a ZIP', 'PK\x03\x04', 'not-a-model', /ZIP/],
    ['gzip', new Uint8Array([0x1f, 0x8b, 8, 0]), 'not-a-model', /gzip/],
    ['an FBX', 'Kaydara FBX Binary  \0', 'not-a-model', /FBX/],
    ['an image', pngHeader(), 'not-a-model', /image/],
    ['prose', 'Not found', 'not-a-model', /starts with "Not found"/],
    [
      'noise',
      Uint8Array.from({ length: 5000 }, (_, i) => (i * i * 31) >> 3),
      'not-a-model',
      /not glTF/,
    ],
    ['glTF 1.0', '{"asset":{"version":"1.0"},"meshes":{}}', 'unsupported-version', /glTF 1\.0/],
    ['glTF 1.0 without a version', '{"accessors":{"a":{}}}', 'unsupported-version', /glTF 1\.0/],
    [
      'a GLB of version 1',
      Buffer.concat([Buffer.from('glTF'), words(1, 20, 0, 0)]),
      'unsupported-version',
      /glTF 1\.0/,
    ],
    [
      'a later glTF',
      '{"asset":{"version":"2.1","minVersion":"2.1"}}',
      'unsupported-version',
      /glTF 2\.1/,
    ],
    ['cut-off JSON', '{"asset":{"version":"2.0"},"nod', 'invalid-model', /cut off/],
  ]) {
    it(`names ${kind}`, () =>
      assertRefused(loadModel(named(content)), code, RegExp(`^robot\\.glb.*${message.source}`)));
  }

  it('says that a GLB is cut off, wherever the cut is', async () => {
    const bytes = triangle().glb();
    for (let length = 4; length < bytes.length - 3; length++) {
      await assertRefused(loadModel(bytes.subarray(0, length)), 'invalid-model', /cut off/);
    }
  });
});

describe('broken glTF', () => {
  const sparse = {
    count: 1,
    indices: { bufferView: 1, componentType: 5125, byteOffset: 12 },
    values: { bufferView: 1 },
  };
  for (const [kind, spoil, message] of [
    [
      'a vertex index',
      (json) => (json.accessors[1].count = 2),
      /primitives\[0\]\.indices: index 2 is out of range: there are 2/,
    ],
    [
      'a mesh index',
      (json) => (json.nodes[0].mesh = 7),
      /nodes\[0\]\.mesh: meshes\[7\] is out of range/,
    ],
    [
      'a material index',
      (json) => (json.meshes[0].primitives[0].material = 3),
      /materials\[3\] is out of range/,
    ],
    [
      'a child index',
      (json) => (json.nodes[0].children = [1.5]),
      /nodes\[0\]\.children: nodes\[1.5\]/,
    ],
    [
      'a sparse index',
      (json) => (json.accessors[1].sparse = sparse),
      /accessors\[1\]\.sparse: index \d+ is out of range/,
    ],
    [
      'an accessor beyond its view',
      (json) => (json.accessors[1].count = 4),
      /accessors\[1\]: it reads up to byte 48/,
    ],
    [
      'a view beyond its buffer',
      (json) => (json.bufferViews[1].byteLength = 9999),
      /bufferViews\[1\].*cut off/,
    ],
    ['a negative count', (json) => (json.accessors[1].count = -3), /accessors\[1\]: count/],
    [
      'a component type',
      (json) => (json.accessors[1].componentType = 1),
      /accessors\[1\]: its componentType/,
    ],
    ['a mode', (json) => (json.meshes[0].primitives[0].mode = 9), /mode/],
    [
      'a node that is its own child',
      (json) => (json.nodes[0].children = [0]),
      /nodes 0 > 0 form a cycle/,
    ],
    [
      'a longer cycle',
      (json) => json.nodes.push({ children: [2] }, { children: [0, 1] }),
      /nodes 1 > 2 > 1 form a cycle/,
    ],
  ]) {
    it(`names the place of ${kind}`, async () => {
      const file = triangle();
      spoil(file.json);
      await assertRefused(
        loadModel(named(file.glb())),
        'invalid-model',
        RegExp(`^robot\\.glb, at .*${message.source}`),
      );
    });
  }

  it('loads or gives a checked error with any value in any field', async () => {
    const file = new Fixture();
    const vec3 = file.accessor(FACING_Z, 'VEC3');
    const vec4 = file.accessor(new Uint8Array(12).fill(1), 'VEC4');
    const map = {
      ...file.texture(undefined, { sampler: file.add('samplers', { wrapS: 10497 }) }),
      texCoord: 0,
    };
    map.extensions = { KHR_texture_transform: { offset: [0, 0], texCoord: 0 } };
    file.add('materials', {
      normalTexture: map,
      emissiveFactor: [0, 0, 0],
      extensions: { KHR_materials_volume: { attenuationDistance: 1 } },
    });
    file.show(
      { NORMAL: vec3, TEXCOORD_0: file.accessor(UVS, 'VEC2'), JOINTS_0: vec4, WEIGHTS_0: vec4 },
      {
        material: 0,
        mode: 5,
        indices: file.indices([0, 1, 2]),
        targets: [{ POSITION: vec3 }],
        extensions: { KHR_materials_variants: { mappings: [{ material: 0, variants: [0] }] } },
      },
      {
        skin: 0,
        camera: 0,
        children: [1],
        weights: [1],
        rotation: [0, 0, 0, 1],
        extensions: {
          KHR_lights_punctual: { light: 0 },
          EXT_mesh_gpu_instancing: { attributes: { SCALE: vec3 } },
        },
      },
    );
    file.add('nodes', { name: 'Joint' });
    file.add('skins', {
      joints: [0, 1],
      inverseBindMatrices: file.accessor(Array(32).fill(1), 'MAT4'),
    });
    file.add('cameras', { type: 'perspective', perspective: { yfov: 1 } });
    file.json.extensions = {
      KHR_lights_punctual: { lights: [{ type: 'spot', spot: {} }] },
      KHR_materials_variants: { variants: [{ name: 'A' }] },
    };
    file.animate({ node: 0, path: 'weights' }, [0, 1], [0, 1], 'SCALAR', 'LINEAR');

    const values = [
      undefined,
      null,
      -1,
      0,
      2,
      0.5,
      1e12,
      'length',
      true,
      [],
      [null],
      { toString: 1, valueOf: 1 },
    ];
    const spoilEach = async (owner) => {
      for (const [field, original] of Object.entries(owner)) {
        for (owner[field] of values) {
          // An error with a cause is one that only the last resort caught.
          await file
            .load({ onPreview() {} })
            .catch((error) =>
              assert.ok(
                error instanceof TaosError && !error.cause,
                `${field}: ${error.cause?.stack}`,
              ),
            );
        }
        owner[field] = original;
        if (original && typeof original === 'object') await spoilEach(original);
      }
    };
    await spoilEach(file.json);
  });
});

describe('limits', () => {
  /** Refusal must come before the memory is taken. */
  async function assertOverLimit(file, limit, limits) {
    const bytes = file.glb();
    const before = process.memoryUsage().arrayBuffers;
    await assertRefused(
      loadModel(bytes, { limits }),
      'limit-exceeded',
      RegExp(`limits\\.${limit} is`),
    );
    assert.ok(process.memoryUsage().arrayBuffers - before < 2 ** 22);
  }

  const zeros = (file, count) =>
    file.add('accessors', { componentType: 5126, type: 'VEC3', count });

  it('holds at exactly each limit that a page sets', async () => {
    const file = triangle();
    file.add('nodes', { children: [0] });
    file.json.scenes[0].nodes = [1];
    file.add('materials', {
      emissiveTexture: file.texture({ bufferView: file.view(pngHeader(4, 5)) }),
    });
    for (const [limit, needed] of Object.entries({
      maxBytes: file.glb().length,
      maxDecodedBytes: 36 + 6 + 64,
      maxNodes: 2,
      maxDepth: 2,
      maxImagePixels: 20,
    })) {
      await file.model({ limits: { [limit]: needed } });
      await assertOverLimit(file, limit, { [limit]: needed - 1 });
    }
  });

  it('refuses accessors without a view that are too large, alone or together', async () => {
    for (const [meshes, count] of [
      [1, 2 ** 31],
      [100, 10_000_000],
    ]) {
      const file = new Fixture();
      for (let i = 0; i < meshes; i++) file.show({ POSITION: zeros(file, count) });
      await assertOverLimit(file, 'maxDecodedBytes');
    }
  });

  it('refuses many accessors on the same bytes', async () => {
    const file = new Fixture();
    file.positions(new Float32Array(900_000));
    for (let i = 0; i < 1000; i++)
      file.show({ POSITION: file.add('accessors', file.json.accessors[0]) });
    await assertOverLimit(file, 'maxDecodedBytes');
  });

  it('refuses too many instances, even on one shared accessor', async () => {
    const file = new Fixture();
    const extensions = {
      EXT_mesh_gpu_instancing: { attributes: { SCALE: zeros(file, 1_000_000) } },
    };
    for (let i = 0; i < 40; i++) file.show({}, {}, { extensions });
    await assertOverLimit(file, 'maxDecodedBytes');
  });

  it('refuses nodes that multiply through shared children, and too long a chain', async () => {
    const file = new Fixture();
    file.json.nodes = Array.from({ length: 80 }, (_, i) => ({
      children: i < 78 ? [(i | 1) + 1, (i | 1) + 2] : [],
    }));
    await assertOverLimit(file, 'maxNodes');
    file.json.nodes = Array.from({ length: 20_000 }, (_, i) => ({
      children: i > 0 ? [i - 1] : [],
    }));
    await assertOverLimit(file, 'maxDepth');
    assert.equal((await file.model({ limits: { maxDepth: Infinity } })).nodes.length, 20_000);
  });

  it('refuses an image from its header', async () => {
    const file = triangle();
    file.add('materials', {
      emissiveTexture: file.texture({ bufferView: file.view(pngHeader(60_000, 60_000)) }),
    });
    await assertOverLimit(file, 'maxImagePixels');
  });

  it('reads the size from the header of each image format', async () => {
    const picture = (channels) =>
      sharp({ create: { width: 300, height: 70, channels, background: '#f008' } });
    for (const [type, image] of [
      ['png', picture(4).png()],
      ['jpeg', picture(3).withMetadata().jpeg()],
      ['jpeg', picture(3).jpeg({ progressive: true })],
      ['webp', picture(3).webp()],
      ['webp', picture(3).webp({ lossless: true })],
      ['webp', picture(4).webp()],
      ['avif', picture(4).avif({ effort: 0 })],
      ['gif', picture(3).gif()],
    ]) {
      const header = inspectImage(await image.toBuffer(), type, DEFAULT_LIMITS);
      assert.deepEqual([header.type, header.width, header.height], [type, 300, 70]);
    }
  });

  it("reads a Draco stream's counts past its metadata", () => {
    const start = [...Buffer.from('DRACO'), 2, 2, 1, 1, 0, 0x80];
    const metadata = [1, 3, 1, 1, 65, 2, 66, 67, 0, 0, 1, 1, 68, 0, 0];
    assert.deepEqual(readDracoCounts(new Uint8Array([...start, ...metadata, 0, 0x80, 1, 5])), {
      vertices: 128,
      faces: 5,
    });
    assert.equal(readDracoCounts(new Uint8Array(start)), undefined);
  });
});
