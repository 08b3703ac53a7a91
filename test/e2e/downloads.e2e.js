import assert from 'node:assert/strict';
import { beforeEach, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { blocks, plainPanorama } from '../elements/viewer/fixtures.js';
import { useSharedPage } from '../elements/viewer/shared-page.js';
import { failsAtFirst, silent, stopsMidway, useServer } from '../support/file-server.js';
import { Screenshot, useSite } from '../support/site.js';

const home = await useServer();
const away = await useServer();

const create = { width: 4, height: 4, channels: 3, background: '#00ff00' };
const GREEN = await sharp({ create }).png().toBuffer();
const GREEN_SKY = plainPanorama([0, 1, 0]);
const WALL = 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1 4/1\n';
const KEYS = { authorization: 'Bearer a', 'x-key': 'k' };
const TIMEOUT = { timeout: Number(process.env.DOWNLOAD_TIMEOUT ?? 300_000) };

/** A glTF that names one image, whether or not it can show it. */
const naming = (uri) =>
  blocks([{}], {
    images: [{ uri }],
    textures: [{ source: 0 }],
    materials: [{ emissiveTexture: { index: 0 } }],
  });

describe('downloads of <taos-model>', () => {
  const site = useSite();
  // Safari 16 has neither.
  const old = '<script>delete URL.canParse; delete AbortSignal.any</script>';
  const shared = useSharedPage(site, process.env.NEW_BROWSER ? '' : old);
  const run = (...call) => shared.page.evaluate(...call);
  const settle = () => run(() => window.viewer.whenSettled());
  const warnings = () => run(() => window.warnings.join('\n'));

  /** Each test has a folder of its own, as the page's caches outlive it. */
  let folder;
  let tests = 0;
  const path = (name) => `${folder}/${name}`;
  const at = (name, server = home) => server.origin + path(name);
  const serve = (name, answer, server = home) => server.routes.set(path(name), answer);
  const count = (name) => home.requestsFor(path(name)).length;
  const keysSent = (server) =>
    Object.fromEntries(
      server.requests.map((request) => [
        request.path.split('/').pop(),
        Object.keys(KEYS).filter((name) => request.headers[name]).length,
      ]),
    );

  beforeEach(() => {
    folder = `/${tests++}`;
    for (const server of [home, away]) {
      serve('wall.obj', `mtllib paint.mtl\n${WALL}`, server);
      serve('paint.mtl', 'newmtl paint\nKd 1 1 1\nmap_Kd green.png', server);
      serve('green.png', GREEN, server);
      serve('plain.obj', WALL, server);
      serve('sky.hdr', GREEN_SKY, server);
    }
  });

  /** Adds an element, in place of the others unless `beside`, and waits for it to settle. */
  async function show(attributes, children = '', { beside, ...requestInit } = {}) {
    await run(
      (html, requestInit, beside) => {
        if (!beside) document.body.replaceChildren();
        document.body.insertAdjacentHTML('afterbegin', html);
        window.viewer = Object.assign(document.body.firstChild, { requestInit });
        const warnings = (window.warnings = []);
        window.viewer.addEventListener('warning', ({ detail }) => warnings.push(detail.message));
      },
      `<taos-model quality="fast" style="width:48px;height:48px;background:#000" ${attributes}>${children}</taos-model>`,
      requestInit,
      beside,
    );
    await settle();
  }

  /** The middle of the newest element as it is on screen, without asking it to draw. */
  async function color() {
    const png = await shared.page.screenshot({ captureBeyondViewport: false });
    const shot = await Screenshot.fromPng(png);
    const [red, green] = shot.at(24 / shot.width, 24 / shot.height);
    return green < 40 ? 'blank' : green > red + 60 ? 'green' : 'plain';
  }

  /** Nothing asks for a frame here: the element must draw by itself. */
  async function turnsGreen(signal) {
    while ((await color()) !== 'green') await sleep(100, undefined, { signal });
  }

  /** Each way to name a file that turns the picture green: its name, markup, and what to set. */
  const USES = {
    'a texture': () => ['green.png', `src="${at('wall.obj')}"`, '', 'taos-model', 'src'],
    'an MTL': () => ['paint.mtl', `src="${at('wall.obj')}"`, '', 'taos-model', 'src'],
    'a panorama': () => [
      'sky.hdr',
      `src="${at('plain.obj')}" environment-image="${at('sky.hdr')}"`,
      '',
      'taos-model',
      'environment-image',
    ],
    'a map': () => [
      'green.png',
      '',
      `<taos-primitive map="${at('green.png')}"></taos-primitive>`,
      'taos-primitive',
      'map',
    ],
    'a material’s map': () => [
      'green.png',
      `src="${at('plain.obj')}"`,
      `<taos-material map="${at('green.png')}"></taos-material>`,
      'taos-material',
      'map',
    ],
    'an asset': () => ['wall.obj', `src="${at('plain.obj')}"`, asset(), 'taos-asset', 'src'],
    'an asset’s texture': () => ['green.png', '', asset(), 'taos-asset', 'src'],
    'an asset’s MTL': () => ['paint.mtl', '', asset(), 'taos-asset', 'src'],
  };
  const asset = () => `<taos-asset src="${at('wall.obj')}" position="0 0 0.1"></taos-asset>`;

  describe('requestInit', () => {
    async function showAllKinds(attributes, server, requestInit) {
      const url = (name) => at(name, server);
      for (const name of ['map.png', 'made.png', 'part.png']) serve(name, GREEN, server);
      serve('box.hdr', GREEN_SKY, server);
      serve('part.gltf', naming('part.png'), server);
      await show(
        `${attributes} environment-image="${url('sky.hdr')}" skybox-image="${url('box.hdr')}"`,
        `<taos-primitive map="${url('map.png')}"></taos-primitive><taos-asset src="${url('part.gltf')}"></taos-asset>`,
        requestInit,
      );
      await run((url) => window.viewer.createTexture(url).then(() => {}), url('made.png'));
    }
    const KINDS = ['sky.hdr', 'box.hdr', 'map.png', 'made.png', 'part.gltf', 'part.png'];
    const each = (keys, names = KINDS) => Object.fromEntries(names.map((name) => [name, keys]));

    it('gives its headers to the model’s origin and to no other', TIMEOUT, async () => {
      for (const server of [away, home]) {
        await showAllKinds(`src="${at('plain.obj')}"`, server, { headers: KEYS });
      }
      assert.deepEqual(keysSent(away), each(0));
      assert.deepEqual(keysSent(home), each(2, [...KINDS, 'plain.obj']));
    });

    it('gives them to the page’s origin alone where there is no src', TIMEOUT, async () => {
      await showAllKinds('', away, { headers: KEYS });
      assert.deepEqual(keysSent(away), each(0));
      site.routes['/own.png'] = ({ headers }, response) =>
        response.end(headers['x-key'] ? GREEN : '');
      await show('', '<taos-primitive map="/own.png"></taos-primitive>', { headers: KEYS });
      assert.equal(await color(), 'green');
    });

    it('follows load() and mapURLs() to the model’s origin', TIMEOUT, async () => {
      await show(`src="${at('plain.obj', away)}"`);
      await run(
        async (model, images, headers) => {
          const { viewer } = window;
          viewer.requestInit = { headers };
          viewer.constructor.mapURLs((url) => (url === 'alias' ? model : url));
          await viewer.load('alias');
          for (const image of images) await viewer.createTexture(image);
          viewer.constructor.mapURLs(null);
        },
        at('plain.obj'),
        [at('green.png'), at('green.png', away)],
        KEYS,
      );
      assert.deepEqual(keysSent(home), each(2, ['plain.obj', 'green.png']));
      assert.deepEqual(keysSent(away), each(0, ['plain.obj', 'green.png']));
    });

    it('is not lent to a foreign asset, nor its files to another element', TIMEOUT, async () => {
      serve('foreign.gltf', naming(at('named.png')), away);
      const children = `<taos-primitive map="${at('green.png')}"></taos-primitive>${asset()}`;
      const foreign = `<taos-asset src="${at('foreign.gltf', away)}"></taos-asset>`;
      const sky = `skybox-image="${at('sky.hdr')}"`;
      await show(`src="${at('plain.obj')}" ${sky}`, children + foreign, { headers: KEYS });
      assert.equal(keysSent(home)['named.png'], 0);
      home.requests.length = 0;
      await show(`src="${at('plain.obj', away)}" ${sky}`, children, {
        headers: KEYS,
        beside: true,
      });
      assert.deepEqual(keysSent(home), each(0, ['sky.hdr', 'green.png', 'wall.obj', 'paint.mtl']));
    });

    it('keeps its method, body and integrity for the model', TIMEOUT, async () => {
      const digest = Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from(WALL)));
      const integrity = `sha256-${digest.toString('base64')}`;
      await showAllKinds(`src="${at('plain.obj')}"`, home, {
        method: 'POST',
        body: 'a',
        integrity,
      });
      const posted = home.requests.filter(({ method }) => method !== 'GET');
      assert.deepEqual(posted, home.requestsFor(path('plain.obj')));
      assert.doesNotMatch(await warnings(), /failed/);
    });

    it('loses only Authorization in a redirect, which it can forbid', TIMEOUT, async () => {
      const location = at('wall.obj', away);
      serve('moved.obj', (response) => response.writeHead(302, { location }).end());
      const src = `src="${at('moved.obj')}"`;
      await assert.rejects(show(src, '', { headers: KEYS, redirect: 'error' }), /moved\.obj/);
      assert.deepEqual(keysSent(away), {});
      await show(src, '', { headers: KEYS });
      assert.deepEqual(keysSent(away), { 'wall.obj': 1, 'paint.mtl': 0, 'green.png': 0 });
      assert.equal(away.requests[0].headers['x-key'], 'k');
    });

    for (const cache of ['default', 'no-store', 'reload', 'no-cache']) {
      it(`has every cache honour '${cache}'`, TIMEOUT, async () => {
        serve('map.png', GREEN);
        const map = `<taos-primitive map="${at('map.png')}"></taos-primitive>`;
        for (const beside of [false, true]) {
          const attributes = `src="${at('plain.obj')}" skybox-image="${at('sky.hdr')}"`;
          await show(attributes, map + map + asset(), { cache, beside });
        }
        await run(() => (window.viewer.firstChild.color = 'red'));
        await settle();
        const counts = ['plain.obj', 'sky.hdr', 'map.png', 'wall.obj'].map(count);
        assert.deepEqual(counts, Array(4).fill(cache === 'default' ? 1 : 2));
      });
    }
  });

  for (const [what, use] of Object.entries(USES)) {
    it(`fetches ${what} that failed again`, TIMEOUT, async () => {
      const [name, attributes, children, tag, attribute] = use();
      serve(name, failsAtFirst(404, home.routes.get(path(name)), 2));
      await show(attributes, children);
      assert.equal(await color(), 'plain');
      await show(attributes, children, { beside: true });
      assert.equal(count(name), 2);
      await shared.page.$eval(
        tag,
        (element, name) => element.setAttribute(name, element.getAttribute(name)),
        attribute,
      );
      await settle();
      assert.equal(await color(), 'green');
    });

    it(`does without ${what} that stalls, until it comes`, TIMEOUT, async ({ signal }) => {
      const [name, attributes, children] = use();
      const body = Buffer.from(home.routes.get(path(name)));
      const midway = /panorama|map/.test(what);
      serve(name, midway ? stopsMidway(body) : silent);
      await show(attributes, children);
      assert.equal(await color(), 'plain');
      assert.match(await warnings(), new RegExp(`${name}.*sent nothing`));
      const { response } = await home.requested(path(name));
      response.end(midway ? body.subarray(body.length / 2) : body);
      await turnsGreen(signal);
    });
  }

  it('does not make a second element wait behind a stalled request', TIMEOUT, async () => {
    serve('green.png', (response, count) => count > 1 && response.end(GREEN));
    await show(`src="${at('wall.obj')}"`);
    await show(`src="${at('wall.obj')}"`, '', { beside: true });
    assert.equal(await color(), 'green');
  });

  it('leaves a connection free when many files of one server stall', TIMEOUT, async () => {
    const names = Array.from({ length: 9 }, (_, i) => `silent-${i}.png`);
    for (const name of names) serve(name, silent);
    const images = names.map((uri) => ({ uri }));
    const textures = names.map((_, source) => ({ source }));
    const materials = names.map((_, index) => ({ emissiveTexture: { index } }));
    serve('many.gltf', blocks([{}], { images, textures, materials }));
    await show(`src="${at('many.gltf')}"`);
    await show(`src="${at('wall.obj')}"`, '', { beside: true });
    assert.equal(await color(), 'green');
  });

  it('leaves a connection free when many assets stall', TIMEOUT, async () => {
    const names = Array.from({ length: 7 }, (_, i) => `silent-${i}.glb`);
    for (const name of names) serve(name, silent);
    await show('', names.map((name) => `<taos-asset src="${at(name)}"></taos-asset>`).join(''));
    await show(`src="${at('wall.obj')}"`, '', { beside: true });
    assert.equal(await color(), 'green');
  });

  it('shows nothing half-made while a slow texture is still coming', TIMEOUT, async () => {
    serve('green.png', (response) => {
      let sent = 0;
      const timer = setInterval(() => {
        response.write(GREEN.subarray(sent, ++sent));
        if (sent === GREEN.length) response.end();
      }, 6000 / GREEN.length);
      response.on('close', () => clearInterval(timer));
    });
    await show(`src="${at('wall.obj')}"`);
    assert.deepEqual([await color(), await warnings()], ['green', '']);
  });
});
