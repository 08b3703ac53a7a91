import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { pathToFileURL } from 'node:url';
import { listFiles, ROOT } from '../../scripts/paths.mjs';
import { expectBackend } from '../../scripts/watched-page.mjs';
import { needsTestData, screenshotOf, startSite, useSite } from '../support/site.js';
import { shrinkModels } from '../support/shrink-models.js';
import { snippetsOf } from '../support/snippets.js';
import {
  assertRetriesChunk,
  compressedModel,
  install,
  lend,
  pack,
  run,
  writeFiles,
} from './consumer.js';

const scratch = mkdtempSync(join(tmpdir(), 'taos-package-'));
const project = join(scratch, 'project');
const installed = join(project, 'node_modules/taos-model');
const readJson = (path) => JSON.parse(readFileSync(join(installed, path)));
const tool = (name, ...args) => run(project, join(ROOT, 'node_modules/.bin', name), ...args);
const recipes = snippetsOf(join(ROOT, 'docs/hosting.md'));
const recipe = (language, about = '') =>
  recipes.find((each) => each.language === language && each.code.includes(about)).code;
let tarball;

before(() => {
  tarball = pack(join(scratch, 'packed'));
  install(project, tarball);
});
after(() => rmSync(scratch, { recursive: true }));

describe('the package', () => {
  it('passes publint', () => void tool('publint', '--strict', tarball));

  it('has types that resolve', () => void tool('attw', tarball, '--profile', 'esm-only'));

  it('can be imported on a server, where its geometry also works', () => {
    const script = `
      const { TaosModel } = await import('taos-model');
      const { Renderer } = await import('taos-model/engine');
      const { box } = await import('taos-model/geometry');
      const leaked = ['HTMLElement', 'customElements', 'document', 'window'].filter((name) => name in globalThis);
      console.log(typeof TaosModel, typeof Renderer, box().value.indices.length, leaked);`;
    assert.equal(
      run(project, process.execPath, '--input-type=module', '-e', script).trim(),
      'function function 36 []',
    );
  });

  it('type-checks in a strict project with and without React', () => {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'nodenext',
      target: 'es2022',
      jsx: 'react-jsx',
      types: [],
    };
    writeFiles(project, {
      'tsconfig.json': JSON.stringify({ compilerOptions, include: ['*.ts', '*.tsx'] }),
      'plain.ts': `
        import 'taos-model';
        import { Renderer } from 'taos-model/engine';
        import { sphere } from 'taos-model/geometry';
        const element = document.createElement('taos-model');
        element.addEventListener('error', ({ detail }) => detail.code.toUpperCase());
        // @ts-expect-error
        element.exposure = 'bright';
        const shape = sphere();
        if (shape.ok) document.createElement('taos-primitive').geometry = shape.value;
        export const rendererFor = (device: GPUDevice): Renderer => new Renderer(device);`,
    });
    tool('tsc');
    lend(project, ['react', 'react-dom', '@types/react', 'vue']);
    writeFiles(project, {
      'Viewer.tsx': recipe('tsx'),
      'more.tsx': `
        export const good = <taos-model className="a" style={{ width: 1 }} ref={(element) => element?.pause()} />;
        // @ts-expect-error
        export const bad = <taos-light type="laser" />;`,
    });
    tool('tsc');
  });

  it('describes exactly the attributes that each element observes', async () => {
    // Lit looks at this class when it is first asked for an element's attributes.
    globalThis.CSSStyleSheet = class {};
    const classes = await import(pathToFileURL(join(installed, 'dist/taos.js')));
    const { declarations } = readJson(readJson('package.json').customElements).modules[0];
    const { tags } = readJson('dist/html.custom-data.json');
    const { elements } = readJson(readJson('package.json')['web-types']).contributions.html;
    assert.deepEqual(declarations.map(({ name }) => name).sort(), Object.keys(classes).sort());
    declarations.forEach(({ name }, index) => {
      for (const { attributes } of [declarations[index], tags[index], elements[index]]) {
        assert.deepEqual(
          attributes.map((each) => each.name).sort(),
          classes[name].observedAttributes.toSorted(),
        );
      }
    });
  });

  it('has source maps, and a notice for each package in them', () => {
    const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.md'), 'utf8');
    const maps = listFiles(join(installed, 'dist'), '.js').map((file) =>
      JSON.parse(readFileSync(`${file}.map`)),
    );
    const sources = maps.flatMap((map) => map.sources).filter((source) => !source.endsWith('?url'));
    assert.ok(sources.some((source) => source.endsWith('src/elements/taos-model.ts')));
    assert.ok(sources.includes('../../src/formats/panorama/radiance.worker.ts'));
    // three only carries these two decoders, which have notices under their own names.
    const isDecoder = (source) => /three\/examples\/jsm\/libs\/(draco|basis)\//.test(source);
    const packages = sources
      .filter((source) => !isDecoder(source))
      .map((source) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(source)?.[1]);
    for (const name of new Set([
      ...packages.filter(Boolean),
      'Draco',
      'Basis Universal',
      'meshoptimizer',
    ])) {
      assert.ok(notices.includes(`## ${name}\n`), `no notice for ${name}`);
    }
  });
});

