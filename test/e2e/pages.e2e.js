// <taos-model> from the built bundle: the network, the script's arrival, other devices, and leaks.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, it } from 'node:test';
import { blocks } from '../elements/viewer/fixtures.js';
import { MODEL_ROUTES, useSharedPage } from '../elements/viewer/shared-page.js';
import { lazyFileWith } from '../support/built-files.js';
import { withoutWebGl } from '../support/platforms.js';
import { screenshotOf, useSite } from '../support/site.js';
import { ANDROID, IPHONE } from '../support/user-agents.js';
import { recordWebGl } from '../support/webgl.js';

const SMALL = 'quality="fast" style="width:64px; height:64px"';
const POSTER =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><rect width="2" height="1" fill="#0f0"/></svg>';

/** What scripts hold, without compiled code and the browser's own records, which grow with use. */
async function scriptHeapBytes(devtools) {
  let text = '';
  const collect = ({ chunk }) => (text += chunk);
  devtools.on('HeapProfiler.addHeapSnapshotChunk', collect);
  await devtools.send('HeapProfiler.takeHeapSnapshot');
  devtools.off('HeapProfiler.addHeapSnapshotChunk', collect);
  const { nodes, snapshot } = JSON.parse(text);
  const { node_fields: fields, node_types: types } = snapshot.meta;
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length) {
    const type = types[0][nodes[at + fields.indexOf('type')]];
    if (type !== 'code' && type !== 'native') bytes += nodes[at + fields.indexOf('self_size')];
  }
  return bytes;
}

