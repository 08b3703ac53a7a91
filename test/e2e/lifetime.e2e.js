// What outlives an element's place in the page: its videos, and a move to another window.
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';
import { MODEL_ROUTES, useSharedPage } from '../elements/viewer/shared-page.js';
import { Screenshot, useSite } from '../support/site.js';

const POSTER = '<svg xmlns="http://www.w3.org/2000/svg" width="2" height="1"/>';

/** Runs in the page. */
async function defineHelpers() {
  window.until = async (condition) => {
    while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
  };
  window.show = async (attributes = '', children = '') => {
    document.body.innerHTML = `<taos-model src="/rich.gltf" quality="fast" ${attributes}>${children}</taos-model>`;
    window.viewer = document.body.firstChild;
    await window.viewer.whenSettled();
  };
  window.slotOf = (name) =>
    window.viewer.model.getMaterialByName(name).pbrMetallicRoughness.baseColorTexture;

  const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 16 });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm' });
  const recorded = new Promise((resolve) => (recorder.ondataavailable = resolve));
  let frames = 0;
  recorder.onstart = () => (frames = 1);
  recorder.start();
  await window.until(() => {
    context.fillStyle = `hsl(${frames * 9} 100% 50%)`;
    context.fillRect(0, 0, 16, 16);
    return frames && frames++ > 40;
  });
  recorder.stop();
  window.videoUrl = URL.createObjectURL((await recorded).data);
}

