import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { fetchColoursFirst } from '../../../src/formats/gltf/colours-first.ts';
import { loadModel } from '../../../src/formats/load-model.ts';
import { blocks } from '../../elements/viewer/fixtures.js';
import { useServer } from '../../support/file-server.js';

const server = await useServer();
const PNG = await sharp({ create: { width: 4, height: 4, channels: 3, background: 'red' } })
  .png()
  .toBuffer();

/** Sends a share of the image, and the rest at `response.finish()`. Later requests get all of it. */
const startsWith = (share) => (response, count) => {
  if (count > 1) return response.end(PNG);
  const sent = Math.floor(share * PNG.length);
  response.writeHead(200, { 'content-length': PNG.length }).write(PNG.subarray(0, sent));
  response.finish = () => response.end(PNG.subarray(sent));
};

/** Loads a cube whose last material alone has a base colour. Each of the others has one of `maps`. */
async function loadSlowly(maps, colour = startsWith(0.1), options = {}) {
  const routes = { ...maps, '/colour.png': colour };
  const images = Object.keys(routes).map((uri) => ({ uri }));
  const materials = images.map((_, index) => ({ emissiveTexture: { index } }));
  materials[images.length - 1] = {
    pbrMetallicRoughness: { baseColorTexture: { index: images.length - 1 } },
  };
  const gltf = JSON.parse(blocks());
  gltf.meshes[0].primitives[0].material = images.length - 1;
  const textures = images.map((_, source) => ({ source }));
  routes['/a.gltf'] = JSON.stringify({ ...gltf, images, textures, materials });
  for (const [path, route] of Object.entries(routes)) server.routes.set(path, route);

  let model;
  const reading = await new Promise((onSlow) => {
    model = loadModel(`${server.origin}/a.gltf`, { ...options, onSlow });
  });
  await Promise.all(
    Object.keys(maps)
      .slice(0, 2)
      .map((path) => server.requested(path)),
  );
  await sleep(100);
  fetchColoursFirst(reading);
  return { model };
}

const imagesIn = ({ materials }) =>
  materials.flatMap(({ textures }) => Object.values(textures).map(({ image }) => image.bytes));

describe('a slow glTF with images in separate files', { timeout: 60_000 }, () => {
  it('drops other maps until the base colour is in, but not one that is mostly in', async () => {
    const progress = [];
    const { model } = await loadSlowly(
      { '/begun.png': startsWith(0.1), '/nearly.png': startsWith(0.9) },
      undefined,
      { onProgress: (fraction) => progress.push(fraction), onIncomplete: assert.fail },
    );
    await server.requestsFor('/begun.png')[0].closed;
    await sleep(100);
    assert.equal(server.requestsFor('/begun.png').length, 1);
    for (const path of ['/nearly.png', '/colour.png'])
      server.requestsFor(path)[0].response.finish();
    for (const bytes of imagesIn(await model)) assert.ok(PNG.equals(await bytes));
    assert.deepEqual(server.requests.map(({ path }) => path).slice(4), ['/begun.png']);
    assert.deepEqual(progress, progress.toSorted());
  });

  it('lets a base colour past more maps than may be open at once', async () => {
    const maps = Array.from({ length: 60 }, (_, index) => [`/${index}.png`, startsWith(0.1)]);
    const { model } = await loadSlowly(Object.fromEntries(maps), PNG);
    await server.requested('/colour.png');
    assert.equal(server.requestsFor('/59.png').length, 0);
    for (const [path] of maps) (await server.requested(path)).response.finish();
    for (const bytes of imagesIn(await model)) assert.ok(PNG.equals(await bytes));
  });

  it('fetches the other maps after all if the base colour falls silent', async () => {
    const { model } = await loadSlowly({ '/begun.png': startsWith(0.1) });
    await server.requested('/begun.png', 2);
    server.requestsFor('/colour.png')[0].response.finish();
    for (const bytes of imagesIn(await model)) assert.ok(PNG.equals(await bytes));
  });

  it('asks for nothing more once the load is aborted', async () => {
    const stopper = new AbortController();
    const { model } = await loadSlowly({ '/begun.png': startsWith(0.1) }, undefined, {
      signal: stopper.signal,
    });
    stopper.abort();
    await assert.rejects(model, { name: 'AbortError' });
    await sleep(300);
    assert.equal(server.requestsFor('/begun.png').length, 1);
  });
});
