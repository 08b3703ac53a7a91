// The choice between WebGPU and WebGL, the moves from one to the other, and a browser with neither.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { removeWebGpu } from '../../scripts/watched-page.mjs';
import { MODEL_ROUTES } from '../elements/viewer/shared-page.js';
import { lazyFileWith } from '../support/built-files.js';
import * as quirks from '../support/platforms.js';
import { Screenshot, screenshotOf, settle, useSite } from '../support/site.js';
import { recordWebGl } from '../support/webgl.js';

const POSTER =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><rect width="1" height="1" fill="#0f0"/></svg>';
const WEBGL_CHUNK = `/dist/${lazyFileWith('webgl/webgl-backend.ts')}`;

const tag = (attributes = '', children = '') =>
  `<taos-model src="/cube.gltf" quality="fast" interaction-prompt="none" ${attributes}
    style="width:64px; height:64px; float:left">${children}</taos-model>`;

// These run in the page.
function logEvents() {
  window.heard = [];
  for (const type of ['warning', 'error', 'load']) {
    const log = ({ target, detail }) =>
      target.localName === 'taos-model' && window.heard.push({ ...detail, type });
    document.addEventListener(type, log, true);
  }
}

function keepDevice() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    return (window.device = await requestDevice.call(this, descriptor));
  };
}

const withoutAdapter = () => (GPU.prototype.requestAdapter = async () => null);

