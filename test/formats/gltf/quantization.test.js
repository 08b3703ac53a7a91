import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { encodingSetOf } from '../../../src/geometry/attributes.js';
import { encodingsOf, IntegerEncoding } from '../../../src/geometry/quantization.js';
import { LINEAR_FROM_SRGB_BYTE } from '../../../src/formats/srgb.js';
import { attributeSetOf, streamsOf } from '../../../src/gpu/vertex-layout.js';
import { FACING_Z, Fixture, meshOf, TRIANGLE, UVS } from './fixture.js';

const NORMALIZED = { normalized: true };
const scaled = (Type, values, one) => Type.from(values, (value) => value * one);
const kindsOf = (mesh) =>
  Object.fromEntries(
    Object.entries(encodingsOf(mesh)).flatMap(([name, { kind }]) =>
      mesh.attributes[name] ? [[name, kind]] : [],
    ),
  );
const vertexBytesOf = (mesh) =>
  streamsOf(attributeSetOf(mesh)).reduce((sum, { stride }) => sum + stride * 4, 0);

/** With the types that gltfpack writes. */
function packed(file, attributes, more) {
  const own = {
    POSITION: file.positions(scaled(Uint16Array, TRIANGLE, 16383)),
    NORMAL: file.accessor(scaled(Int8Array, FACING_Z, 127), 'VEC3', NORMALIZED),
    TEXCOORD_0: file.accessor(scaled(Uint16Array, UVS, 4095), 'VEC2', NORMALIZED),
  };
  file.show({ ...own, ...attributes }, more);
  return file;
}

describe('the integers of a glTF', () => {
  it('take 16 bytes a vertex where floats take 32, in the pipeline that was compiled early', async () => {
    let hints;
    const mesh = await packed(new Fixture()).mesh({ onPreview: (given) => (hints = given) });
    assert.deepEqual(kindsOf(mesh), { position: 'uint16', normal: 'snorm8', uv0: 'unorm16' });
    assert.ok(mesh.attributes.position instanceof Float32Array);
    assert.equal(vertexBytesOf(mesh), 16);
    assert.equal(hints[0].encodingSet, encodingSetOf.get(mesh));
    assert.equal(vertexBytesOf({ ...mesh }), 32);
  });

  it('are kept for colours beside floats, with or without alpha', async () => {
    const file = new Fixture();
    file.show({ COLOR_0: file.accessor(scaled(Uint8Array, TRIANGLE, 200), 'VEC3') });
    file.show({ COLOR_0: file.accessor(new Uint16Array(12).fill(1000), 'VEC4', NORMALIZED) });
    const model = await file.model();
    assert.deepEqual(kindsOf(meshOf(model, 0)), { color: 'unorm8' });
    assert.deepEqual(kindsOf(meshOf(model, 1)), { color: 'unorm16' });
  });

  it('are kept when tangents are generated, which then take 16 bits', async () => {
    const file = new Fixture();
    const material = file.add('materials', { normalTexture: file.texture() });
    let hints;
    const mesh = await packed(file, {}, { material }).mesh({ onPreview: (it) => (hints = it) });
    assert.equal(kindsOf(mesh).tangent, 'snorm16');
    assert.equal(vertexBytesOf(mesh), 24);
    assert.equal(hints[0].encodingSet, encodingSetOf.get(mesh));
  });

  it('give way to floats where a repair has made values that they cannot hold', async () => {
    const file = new Fixture();
    packed(file, {
      POSITION: file.positions(Uint16Array.of(3, 0, 0, 0, 2, 0, 0, 0, 1)),
      NORMAL: file.accessor(Int8Array.of(0, 0, 0, 0, 0, 127, 0, 0, 127), 'VEC3', NORMALIZED),
    });
    const mesh = meshOf(await file.repaired(/normals have no length/));
    assert.deepEqual(kindsOf(mesh), { position: 'uint16', uv0: 'unorm16' });
  });

  it('give way to floats for a position with a pivot, and for interleaved UVs', async () => {
    const file = new Fixture();
    const uvs = file.accessor(scaled(Uint8Array, UVS, 255), 'VEC2', NORMALIZED);
    const POSITION = file.positions(Uint16Array.from(TRIANGLE, (value) => value + 60000));
    const mesh = await packed(file, { POSITION, TEXCOORD_1: uvs, TEXCOORD_2: uvs }).mesh();
    assert.deepEqual(kindsOf(mesh), { normal: 'snorm8', uv0: 'unorm16' });
  });
});

it('gives every sRGB level its own byte back, in slices that end inside a vertex', () => {
  const bytes = Uint8Array.from({ length: 1024 }, (_, i) => i >> 2);
  const colors = Float32Array.from(bytes, (it, i) =>
    i % 4 < 3 ? LINEAR_FROM_SRGB_BYTE[it] : it / 255,
  );
  const [integers, fill] = new IntegerEncoding('color', 'srgb8').encode(colors);
  for (const end of [2, 500, 1024]) {
    fill(end);
    assert.deepEqual(integers.subarray(0, end), bytes.subarray(0, end));
  }
});
