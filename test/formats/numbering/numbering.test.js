// Pages store `data-surface` ids, so these must lead to the same spots in every release.
// released.json is `spotsOf` each file as commit c041fb1 (0.1.0) read it. Never write it from later code.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import { useServer } from '../../support/file-server.js';
import { FILES, serve, spotAt } from './files.js';

const RELEASED = JSON.parse(readFileSync(new URL('released.json', import.meta.url)));
const { origin, routes } = await useServer();

for (const [name, files] of Object.entries(FILES)) {
  test(`the ids of 0.1.0 lead to the same spots: ${name}`, async () => {
    const model = await loadModel(origin + serve(files, routes));
    assert.ok(RELEASED[name].length > 0);
    for (const spot of RELEASED[name]) assert.equal(spotAt(model, spot.split(':')[0]), spot);
  });
}

test('a part that is left without tangents still has its normal map', async () => {
  const { materials } = await loadModel(origin + serve(FILES['no usemtl'], routes));
  assert.match(materials[0].textures.normal.image.name, /^n\.png/);
});
