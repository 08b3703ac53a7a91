// The server holds a file's later bytes back until the test lets them go, so only order counts.
import assert from 'node:assert/strict';
import { beforeEach, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { blocks } from '../elements/viewer/fixtures.js';
import { assertNear, useSharedPage } from '../elements/viewer/shared-page.js';
import { silent, useServer } from '../support/file-server.js';
import { Screenshot, useSite } from '../support/site.js';

const server = await useServer();
const TIMEOUT = { timeout: 120_000 };
const SIZE = 48;

const pngOf = (background) =>
  sharp({ create: { width: 4, height: 4, channels: 3, background } })
    .png()
    .toBuffer();
/** Without its maps, the material would be glowing white chrome. */
const IMAGES = {
  'color.png': await pngOf('#00c000'),
  'matt.png': await pngOf('#00ff00'),
  'glow.png': await pngOf('#000080'),
};
const CUBE = JSON.parse(blocks());
const GEOMETRY = Buffer.from(CUBE.buffers[0].uri.split(',')[1], 'base64');
const PAINTED = {
  ...CUBE,
  accessors: [...CUBE.accessors, { bufferView: 0, type: 'VEC2', componentType: 5126, count: 36 }],
  meshes: [
    { primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 6 }, material: 0 }] },
  ],
  images: Object.keys(IMAGES).map((uri) => ({ uri })),
  textures: [0, 1, 2].map((source) => ({ source })),
  materials: [
    {
      name: 'Paint',
      pbrMetallicRoughness: {
        baseColorTexture: { index: 0 },
        metallicRoughnessTexture: { index: 1 },
      },
      emissiveTexture: { index: 2 },
      emissiveFactor: [1, 1, 1],
    },
  ],
};

const [PRIMITIVE] = PAINTED.meshes[0].primitives;
const MAPPINGS = { KHR_materials_variants: { mappings: [{ material: 1, variants: [0] }] } };
/** Red and without maps, until its variant is chosen. */
const WITH_VARIANT = {
  ...PAINTED,
  materials: [
    CUBE.materials[0],
    { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } },
  ],
  meshes: [{ primitives: [{ ...PRIMITIVE, extensions: MAPPINGS }] }],
  extensions: { KHR_materials_variants: { variants: [{ name: 'Green' }] } },
};

/** As a GLB: the headers with the geometry, and then each image. */
function glbPieces(gltf) {
  const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const images = Object.values(IMAGES).map((png) => padded(png, 0));
  const bufferViews = [...CUBE.bufferViews];
  let length = GEOMETRY.length;
  const entries = images.map(({ length: byteLength }) => {
    const count = bufferViews.push({ buffer: 0, byteOffset: length, byteLength });
    length += byteLength;
    return { bufferView: count - 1, mimeType: 'image/png' };
  });
  const document = { ...gltf, bufferViews, images: entries, buffers: [{ byteLength: length }] };
  const json = padded(Buffer.from(JSON.stringify(document)), 0x20);
  const head = words(0x46546c67, 2, 28 + json.length + length, json.length, 0x4e4f534a);
  return [Buffer.concat([head, json, words(length, 0x004e4942), GEOMETRY]), ...images];
}
const PIECES = glbPieces(PAINTED);
const GLB = Buffer.concat(PIECES);

/** Sends a byte a second until `response.sendRest()`, so that a slow machine meets no stall. */
function trickle(bytes, response) {
  let sent = 0;
  const timer = setInterval(() => response.write(bytes.subarray(sent, ++sent)), 1000);
  response.on('close', () => clearInterval(timer));
  response.sendRest = () => {
    clearInterval(timer);
    response.end(bytes.subarray(sent));
  };
  return response;
}

function nameOf([red, green, blue]) {
  if (Math.max(red, green, blue) < 30) return 'blank';
  if (green > red + 40) return blue > red + 40 ? 'complete' : 'green';
  if (red > green + 60) return 'red';
  if (blue > green + 60) return 'blue';
  return Math.min(red, green, blue) > 90 && Math.max(red, green, blue) < 225 ? 'grey' : 'harsh';
}