describe('<taos-model> as it comes and goes', { timeout: 600_000 }, () => {
  const site = useSite({ routes: { ...MODEL_ROUTES, '/near.svg': POSTER, '/far.svg': POSTER } });
  const shared = useSharedPage(site);
  const run = (action, ...values) => shared.page.evaluate(action, ...values);
  const waitFor = (condition, ...values) =>
    shared.page.waitForFunction(condition, { polling: 20 }, ...values);
  before(() => run(defineHelpers));

  describe('a video texture', () => {
    const paused = (wanted) => waitFor((state) => window.video.paused === state, wanted);
    const start = async () => {
      await run(async () => {
        await window.show();
        window.texture = window.viewer.createVideoTexture(window.videoUrl);
        window.video = window.texture.source.element;
        window.slotOf('Red').setTexture(window.texture);
      });
      await waitFor(() => window.video.currentTime > 0);
    };

    it('plays only while a material in the page shows it', async () => {
      await start();
      for (const [hide, restore] of [
        [() => window.viewer.remove(), () => document.body.append(window.viewer)],
        [
          () => window.slotOf('Red').setTexture(null),
          () => window.slotOf('Red').setTexture(window.texture),
        ],
        [() => (window.viewer.variantName = 'Blue'), () => (window.viewer.variantName = 'Red')],
        [
          () => (window.viewer.innerHTML = '<taos-material map="none"></taos-material>'),
          () => window.viewer.replaceChildren(),
        ],
        [
          () => (window.viewer.src = '/cube.gltf'),
          () =>
            window.viewer.whenSettled().then(() => window.slotOf('Red').setTexture(window.texture)),
        ],
      ]) {
        await run(hide);
        await paused(true);
        await run(restore);
        await paused(false);
      }
    });

    it('is not given up when the video has no frame for a moment', async () => {
      await start();
      const warnings = await run(async () => {
        const messages = [];
        window.viewer.addEventListener('warning', ({ detail }) => messages.push(detail.message));
        const original = createImageBitmap;
        window.createImageBitmap = () => {
          window.createImageBitmap = original;
          return Promise.reject(new DOMException('No frame', 'InvalidStateError'));
        };
        await window.until(() => createImageBitmap === original);
        window.video.pause();
        await window.viewer.whenSettled();
        return messages;
      });
      assert.deepEqual(warnings, []);
    });

    it('stays paused if the page paused it, before or while it was away', async () => {
      for (const early of [true, false]) {
        await start();
        await run((now) => (now && window.video.pause(), window.viewer.remove()), early);
        await paused(true);
        const stillPaused = await run(async (late) => {
          if (late) window.video.pause();
          document.body.append(window.viewer);
          await window.viewer.whenSettled();
          return window.video.paused;
        }, !early);
        assert.equal(stillPaused, true);
      }
    });
  });

  for (const [kind, kept] of [
    ['Video', false],
    ['Video', true],
    ['Canvas', true],
  ]) {
    it(`is collected with a ${kind} texture that the page ${kept ? 'keeps' : 'drops'}`, async () => {
      await run(
        async (method, keep) => {
          await window.show();
          const texture = window.viewer[method](window.videoUrl);
          window.slotOf('Red').setTexture(texture);
          await window.viewer.whenSettled();
          await window.until(() => texture.source.element.currentTime !== 0);
          window.texture = keep && texture;
          window.removed = new WeakRef(window.viewer);
          window.viewer.remove();
          await window.until(() => window.viewer.stats.gpuBytes === 0);
          window.viewer = window.video = undefined;
          // The browser holds the last element that it laid out or drew.
          await window.show();
        },
        `create${kind}Texture`,
        kept,
      );
      const devtools = await shared.page.createCDPSession();
      // Script objects and the DOM are freed in turns.
      for (let i = 0; i < 3; i++) await devtools.send('HeapProfiler.collectGarbage');
      await devtools.detach();
      assert.equal(await run(() => !!window.removed.deref()), false);
    });
  }

  describe('in another window', () => {
    const HOTSPOT = '<b slot="hotspot-a" data-position="0 0 0.5" data-normal="0 0 1">a</b>';
    const ATTRIBUTES =
      'camera-controls generate-schema interaction-prompt="none" poster="near.svg" style="width:100px"';
    const describeViewer = () =>
      run(async () => {
        const { viewer } = window;
        await viewer.whenSettled();
        const part = (selector) => viewer.shadowRoot.querySelector(selector);
        const { x, y } = viewer.getBoundingClientRect();
        return {
          height: viewer.offsetHeight,
          cursor: getComputedStyle(part('.view')).cursor,
          hotspot: getComputedStyle(part('.hotspot')).position,
          picked: viewer.materialFromPoint(x + 50, y + 75)?.name,
          poster: new URL(part('img').src).pathname,
          schemas: viewer.ownerDocument.querySelectorAll('[type="application/ld+json"]').length,
        };
      });
    const EXPECTED = {
      height: 150,
      cursor: 'grab',
      hotspot: 'absolute',
      picked: 'Red',
      poster: '/near.svg',
      schemas: 1,
    };
    const moveToFrame = () =>
      run(async () => {
        const frame = document.createElement('iframe');
        frame.style.cssText = 'position: fixed; left: 100px; top: 0; height: 200px; border: 0';
        frame.srcdoc = '<!doctype html><base href="/elsewhere/"><body style="margin: 0">';
        await new Promise((resolve) => (document.body.appendChild(frame).onload = resolve));
        frame.contentDocument.body.append(window.viewer);
      });

    it('keeps its styles, picture and input in a frame, and back', async () => {
      await run((...markup) => window.show(...markup), ATTRIBUTES, HOTSPOT);
      await moveToFrame();
      assert.deepEqual(await describeViewer(), EXPECTED);
      const [red, green] = (await Screenshot.fromPng(await shared.page.screenshot())).at(0.33, 0.2);
      assert.ok(red > 2 * green, `${red} ${green}`);
      const { mouse } = shared.page;
      await mouse.move(150, 130);
      await mouse.down();
      await mouse.move(160, 130);
      await mouse.up();
      await waitFor(() => window.viewer.getCameraOrbit().theta < -0.1);
      await run(() => {
        document.body.append(window.viewer);
        document.querySelector('iframe').remove();
      });
      assert.deepEqual(await describeViewer(), EXPECTED);
    });

    it("follows the frame's scroll, and the first window's again when it is back", async () => {
      await run(() => window.show('camera-orbit="calc(env(window-scroll-y) * 1rad) 75deg auto"'));
      await moveToFrame();
      await run(() => {
        const { contentDocument, contentWindow } = document.querySelector('iframe');
        contentDocument.body.style.height = '1200px';
        window.viewer.style.position = 'fixed';
        contentWindow.scrollTo(0, 250);
      });
      await waitFor(() => Math.abs(window.viewer.getCameraOrbit().theta - 0.25) < 1e-3);
      await run(() => document.body.append(window.viewer));
      await waitFor(() => Math.abs(window.viewer.getCameraOrbit().theta) < 1e-3);
    });

    it('gives the parts that load after the move their styles', async () => {
      await run(() => window.show('generate-schema poster="near.svg" style="width:100px"'));
      await moveToFrame();
      await run(async (hotspot) => {
        window.viewer.cameraControls = true;
        window.viewer.innerHTML = hotspot;
        await undefined;
      }, HOTSPOT);
      assert.deepEqual(await describeViewer(), EXPECTED);
    });

    it("follows a new window's frames, size and pixel ratio, and stops when it closes", async () => {
      await run(() => window.show('auto-rotate auto-rotate-delay="0" style="width:100px"'));
      const opened = new Promise((resolve) => shared.page.once('popup', resolve));
      await run(() => void (window.other = open('', '', 'popup')));
      const popup = await opened;
      try {
        await popup.setViewport({ width: 300, height: 200, deviceScaleFactor: 2 });
        await run(() => {
          // As in a tab that is hidden behind its picture-in-picture window.
          window.ownFrames = requestAnimationFrame;
          window.requestAnimationFrame = () => 1;
          window.other.document.body.append(window.viewer);
          window.viewer.style.width = '60px';
          window.angle = window.viewer.turntableRotation;
        });
        await waitFor(() => window.viewer.shadowRoot.querySelector('canvas').width === 120);
        await waitFor(() => window.viewer.turntableRotation > window.angle + 0.02);
        assert.equal(await run(() => window.viewer.offsetHeight), 150);
      } finally {
        await run(() => {
          window.requestAnimationFrame = window.ownFrames;
          window.other.close();
        });
      }
      await waitFor(() => !window.viewer.modelIsVisible);
      await run(() => document.body.append(window.viewer));
      await waitFor(() => window.viewer.shadowRoot.querySelector('canvas').width === 60);
      await run(() => window.viewer.whenSettled());
      const [red, green] = (await Screenshot.fromPng(await shared.page.screenshot())).at(
        0.075,
        0.25,
      );
      assert.ok(red > 2 * green, `${red} ${green}`);
    });
  });

  it('asks for a poster in view before the next frame, and for one far below only when near', async () => {
    const loading = await run(async () => {
      document.body.innerHTML = `<taos-model poster="/near.svg?at-once"></taos-model>
        <taos-model poster="/far.svg" style="margin-top: 20000px"></taos-model>`;
      const viewers = [...document.body.children];
      await Promise.all(viewers.map((viewer) => viewer.updateComplete));
      window.images = viewers.map((viewer) => viewer.shadowRoot.querySelector('img'));
      return window.images.map((image) => image.loading);
    });
    assert.deepEqual(loading, ['eager', 'lazy']);
    await waitFor(() => window.images[0].naturalWidth > 0);
    assert.ok(!site.requests.includes('/far.svg'));
    await run(() => document.body.lastChild.scrollIntoView());
    await waitFor(() => window.images[1].naturalWidth > 0);
  });
});
