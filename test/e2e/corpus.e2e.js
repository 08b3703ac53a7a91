import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { buildSync } from 'esbuild';
import sharp from 'sharp';
import { writeContactSheet } from '../../scripts/contact-sheet.mjs';
import { hasTestData, ROOT, TEST_DATA } from '../../scripts/paths.mjs';
import { Outline } from '../formats/outlines/outline.js';
import { needsTestData, useSite } from '../support/site.js';

const SIZE = 96;
/** WebGL is sampled as three is, at twice the size: its own 4 samples scatter slivers into dots. */
const BACKENDS = [{ backend: 'webgpu' }, { backend: 'webgl', deviceScaleFactor: 2 }];
const TILES_PER_SHEET = 96;
/** From opposite sides, since a one-sided sheet faces away from one of them. */
const ORBITS = ['20deg 75deg auto', '200deg 105deg auto'];
/**
 * The share of an outline that may lie over a pixel from the other. Cut-outs and parts thinner than
 * a pixel need it, as the two renderers filter and sample them differently.
 */
const MOST_ASTRAY = 0.01;
/** How much lighter or darker WebGL may draw any model, and the corpus on average, out of 255. */
const MOST_LIGHTER = { model: 16, average: 3 };
/** All of them would double this suite's time, so `npm test -- long` does that. */
const EVERY_NTH_UNDER_WEBGL = process.env.TAOS_WHOLE_CORPUS ? 1 : 6;
const models = hasTestData ? JSON.parse(readFileSync(join(TEST_DATA, 'corpus/index.json'))) : [];

/** Runs in the page. */
async function show(src, orbits, size) {
  const element = document.querySelector('taos-model');
  const warnings = [];
  const listening = new AbortController();
  element.addEventListener('warning', ({ detail }) => warnings.push(detail), listening);
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  context.globalCompositeOperation = 'copy';
  element.src = src;
  try {
    const views = [];
    const pictures = [];
    for (const orbit of orbits) {
      element.cameraOrbit = orbit;
      element.jumpCameraToGoal();
      await element.whenSettled();
      const image = Object.assign(new Image(), { src: element.toDataURL() });
      await image.decode();
      context.drawImage(image, 0, 0, size, size);
      pictures.push(canvas.toDataURL());
      views.push({
        orbit: { ...element.getCameraOrbit() },
        target: { ...element.getCameraTarget() },
        fieldOfView: element.getFieldOfView(),
      });
    }
    return { views, pictures, warnings, backend: element.stats.backend };
  } catch ({ code, message }) {
    return { code, message };
  } finally {
    listening.abort();
  }
}

/** Runs in the page. */
async function showInThree(...args) {
  return (await import('/three.js')).drawWithThree(...args);
}

const outlinesOf = (pictures) => Promise.all(pictures.map(Outline.fromDataUrl));

/** The view in which two lists of outlines agree least, and the share that lies apart in it. */
function worstView(ours, theirs) {
  const views = ours.map((our, view) => {
    const their = theirs[view];
    const astray = our.pixelsBeyond(their) + their.pixelsBeyond(our);
    return { view, area: our.area, share: astray / Math.max(our.area, their.area, 1) };
  });
  return views.sort((a, b) => b.share - a.share || b.area - a.area)[0];
}

/** The mean level of what a model covers in all views, weighted by alpha. */
async function brightnessOf(outlines) {
  let levels = 0;
  let weight = 0;
  for (const { png, alphas } of outlines) {
    const colors = await sharp(png).removeAlpha().raw().toBuffer();
    for (let at = 0; at < colors.length; at++) {
      const alpha = alphas[Math.floor(at / 3)];
      levels += alpha * colors[at];
      weight += alpha;
    }
  }
  return levels / Math.max(weight, 1);
}

const codesOf = (warnings) => warnings.map(({ code }) => code);

