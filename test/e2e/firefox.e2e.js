// Firefox has a shader compiler of its own, so every shader has to be drawn with there too.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { before, describe, it } from 'node:test';
import sharp from 'sharp';
import { findFirefox } from '../../scripts/browser.mjs';
import { wgslBody } from '../../scripts/build/assets.mjs';
import { listFiles, ROOT } from '../../scripts/paths.mjs';
import { posingAs } from '../support/platforms.js';
import { needsTestData, Screenshot, screenshotOf, useSite } from '../support/site.js';
import { shrinkModels } from '../support/shrink-models.js';
import { CORPUS_SCENES, FEATURE_SCENES } from './feature-scenes.js';

const needsFirefox = { skip: !findFirefox() && !process.env.CI && 'Firefox is not installed' };
/** Out of 255. A lost texture or colour comes to over 20. */
const TOLERANCE = 6;
const SIZE = { width: 96, height: 96 };

/** Runs in the page. */
function recordShaders() {
  const create = GPUDevice.prototype.createShaderModule;
  window.shaders = [];
  GPUDevice.prototype.createShaderModule = function (descriptor) {
    window.shaders.push(descriptor.code);
    return create.call(this, descriptor);
  };
}

/** Runs in the page. Brings the first element to a picture that does not depend on time. */
async function holdStill() {
  // A page's script may still be at a top-level await, and would then undo what is set here.
  await Promise.all([...document.querySelectorAll('script[src]')].map(({ src }) => import(src)));
  const [element, ...others] = document.querySelectorAll('taos-model');
  for (const other of others) other.style.display = 'none';
  for (const each of [element, ...element.querySelectorAll('taos-asset')]) each.autoplay = false;
  Object.assign(element, { autoRotate: false, interactionPrompt: 'none', sdfResolution: 12 });
  element.style.setProperty('--progress-bar-height', '0');
  await element.whenSettled();
  element.pause();
  element.currentTime = 0.4;
  element.resetTurntableRotation();
  element.jumpCameraToGoal();
  await element.whenSettled();
  if (element.stats.backend !== 'webgpu') throw new Error('It fell back on WebGL.');
}

/** The two drivers filter textures differently, which shows in detail as fine as one pixel. */
async function halved({ png, width }) {
  return Screenshot.fromPng(
    await sharp(png)
      .resize(width >> 1, null, { kernel: 'linear' })
      .toBuffer(),
  );
}

async function assertAlike(name, pair, shoot) {
  const [firefox, chromium] = await Promise.all(pair.map(shoot));
  await firefox.save(`firefox-${name.replace(/\W+/g, '-')}`);
  await chromium.save(`chromium-${name.replace(/\W+/g, '-')}`);
  assert.ok(firefox.coverage > 0.005, 'nothing was drawn');
  const distance = (await halved(firefox)).distanceTo(await halved(chromium));
  assert.ok(distance <= TOLERANCE, `the pictures are ${distance.toFixed(1)} apart`);
}