describe('<taos-model> on a server', () => {
  const site = useSite({ routes: { ...MODEL_ROUTES } });
  const shared = useSharedPage(site, `<script>(${recordWebGl})()</script>`);

  const show = (markup) =>
    shared.page.evaluate((html) => {
      document.body.innerHTML = html;
      window.viewer = document.querySelector('taos-model');
    }, markup);
  const settle = () => shared.page.evaluate(() => window.viewer.whenSettled());

  /** A download that never ends. Resolves, when it has begun, to `{ closed }`. */
  function stalled(path) {
    return new Promise((resolve) => {
      site.routes[path] = (_, response) => {
        response.write('glTF');
        resolve({ closed: once(response, 'close') });
      };
    });
  }

  it('aborts a download when src changes or the element leaves', async () => {
    for (const [index, leave] of [
      () => (window.viewer.src = '/cube.gltf'),
      () => window.viewer.remove(),
    ].entries()) {
      const download = stalled(`/slow-${index}.glb`);
      await show(`<taos-model src="/slow-${index}.glb" ${SMALL}></taos-model>`);
      const { closed } = await download;
      await shared.page.evaluate(leave);
      await closed;
    }
  });

  it('downloads a URL once for all elements, and keeps as many as modelCacheSize', async () => {
    const downloads = () => site.requests.filter((path) => path === '/tower.gltf').length;
    const element = `<taos-model src="/tower.gltf" ${SMALL}></taos-model>`;
    for (const markup of [element + element, element]) {
      await show(markup);
      await settle();
    }
    assert.equal(downloads(), 1);
    await shared.page.evaluate(async () => {
      const { viewer } = window;
      viewer.src = null;
      await viewer.whenSettled();
      viewer.constructor.modelCacheSize = 0;
      viewer.constructor.modelCacheSize = 5;
      viewer.src = '/tower.gltf';
    });
    await settle();
    assert.equal(downloads(), 2);
  });

  it('sends the headers of requestInit', async () => {
    site.routes['/private.gltf'] = ({ headers }, response) =>
      headers.authorization === 'Bearer key'
        ? response.end(blocks())
        : response.writeHead(403).end();
    await show(`<taos-model ${SMALL}></taos-model>`);
    const outcomes = await shared.page.evaluate(async () => {
      const attempt = (authorization) => {
        Object.assign(window.viewer, {
          requestInit: { headers: new Headers({ authorization }) },
          src: null,
        });
        return window.viewer.load('/private.gltf').then(
          () => 'shown',
          ({ code }) => code,
        );
      };
      return [await attempt('Bearer key'), await attempt('Bearer other')];
    });
    assert.deepEqual(outcomes, ['shown', 'network']);
  });

  it('lets the signal of requestInit abort only its own element’s load', async () => {
    const responses = [];
    site.routes['/held.gltf'] = (_, response) => {
      response.setHeader('Cache-Control', 'no-store');
      response.setHeader('Content-Length', 1 + blocks().length);
      response.write(' ');
      responses.push(response);
    };
    await show(`<taos-model ${SMALL}></taos-model>`.repeat(2));
    await shared.page.evaluate(async () => {
      window.stoppers = [new AbortController(), new AbortController()];
      const viewers = [...document.querySelectorAll('taos-model')];
      const begun = viewers.map(
        (viewer) =>
          new Promise((resolve) =>
            viewer.addEventListener(
              'progress',
              ({ detail }) => detail.totalProgress > 0 && resolve(),
            ),
          ),
      );
      window.outcomes = viewers.map((viewer, i) => {
        viewer.requestInit = { signal: window.stoppers[i].signal };
        return viewer.load('/held.gltf').then(
          () => 'shown',
          ({ code }) => code,
        );
      });
      await Promise.all(begun);
      window.stoppers[0].abort();
    });
    for (const response of responses) response.end(blocks());
    const outcomes = await shared.page.evaluate(() => Promise.all(window.outcomes));
    assert.deepEqual(outcomes, ['network', 'shown']);
  });

  it('follows the device pixel ratio', async () => {
    await show(`<taos-model src="/cube.gltf" ${SMALL}></taos-model>`);
    await settle();
    for (const deviceScaleFactor of [1.5, 1]) {
      // As when the page is zoomed.
      await shared.page.setViewport({
        width: 450 / deviceScaleFactor,
        height: 300,
        deviceScaleFactor,
      });
      await shared.page.waitForFunction(
        (size) => window.viewer.shadowRoot.querySelector('canvas').width === size,
        {},
        64 * deviceScaleFactor,
      );
    }
  });

  it('settles in a tab that is in the background', async () => {
    await site.open();
    await show(`<taos-model src="/cube.gltf" ${SMALL}></taos-model>`);
    await settle();
    assert.ok(await shared.page.evaluate(() => window.viewer.loaded));
  });

  describe('leaks', () => {
    /** Gives `round` 30 URLs to warm up, then 200 more, ten at a time, and compares what is held. */
    async function assertFlat(round, test) {
      const { page } = shared;
      const devtools = await page.createCDPSession();
      const urls = Array.from({ length: 230 }, (_, i) => {
        const extras = { padding: `${1000 + i}`.repeat(15_000) };
        site.routes[`/leak-${i}.gltf`] = blocks([{ scale: [1, 1 + i / 100, 1] }], { extras });
        return `/leak-${i}.gltf`;
      });
      const run = async (count) => {
        for (let i = 0; i < count; i += 10) await page.evaluate(round, urls.splice(0, 10));
      };
      const measure = async () => {
        const held = await page.evaluate(async () => {
          window.viewer.exposure += 0.01;
          await window.viewer.whenSettled();
          return { gpuBytes: window.viewer.stats.gpuBytes, glObjects: window.webgl.live.size };
        });
        const heap = await scriptHeapBytes(devtools);
        return { heap, nodes: (await page.metrics()).Nodes, ...held };
      };
      await show(
        '<taos-model src="/cube.gltf" quality="fast" style="width:16px; height:16px"></taos-model>',
      );
      await run(30);
      const before = await measure();
      await run(200);
      // Keeping each model would take 12 MB. What the loader holds for a few seconds has to go first.
      const isFlat = ({ heap, ...counts }) =>
        heap < before.heap + 1e5 && Object.keys(counts).every((key) => counts[key] <= before[key]);
      const deadline = Date.now() + 30_000;
      let after = await measure();
      while (!isFlat(after) && Date.now() < deadline) after = await measure();
      test.diagnostic(JSON.stringify({ before, after }));
      assert.ok(isFlat(after));
    }

    it('holds no more after 200 changes of src', (test) =>
      assertFlat(async (urls) => {
        for (const url of urls) await window.viewer.load(url);
      }, test));

    it('holds no more after 200 elements have come and gone', (test) =>
      assertFlat(async (urls) => {
        const innerHTML = '<b slot="hotspot" data-position="0 0 0"></b><taos-group></taos-group>';
        const visit = async (src) => {
          const element = window.viewer.cloneNode();
          Object.assign(element, { src, cameraControls: true, autoRotate: true, innerHTML });
          document.body.append(element);
          await new Promise((resolve) => element.addEventListener('load', resolve));
          element.remove();
        };
        await Promise.all(urls.map(visit));
      }, test));
  });
});