describe('the corpus, from the built bundle', needsTestData, () => {
  const entryPoints = [join(ROOT, 'test/formats/outlines/three-page.js')];
  const [three] = buildSync({ entryPoints, bundle: true, format: 'esm', write: false }).outputFiles;
  // A browser for each backend, since only one tab of a browser is in front.
  const sites = BACKENDS.map(() =>
    useSite({
      routes: { '/three.js': three.text },
      folders: { '/three-libs/': join(ROOT, 'node_modules/three/examples/jsm/libs') },
    }),
  );
  const tiles = [];
  const pages = [];
  const differences = [];
  const showInEach = (src, count = pages.length) =>
    Promise.all(pages.slice(0, count).map((page) => page.evaluate(show, src, ORBITS, SIZE)));

  before(async () => {
    const style = `width: ${SIZE}px; height: ${SIZE}px`;
    const markup = `<taos-model quality="fast" style="${style}"></taos-model>`;
    for (const [index, site] of sites.entries()) {
      pages.push(site.keep(await site.show(markup, BACKENDS[index])));
    }
  });

  after(async () => {
    for (let sheet = 1; tiles.length > 0; sheet++) {
      const file = join(ROOT, `out/pictures/corpus-${sheet}.png`);
      await writeContactSheet(file, tiles.splice(0, TILES_PER_SHEET), {
        columns: 12,
        size: 128,
      });
    }
  });

  it('is there', () => assert.ok(models.length > 0));

  for (const [place, { path, mustRefuse }] of models.entries()) {
    const both = place % EVERY_NTH_UNDER_WEBGL === 0;
    const src = `/test-data/corpus/${path}`;
    if (mustRefuse) {
      it(`refuses ${path} as ${mustRefuse}`, async () => {
        for (const { code } of await showInEach(src)) assert.equal(code, mustRefuse);
      });
      continue;
    }
    it(`draws ${path} with the outline that three gives it${both ? ', on both backends' : ''}`, async (test) => {
      const shown = await showInEach(src, both ? 2 : 1);
      const [{ views, warnings }] = shown;
      for (const [index, each] of shown.entries()) {
        assert.equal(each.message, undefined);
        assert.equal(each.backend, BACKENDS[index].backend);
        assert.deepEqual(each.views, views, 'the framing differs');
        for (const { message } of each.warnings) test.diagnostic(`${each.backend}: ${message}`);
        each.outlines = await outlinesOf(each.pictures);
      }
      const drawing = pages[0].evaluate(showInThree, src, views, SIZE);

      // Three cannot read a file that has lost bytes, so there is nothing to compare with.
      if (warnings.some((warning) => /line endings/.test(warning.message))) {
        await assert.rejects(drawing, /outside the bounds/);
        for (const { outlines, warnings } of shown) {
          for (const { area } of outlines) assert.ok(area > SIZE ** 2 / 100, `${area} pixels`);
          assert.deepEqual(codesOf(warnings), ['repaired']);
        }
        return;
      }

      const theirs = await outlinesOf(await drawing);
      const worst = shown.map(({ outlines }) => worstView(outlines, theirs));
      const { view } = worst.reduce((a, b) => (b.share > a.share ? b : a));
      tiles.push(
        { image: shown[0].outlines[view].png, label: basename(path).slice(-26) },
        ...shown.slice(1).map(({ outlines }) => ({ image: outlines[view].png, label: 'WebGL' })),
        { image: theirs[view].png, label: 'three' },
      );

      // Two empty pictures agree, but only a file that hides everything may give them.
      const isBlank = theirs.every(({ area }) => area === 0);
      for (const [index, { backend, warnings }] of shown.entries()) {
        const { share } = worst[index];
        const verdict = `${backend}: ${(100 * share).toFixed(2)}% of the outlines lie apart`;
        if (share > 0) test.diagnostic(verdict);
        assert.ok(share <= MOST_ASTRAY, verdict);
        assert.deepEqual(
          codesOf(warnings).filter((code) => code !== 'repaired'),
          isBlank ? ['left-out'] : [],
        );
      }

      if (!both) return;
      const [webgpu, webgl] = await Promise.all(shown.map((each) => brightnessOf(each.outlines)));
      differences.push(webgl - webgpu);
      assert.ok(
        Math.abs(webgl - webgpu) <= MOST_LIGHTER.model,
        `WebGL is ${webgl - webgpu} lighter`,
      );
    });
  }

  it('is as bright under WebGL as under WebGPU', (test) => {
    const average = differences.reduce((sum, each) => sum + each, 0) / differences.length;
    const [low, mean, high] = [Math.min(...differences), average, Math.max(...differences)].map(
      (each) => each.toFixed(1),
    );
    test.diagnostic(`WebGL is from ${low} to ${high} levels lighter, and ${mean} on average`);
    assert.ok(Math.abs(average) <= MOST_LIGHTER.average);
  });
});
