// STEP, IGES and 3MF in their workers, from the built bundle, under the policies that the docs give.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { ROOT } from '../../scripts/paths.mjs';
import { sheetPackage } from '../support/3mf-writer.js';
import { assertNear } from '../support/model-data.js';
import { screenshotOf, startSite, useSite } from '../support/site.js';
import { stepOf } from '../support/step-writer.js';

const [, POLICY] = /^Content-Security-Policy: (.*)/m.exec(
  readFileSync(join(ROOT, 'docs/hosting.md'), 'utf8'),
);
const bricks = (count) =>
  stepOf((step) => {
    const solids = Array.from({ length: count }, () => step.box([10, 20, 30]).solid);
    for (const solid of solids) step.paint(solid, 'red');
    step.product('Bricks', solids);
  });

/** Runs in the page, and gives the model's size in millimetres. */
async function measure(src) {
  await customElements.whenDefined('taos-model');
  const element = document.querySelector('taos-model');
  await element.load(src);
  const { x, y, z } = element.getDimensions();
  return [x, y, z].map((length) => length * 1000);
}

/** Runs in the page. Says which came first to the busy worker: its end, or its answer. */
async function cancelWhileTessellating(src) {
  await customElements.whenDefined('taos-model');
  const element = document.querySelector('taos-model');
  const { postMessage, terminate } = Worker.prototype;
  return new Promise((resolve) => {
    Worker.prototype.postMessage = function (message, transfer) {
      postMessage.call(this, message, transfer);
      if (message.request.kind !== 'body') return;
      Worker.prototype.postMessage = postMessage;
      this.addEventListener('message', () => resolve('answered'));
      this.terminate = () => {
        terminate.call(this);
        resolve('ended');
      };
      element.src = null;
    };
    element.src = src;
  });
}

describe('CAD and 3MF files', () => {
  const headers = {};
  const site = useSite({
    headers,
    routes: {
      '/brick.stp': bricks(1),
      '/many.stp': bricks(500),
      '/sheet.3mf': Buffer.from(sheetPackage(100)),
    },
    folders: { '/samples/': join(ROOT, 'node_modules/occt-import-js/test/testfiles') },
  });
  let cdn;
  before(async () => (cdn = await startSite({ headers: { 'Access-Control-Allow-Origin': '*' } })));
  after(() => cdn.close());

  function open(policy, origin = '') {
    headers['Content-Security-Policy'] = policy;
    site.routes['/page.html'] =
      `<!doctype html><script type="module" src="${origin}/dist/taos.js"></script><taos-model quality="fast"></taos-model>`;
    return site.open('/page.html');
  }

  it('are read in workers and drawn', async () => {
    const page = await open(POLICY);
    assertNear(await page.evaluate(measure, '/sheet.3mf'), [37100, 2000, 29300], 1);
    assert.ok(site.requests.some((path) => /3mf\.worker/.test(path)));
    assert.ok(!site.requests.some((path) => /occt/.test(path)));
    const iges = '/samples/cube-10x10mm/Cube 10x10.igs';
    assertNear(await page.evaluate(measure, iges), [10, 10, 10], 1e-3);
    assertNear(await page.evaluate(measure, '/brick.stp'), [10, 30, 20], 1e-3);
    const [red, green] = (await screenshotOf(page)).at();
    assert.ok(red > 150 && green < 90, `${red}, ${green}`);
    assert.equal(site.requests.filter((path) => /occt.*wasm/.test(path)).length, 1);
  });

  it('end their workers when they are cancelled, with the bundle on another origin', async () => {
    const policy = POLICY.replace("script-src 'self'", `$& ${cdn.origin}`);
    const page = await open(
      `${policy}; connect-src 'self' ${cdn.origin}; worker-src blob: ${cdn.origin}`,
      cdn.origin,
    );
    assert.equal(await page.evaluate(cancelWhileTessellating, '/many.stp'), 'ended');
    assertNear(await page.evaluate(measure, '/brick.stp'), [10, 30, 20], 1e-3);
  });
});
