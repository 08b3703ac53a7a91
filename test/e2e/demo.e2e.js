import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { describe, it } from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import sharp from 'sharp';
import { listFiles, ROOT, TEST_DATA } from '../../scripts/paths.mjs';
import { withoutWebGl } from '../support/platforms.js';
import { shrinkModels } from '../support/shrink-models.js';
import { needsTestData, Screenshot, screenshotOf, settle, useSite } from '../support/site.js';

const PAGES = listFiles('demo', '.html').map((file) => basename(file));
const VIEWPORT = { width: 900, height: 700 };
const PICTURE = { width: 96, height: 96 };
const AXE = createRequire(import.meta.url).resolve('axe-core/axe.min.js');

const modelFile = (name) => join(ROOT, 'demo/models', name);
const read = (page, property, selector = 'taos-model') =>
  page.$eval(selector, (element, name) => element[name], property);
const text = async (page, selector) => (await read(page, 'textContent', selector)).trim();
const click = (page, label) => page.click(`::-p-aria(${label})`);

/** Puts a value in a field, as a drag or a paste would. */
function fill(page, selector, value) {
  return page.$eval(
    selector,
    (field, value) => {
      field.value = value;
      field.dispatchEvent(new Event('input', { bubbles: true }));
    },
    value,
  );
}

/** Drops files or folders from the disk on the viewer, as the operating system would. */
async function drop(page, files) {
  const { x, y } = await (await page.$('taos-model')).clickablePoint();
  const session = await page.createCDPSession();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x, y, data });
  }
}

function showsNode(page, name) {
  return page.waitForFunction(
    (name) => {
      const viewer = document.querySelector('taos-model');
      return viewer.loaded && !!viewer.model.getNodeByName(name);
    },
    {},
    name,
  );
}

/** Clicks a button, and waits until the file that it gives is in `folder`. */
async function download(page, label, folder) {
  const session = await page.browser().target().createCDPSession();
  await session.send('Browser.setDownloadBehavior', {
    behavior: 'allow',
    downloadPath: folder,
    eventsEnabled: true,
  });
  const saved = new Promise((done) =>
    session.on('Browser.downloadProgress', ({ state }) => state !== 'inProgress' && done()),
  );
  await click(page, label);
  await saved;
}

async function assertChanges(page, action) {
  const before = await screenshotOf(page);
  await action();
  assert.ok((await screenshotOf(page)).distanceTo(before) > 1, 'the picture stayed the same');
}

