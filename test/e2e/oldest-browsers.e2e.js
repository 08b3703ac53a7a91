// Pages in a browser that has lost what the oldest supported ones never had.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { blocks } from '../elements/viewer/fixtures.js';
import { screenshotOf, UNDER_WEBGL, useSite } from '../support/site.js';

const ANDROID = 'Mozilla/5.0 (Linux; Android 10) AppleWebKit/537.36 Chrome/109.0 Mobile';

/** Runs in the page. */
function removeNewerFunctions() {
  const iterator = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  const newer = [
    [URL, 'canParse parse'],
    [AbortSignal, 'any'],
    [Promise, 'withResolvers try'],
    [Object, 'groupBy'],
    [Map, 'groupBy'],
    [Array, 'fromAsync'],
    [Array.prototype, 'toSorted toReversed toSpliced with'],
    [Object.getPrototypeOf(Int8Array.prototype), 'toSorted toReversed with'],
    [Set.prototype, 'union intersection difference isSubsetOf isSupersetOf isDisjointFrom'],
    [iterator, 'map filter flatMap take drop reduce toArray forEach some every find'],
    [Element.prototype, 'checkVisibility'],
    [Document.prototype, 'adoptedStyleSheets'],
    [ShadowRoot.prototype, 'adoptedStyleSheets'],
    [CSSStyleSheet.prototype, 'replace replaceSync'],
    [window, 'OffscreenCanvas VideoFrame DecompressionStream requestIdleCallback Float16Array'],
  ];
  for (const [owner, names] of newer) for (const name of names.split(' ')) delete owner[name];
}

describe('the oldest browsers', () => {
  const site = useSite({ routes: { '/cube.gltf': blocks() } });

  async function show(attributes, children, prepare = () => {}) {
    const page = await site.open();
    await page.setUserAgent(ANDROID);
    await page.evaluateOnNewDocument(removeNewerFunctions);
    await page.evaluateOnNewDocument(prepare);
    site.routes['/old.html'] = `<!doctype html><script type="module" src="/dist/taos.js"></script>
      <taos-model ${attributes} quality="fast" style="width: 96px; height: 96px">${children}</taos-model>`;
    await page.goto(`${site.origin}/old.html`);
    return page;
  }

  it('get the AR button, also without WebGPU', async () => {
    const page = await show('src="/cube.gltf" ar', '', () => delete Navigator.prototype.gpu);
    const button = await page.$eval('taos-model', async (viewer) => {
      await viewer.whenSettled().catch(() => {});
      const found = viewer.shadowRoot.querySelector('[part=default-ar-button]');
      return found?.offsetWidth;
    });
    assert.equal(button, 40);
  });

  it('show a model with children and hotspots, and bake its distance field', async () => {
    const page = await show(
      'camera-controls sdf-resolution="8"',
      `<taos-primitive color="gold" size="0.5" position="1 0 0"></taos-primitive>
       <button slot="hotspot-a" data-position="0 1 0"></button>`,
    );
    const found = await page.$eval('taos-model', async (viewer) => {
      viewer.requestInit = { signal: new AbortController().signal };
      await viewer.load('/cube.gltf');
      const outward = await viewer.getSdf().then(
        (field) => field.gradientAt([-5, 0, 0])[0] < 0,
        ({ code }) => code,
      );
      return [outward, viewer.queryHotspot('hotspot-a').position.y];
    });
    assert.deepEqual(found, [UNDER_WEBGL ? 'webgpu-unavailable' : true, 1]);
    if (UNDER_WEBGL) assert.match(page.logs.shift(), /needs WebGPU/);
    assert.ok((await screenshotOf(page)).coverage > 0.05);
    assert.deepEqual(page.logs, []);
  });
});