describe('<taos-model> on other pages and devices', () => {
  const site = useSite({ routes: { ...MODEL_ROUTES, '/poster.svg': POSTER } });

  it('upgrades what was parsed and set before the script came, even twice, under a strict policy', async () => {
    site.routes['/late.html'] = (_, response) => {
      response.setHeader(
        'Content-Security-Policy',
        "default-src 'self'; require-trusted-types-for 'script'; trusted-types taos-model",
      );
      response.end(
        '<!doctype html><taos-model quality="fast" camera-controls ar generate-schema><taos-primitive position="2 0 0"></taos-primitive></taos-model>',
      );
    };
    const page = await site.open('/late.html');
    const state = await page.evaluate(async () => {
      const viewer = document.querySelector('taos-model');
      Object.assign(viewer, { src: '/cube.gltf', exposure: 2, timeScale: 3 });
      await import('/dist/taos.js');
      await import('/dist/taos.js?again');
      await viewer.whenSettled();
      return [viewer.getDimensions().x, viewer.exposure, viewer.timeScale];
    });
    assert.deepEqual(state, [3, 2, 3]);
    assert.ok((await screenshotOf(page)).coverage > 0.05);
  });

  /** Shows an element with every part of the shadow tree. `window.policies` lists those asked for. */
  async function showUnderPolicy(policy) {
    site.routes['/policy.html'] = (_, response) => {
      response.setHeader('Content-Security-Policy', policy);
      response.end(`<!doctype html><script type="module" src="/dist/taos.js"></script>
        <taos-model src="/cube.gltf" poster="/poster.svg" quality="fast" camera-controls ar></taos-model>`);
    };
    const page = await site.open();
    await page.evaluateOnNewDocument(() => {
      const { trustedTypes } = window;
      const createPolicy = trustedTypes.createPolicy.bind(trustedTypes);
      Object.assign(window, { policies: [], violations: [] });
      trustedTypes.createPolicy = (name, rules) => {
        window.policies.push(name);
        return createPolicy(name, rules);
      };
      addEventListener('securitypolicyviolation', (event) =>
        window.violations.push(event.violatedDirective),
      );
    });
    await page.goto(`${site.origin}/policy.html`);
    assert.ok((await screenshotOf(page)).coverage > 0.05);
    return page;
  }

  it('renders its templates under the documented policy, with no other name than its own', async () => {
    const page = await showUnderPolicy(
      "default-src 'self'; require-trusted-types-for 'script'; trusted-types taos-model",
    );
    const found = await page.$eval('taos-model', ({ shadowRoot }) => [
      window.policies,
      window.violations,
      shadowRoot.querySelector('[part=default-progress-bar]').style.transform,
      getComputedStyle(shadowRoot.querySelector('.hand svg')).fill,
    ]);
    assert.deepEqual(found, [['taos-model'], [], 'scaleX(1)', 'none']);
  });

  it('renders on a page that lists only other policies, but requires none', async () => {
    const page = await showUnderPolicy('trusted-types other');
    assert.match(String(page.problems.splice(0)), /taos-model/);
  });

  it('shows the other children, and warns once, when the code of one kind is missing', async () => {
    const missing = lazyFileWith('drivers/asset.ts');
    const page = await site.open();
    await page.setRequestInterception(true);
    page.on('request', (request) =>
      request.url().includes(missing) ? request.abort() : request.continue(),
    );
    site.routes['/partial.html'] =
      `<!doctype html><script type="module" src="/dist/taos.js"></script>
      <taos-model ${SMALL}>
        <taos-asset><taos-primitive size="9"></taos-primitive></taos-asset>
        <taos-asset></taos-asset>
        <taos-primitive id="free" size="2"></taos-primitive>
      </taos-model>
      <taos-model ${SMALL}><taos-primitive size="4"></taos-primitive></taos-model>
      <script>
        window.warnings = [];
        addEventListener('warning', ({ detail }) => warnings.push(detail), true);
      </script>`;
    await page.goto(`${site.origin}/partial.html`);
    const { widths, warnings } = await page.evaluate(async () => {
      const [viewer, other] = document.querySelectorAll('taos-model');
      const widthOf = (element) => element.whenSettled().then(() => element.getDimensions().x);
      const widths = [await widthOf(viewer), await widthOf(other)];
      viewer.querySelector('taos-asset').position = '1 0 0';
      viewer.querySelector('#free').size = 3;
      return { widths: [...widths, await widthOf(viewer)], warnings: window.warnings };
    });
    assert.deepEqual(widths, [2, 4, 3]);
    assert.equal(warnings.length, 1);
    assert.equal(warnings[0].code, 'network');
    assert.match(warnings[0].message, /<taos-asset>/);
  });

  it('draws on, with a warning, when the code for an effect cannot be fetched', async () => {
    const page = await site.show(`<taos-model src="/cube.gltf" ${SMALL}></taos-model>`);
    const before = await screenshotOf(page);
    await page.setRequestInterception(true);
    page.on('request', (request) => request.abort());
    const warnings = await page.$eval('taos-model', async (viewer) => {
      const heard = [];
      viewer.addEventListener('warning', ({ detail }) => heard.push(detail.message));
      Object.assign(viewer, { bloom: 1, shadowIntensity: 1 });
      await viewer.whenSettled();
      return heard;
    });
    for (const effect of ['bloom', 'ground shadow']) {
      const heard = warnings.filter((message) => message.includes(`without ${effect}`));
      assert.equal(heard.length, 1, `${effect}: ${warnings}`);
    }
    assert.ok(Math.abs((await screenshotOf(page)).coverage - before.coverage) < 0.02);
  });

  it('comes back after the browser’s GPU process has crashed', async () => {
    const page = await site.show(`<taos-model src="/cube.gltf" ${SMALL}></taos-model>`);
    const before = await screenshotOf(page);
    const { framesDrawn } = await page.$eval('taos-model', ({ stats }) => stats);
    await (await site.browser.target().createCDPSession()).send('Browser.crashGpuProcess');
    await page.waitForFunction(
      (drawn) => document.querySelector('taos-model').stats.framesDrawn > drawn,
      {},
      framesDrawn,
    );
    assert.ok((await screenshotOf(page)).distanceTo(before) < 1);
  });

  /** AR needs no backend, so these pages have none. */
  async function openWithoutGpu(markup, userAgent) {
    const page = await site.open(undefined, { backend: 'webgl' });
    await page.evaluateOnNewDocument(withoutWebGl);
    if (userAgent) await page.setUserAgent({ userAgent });
    site.routes['/no-gpu.html'] =
      `<!doctype html><script type="module" src="/dist/taos.js"></script><body style="margin:0">${markup}
      <script>errors = []; document.querySelector('taos-model').addEventListener('error', ({ detail }) => errors.push(detail))</script>`;
    await page.goto(`${site.origin}/no-gpu.html`);
    await page.waitForFunction(() => window.errors.length > 0);
    return page;
  }

  /** The link that a tap on the AR button would follow, or undefined if there is no button. */
  async function arLink(attributes, userAgent) {
    const page = await openWithoutGpu(`<taos-model ar ${attributes}></taos-model>`, userAgent);
    const button = await page.waitForFunction(() =>
      document.querySelector('taos-model').shadowRoot.querySelector('[part=default-ar-button]'),
    );
    const offered = await page.$eval('taos-model', (viewer) => viewer.canActivateAR);
    assert.equal(await button.isVisible(), offered);
    if (!offered) return undefined;
    // The link is read, not followed.
    await page.evaluate(() => {
      HTMLAnchorElement.prototype.click = function () {
        window.link = { href: this.href, rel: this.rel };
      };
    });
    await button.click();
    return page.evaluate(() => window.link);
  }

  it('hands over to Scene Viewer on Android', async () => {
    const { href } = await arLink(
      'src="/cube.gltf?title=Cube" ar-scale="fixed" ar-placement="wall"',
      ANDROID,
    );
    assert.match(href, /^intent:\/\/arvr\.google\.com\/scene-viewer\/.*#Intent;.*;end;$/);
    assert.deepEqual(Object.fromEntries(new URL(href).searchParams), {
      title: 'Cube',
      mode: 'ar_preferred',
      disable_occlusion: 'true',
      resizable: 'false',
      enable_vertical_placement: 'true',
      file: `${site.origin}/cube.gltf?title=Cube`,
    });
  });

  it('hands over to Quick Look on iOS', async () => {
    assert.deepEqual(
      await arLink('src="/cube.gltf" ios-src="cube.usdz" ar-scale="fixed"', IPHONE),
      { href: `${site.origin}/cube.usdz#allowsContentScaling=0`, rel: 'ar' },
    );
  });

  it('offers no AR where it cannot work', async () => {
    assert.equal(await arLink('src="/cube.gltf" ios-src="cube.usdz"'), undefined);
    assert.equal(await arLink('src="/cube.gltf"', IPHONE), undefined);
    assert.equal(await arLink('src="/cube.gltf" ios-src="javascript:void 0"', IPHONE), undefined);
    assert.equal(await arLink('src="/cube.gltf" ar-modes="webxr"', ANDROID), undefined);
  });
});