describe('the backend', { timeout: 600_000 }, () => {
  const site = useSite({ routes: { ...MODEL_ROUTES, '/poster.svg': POSTER } });

  async function show(body, imposed = []) {
    const page = await site.open();
    for (const quirk of [logEvents, recordWebGl, keepDevice, ...imposed]) {
      await page.evaluateOnNewDocument(...[quirk].flat());
    }
    site.requests.length = 0;
    site.routes['/backend.html'] =
      `<!doctype html><script type="module" src="/dist/taos.js"></script><body style="margin:0">${body}`;
    await page.goto(`${site.origin}/backend.html`, { waitUntil: 'domcontentloaded' });
    return page;
  }

  const backendsOf = (page) =>
    page.$$eval('taos-model', (all) =>
      Promise.all(
        all.map((viewer) =>
          viewer.whenSettled().then(
            () => viewer.stats.backend,
            ({ code }) => code,
          ),
        ),
      ),
    );
  const heardIn = (page, wanted) =>
    page.evaluate((type) => window.heard.filter((event) => event.type === type), wanted);
  const codesIn = async (page, type) => (await heardIn(page, type)).map(({ code }) => code);
  const setBackend = (page, value) =>
    page.$eval('taos-model', (viewer, backend) => void (viewer.backend = backend), value);
  const loseDevice = (page) =>
    page.evaluate(async () => {
      window.device.destroy();
      await window.device.lost;
    });

  function assertCube(screenshot) {
    const [red, green] = screenshot.at();
    assert.ok(red > 100 && red > 2 * green, `${screenshot.at()}`);
  }

  describe('is chosen', () => {
    it('as WebGL without an adapter, while isSupported() answers for WebGPU', async () => {
      const page = await show(tag(), [withoutAdapter]);
      assert.deepEqual(await backendsOf(page), ['webgl']);
      assert.equal(await page.$eval('taos-model', (it) => it.constructor.isSupported()), false);
      assertCube(await screenshotOf(page));
      assert.deepEqual([await codesIn(page, 'error'), await codesIn(page, 'warning')], [[], []]);
    });

    it('while the model downloads, and neither waits for the other', async () => {
      const asked = (path) => new Promise((resolve) => (site.routes[path] = resolve));
      const both = Promise.all([asked(WEBGL_CHUNK), asked('/slow.gltf')]);
      await show(tag().replace('cube', 'slow'), [removeWebGpu]);
      await both;
      delete site.routes[WEBGL_CHUNK];
    });

    it('again when the network is back, if its code did not load', async () => {
      site.routes[WEBGL_CHUNK] = (_, response) => response.writeHead(503).end();
      const page = await show(tag() + tag('reveal="manual"'), [removeWebGpu]);
      await page.waitForFunction(() => window.heard.length === 2);
      assert.deepEqual(await codesIn(page, 'error'), ['network', 'network']);
      delete site.routes[WEBGL_CHUNK];
      await page.evaluate(() => dispatchEvent(new Event('online')));
      assert.deepEqual(await backendsOf(page), ['webgl', 'webgl']);
      assertCube(await screenshotOf(page));
    });

    it('as the page says, even if that fails, until it says otherwise', async () => {
      const page = await show(tag('backend="webgpu"'), [removeWebGpu]);
      assert.deepEqual(await backendsOf(page), ['webgpu-unavailable']);
      assert.ok(!site.requests.includes(WEBGL_CHUNK));
      await setBackend(page, 'auto');
      assert.deepEqual(await backendsOf(page), ['webgl']);
      await setBackend(page, 'webgpu');
      assert.deepEqual(await backendsOf(page), ['webgpu-unavailable']);
      await setBackend(page, 'webgl');
      assertCube(await screenshotOf(page));
      assert.equal((await heardIn(page, 'load')).length, 1);
    });
  });

  it('changes with the attribute, and keeps the picture, the focus and the state', async () => {
    const page = await show(
      `<style>::part(view) { outline: none; cursor: help }</style>${tag('camera-controls')}`,
    );
    assert.deepEqual(await backendsOf(page), ['webgpu']);
    assert.ok(!site.requests.includes(WEBGL_CHUNK));
    assert.equal(await page.evaluate(() => window.webgl.contexts.length), 0);
    await page.$eval('taos-model', (viewer) => viewer.focus());
    const first = await screenshotOf(page);

    // The new backend cannot draw while it is paused, so the old picture must still be on screen.
    await page.$eval('taos-model', async (viewer) => {
      const symbol = Object.getOwnPropertySymbols(viewer).find((it) => it.description === 'viewer');
      window.presenter = viewer[symbol].presenter;
      void window.presenter.pauseFor(() => new Promise((resolve) => (window.resume = resolve)));
      viewer.backend = 'webgl';
      while (viewer.stats.backend !== 'webgl') await new Promise(requestAnimationFrame);
    });
    const clip = { x: 0, y: 0, width: 64, height: 64 };
    assert.equal((await Screenshot.fromPng(await page.screenshot({ clip }))).distanceTo(first), 0);
    await page.evaluate(() => window.resume());

    for (const [value, name] of [
      ['webgl', 'webgl'],
      ['auto', 'webgpu'],
    ]) {
      await setBackend(page, value);
      assert.deepEqual(await backendsOf(page), [name]);
      const shown = await screenshotOf(page);
      assert.ok(shown.distanceTo(first) < 6, `${name}: ${shown.distanceTo(first)}`);
      const state = await page.$eval('taos-model', ({ shadowRoot }) => [
        shadowRoot.querySelectorAll('canvas').length,
        getComputedStyle(shadowRoot.activeElement).cursor,
      ]);
      assert.deepEqual(state, [1, 'help']);
    }

    const seen = await page.$eval('taos-model', async (viewer) => {
      // WebGL shows a moving picture in another way, which must not outlast it.
      Object.assign(viewer, { backend: 'webgl', autoRotateDelay: 0, autoRotate: true });
      const enough = viewer.stats.framesDrawn + 10;
      while (viewer.stats.framesDrawn < enough) await new Promise(requestAnimationFrame);
      viewer.backend = 'webgpu';
      await viewer.whenSettled();
      viewer.autoRotate = false;
      viewer.resetTurntableRotation();

      const release = await window.presenter.link.hold('webgl');
      await viewer.whenSettled();
      const held = viewer.stats.backend;
      const { distanceAt } = await Object.assign(viewer, { sdfResolution: 8 }).getSdf();
      release();
      // Changes that come faster than a backend can draw.
      for (const backend of ['webgl', 'auto', 'webgl', 'webgpu']) {
        viewer.backend = backend;
        await new Promise((resolve) => setTimeout(resolve));
      }
      await viewer.whenSettled();
      return [held, distanceAt([0, 0, 0]) < 0, viewer.stats.backend];
    });
    assert.deepEqual(seen, ['webgl', true, 'webgpu']);
    assert.equal((await screenshotOf(page)).distanceTo(first), 0);
    await page.keyboard.press('ArrowLeft');
    await page.waitForFunction(() => document.querySelector('taos-model').getCameraOrbit().theta);
    assert.deepEqual(await page.evaluate(() => window.heard.map(({ type }) => type)), ['load']);
  });

  describe('moves to WebGL, unless it is held to WebGPU,', () => {
    const PAIR = tag() + tag('backend="webgpu"');

    /** The first element draws, and one that comes later goes straight to WebGL. */
    async function assertMoved(page, heldOutcome) {
      assert.deepEqual(await backendsOf(page), ['webgl', heldOutcome]);
      assertCube(await screenshotOf(page));
      const warnings = await heardIn(page, 'warning');
      assert.equal(warnings.filter(({ message }) => /with WebGL/.test(message)).length, 1);
      await page.evaluate((html) => (document.body.innerHTML = html), tag());
      assert.deepEqual(await backendsOf(page), ['webgl']);
      assert.equal((await heardIn(page, 'warning')).length, warnings.length);
    }

    it('when no pipeline compiles', async () => {
      const page = await show(PAIR, [[quirks.rejectingShaders, '']]);
      await assertMoved(page, 'webgpu-unavailable');
      assert.deepEqual(await codesIn(page, 'error'), ['webgpu-unavailable']);
      assert.deepEqual(
        page.problems.splice(0).filter((problem) => !problem.startsWith('GPU')),
        [],
      );
    });

    it('when the device is lost for the third time', async () => {
      const page = await show(PAIR);
      for (let loss = 0; loss < 3; loss++) {
        assert.deepEqual(await backendsOf(page), ['webgpu', 'webgpu']);
        await loseDevice(page);
      }
      await assertMoved(page, 'webgpu');
      assert.deepEqual(await codesIn(page, 'error'), []);
    });

    it('when no new device can be had', async () => {
      const page = await show(PAIR);
      await settle(page);
      await page.evaluate(withoutAdapter);
      await loseDevice(page);
      await assertMoved(page, 'device-lost');
    });
  });

  it('has one WebGL context for all elements, and draws nothing while they rest', async () => {
    const page = await show(tag().repeat(20), [removeWebGpu]);
    assert.deepEqual(await backendsOf(page), Array(20).fill('webgl'));
    assertCube(await screenshotOf(page, 'taos-model:last-child'));
    const counts = await page.$eval('taos-model', async (viewer) => {
      const { webgl } = window;
      const drawsDuring = async (work) => {
        const { draws } = webgl;
        await work();
        return webgl.draws - draws;
      };
      const resting = await drawsDuring(async () => {
        for (let i = 0; i < 20; i++) await new Promise(requestAnimationFrame);
        await viewer.whenSettled();
      });
      const changed = await drawsDuring(() => Object.assign(viewer, { exposure: 2 }).whenSettled());
      return [webgl.contexts.length, resting, changed > 0];
    });
    assert.deepEqual(counts, [1, 0, true]);
  });

  describe('with neither API', () => {
    const neither = [removeWebGpu, quirks.withoutWebGl];
    const textOf = (page) =>
      page.$$eval('taos-model', (all) =>
        all.map(({ shadowRoot }) =>
          [...shadowRoot.querySelectorAll('[part=message]')]
            .filter((part) => part.checkVisibility())
            .map((part) => part.innerText)
            .join(),
        ),
      );

    it('shows the fallback slot, else the poster alone, else the alt text', async () => {
      const page = await show(
        tag('alt="A" poster="/poster.svg"') +
          tag('alt="B"', '<p slot="fallback">Photos</p>') +
          tag('alt="C"', '<p slot="poster">Soon</p>') +
          tag('alt="A &lt;b&gt;cube"') +
          tag('alt="E" poster="/missing.svg"') +
          tag(),
        neither,
      );
      assert.deepEqual(await backendsOf(page), Array(6).fill('webgpu-unavailable'));
      await page.$$eval('taos-model >>> img[src]', (images) =>
        Promise.allSettled(images.map((image) => image.decode())),
      );
      const screenshot = await Screenshot.fromPng(await page.screenshot());
      await screenshot.save('neither-api');
      assert.deepEqual(await textOf(page), ['', '', '', 'A <b>cube', 'E', '']);
      assert.deepEqual(screenshot.at(0.08, 0.2), [0, 255, 0]);
      assert.ok(await page.$$eval('p', (all) => all.every((it) => it.checkVisibility())));
      await page.$eval('[slot=poster]', (poster) => poster.remove());
      assert.equal((await textOf(page))[2], 'C');
    });

    const insecure = () => Object.defineProperty(window, 'isSecureContext', { value: false });
    for (const [reason, ...imposed] of [
      ['no WebGPU API', removeWebGpu],
      ['not a secure context', removeWebGpu, insecure],
      ['no graphics adapter', withoutAdapter],
    ]) {
      it(`tells the page and the console of ${reason}`, async () => {
        const page = await show(tag(), [...imposed, quirks.withoutWebGl]);
        await page.waitForFunction(() => window.heard.length > 0);
        const [{ code, message }, ...others] = await heardIn(page, 'error');
        assert.deepEqual([code, others], ['webgpu-unavailable', []]);
        assert.match(message, new RegExp(`${reason}.*WebGL 2`));
        assert.ok(page.logs.includes(message));
        assert.equal(await page.$eval('taos-model', ({ stats }) => stats.backend), null);
      });
    }

    it('names WebGL alone where the page asked for that', async () => {
      const page = await show(tag('backend="webgl"'), [quirks.withoutWebGl]);
      assert.deepEqual(await backendsOf(page), ['webgl-unavailable']);
    });
  });
});
