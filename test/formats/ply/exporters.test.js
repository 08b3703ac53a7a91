import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import { assertNear } from '../../support/model-data.js';
import { ply, PLY_FORMATS } from '../../support/ply-writer.js';
import { firstMesh, read } from '../../support/polygon-files.js';

const typed = (type, names) => names.split(' ').map((name) => `${type} ${name}`);
const POSITION = typed('float', 'x y z');

test('16-bit colours may hold bytes', async () => {
  for (const format of PLY_FORMATS) {
    for (const [full, opaque] of [
      [255, 255],
      [255, 65535],
      [65535, 255],
      [65535, 65535],
    ]) {
      const properties = [...POSITION, ...typed('ushort', 'red green blue alpha')];
      const row = [1, 2, 3, full, (full * 128) / 255, 0, opaque];
      const model = await read(ply(format, [['vertex', properties, [row]]]));
      assertNear([...firstMesh(model).attributes.color], [1, 0.2159, 0, 1], 1e-4);
    }
  }
});

test("<this> in a texture's name is the model's own name", async () => {
  const vertices = [0, 1, 2].map((i) => [i % 2, i >> 1, 0, 0, 0]);
  const text = ply('ascii', [
    ['vertex', [...POSITION, ...typed('float', 's t')], vertices],
    ['face', ['list uchar int vertex_indices'], [[[0, 1, 2]]]],
  ])
    .toString()
    .replace('element', 'comment TextureFile <this>_A.png\nelement');
  const { materials } = await loadModel([new File([text], 'scan.v2.ply')]);
  assert.match(materials[0].textures.baseColor.image.name, /^scan\.v2_A\.png/);
});
