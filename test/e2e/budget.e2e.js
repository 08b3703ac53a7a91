// Bytes, and draw counts as the benchmark measures them. Times are never asserted.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, beforeEach, describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { CASES } from '../../bench/cases.mjs';
import { inColdBrowser, startBenchServer } from '../../bench/session.mjs';
import { DIST } from '../../scripts/paths.mjs';
import { holdsThree } from '../support/built-files.js';
import { needsTestData, settle, useSite } from '../support/site.js';

const BYTE_BUDGETS = { webgpu: 125_000, webgl: 250_000 };

/** The most draw calls in one moving frame, counted at the WebGPU API, and the scene's triangles. */
const DRAW_BUDGETS = {
  'frame-parts': { draws: 200, triangles: 20_000 * 96 },
  'frame-blended': { draws: 60, triangles: 3375 * 96 },
  'frame-crowd': { draws: 30, triangles: 500 * 4096 },
  'frame-lights': { draws: 30, triangles: 400 * 1024 },
};

describe('the byte budget', needsTestData, () => {
  const site = useSite();
  beforeEach(() => (site.requests.length = 0));

  /** What has been fetched by the time it settles follows from the chunk graph, not from timing. */
  async function filesFor(page, backend) {
    await settle(page);
    const stats = await page.$eval('taos-model', ({ stats }) => ({ ...stats }));
    assert.ok(stats.draws > 0);
    assert.equal(stats.backend, backend);
    assert.deepEqual(page.logs, []);
    const files = site.requests
      .filter((path) => path.startsWith('/dist/'))
      .map((path) => path.slice('/dist/'.length));
    assert.equal(files.some(holdsThree), backend === 'webgl', `three, among ${files}`);
    return files;
  }

  for (const [backend, budget] of Object.entries(BYTE_BUDGETS)) {
    it(`settles on DamagedHelmet with controls and ${backend} after at most ${budget / 1000} kB of gzipped code`, async (test) => {
      const page = await site.show(
        `<taos-model src="/test-data/corpus/khronos/DamagedHelmet/DamagedHelmet.glb"
          camera-controls quality="fast" style="width: 160px; height: 120px"></taos-model>`,
        { backend },
      );
      const files = await filesFor(page, backend);
      const sizes = files.map((file) => [file, gzipSync(readFileSync(join(DIST, file))).length]);
      const bytes = sizes.reduce((sum, [, size]) => sum + size, 0);
      test.diagnostic(`${bytes} bytes: ${sizes.map((pair) => pair.join(' ')).join(', ')}`);
      assert.ok(bytes <= budget, `${bytes} bytes`);
    });
  }

  it('fetches none of three with WebGPU for a classic script, nor for code that both backends share', async () => {
    site.routes['/classic.html'] = `<!doctype html><script src="/dist/taos.classic.js"></script>
      <taos-model src="/models/robot.glb" skybox-image="/models/sunset.hdr" shadow-intensity="1"
        section="0 1 0 0.5" camera-controls ar style="width: 32px; height: 32px">
        <taos-light shadow></taos-light><taos-primitive size="0.2" opacity="0.5" outline></taos-primitive>
      </taos-model>`;
    await filesFor(await site.open('/classic.html'), 'webgpu');
  });
});

describe('the draw budgets', () => {
  let server;
  before(async () => (server = await startBenchServer({ dist: DIST })));
  after(() => server.close());

  async function measure(name, size, work) {
    const benchCase = { ...CASES[name], size };
    const result = await inColdBrowser(
      { server, benchCase, viewer: 'taos', timeoutSeconds: 600 },
      work,
    );
    assert.equal(result.error, undefined);
    assert.deepEqual(result.problems, []);
    return result;
  }

  for (const [name, budget] of Object.entries(DRAW_BUDGETS)) {
    it(`draws ${name} in at most ${budget.draws} calls`, async (test) => {
      const { passes, triangles } = await measure(
        name,
        [96, 96],
        async ({ page, open, result }) => {
          await open();
          const counts = await page.$eval('taos-model', async (element) => {
            const { probe, gpuProbe } = window;
            await probe.loaded();
            await probe.countFrames(0, 1);
            const passes = await gpuProbe.passesPerFrame(() => probe.countFrames(0, 1));
            await probe.freeze();
            return { passes, triangles: element.stats.triangles };
          });
          Object.assign(result, counts);
        },
      );
      const draws = Object.values(passes).reduce((sum, pass) => sum + pass.draws, 0);
      test.diagnostic(`${draws} draws, ${triangles} triangles`);
      assert.ok(draws > 0 && draws <= budget.draws, `${draws} draws`);
      assert.ok(triangles > budget.triangles / 2, `only ${triangles} triangles`);
    });
  }
});