describe('a page that uses the package', needsTestData, () => {
  const MODEL = '<taos-model src="/compressed.gltf" camera-controls></taos-model>';
  const folders = { '/project/': project, '/scratch/': scratch };
  const site = useSite({
    folders,
    routes: { '/compressed.gltf': (_, response) => response.end(compressedModel()) },
  });
  let cdn;

  before(async () => {
    cdn = await startSite({
      folders: { '/dist/': join(installed, 'dist') },
      headers: { 'Access-Control-Allow-Origin': '*' },
    });
  });
  after(() => cdn.close());

  /** Checks that the page shows the model, with both decoders at work and no warning. */
  async function assertShows(path, backend = 'webgpu') {
    const earlier = [site, cdn].map(({ requests }) => requests.length);
    const page = await site.open(undefined, { backend });
    await page.setCacheEnabled(false);
    await page.evaluateOnNewDocument(shrinkModels, { width: 64, height: 64 });
    await page.goto(site.origin + path);
    assert.ok((await screenshotOf(page)).coverage > 0.1);
    await expectBackend(page, backend);
    assert.deepEqual(page.logs, []);
    const requested = [site, cdn]
      .flatMap(({ requests }, index) => requests.slice(earlier[index]))
      .join();
    for (const decoder of [/draco[^,]*\.wasm/, /basis[^,]*\.wasm/])
      assert.match(requested, decoder);
    return page;
  }

  function assertMarkupShows(markup, policy, backend) {
    site.routes['/index.html'] = (_, response) => {
      if (policy) response.setHeader('Content-Security-Policy', policy);
      response.end(`<!doctype html>${markup}`);
    };
    return assertShows('/index.html', backend);
  }

  const selfHostedPolicy = () => recipe('http').replace('Content-Security-Policy: ', '');
  const cdnPolicy = () =>
    `${selfHostedPolicy().replace("script-src 'self'", `script-src ${cdn.origin}`)}; connect-src 'self' ${cdn.origin}; worker-src blob: ${cdn.origin}`;

  it('works under a strict policy with Trusted Types, even with a query on the script', async () => {
    const script =
      '<script type="module" src="/project/node_modules/taos-model/dist/taos.js?v=2"></script>';
    const page = await assertMarkupShows(script + MODEL, selfHostedPolicy());
    await page.$eval('taos-model', async (element) => {
      const extras = [
        ['taos-primitive', { type: 'sphere', color: 'red' }],
        ['taos-light', {}],
        ['button', { slot: 'hotspot-a' }],
      ];
      for (const [tag, properties] of extras)
        element.append(Object.assign(document.createElement(tag), properties));
      Object.assign(element, {
        src: '/test-data/corpus/wild/gltfpack-japanese-bridge-garden/scene.glb',
        environmentImage: '/models/sunset.hdr',
        ar: true,
        generateSchema: true,
        sdfResolution: 8,
      });
      await element.toBlob({ width: 16 });
      await element.getSdf();
    });
    assert.deepEqual(page.logs, []);
  });

  it('works with a module script from another origin, under the policy for that', () =>
    assertMarkupShows(
      `<script type="module" src="${cdn.origin}/dist/taos.js"></script>${MODEL}`,
      cdnPolicy(),
    ));

  it('works with a classic script from another origin', () =>
    assertMarkupShows(`<script src="${cdn.origin}/dist/taos.classic.js"></script>${MODEL}`));

  it('works without WebGPU, with a classic script from another origin, under that policy', () =>
    assertMarkupShows(
      `<script src="${cdn.origin}/dist/taos.classic.js"></script>${MODEL}`,
      cdnPolicy(),
      'webgl',
    ));

  const APPS = {
    react: {
      'Viewer.tsx': recipe('tsx'),
      'main.js': `
        import { createElement } from 'react';
        import { createRoot } from 'react-dom/client';
        import Viewer from './Viewer.tsx';
        createRoot(document.querySelector('main')).render(createElement(Viewer, { src: '/compressed.gltf' }));`,
    },
    vue: {
      'Viewer.vue': recipe('vue'),
      'vite.config.js': `import vue from '${import.meta.resolve('@vitejs/plugin-vue')}'; export default { plugins: [vue()] };`,
      'main.js': `
        import { createApp } from 'vue';
        import Viewer from './Viewer.vue';
        createApp(Viewer, { src: '/compressed.gltf' }).mount('main');`,
    },
  };
  for (const [name, files] of Object.entries(APPS)) {
    it(`works in a production build by Vite with ${name}`, async () => {
      const html = '<!doctype html><main></main><script type="module" src="./main.js"></script>';
      writeFiles(join(project, name), { 'index.html': html, ...files });
      lend(join(project, name), ['react', 'react-dom', 'vue']);
      tool('vite', 'build', name, `--base=/project/${name}/dist/`);
      const page = await assertShows(`/project/${name}/dist/`);
      await page.waitForFunction(
        () => document.querySelector('figcaption').textContent === 'Ready',
      );
      // Only a new URL helps in a browser that remembers the failure.
      const asked = await assertRetriesChunk(page);
      assert.ok(asked.includes(`${asked[0]}?retry=1`), String(asked));
      await assertShows(`/project/${name}/dist/`, 'webgl');
    });
  }

  const slow = { skip: !process.env.TAOS_FROM_GIT && 'It builds again: see `npm test -- long`.' };
  it('works when installed from a git URL', slow, () => {
    install(join(scratch, 'from-git'), `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`);
    return assertMarkupShows(
      `<script type="module" src="/scratch/from-git/node_modules/taos-model/dist/taos.js"></script>${MODEL}`,
    );
  });
});