describe('a model that arrives slowly', () => {
  const site = useSite();
  const shared = useSharedPage(site);
  const run = (...call) => shared.page.evaluate(...call);
  const settle = () => run(() => window.viewer.whenSettled());
  const events = () => run(() => window.viewer.events.join());

  let folder;
  let tests = 0;
  const at = (name) => `${server.origin}${folder}/${name}`;
  const serve = (name, answer) => server.routes.set(`${folder}/${name}`, answer);
  /** Passes over a request that was dropped. */
  async function responseTo(name, count = 1) {
    const { response } = await server.requested(`${folder}/${name}`, count);
    return response.destroyed ? responseTo(name, count + 1) : response;
  }
  beforeEach(() => {
    folder = `/${tests++}`;
    serve('quick.glb', GLB);
    serve('red.gltf', blocks());
    serve('slow.glb', (response) =>
      response.writeHead(200, { 'content-length': GLB.length }).write(PIECES[0]),
    );
    serve('unsized.glb', (response) => response.write(PIECES[0]));
    serve('slow.gltf', JSON.stringify(PAINTED));
    for (const [name, png] of Object.entries(IMAGES)) serve(name, (it) => trickle(png, it));
  });

  /** A row of elements, each given as its attributes and children. The first is `viewer`. */
  function show(...elements) {
    const style = `float:left;width:${SIZE}px;height:${SIZE}px;background:#000`;
    const html = elements.map(
      ([attributes, children = '']) =>
        `<taos-model quality="fast" style="${style}" ${attributes}>${children}</taos-model>`,
    );
    return run((html) => {
      document.body.innerHTML = html;
      window.viewer = document.body.firstChild;
      for (const element of document.body.children) {
        element.events = [];
        for (const type of ['load', 'error', 'warning', 'poster-dismissed']) {
          element.addEventListener(type, () => element.events.push(type));
        }
      }
    }, html.join(''));
  }

  /** The middle of each element as it is on screen, without asking it to draw. */
  async function colors(count = 1) {
    const clip = { x: 0, y: 0, width: count * SIZE, height: SIZE };
    const png = await shared.page.screenshot({ clip, captureBeyondViewport: false });
    const shot = await Screenshot.fromPng(png);
    return Array.from({ length: count }, (_, index) => shot.at((index + 0.5) / count));
  }
  const looks = async (count) => (await colors(count)).map(nameOf);

  async function turns(look, { signal }) {
    for (let now; (now = (await looks())[0]) !== look; await sleep(50, undefined, { signal })) {
      assert.notEqual(now, 'harsh');
    }
  }

  const sendPiece = (name) => async (index) => {
    const response = await responseTo(name);
    response[index === 2 ? 'end' : 'write'](PIECES[index + 1]);
  };
  const SENDERS = {
    'slow.glb': sendPiece('slow.glb'),
    'unsized.glb': sendPiece('unsized.glb'),
    'slow.gltf': async (index) => (await responseTo(Object.keys(IMAGES)[index])).sendRest(),
  };
  async function sendAll(name) {
    for (const index of [0, 1, 2]) await SENDERS[name](index);
  }

  for (const [name, send] of Object.entries(SENDERS)) {
    it(`shows ${name} grey, then in colour, and loads it only when whole`, TIMEOUT, async (t) => {
      await show([`src="${at(name)}"`], [`src="${at('quick.glb')}"`]);
      await run(() => {
        const { viewer } = window;
        window.waits = [
          viewer.whenSettled().then(() => viewer.events.push('settled')),
          viewer.toBlob().then(() => viewer.events.push('blob')),
        ];
      });
      await turns('grey', t);
      await send(0);
      await turns('green', t);
      assert.equal(await events(), '');
      assert.equal(await run(() => window.viewer.loaded || window.viewer.modelIsVisible), false);

      await send(1);
      await send(2);
      await run(() => Promise.all([...window.waits, window.viewer.nextSibling.whenSettled()]));
      assert.equal(await events(), 'load,poster-dismissed,settled,blob');
      const [slow, quick] = await colors(2);
      assert.equal(nameOf(slow), 'complete');
      assertNear(slow, quick, 1);
    });
  }

  it('shows no map before the base colour, wherever that is stored', TIMEOUT, async (t) => {
    // The first image, which is green, now glows, and the last is the base colour.
    const textures = [2, 1, 0].map((source) => ({ source }));
    const [start, ...images] = glbPieces({ ...PAINTED, textures });
    serve('late.glb', (response) => response.write(start));
    await show([`src="${at('late.glb')}"`], [`src="${at('slow.glb')}"`]);
    await turns('grey', t);
    const response = await responseTo('late.glb');
    response.write(images[0]);
    // The other element shows that there has been time for a fade.
    await SENDERS['slow.glb'](0);
    while ((await looks(2))[1] !== 'green') await sleep(50, undefined, { signal: t.signal });
    assert.equal((await looks())[0], 'grey');
    response.end(Buffer.concat(images.slice(1)));
    await settle();
    assert.deepEqual(await looks(), ['complete']);
  });

  it('takes the place of an earlier model once its geometry is in', TIMEOUT, async (t) => {
    const red = `src="${at('red.gltf')}"`;
    await show([red], [`${red} reveal="complete"`]);
    const settleBoth = () =>
      run(() => Promise.all([...document.body.children].map((each) => each.whenSettled())));
    await settleBoth();
    serve('next.glb', (response) => response.write(PIECES[0].subarray(0, -100)));
    await run((src) => {
      for (const element of document.body.children) element.src = src;
    }, at('next.glb'));
    const response = await responseTo('next.glb');
    await sleep(700);
    assert.deepEqual(await looks(2), ['red', 'red']);
    response.write(PIECES[0].subarray(-100));
    await turns('grey', t);
    response.write(PIECES[1]);
    await turns('green', t);
    assert.deepEqual(await looks(2), ['green', 'red']);
    assert.equal(await events(), 'load,poster-dismissed');
    response.end(Buffer.concat(PIECES.slice(2)));
    await settleBoth();
    assert.deepEqual(await looks(2), ['complete', 'complete']);
    assert.equal(await events(), 'load,poster-dismissed,load');
  });

  it('can be turned and zoomed meanwhile, and keeps that view', TIMEOUT, async (t) => {
    await show([`src="${at('slow.glb')}" camera-controls interpolation-decay="0"`]);
    await turns('grey', t);
    const { page } = shared;
    const view = () =>
      run(() => {
        const { theta, radius } = window.viewer.getCameraOrbit();
        return [theta, radius * Math.tan((window.viewer.getFieldOfView() * Math.PI) / 360)];
      });
    const [, reach] = await view();
    await page.waitForFunction(() => window.viewer.shadowRoot.querySelector('[role=status]'));
    await page.mouse.move(20, 24);
    await page.mouse.down();
    await page.mouse.move(26, 24, { steps: 2 });
    await page.mouse.up();
    await run(() => (window.viewer.zoom(3), window.viewer.jumpCameraToGoal()));
    await run(() => window.viewer.updateComplete);
    const moved = await view();
    assert.ok(moved[0] < -0.1 && moved[1] < 0.9 * reach, `${moved}`);
    await sendAll('slow.glb');
    await settle();
    assertNear(await view(), moved, 1e-3);
  });

  it('applies child elements to the draft, but keeps it from scripts', TIMEOUT, async (t) => {
    await show([`src="${at('red.gltf')}"`]);
    await settle();
    // The code of the model API is there now.
    await run(async (src) => {
      const { viewer } = window;
      viewer.src = '';
      await viewer.updateComplete;
      viewer.innerHTML = '<taos-material name="Paint" color="blue"></taos-material>';
      viewer.src = src;
    }, at('slow.glb'));
    await turns('blue', t);
    const found = await run(() => {
      const { viewer } = window;
      return [viewer.model, viewer.materialFromPoint(24, 24), viewer.nodeFromPoint(24, 24)].map(
        Boolean,
      );
    });
    assert.deepEqual(found, [false, false, false]);
    await sendAll('slow.glb');
    await settle();
    const metallic = () => window.viewer.model.materials[0].pbrMetallicRoughness.metallicFactor;
    assert.equal(await run(metallic), 1);
  });

  it('shows no draft behind a poster, or unless reveal is auto', TIMEOUT, async (t) => {
    const src = `src="${at('slow.glb')}"`;
    await show(
      [src],
      [src, '<div slot="poster" style="height:100%;background:red"></div>'],
      [`${src} reveal="complete"`],
      [`${src} reveal="manual" loading="eager"`],
    );
    await turns('grey', t);
    await SENDERS['slow.glb'](0);
    await turns('green', t);
    assert.deepEqual(await looks(4), ['green', 'red', 'blank', 'blank']);
    await SENDERS['slow.glb'](1);
    await SENDERS['slow.glb'](2);
    await run(() => Promise.all([...document.body.children].map((each) => each.whenSettled())));
    assert.deepEqual(await looks(4), ['complete', 'complete', 'complete', 'blank']);
  });

  it('gives way to a new src and its poster', TIMEOUT, async (t) => {
    await show([`src="${at('slow.glb')}"`]);
    await turns('grey', t);
    serve('next.glb', silent);
    await run((src) => {
      window.viewer.innerHTML = '<div slot="poster" style="height:100%;background:red"></div>';
      window.viewer.src = src;
    }, at('next.glb'));
    await server.requestsFor(`${folder}/slow.glb`)[0].closed;
    await turns('red', t);
    (await responseTo('next.glb')).end(GLB);
    await settle();
    assert.deepEqual(await looks(), ['complete']);
    assert.equal(await events(), 'load,poster-dismissed');
  });

  it('takes the draft away if the file is cut off, and stays usable', TIMEOUT, async (t) => {
    await show([`src="${at('unsized.glb')}"`, '<div slot="fallback"></div>']);
    await turns('grey', t);
    (await responseTo('unsized.glb')).end();
    await assert.rejects(settle(), /cut off/);
    assert.deepEqual(await looks(), ['blank']);
    await run((src) => (window.viewer.src = src), at('red.gltf'));
    await settle();
    assert.deepEqual(await looks(), ['red']);
    assert.equal(await events(), 'error,load,poster-dismissed');
  });

  for (const name of ['variant.gltf', 'variant.glb']) {
    it(`loads ${name} without the image of another variant`, TIMEOUT, async () => {
      const [start, ...images] = glbPieces(WITH_VARIANT);
      serve('variant.gltf', JSON.stringify(WITH_VARIANT));
      serve('variant.glb', (response) => trickle(Buffer.concat(images), response).write(start));
      await show([`src="${at(name)}" reveal="complete"`]);
      await settle();
      assert.deepEqual(await looks(), ['red']);
      const response = await responseTo(name === 'variant.glb' ? name : 'color.png');
      assert.equal(response.writableEnded, false);
      // The download is still slow, but no draft may take the loaded model's place.
      await run(() => window.viewer.setAttribute('reveal', 'auto'));
      await sleep(1000);
      assert.equal(await run(() => Boolean(window.viewer.model)), true);
      await run(() => (window.viewer.variantName = 'Green'));
      const settled = settle();
      response.sendRest();
      await settled;
      assert.deepEqual(await looks(), ['green']);
      assert.equal(await events(), 'load,poster-dismissed');
    });
  }
});
