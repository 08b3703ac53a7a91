// Real USD files in the element, on both backends. With TAOS_WHOLE_CORPUS it takes all of them.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { writeContactSheet } from '../../scripts/contact-sheet.mjs';
import { ROOT } from '../../scripts/paths.mjs';
import { Outline } from '../formats/outlines/outline.js';
import { assertNear } from '../support/model-data.js';
import { needsTestData, useSite } from '../support/site.js';

const SIZE = 128;
const BACKENDS = ['webgpu', 'webgl'];
/** A package with a skin, and layers that are fetched for a worker. */
const SAMPLE = /CesiumMan|Teapot\.usd$/;
/** Of the model's size. */
const TOLERANCE = 1e-3;

const recorded = JSON.parse(
  await readFile(join(ROOT, 'test/formats/usd/recorded/real-files.json')),
);
const paths = Object.keys(recorded).filter(
  (path) => process.env.TAOS_WHOLE_CORPUS || SAMPLE.test(path),
);

/** Runs in the page. Gives the meshes' bounds, the nodes that a grid of rays meets, and pictures. */
async function inspect(element, src, seconds) {
  const picture = async () => (await element.whenSettled(), element.toDataURL());
  const picks = () => {
    const { left, top, width } = element.getBoundingClientRect();
    const steps = Array.from({ length: 16 }, (_, at) => ((at + 0.5) / 16) * width);
    const nodes = steps.flatMap((x) => steps.map((y) => element.nodeFromPoint(left + x, top + y)));
    return [...new Set(nodes)].filter(Boolean);
  };
  await element.load(src);
  element.jumpCameraToGoal();
  if (seconds > 0) element.currentTime = seconds;
  const whole = await picture();
  const boxes = element.model.nodes.map(({ bounds }) => bounds).filter(Boolean);
  const bounds = ['min', 'max'].flatMap((end) =>
    [0, 1, 2].map((axis) => Math[end](...boxes.map((box) => box[end][axis]))),
  );
  const picked = picks();
  for (const node of picked) node.visible = false;
  return {
    backend: element.stats.backend,
    bounds,
    whole,
    picked: picked.map(({ name }) => name),
    stillPicked: picks().filter((node) => picked.includes(node)).length,
    rest: await picture(),
  };
}

describe('the code for a package', needsTestData, () => {
  const site = useSite();

  for (const [path, last] of [
    ['usd/cube.usdz', /read-stage-/],
    ['3mf/box.3mf', /read-3mf-/],
  ]) {
    it(`is all asked for before the zip's reader has come: ${path}`, async () => {
      const page = await site.show('<taos-model></taos-model>');
      await page.setRequestInterception(true);
      page.on('request', (request) => /read-zip-/.test(request.url()) || request.continue());
      const asked = page.waitForRequest((request) => last.test(request.url()));
      await page.$eval(
        'taos-model',
        (element, src) => element.setAttribute('src', src),
        `/test-data/formats/${path}`,
      );
      assert.match((await asked).url(), last);
    });
  }
});

describe('real USD files', needsTestData, () => {
  const site = useSite();
  const tiles = [];
  let page;
  before(async () => {
    const view = `quality="fast" camera-orbit="20deg 60deg auto" style="width: ${SIZE}px; height: ${SIZE}px"`;
    const tag = (name) => `<taos-model backend="${name}" ${view}></taos-model>`;
    page = site.keep(await site.show(BACKENDS.map(tag).join('')));
  });

  after(() =>
    writeContactSheet(join(ROOT, 'out/pictures/usd.png'), tiles, { columns: 8, size: SIZE }),
  );

  for (const path of paths) {
    it(`draws ${path} where OpenUSD has it, in parts that can be picked and hidden`, async () => {
      const { seconds, meshes } = recorded[path].at(-1);
      const boxes = Object.values(meshes).map(({ bounds }) => bounds);
      const bounds = boxes[0].map((_, at) =>
        Math[at < 3 ? 'min' : 'max'](...boxes.map((box) => box[at])),
      );
      const outlines = [];
      for (const backend of BACKENDS) {
        const src = `/test-data/formats/${path}`;
        const shown = await page.$eval(`[backend=${backend}]`, inspect, src, seconds);
        const outline = await Outline.fromDataUrl(shown.whole);
        outlines.push(outline);
        tiles.push({ image: outline.png, label: `${backend} ${basename(path)}` });
        assert.equal(shown.backend, backend);
        assertNear(shown.bounds, bounds, TOLERANCE * Math.max(...bounds.map(Math.abs)));
        assert.ok(outline.area > 0.02 * SIZE ** 2, `it covers ${outline.area} pixels`);
        assert.ok(shown.picked.length > 0);
        for (const name of shown.picked) assert.ok(name in meshes, `${name} is no mesh`);
        assert.equal(shown.stillPicked, 0);
        assert.ok((await Outline.fromDataUrl(shown.rest)).area < outline.area);
      }
      const [first, second] = outlines;
      assert.equal(first.pixelsBeyond(second) + second.pixelsBeyond(first), 0);
    });
  }
});
