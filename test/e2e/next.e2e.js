// The documented recipe in a Next.js production build, rendered on the server.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { ROOT } from '../../scripts/paths.mjs';
import { expectBackend } from '../../scripts/watched-page.mjs';
import { plainPanorama } from '../elements/viewer/fixtures.js';
import { shrinkModels } from '../support/shrink-models.js';
import { needsTestData, screenshotOf, useSite } from '../support/site.js';
import { snippetsOf } from '../support/snippets.js';
import { assertRetriesChunk, compressedModel, pack, run, writeFiles } from './consumer.js';

const recipe = snippetsOf(join(ROOT, 'docs/hosting.md')).find((it) => it.heading === 'Next.js');

const APP = {
  'package.json': '{ "private": true }',
  'next.config.mjs': `export default { turbopack: { root: ${JSON.stringify(ROOT)} } };`,
  'app/Viewer.tsx': recipe.code,
  'app/layout.tsx': `
    export default function Layout({ children }: { children: React.ReactNode }) {
      return <html lang="en"><body>{children}</body></html>;
    }`,
  'app/page.tsx': `
    import Viewer from './Viewer';
    export default function Page() {
      return <><Viewer src="/compressed.gltf" /><Viewer src="/missing.glb" /></>;
    }`,
};

describe('a Next.js production build', needsTestData, () => {
  // Inside the checkout it finds Next and React: Turbopack follows no link out of its root.
  mkdirSync(join(ROOT, 'out'), { recursive: true });
  const project = mkdtempSync(join(ROOT, 'out/next-'));
  const site = useSite({
    folders: { '/_next/static/': join(project, '.next/static') },
    routes: {
      '/app': (_, response) =>
        response.end(readFileSync(join(project, '.next/server/app/index.html'))),
      '/compressed.gltf': (_, response) => response.end(compressedModel()),
      '/sky.hdr': plainPanorama([1, 1, 1]),
    },
  });

  before(() => {
    process.env.NEXT_TELEMETRY_DISABLED = '1';
    writeFiles(project, APP);
    const installed = join(project, 'node_modules/taos-model');
    mkdirSync(installed, { recursive: true });
    run(installed, 'tar', '-xzf', pack(join(project, '.packed')), '--strip-components=1');
  });
  after(() => rmSync(project, { recursive: true }));

  for (const bundler of ['turbopack', 'webpack']) {
    it(`hears load and error, runs its workers and decoders, and draws without WebGPU, with ${bundler}`, async () => {
      const log = run(project, join(ROOT, 'node_modules/.bin/next'), 'build', `--${bundler}`);
      assert.doesNotMatch(log, /taos-model\/dist/);

      const page = await site.open();
      await page.evaluateOnNewDocument(shrinkModels, { width: 64, height: 64 });
      const html = await (await page.goto(`${site.origin}/app`)).text();
      assert.match(html, /<taos-model src="\/compressed.gltf"/);
      const captions = await page.waitForFunction(() => {
        const texts = [...document.querySelectorAll('figcaption')].map((it) => it.textContent);
        return !texts.includes('Loading') && texts;
      });
      const [good, bad] = await captions.jsonValue();
      assert.equal(good, 'Ready');
      assert.match(bad, /missing\.glb/);

      await page.$eval('taos-model', (viewer) => (viewer.environmentImage = '/sky.hdr'));
      assert.ok((await screenshotOf(page)).coverage > 0.1);
      assert.deepEqual(
        page.logs.filter((line) => !/404|missing\.glb/.test(line)),
        [],
      );
      const requested = site.requests.splice(0).join('\n');
      for (const file of [/draco.*\.wasm/, /basis.*\.wasm/, /radiance\.worker/]) {
        assert.match(requested, file);
      }
      await assertRetriesChunk(page);

      const withoutWebGpu = await site.open(undefined, { backend: 'webgl' });
      await withoutWebGpu.evaluateOnNewDocument(shrinkModels, { width: 64, height: 64 });
      await withoutWebGpu.goto(`${site.origin}/app`);
      assert.ok((await screenshotOf(withoutWebGpu)).coverage > 0.1);
      await expectBackend(withoutWebGpu, 'webgl');
      site.requests.length = 0;
    });
  }
});
