// quality="best" through the element. test/render/tracing/photograph.browser.js holds it to formulas.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import sharp from 'sharp';
import { DIST } from '../../scripts/paths.mjs';
import { Screenshot, screenshotOf, settle, useSite } from '../support/site.js';

const markup = (quality) =>
  `<taos-model quality="${quality}" shadow-intensity="1" camera-orbit="0deg 70deg 3m" field-of-view="30deg"
    max-camera-orbit="auto auto 9m" style="width: 48px; height: 48px; background: white">
    <taos-primitive type="sphere" color="#c33" roughness="0.5"></taos-primitive>
  </taos-model>`;

/** Runs in the page. Sets properties, and gives the progress that is reported until it settles. */
async function progressAfter(properties) {
  const element = document.querySelector('taos-model');
  const heard = [];
  const hear = ({ detail }) => heard.push(detail.progress);
  element.addEventListener('trace-progress', hear);
  Object.assign(element, properties);
  await element.whenSettled();
  element.removeEventListener('trace-progress', hear);
  return heard;
}

/** Runs in the page. */
async function blobBytes(options) {
  const blob = await document.querySelector('taos-model').toBlob(options);
  return [...new Uint8Array(await blob.arrayBuffer())];
}

describe('quality="best"', () => {
  const site = useSite();
  let page;
  const hasFetchedIt = () =>
    site.requests
      .filter((path) => /^\/dist\/.*\.js$/.test(path))
      .some((path) => readFileSync(join(DIST, path.slice(6)), 'utf8').includes('showPhotograph'));

  it('is left out under WebGL, with a warning', async () => {
    const page = await site.show(markup('best'), { backend: 'webgl' });
    assert.ok((await screenshotOf(page)).coverage > 0.2);
    assert.match(page.logs.join(), /WebGL backend draws without path tracing/);
    assert.ok(!hasFetchedIt());
  });

  describe('under WebGPU', () => {
    let traced;
    before(async () => (page = site.keep(await site.show(markup('auto')))));

    it('is fetched only when asked for, and reports its way to a picture like the last', async () => {
      const rasterised = await screenshotOf(page);
      assert.ok(!hasFetchedIt());
      const progress = await page.evaluate(progressAfter, { quality: 'best' });
      assert.ok(hasFetchedIt());
      assert.deepEqual([progress[0], progress.at(-1)], [0, 1]);
      assert.ok(progress.length > 3 && progress.every((it, i) => i === 0 || it > progress[i - 1]));
      traced = await screenshotOf(page);
      const distance = traced.distanceTo(rasterised);
      assert.ok(distance > 0 && distance < 8, `${distance}`);
      assert.deepEqual(page.logs, []);
    });

    it('frees its film, and draws no more, once it has settled', async () => {
      const stats = () => page.$eval('taos-model', ({ stats }) => ({ ...stats }));
      const { framesDrawn, gpuBytes } = await stats();
      await settle(page);
      assert.equal((await stats()).framesDrawn, framesDrawn);
      const whileTracing = await page.$eval('taos-model', (element) => {
        element.exposure = 1.001;
        return new Promise((resolve) =>
          element.addEventListener('trace-progress', ({ detail }) => {
            if (detail.progress > 0) resolve(element.stats.gpuBytes);
          }),
        );
      });
      assert.ok(whileTracing >= gpuBytes + 48 * 48 * 96, `${whileTracing}, ${gpuBytes}`);
      await settle(page);
    });

    it('blurs by f-stop what is not at the focus, which is the target by default', async () => {
      await page.evaluate(progressAfter, { cameraOrbit: '0deg 70deg 3m', fStop: 0.1 });
      const onTarget = (await screenshotOf(page)).distanceTo(traced);
      await page.evaluate(progressAfter, { focusDistance: '100cm' });
      const near = (await screenshotOf(page)).distanceTo(traced);
      assert.ok(near > 10 && near > 3 * onTarget, `${near}, ${onTarget}`);
      await page.evaluate(progressAfter, { fStop: 0 });
    });

    it("keeps the ground's shadow in a blob's alpha", async () => {
      const png = Buffer.from(await page.evaluate(blobBytes, { width: 40 }));
      const data = await sharp(png).raw().toBuffer();
      const at = (x, y) => [...data.subarray(4 * (40 * y + x), 4 * (40 * y + x + 1))];
      assert.equal(at(1, 1)[3], 0);
      assert.equal(at(20, 20)[3], 255);
      const [red, , , alpha] = at(20, 34);
      assert.ok(red === 0 && alpha > 10 && alpha < 200, `${at(20, 34)}`);
    });

    it('leaves no seam between the tiles of a large blob', async () => {
      // The seam runs down the middle of the ball.
      const png = Buffer.from(await page.evaluate(blobBytes, { width: 4100, height: 12 }));
      const picture = await Screenshot.fromPng(png);
      const redAt = (column) => picture.at((column + 0.5) / 4100, 0.5)[0];
      const step = (column) => Math.abs(redAt(column) - redAt(column - 1));
      assert.ok(redAt(2050) > 140 && redAt(2040) === 128, `${redAt(2050)}, ${redAt(2040)}`);
      assert.ok(step(2050) <= Math.max(step(2049), step(2051)) + 4);
    });
  });
});
