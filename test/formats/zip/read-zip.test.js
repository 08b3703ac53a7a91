import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import { cornersOf, firstMesh, refuses } from '../../support/polygon-files.js';
import { zipOf } from '../../support/zip-writer.js';

const OBJ = 'mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n';
const MTL = 'newmtl red\nKd 1 0 0\n';
const STL =
  'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 3 0 0\nvertex 0 3 0\nendloop\nendfacet\nendsolid';
const RED = [1, 0, 0, 1];

/** Changes a field of the first header in the directory. */
function withField(zip, offset, value, size = 4) {
  const bytes = Buffer.from(zip);
  bytes.writeUIntLE(value, bytes.indexOf('PK\x01\x02') + offset, size);
  return bytes;
}

describe('a zip', () => {
  for (const level of [0, 6]) {
    it(`is read as a folder, at level ${level}`, async () => {
      const files = {
        '__MACOSX/chair/._chair.obj': 'junk',
        'chair/readme.txt': 'Thanks',
        'chair/chair.obj': OBJ,
        'chair/maps/PAINT.MTL': MTL,
      };
      const model = await loadModel(zipOf(files, level));
      assert.deepEqual(cornersOf(firstMesh(model))[2], [0, 2, 0]);
      assert.deepEqual(model.materials[0].baseColor, RED);
      assert.deepEqual(model.warnings, []);
    });
  }

  it('may hold the model in another zip, and its files outside that', async () => {
    const zip = zipOf({ 'source/chair.zip': zipOf({ 'a.obj': OBJ }), 'textures/paint.mtl': MTL });
    assert.deepEqual((await loadModel(zip)).materials[0].baseColor, RED);
  });

  it('is refused if it nests without end', async () => {
    let zip = zipOf({ 'a.obj': OBJ });
    for (let depth = 0; depth < 3; depth++) zip = zipOf({ 'inner.zip': zip });
    await refuses(loadModel(zip), 'invalid-model', /more than 3 deep/);
  });

  it('says so when it shows one model of several', async () => {
    const { warnings } = await loadModel(zipOf({ 'files/a.stl': STL, 'files/b.stl': STL }));
    assert.match(warnings[0].message, /^files\/a\.stl in .* 2 \.stl files/);
  });

  it('names what it holds in place of a model', async () => {
    const fbx = zipOf({ 'a.txt': 'a', 'chair.fbx': 'Kaydara FBX Binary  \0' });
    await refuses(loadModel(fbx), 'not-a-model', /chair\.fbx in .*FBX file/);
    await refuses(loadModel(zipOf({ 'a.txt': 'a', b: 'b' })), 'not-a-model', /ZIP.*a\.txt, b/);
  });

  it('counts the unpacked bytes of the files that are used, before unpacking', async () => {
    const padding = `#${' '.repeat(60_000)}\n`;
    const files = { 'a.obj': OBJ + padding, 'paint.mtl': MTL + padding, unused: padding };
    await loadModel(zipOf(files), { limits: { maxBytes: 130_000 } });
    const tight = { limits: { maxBytes: 100_000 } };
    await refuses(loadModel(zipOf(files), tight), 'limit-exceeded', /paint\.mtl/);
    await refuses(loadModel(withField(zipOf(files), 24, 2 ** 31)), 'limit-exceeded', /a\.obj/);
  });

  const zip = zipOf({ 'a.stl': STL });
  for (const [fault, bytes, code, message] of [
    ['is cut short', zip.subarray(0, -30), 'invalid-model', /cut short/],
    ['understates a size', withField(zip, 24, 10), 'invalid-model', /damaged/],
    ['overstates a size', withField(zip, 24, 1000), 'invalid-model', /damaged/],
    ['has a password', withField(zip, 8, 1, 2), 'invalid-model', /password/],
    ['is packed with LZMA', withField(zip, 10, 14, 2), 'unsupported-version', /Deflate/],
  ]) {
    it(`is refused if it ${fault}`, () => refuses(loadModel(bytes), code, message));
  }
});
