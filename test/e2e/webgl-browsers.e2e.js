// The demo in browsers that have no WebGPU as they come.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { after, before, describe, it } from 'node:test';
import sharp from 'sharp';
import { findFirefox, findOnPath, launchFirefox } from '../../scripts/browser.mjs';
import { listFiles } from '../../scripts/paths.mjs';
import { startDisplay } from '../support/display.js';
import { shrinkModels } from '../support/shrink-models.js';
import { Screenshot, startSite } from '../support/site.js';
import { openWebKit } from '../support/webkit.js';

const WINDOW = { width: 900, height: 700 };
const PICTURE = { width: 160, height: 160 };
const PAGES = listFiles('demo', '.html');

async function openFirefox(viewport, env) {
  const browser = await launchFirefox({ preferences: {}, env, defaultViewport: viewport });
  return Object.assign(await browser.newPage(), { close: () => browser.close() });
}

const BROWSERS = {
  WebKit: { open: openWebKit, isInstalled: findOnPath('WebKitWebDriver') },
  Firefox: { open: openFirefox, isInstalled: findFirefox() },
};

/** Runs in the page before its own scripts, since WebKit's driver cannot read the console. */
function watchForProblems() {
  const problems = [];
  const contexts = new Set();
  const report = ({ type, detail, message, reason, target }) =>
    problems.push(`${type}: ${detail?.message ?? message ?? reason ?? target.outerHTML}`);
  for (const type of ['error', 'unhandledrejection']) addEventListener(type, report, true);
  console.error = (...parts) => problems.push(parts.join(' '));
  const { useProgram } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.useProgram = function (program) {
    contexts.add(this);
    useProgram.call(this, program);
  };
  window.findProblems = () => [
    ...problems,
    ...[...contexts]
      .map((gl) => gl.getError())
      .filter(Boolean)
      .map((code) => `WebGL error ${code}`),
  ];
}

/** Runs in the page. Resolves to the number of models, none of which then changes by itself. */
async function stopModels() {
  await customElements.whenDefined('taos-model');
  window.models = [...document.querySelectorAll('taos-model')];
  for (const model of window.models) {
    for (const each of [model, ...model.querySelectorAll('taos-asset')]) each.autoplay = false;
    Object.assign(model, { autoRotate: false, interactionPrompt: 'none' });
    model.style.setProperty('--progress-bar-height', '0');
    model.pause();
  }
  return window.models.length;
}

/** Runs in the page. Brings a model to rest in the window, with its canvas shown or hidden. */
async function bringIntoView(index, visibility) {
  const model = window.models[index];
  model.scrollIntoView({ block: 'center', behavior: 'instant' });
  await model.whenSettled();
  model.pause();
  model.jumpCameraToGoal();
  await model.whenSettled();
  for (const { style } of model.shadowRoot.querySelectorAll('canvas'))
    style.visibility = visibility;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const { x, y, width, height } = model.getBoundingClientRect();
  return {
    box: { left: Math.ceil(x), top: Math.ceil(y), width: width - 1, height: height - 1 },
    backend: model.stats.backend,
    theta: model.getCameraOrbit().theta,
  };
}

/** What the window shows of a model, and the model's state. */
async function lookAt(page, index, visibility = '') {
  const state = await page.evaluate(bringIntoView, index, visibility);
  const png = await sharp(await page.screenshot())
    .extract(state.box)
    .toBuffer();
  return { ...state, picture: await Screenshot.fromPng(png) };
}

async function dragRight({ mouse }, { left, top }) {
  await mouse.move(left + 20, top + 20);
  await mouse.down();
  for (const x of [40, 60]) await mouse.move(left + x, top + 20);
  await mouse.up();
}

function withWatchers(file) {
  const script = `<script>(${watchForProblems})(); (${shrinkModels})(${JSON.stringify(PICTURE)})</script>`;
  return [`/${basename(file)}`, readFileSync(file, 'utf8').replace('<head>', `$&${script}`)];
}

for (const [name, { open, isInstalled }] of Object.entries(BROWSERS)) {
  const skip =
    !(isInstalled && findOnPath('Xvfb')) && !process.env.CI && `${name} or Xvfb is not installed`;

  describe(`the demo in ${name}, with its default settings`, { skip }, () => {
    let site, display, page;
    before(async () => {
      site = await startSite({ routes: Object.fromEntries(PAGES.map(withWatchers)) });
      display = await startDisplay();
      page = await open(WINDOW, display.env);
    });
    after(async () => {
      try {
        await page?.close();
      } finally {
        display?.close();
        await site?.close();
      }
    });

    it('keeps its picture when a child is added, and when it is moved', async () => {
      await page.goto(`${site.origin}/cad.html`);
      await page.evaluate(stopModels);
      const { picture } = await lookAt(page, 0);
      assert.ok(picture.coverage > 0.1);
      for (const change of [
        () => window.models[0].append(document.createElement('span')),
        () => window.models[0].parentNode.prepend(window.models[0]),
      ]) {
        await page.evaluate(change);
        assert.ok((await lookAt(page, 0)).picture.distanceTo(picture) < 1);
      }
    });

    for (const path of PAGES.map((file) => basename(file, '.html'))) {
      it(`draws each model of ${path} with WebGL, and turns the first`, async () => {
        await page.goto(`${site.origin}/${path}.html`);
        const count = await page.evaluate(stopModels);
        assert.ok(count > 0);
        let shown;
        // Backwards, to end at the first.
        for (let index = count - 1; index >= 0; index--) {
          const behind = await lookAt(page, index, 'hidden');
          shown = await lookAt(page, index);
          await shown.picture.save(`${name.toLowerCase()}-webgl-${path}-${index}`);
          assert.equal(shown.backend, 'webgl');
          const distance = shown.picture.distanceTo(behind.picture);
          assert.ok(distance > 5, `model ${index} is ${distance} from the page behind it`);
        }

        await dragRight(page, shown.box);
        const turned = await lookAt(page, 0);
        // A walker who drags the scene to the right looks left.
        const way = (await page.evaluate(() => window.models[0].cameraMode)) === 'walk' ? 1 : -1;
        assert.ok(
          way * (turned.theta - shown.theta) > 0.1,
          `from ${shown.theta} to ${turned.theta}`,
        );
        assert.ok(turned.picture.distanceTo(shown.picture) > 2, 'the picture stayed the same');
        assert.deepEqual(await page.evaluate(() => window.findProblems()), []);
      });
    }
  });
}