async function accessibilityFaults(page) {
  await page.addScriptTag({ path: AXE });
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

describe('the demo', () => {
  const site = useSite();

  /** With reduced motion, the pages start paused. Any logged warning or failed request is a problem. */
  async function open(path, { picture = PICTURE, warnings = false } = {}) {
    const page = await site.open(null, VIEWPORT);
    page.on('console', (message) => {
      const level = message.type();
      if (!warnings && (level === 'warn' || level === 'error')) page.problems.push(message.text());
    });
    page.on('request', (request) => {
      const { origin } = new URL(request.url());
      if (![site.origin, 'null'].includes(origin)) page.problems.push(`Fetched from ${origin}`);
    });
    await page.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]);
    await page.evaluateOnNewDocument(shrinkModels, picture);
    await page.goto(`${site.origin}/${path}`);
    await settle(page);
    return page;
  }

  it('shows the robot on the front page, and opens a dropped file', async () => {
    const page = await open('');
    assert.ok((await screenshotOf(page)).coverage > 0.2);
    await assertChanges(page, () => click(page, 'Walk'));
    await drop(page, [modelFile('gearbox.glb')]);
    await showsNode(page, 'Motor');
    await click(page, 'Back to the robot');
    await showsNode(page, 'Head');
  });

  it('draws each example from the source beside it', async () => {
    const page = await open('examples.html');
    await page.$$eval('taos-model', (viewers) => viewers.forEach((viewer) => viewer.pause()));
    await page.$$eval('canvas', (all) =>
      all.forEach((canvas) => (canvas.width = canvas.height = 48)),
    );
    const sections = await page.$$eval('main section', (all) =>
      all.map(({ id, dataset }) => [id, dataset.script]),
    );
    assert.ok(sections.length >= 10);

    for (const [id, script] of sections) {
      const [shown, live] = await page.$eval(`#${id}`, (section) => {
        const parsed = new DOMParser().parseFromString(
          section.querySelector('pre').textContent,
          'text/html',
        );
        const tagsIn = (root) => [...root.querySelectorAll('*')].map(({ localName }) => localName);
        return [tagsIn(parsed.body), tagsIn(section.querySelector('.stage'))];
      });
      assert.deepEqual(live, shown);
      if (script) {
        await page.waitForSelector(`#${id} pre + pre`);
        const source = await readFile(join(ROOT, 'demo', script), 'utf8');
        assert.equal(await text(page, `#${id} pre + pre`), source.trim());
        await page.$eval(`#${id} .stage`, (stage) => stage.scrollIntoView());
        await page.waitForFunction(
          (name) => performance.getEntriesByName(name).length > 1,
          {},
          `${site.origin}/${script}`,
        );
        await page.evaluate((url) => import(url).then(() => {}), `/${script}`);
      }
      const selector = `#${id} .stage > *`;
      await page.$eval(selector, (element) => element.whenSettled?.());
      await page.waitForFunction(
        (selector) => {
          const element = document.querySelector(selector);
          const blank = Object.assign(document.createElement('canvas'), { width: 48, height: 48 });
          return element.toDataURL() !== blank.toDataURL();
        },
        {},
        selector,
      );
      const url = await page.$eval(selector, (element) => element.toDataURL());
      const picture = await Screenshot.fromPng(Buffer.from(url.split(',')[1], 'base64'));
      assert.ok(picture.coverage > 0.02, `${id} is empty`);
    }
  });

  it('has every type of primitive in the gallery', async () => {
    const page = await open('shapes.html', { picture: { width: 40, height: 40 } });
    const reference = await readFile(join(ROOT, 'docs/elements.md'), 'utf8');
    const types = /`box` `cube`[^|]+/.exec(reference)[0].match(/\w+/g);
    const shown = await page.$$eval('taos-primitive', (all) => all.map(({ type }) => type));
    assert.deepEqual(
      shown,
      types.filter((type) => type !== 'cube'),
    );

    await click(page, 'Rings');
    await click(page, 'Edges');
    await settle(page);
    assert.match(await text(page, '#flats pre'), /ring="0.06"\nedges/);
    const draws = await page.$$eval('taos-model', (all) => all.map(({ stats }) => stats.draws));
    assert.ok(draws.every((count) => count > 0));
  });

  it('moves hundreds of lights at night', async () => {
    const page = await open('night.html');
    const positions = () =>
      page.$$eval('#lanterns taos-light', (all) => all.map(({ position }) => position));
    const before = await positions();
    assert.equal(new Set(before).size, 400);
    await assertChanges(page, async () => {
      await click(page, 'Play');
      await page.waitForFunction(() => document.querySelector('taos-model').currentTime > 0.5);
      await click(page, 'Pause');
    });
    assert.ok((await positions()).every((position, i) => position !== before[i]));
    await fill(page, '[name=count]', 50);
    assert.equal((await positions()).length, 50);
  });

  it('configures the chair, and measures it', async () => {
    const page = await open('configurator.html', { picture: { width: 160, height: 160 } });
    const labels = () =>
      page.$$eval('taos-model >>> [part=dimension]', (all) =>
        all
          .filter(({ style }) => !style.visibility)
          .map(({ shadowRoot }) => shadowRoot.textContent),
      );
    const centimetres = (await labels()).map((label) => Math.round(/([\d.]+) cm/.exec(label)[1]));
    assert.deepEqual(centimetres, [77, 83, 78]);

    await click(page, 'Dimensions');
    await click(page, 'Details');
    await settle(page);
    assert.deepEqual([await labels(), await page.$('.pin:not([hidden])')], [[], null]);
    const fabric = async () => (await screenshotOf(page)).at(0.5, 0.4);
    await click(page, 'Terracotta');
    const [red, green] = await fabric();
    assert.ok(red > green * 1.3);
    await click(page, 'Custom');
    await fill(page, '[name=dye]', '#0000cc');
    const dyed = await fabric();
    assert.ok(dyed[2] > dyed[0] * 2);
    await assertChanges(page, () => click(page, 'Chalk'));
    assert.match(await text(page, 'pre'), /color="#0000cc"[^]*name="Walnut"/);
    assert.deepEqual(await accessibilityFaults(page), []);
  });

  it('takes a photograph in the configurator', async (t) => {
    const folder = await mkdtemp(join(tmpdir(), 'taos-demo-'));
    t.after(() => rm(folder, { recursive: true }));
    const page = await open('configurator.html', { picture: { width: 72, height: 60 } });
    await download(page, 'Take a photograph', folder);
    const picture = await Screenshot.fromPng(await readFile(join(folder, 'chair.png')));
    assert.ok(picture.width === 72 && picture.coverage > 0.1);
    assert.equal(await read(page, 'value', 'progress'), 1);
    assert.equal(await read(page, 'quality'), 'fast');
  });

  it('picks, hides and cuts parts on the CAD page', async () => {
    const page = await open('cad.html', { picture: { width: 160, height: 160 } });
    const namesWhere = (property, value) =>
      page.$eval(
        'taos-model',
        ({ model }, property, value) =>
          model.nodes.filter((node) => node[property] === value).map(({ name }) => name),
        property,
        value,
      );

    await click(page, 'Top');
    await assertChanges(page, () => click(page, 'Orthographic'));
    assert.equal(await read(page, 'projection'), 'orthographic');
    // Seen from above, the back right of the base plate is bare.
    const { x, y, width, height } = await (await page.$('taos-model')).boundingBox();
    await assertChanges(page, () => page.mouse.click(x + 0.7 * width, y + 0.38 * height));
    assert.deepEqual(await namesWhere('outlined', true), ['Base plate']);
    assert.equal(await text(page, '[name=selection]'), 'Base plate · Grey paint');
    assert.equal(await text(page, '.tree [aria-pressed=true]'), 'Base plate');

    await assertChanges(page, () => click(page, 'Hide'));
    await click(page, 'Show Motor');
    assert.deepEqual(await namesWhere('visible', false), ['Base plate', 'Motor']);
    await click(page, 'Gear train');
    await click(page, 'Fade');
    assert.deepEqual(await namesWhere('opacity', 0.3), ['Gear train']);
    await click(page, 'Isolate');
    assert.ok((await namesWhere('ghosted', true)).includes('Frame'));
    assert.ok((await namesWhere('ghosted', false)).includes('Middle wheel'));
    await click(page, 'Show all');
    assert.deepEqual(await namesWhere('visible', false), []);

    await assertChanges(page, () => click(page, 'Y'));
    assert.match(await read(page, 'section'), /^0 1 0 0\.11/);
    await click(page, 'Flip Y');
    await click(page, 'Z');
    assert.match(await read(page, 'section'), /^0 -1 0 -0\.11\d*; 0 0 1 /);
    await assertChanges(page, () => fill(page, '[name=explode]', 1));
    assert.deepEqual(await accessibilityFaults(page), []);
  });

  it(
    'opens a STEP file on the CAD page by its button, and a 3MF by a drop',
    needsTestData,
    async () => {
      const page = await open('cad.html');
      const [chooser] = await Promise.all([page.waitForFileChooser(), click(page, 'Open a file')]);
      await chooser.accept([join(TEST_DATA, 'formats/step/as1-oc-214.stp')]);
      await page.waitForSelector('.tree ::-p-text(plate)');
      await click(page, 'Dimensions');
      await page.waitForSelector('taos-model >>> ::-p-text(200 mm)');
      await drop(page, [join(TEST_DATA, 'formats/3mf/box.3mf')]);
      await page.waitForSelector('taos-model >>> ::-p-text(30 mm)');
    },
  );

  it('walks up the stairs of the gallery', async () => {
    const page = await open('interior.html', { picture: { width: 48, height: 48 } });
    await page.$eval('taos-model', (viewer) => {
      Object.assign(viewer, {
        quality: 'fast',
        cameraPosition: '-2.4 1.6 0.5',
        cameraTarget: '-2.4 1 -4',
      });
      viewer.focus();
    });
    await page.keyboard.down('KeyW');
    await page.waitForFunction(
      () => document.querySelector('taos-model').getCameraPosition().y > 2.49,
    );
    await page.keyboard.up('KeyW');
  });

  it('shows every debug view in the inspector, and moves the slice', async () => {
    const page = await open('inspector.html');
    const reference = await readFile(join(ROOT, 'docs/elements.md'), 'utf8');
    const views = /`base-color` `normal`[^|]+/.exec(reference)[0].match(/[\w-]+/g);
    await page.select('[name=resolution]', '32');
    await assertChanges(page, () => fill(page, '[name=slice]', 0.8));
    assert.equal(await read(page, 'sdfSlice'), 'z 0.8');

    const pictures = new Set();
    for (const view of views) {
      await page.click(`[name=view][value=${view}]`);
      await settle(page);
      assert.equal(await read(page, 'debug'), view);
      pictures.add(await page.$eval('taos-model', (viewer) => viewer.toDataURL()));
    }
    assert.equal(pictures.size, views.length);
  });

  describe('playground', () => {
    const source = (page) => read(page, 'value', 'textarea');
    async function rewrite(page, from, to) {
      await fill(page, 'textarea', (await source(page)).replace(from, to));
    }

    it('follows the HTML and the menus, and plays and scrubs clips', async () => {
      const page = await open('playground.html');
      await assertChanges(page, async () => {
        await rewrite(page, '</taos-model>', '<taos-material color="blue"></taos-material>$&');
        await page.waitForSelector('taos-material');
      });
      await assertChanges(page, () => fill(page, '#time', 1));
      await page.select('#clip', 'Walk');
      await assertChanges(page, () => fill(page, '#time', 0.5));
      assert.equal(await read(page, 'currentTime'), 0.5);
      await page.waitForSelector('#seconds::-p-text(0.50 / 1.00 s)');
      await click(page, 'Play');
      await page.waitForFunction(() => document.querySelector('#time').value !== '0.5');
      await click(page, 'Pause');
      assert.equal(await read(page, 'paused'), true);

      await assertChanges(page, () => page.select('#environment', 'Sunset sky'));
      await assertChanges(page, () => page.select('#debug', 'normal'));
      assert.match(
        await source(page),
        /animation-name="Walk"\s+skybox-image="models\/sunset.hdr"\s+debug="normal"[^]*color="blue"/,
      );
      await page.waitForFunction(() => {
        const { triangles } = document.querySelector('taos-model').stats;
        return (
          triangles > 0 &&
          document.querySelector('.figures dd').textContent === triangles.toLocaleString('en')
        );
      });
    });

    it('opens a folder, reports problems, and gives the embed code and a poster', async (t) => {
      const folder = await mkdtemp(join(tmpdir(), 'taos-demo-'));
      t.after(() => rm(folder, { recursive: true }));
      const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);
      await io.write(join(folder, 'gearbox.gltf'), await io.read(modelFile('gearbox.glb')));

      const page = await open('playground.html', { warnings: true });
      await drop(page, [join(ROOT, 'demo/style.css')]);
      await page.waitForSelector('.messages li::-p-text(style.css)');
      await drop(page, [folder]);
      await showsNode(page, 'Motor');
      assert.ok((await source(page)).includes(`src="${basename(folder)}/gearbox.gltf"`));
      assert.equal(await text(page, '.messages'), '');
      await rewrite(page, 'camera-controls', 'exposure="<b>bright</b>"');
      await page.waitForSelector('.messages li::-p-text(<b>bright</b>)');
      await rewrite(page, '<b>bright</b>', '1');
      await page.waitForSelector('.messages li[hidden]');

      await site.browser
        .defaultBrowserContext()
        .overridePermissions(site.origin, ['clipboard-read', 'clipboard-sanitized-write']);
      await click(page, 'Copy embed code');
      await page.waitForSelector('#status::-p-text(Copied)');
      const embed = await page.evaluate(() => navigator.clipboard.readText());
      assert.ok(embed.startsWith('<script type="module" src="dist/taos.js">'));
      assert.ok(embed.endsWith(await source(page)));

      await download(page, 'Download poster', folder);
      const poster = await Screenshot.fromPng(
        await sharp(await readFile(join(folder, 'poster.webp')))
          .flatten()
          .png()
          .toBuffer(),
      );
      assert.equal(poster.width, PICTURE.width);
      assert.ok(poster.coverage > 0.1);
    });
  });

  for (const path of PAGES) {
    it(`fits ${path} on a phone, accessibly, and explains where nothing can draw`, async () => {
      const page = await site.open(null, { width: 360, height: 640, backend: 'webgl' });
      await page.evaluateOnNewDocument(withoutWebGl);
      await page.goto(`${site.origin}/${path}`);
      await page.waitForSelector('.notice::-p-text(cannot draw 3D)');
      await page.waitForSelector('taos-model > [slot=fallback]', { visible: true });
      await page.$$eval('img', (all) =>
        Promise.all(all.map((image) => Object.assign(image, { loading: 'eager' }).decode())),
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

      const links = await page.$$eval('nav a', (all) => all.map((a) => a.getAttribute('href')));
      assert.deepEqual([...links, 'index.html'].sort(), PAGES);
      for (const value of ['light', 'dark']) {
        await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
        assert.deepEqual(await accessibilityFaults(page), [], value);
      }
    });
  }
});