describe('Firefox', needsFirefox, () => {
  const sites = [useSite({ browser: 'firefox' }), useSite()];
  const pages = [];
  const movingShaders = [];

  before(async () => {
    for (const site of sites) pages.push(site.keep(await site.show('', SIZE)));
    await pages[0].evaluate(recordShaders);
  });

  function compare([name, { attributes = '', children = '' }]) {
    const style = `width: ${SIZE.width}px; height: ${SIZE.height}px; background: #468`;
    const markup = `<taos-model ${attributes} quality="fast" style="${style}">${children}</taos-model>`;
    it(`draws ${name} as Chromium does`, () =>
      assertAlike(name, pages, async (page) => {
        await page.evaluate((html) => (document.body.innerHTML = html), markup);
        await page.evaluate(holdStill);
        assert.deepEqual(page.problems.splice(0), []);
        return screenshotOf(page);
      }));
  }

  Object.entries(FEATURE_SCENES).forEach(compare);
  describe('with the corpus', needsTestData, () => Object.entries(CORPUS_SCENES).forEach(compare));

  // Motion vectors are drawn only while something animates, and NVIDIA's profile has its own passes.
  for (const layers of ['', 'clearcoat="1"']) {
    it(`animates ${layers ? 'a layered' : 'a plain'} scene as on an NVIDIA GPU`, async () => {
      const page = await sites[0].show('', SIZE);
      await page.evaluate(recordShaders);
      await page.evaluate(posingAs, 'nvidia');
      const markup = `<taos-model src="models/robot.glb" autoplay quality="fast" style="width: 96px; height: 96px">
        <taos-primitive size="0.1" ${layers}></taos-primitive>
        <taos-primitive size="0.2" opacity="0.5" ${layers}></taos-primitive>
      </taos-model>`;
      await page.evaluate((html) => (document.body.innerHTML = html), markup);
      await page.waitForFunction(() =>
        ['clearMotion', 'shadeNodes'].every((name) => window.shaders.join().includes(name)),
      );
      const drawn = await page.$eval('taos-model', ({ stats }) => stats.framesDrawn);
      const hasDrawn = (frames) => document.querySelector('taos-model').stats.framesDrawn > frames;
      await page.waitForFunction(hasDrawn, {}, drawn + 40);
      assert.deepEqual([...page.problems, ...page.logs], []);
      assert.ok((await screenshotOf(page)).coverage > 0.05);
      movingShaders.push(...(await page.evaluate(() => window.shaders)));
    });
  }

  it('culls a dense scene, and draws it by levels of detail', async () => {
    const page = await sites[0].show('', SIZE);
    await page.evaluate(recordShaders);
    const ball = (_, i) =>
      `<taos-primitive type="sphere" segments="128" position="${i % 9} ${Math.floor(i / 9)} 0"></taos-primitive>`;
    const markup = `<taos-model auto-rotate auto-rotate-delay="0" quality="fast" style="width: 96px; height: 96px">
      ${Array.from({ length: 72 }, ball).join('')}
    </taos-model>`;
    await page.evaluate((html) => (document.body.innerHTML = html), markup);
    await page.waitForFunction(
      (pixels) => {
        const { triangles } = document.querySelector('taos-model').stats;
        return triangles > pixels / 10 && triangles < pixels;
      },
      {},
      SIZE.width * SIZE.height,
    );
    assert.deepEqual([...page.problems, ...page.logs], []);
    assert.ok((await Screenshot.fromPng(await page.screenshot())).coverage > 0.05);
    movingShaders.push(...(await page.evaluate(() => window.shaders)));
  });

  it('has by now compiled every shader file', async () => {
    const stillShaders = await pages[0].evaluate(() => window.shaders);
    const compiled = [...stillShaders, ...movingShaders].join('');
    const isUnused = (file) =>
      !compiled.includes(wgslBody(readFileSync(file, 'utf8'), { minify: true }));
    const unused = listFiles('shaders', '.wgsl')
      .filter(isUnused)
      .map((file) => relative(ROOT, file));
    assert.deepEqual(unused, [], 'add a scene that uses them to feature-scenes.js');
  });

  for (const file of listFiles('demo', '.html')) {
    const path = relative(join(ROOT, 'demo'), file);
    it(`draws the demo's ${path} as Chromium does`, () =>
      assertAlike(path, sites, async (site) => {
        const page = await site.open();
        await page.evaluateOnNewDocument(shrinkModels, SIZE);
        await page.goto(`${site.origin}/${path}`);
        await page.waitForSelector('taos-model');
        await page.evaluate(holdStill);
        const url = await page.$eval('taos-model', (element) => element.toDataURL());
        return Screenshot.fromPng(Buffer.from(url.split(',')[1], 'base64'));
      }));
  }
});

describe('Firefox with WebGPU and WebGL off', needsFirefox, () => {
  const site = useSite({
    browser: 'firefox',
    launch: { preferences: { 'dom.webgpu.enabled': false, 'webgl.disabled': true } },
  });

  it('shows the fallback and says why', async () => {
    const page = await site.show(`<taos-model src="models/robot.glb">
      <div slot="fallback" style="height: 100%; background: lime"></div></taos-model>`);
    const code = await page.$eval('taos-model', (element) =>
      element.whenSettled().catch((error) => error.code),
    );
    assert.equal(code, 'webgpu-unavailable');
    assert.deepEqual((await screenshotOf(page, '[slot=fallback]')).at(), [0, 255, 0]);
  });
});
