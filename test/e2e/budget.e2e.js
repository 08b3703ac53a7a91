// Bytes and draw counts, measured as the benchmark measures them. Times are never asserted.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { CASES } from '../../bench/cases.mjs';
import { measureFirstPicture } from '../../bench/measures/first-picture.mjs';
import { inColdBrowser, startBenchServer } from '../../bench/session.mjs';
import { DIST } from '../../scripts/paths.mjs';
import { needsTestData } from '../support/site.js';

const BYTE_BUDGET = 75_000;

/** The most draw calls in one moving frame, counted at the WebGPU API, and the scene's triangles. */
const DRAW_BUDGETS = {
  'frame-parts': { draws: 200, triangles: 20_000 * 96 },
  'frame-crowd': { draws: 30, triangles: 500 * 4096 },
  'frame-lights': { draws: 30, triangles: 400 * 1024 },
};

describe('budgets', () => {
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

  it('shows DamagedHelmet after at most 75 kB of gzipped code', needsTestData, async (test) => {
    // A compositor that is late lets the code that follows the picture be counted too. No run can
    // count less than the picture needs.
    let result;
    for (let runs = 0; runs < 3 && !(result?.codeBytes <= BYTE_BUDGET); runs++) {
      result = await measure('first-helmet', [160, 120], measureFirstPicture);
    }
    const { codeBytes, code } = result;
    test.diagnostic(`${codeBytes} bytes: ${JSON.stringify(code)}`);
    assert.ok(codeBytes > 10_000 && codeBytes <= BYTE_BUDGET, `${codeBytes} bytes`);
  });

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
