// Safari's, Firefox's, Metal's and phones' behaviour, imposed on Chromium.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import * as quirks from '../support/platforms.js';
import { screenshotOf, settle, useSite } from '../support/site.js';

const tag = (attributes = '', inside = '', size = 'width:96px;height:96px') =>
  `<taos-model style="${size}" interaction-prompt="none" ${attributes}>
    <taos-primitive type="torus" color="#3a3"></taos-primitive>${inside}
  </taos-model>`;

function logEvents() {
  window.heard = [];
  for (const type of ['warning', 'error']) {
    addEventListener(type, ({ detail }) => window.heard.push({ ...detail, type }), true);
  }
}

describe('other platforms', () => {
  const site = useSite();
  let pages = 0;

  /** Each of `imposed` is a function of platforms.js, or a list of one and its arguments. */
  async function show(body, imposed = [], viewport = undefined) {
    const page = await site.open(undefined, viewport);
    for (const quirk of [logEvents, ...imposed])
      await page.evaluateOnNewDocument(...[quirk].flat());
    const path = `/platform-${pages++}.html`;
    site.routes[path] =
      `<!doctype html><script type="module" src="/dist/taos.js"></script><body style="margin:0">${body}`;
    await page.goto(site.origin + path);
    return page;
  }
  const heardIn = (page) =>
    page.evaluate(() => window.heard.map(({ type, code }) => `${type} ${code}`));

  for (const attributes of [
    'shadow-intensity="1"',
    'skybox-image="/models/sunset.hdr"',
    'debug="wireframe"',
  ]) {
    it(`draws ${attributes} alike where read-only depth is not loaded`, async () => {
      const body = tag(`quality="fast" ${attributes}`);
      const usual = await screenshotOf(await show(body));
      const safari = await screenshotOf(await show(body, [quirks.unloadedReadOnlyDepth]));
      assert.ok(usual.coverage > 0.1);
      assert.equal(safari.distanceTo(usual), 0);
    });
  }

  it('never waits for an answer that only a submit brings', { timeout: 120_000 }, async () => {
    const page = await show(tag(), [quirks.answersOnlyOnSubmit]);
    await settle(page);
    await page.$eval('taos-model', async (element) => {
      await element.toBlob({ width: 32 });
      element.sdfResolution = 16;
      await element.getSdf();
      Object.assign(element, { autoRotateDelay: 0, autoRotate: true });
      const enough = element.stats.framesDrawn + 10;
      while (element.stats.framesDrawn < enough) await new Promise(requestAnimationFrame);
    });
    assert.deepEqual(await heardIn(page), []);
  });

  describe('with timestamps that are zero', () => {
    const metal = (speed) => [
      [quirks.posingAs, 'apple'],
      quirks.zeroTimestamps,
      [quirks.pretendTracing, speed],
    ];

    it('sizes steps by the clock, shares a query set, and starts smaller after a loss', async () => {
      const pathsPerMillisecond = 2000;
      const keepDevice = () => {
        const { createTexture } = GPUDevice.prototype;
        GPUDevice.prototype.createTexture = function (descriptor) {
          return createTexture.call((window.device = this), descriptor);
        };
      };
      const page = await show(tag() + tag(), [...metal(pathsPerMillisecond), keepDevice]);
      await settle(page);
      const { steps, querySets } = await page.evaluate(() => ({
        steps: window.steps,
        querySets: window.querySets,
      }));
      assert.equal(querySets, 1);
      assert.ok(steps.length > 2);
      assert.ok(Math.max(...steps) / pathsPerMillisecond < 100, `steps of ${steps} paths`);

      await page.evaluate(async () => {
        window.steps = [];
        window.device.destroy();
        await window.device.lost;
      });
      await settle(page);
      const later = await page.evaluate(() => window.steps);
      assert.ok(later[0] > 0 && later[0] < steps[0] / 2, `${steps[0]}, then ${later[0]} paths`);
    });
  });

  describe('on a phone', () => {
    const phone = { width: 390, height: 600, deviceScaleFactor: 3 };

    it('holds under 100 MiB for 390 x 600 at a pixel ratio of 3', async (test) => {
      const body = tag('shadow-intensity="1"', '', 'width:390px;height:600px');
      const imposed = [[quirks.posingAs, 'apple'], quirks.pretendTracing, quirks.countingMemory];
      const page = await show(body, imposed, phone);
      await settle(page);
      const [width, peakBytes] = await page.$eval('taos-model', async (element) => {
        for (let turn = 1; turn <= 3; turn++) {
          element.cameraOrbit = `${turn}deg 75deg 105%`;
          element.jumpCameraToGoal();
          const { framesDrawn } = element.stats;
          while (element.stats.framesDrawn === framesDrawn)
            await new Promise(requestAnimationFrame);
        }
        await element.whenSettled();
        return [element.shadowRoot.querySelector('canvas').width, window.peakBytes];
      });
      test.diagnostic(`${(peakBytes / 2 ** 20).toFixed(1)} MiB`);
      assert.equal(width, 1170);
      assert.ok(peakBytes < 100 * 2 ** 20, `${peakBytes} bytes`);
    });
  });

  describe('where the GPU rejects', () => {
    const body = tag('shadow-intensity="1"');
    const takeProblems = (page) => assert.match(page.problems.splice(0)[0], /^GPU/);

    for (const [what, quirk, warnings, simpler] of [
      ['tracing', [quirks.rejectingPasses, '^trace$'], 1, 'shadow-intensity="1"'],
      ['the ground shadow', [quirks.rejectingPasses, 'ground shadow'], 2, ''],
      ['deferred lighting', [quirks.rejectingPasses, 'lighting'], 3, ''],
      ["the G-buffer's shader", [quirks.rejectingShaders, 'writeBase'], 3, ''],
    ]) {
      it(`${what}, it warns and settles on a simpler picture`, async () => {
        const expected = await screenshotOf(await show(tag(`quality="fast" ${simpler}`)));
        const page = await show(body, [quirk]);
        const shown = await screenshotOf(page);
        assert.ok(expected.coverage > 0.1);
        assert.ok(shown.distanceTo(expected) < 1, `${shown.distanceTo(expected)}`);
        assert.deepEqual(await heardIn(page), Array(warnings).fill('warning quality-reduced'));
        takeProblems(page);
      });
    }

    it('every picture, whenSettled() rejects, and a later scene is drawn in full', async () => {
      const expected = await screenshotOf(await show(body));
      const page = await show(tag('shadow-intensity="1" backend="webgpu"'), [
        [quirks.rejectingPasses, 'resolve'],
      ]);
      await assert.rejects(settle(page), /cannot be drawn/);
      assert.equal((await heardIn(page)).at(-1), 'error webgpu-unavailable');
      await page.$eval('taos-model', (element) => {
        window.broken = false;
        element.replaceChildren(element.firstElementChild.cloneNode());
      });
      await page.waitForFunction(() =>
        document
          .querySelector('taos-model')
          .whenSettled()
          .then(
            () => true,
            () => false,
          ),
      );
      assert.ok((await screenshotOf(page)).distanceTo(expected) < 1);
      takeProblems(page);
    });
  });
});
