import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { writeContactSheet } from '../../scripts/contact-sheet.mjs';
import { hasTestData, ROOT, TEST_DATA } from '../../scripts/paths.mjs';
import { needsTestData, useSite } from '../support/site.js';

const SIZE = 64;
const TILES_PER_SHEET = 96;
/** Its alpha cutoff is above 1, which by the specification hides everything. */
const INVISIBLE = 'generator/Material_AlphaMask/Material_AlphaMask_03.gltf';
const models = hasTestData ? JSON.parse(readFileSync(join(TEST_DATA, 'corpus/index.json'))) : [];

/** Runs in the page. */
async function show(src) {
  const element = document.querySelector('taos-model');
  const warnings = [];
  const listening = new AbortController();
  element.addEventListener('warning', ({ detail }) => warnings.push(detail), listening);
  element.src = src;
  try {
    // A one-sided sheet may face away from the first camera.
    for (const orbit of ['20deg 75deg auto', '200deg 105deg auto']) {
      element.cameraOrbit = orbit;
      element.jumpCameraToGoal();
      const bitmap = await createImageBitmap(await element.toBlob());
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', {
        willReadFrequently: true,
      });
      context.drawImage(bitmap, 0, 0);
      const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
      const drawn = data.filter((value, i) => i % 4 === 3 && value > 0).length;
      if (drawn > 0) return { drawn, warnings, url: element.toDataURL() };
    }
    return { drawn: 0, warnings };
  } catch ({ code, message }) {
    return { code, message };
  } finally {
    listening.abort();
  }
}

describe('the corpus, from the built bundle', needsTestData, () => {
  const site = useSite();
  const tiles = [];
  let page;

  before(async () => {
    const style = `width: ${SIZE}px; height: ${SIZE}px`;
    page = site.keep(await site.show(`<taos-model quality="fast" style="${style}"></taos-model>`));
  });

  after(async () => {
    for (let sheet = 1; tiles.length > 0; sheet++) {
      const file = join(ROOT, `out/pictures/corpus-${sheet}.png`);
      await writeContactSheet(file, tiles.splice(0, TILES_PER_SHEET), {
        columns: 12,
        size: 2 * SIZE,
      });
    }
  });

  it('is there', () => assert.ok(models.length > 0));

  for (const { path, mustRefuse } of models) {
    const src = `/test-data/corpus/${path}`;
    if (mustRefuse) {
      it(`refuses ${path} as ${mustRefuse}`, async () => {
        assert.equal((await page.evaluate(show, src)).code, mustRefuse);
      });
      continue;
    }
    it(`draws ${path}`, async (test) => {
      const { message, drawn, warnings, url } = await page.evaluate(show, src);
      assert.equal(message, undefined);
      for (const warning of warnings) test.diagnostic(warning.message);
      if (url)
        tiles.push({
          image: Buffer.from(url.split(',')[1], 'base64'),
          label: basename(path).slice(-26),
        });
      assert.ok(path === INVISIBLE ? drawn === 0 : drawn >= 10, `${drawn} pixels were drawn`);
      assert.deepEqual(
        warnings.map(({ code }) => code).filter((code) => code !== 'repaired'),
        path === INVISIBLE ? ['left-out'] : [],
      );
    });
  }
});
