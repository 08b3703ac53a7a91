// What happens when Taos's own chunks, workers and decoders fail to arrive, or stall.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { findFirefox } from '../../scripts/browser.mjs';
import { blocks, plainPanorama } from '../elements/viewer/fixtures.js';
import { lazyFiles, lazyFileWith } from '../support/built-files.js';
import { needsTestData, screenshotOf, settle, UNDER_WEBGL, useSite } from '../support/site.js';
import { compressedModel } from './consumer.js';
import { SMALL, useFlakyHost } from './flaky-host.js';

const routes = {
  '/cube.gltf': blocks(),
  '/rich.gltf': blocks([{}], { rich: true }),
  '/sky.hdr': plainPanorama([1, 1, 1]),
  '/compressed.gltf': (_, response) => response.end(compressedModel()),
};
const CONTROLS = 'viewer/controls/controls.ts';
const CHANNEL_VIEW = UNDER_WEBGL ? 'webgl/debug/channel.ts' : 'render/debug/channel.ts';
const GROUND_SHADOW = UNDER_WEBGL ? 'effects/ground-shadow.ts' : 'lighting/ground-shadow.ts';
const CUBE = `<taos-model src="/cube.gltf" camera-controls interaction-prompt="none" ${SMALL}></taos-model>`;

/** Only so that a wait which never ends fails. */
const BOUNDED = { timeout: Number(process.env.VIEWER_TIMEOUT ?? 180_000) };

const ONLY_WEBGPU = { ...BOUNDED, skip: UNDER_WEBGL && 'WebGL does not fetch this file' };

const warningsOf = (page) => page.evaluate(() => window.warnings);
const goOnline = (page) => page.evaluate(() => void dispatchEvent(new Event('online')));
const widthOf = (page, selector = 'taos-model') =>
  page.$eval(selector, (viewer) => viewer.whenSettled().then(() => viewer.getDimensions().x));

const framesDrawn = (page) => page.$eval('taos-model', ({ stats }) => stats.framesDrawn);
const whenDrawnPast = (page, frames) =>
  page.waitForFunction(
    (n) => document.querySelector('taos-model').stats.framesDrawn > n,
    {},
    frames,
  );

/** Whether an arrow key turns the camera. */
async function obeysKeys(page) {
  const theta = () =>
    page.$eval('taos-model', async (viewer) => {
      viewer.jumpCameraToGoal();
      await viewer.whenSettled();
      return viewer.getCameraOrbit().theta;
    });
  const before = await theta();
  await page.$eval('taos-model', (viewer) => viewer.focus());
  await page.keyboard.press('ArrowLeft');
  return (await theta()) !== before;
}

// Firefox, until 155, remembers a failed import(). Without a display it has no WebGL.
for (const browser of UNDER_WEBGL ? ['chromium'] : ['chromium', 'firefox']) {
  const skip = browser === 'firefox' && !findFirefox() && !process.env.CI && 'there is no Firefox';
  describe(`a file that fails, in ${browser}`, { skip }, () => {
    const site = useSite({ browser, routes });
    const host = useFlakyHost(site);

    it('is fetched again at once, whichever it is', { ...needsTestData, ...BOUNDED }, async () => {
      for (const file of lazyFiles()) host.failures.set(file, 1);
      const page = await host.show(
        `<taos-model src="/compressed.gltf" environment-image="/sky.hdr" camera-controls ${SMALL}>
          <taos-primitive size="5"></taos-primitive>
        </taos-model>`,
      );
      await settle(page);
      assert.deepEqual(await warningsOf(page), []);
      assert.equal(await widthOf(page), 5);
      assert.ok(await obeysKeys(page));
      for (const file of [/draco.*\.wasm/, /basis.*\.wasm/, /radiance\.worker/]) {
        assert.match(host.delivered.join('\n'), file);
      }
    });

    it(
      'is fetched when the network is back, and run once for all that share it',
      BOUNDED,
      async () => {
        const shared = lazyFileWith('content/model-api.ts');
        for (const file of [shared, lazyFileWith(CONTROLS)]) host.failures.set(file, Infinity);
        const page = await host.show(CUBE);
        await settle(page);
        assert.equal(await page.$eval('taos-model', (viewer) => !!viewer.model), false);
        assert.match(String(await warningsOf(page)), /A file of taos-model itself did not load/);

        host.failures.clear();
        await goOnline(page);
        await settle(page);
        assert.ok(await obeysKeys(page));
        const sameClass = await page.$eval('taos-model', async (viewer) => {
          const asset = viewer.appendChild(document.createElement('taos-asset'));
          asset.src = '/rich.gltf';
          await viewer.whenSettled();
          return asset.model.materials[0].constructor === viewer.model.materials[0].constructor;
        });
        assert.ok(sameClass);
        assert.equal(host.delivered.filter((file) => file === shared).length, 1);
      },
    );
  });
}

describe('a feature whose file is missing or stalls', () => {
  const site = useSite({ routes });
  const host = useFlakyHost(site);

  /** Shows `markup` while the files with these sources are down, and then mends them. */
  async function showWithout(sources, markup) {
    for (const source of sources) host.failures.set(lazyFileWith(source), Infinity);
    const page = await host.show(markup);
    await settle(page);
    assert.notDeepEqual(await warningsOf(page), []);
    host.failures.clear();
    return page;
  }

  it('gets its controls when a pointer comes', BOUNDED, async () => {
    const page = await showWithout([CONTROLS], CUBE);
    await page.hover('taos-model');
    assert.ok(await obeysKeys(page));
  });

  it(
    'gets its children, hotspots, animation and debug view when the network is back',
    BOUNDED,
    async () => {
      const page = await showWithout(
        [
          'drivers/primitive.ts',
          'content/hotspots.ts',
          'viewer/animation-controller.ts',
          CHANNEL_VIEW,
        ],
        `<taos-model src="/rich.gltf" autoplay debug="normal" ${SMALL}>
        <taos-primitive size="5"></taos-primitive>
        <button slot="hotspot-a" data-position="1 0 0"></button>
      </taos-model>`,
      );
      await goOnline(page);
      assert.equal(await widthOf(page), 5);
      const state = (viewer) => [viewer.paused, viewer.queryHotspot('hotspot-a')?.position.x];
      assert.deepEqual(await page.$eval('taos-model', state), [false, 1]);
      assert.ok(host.delivered.includes(lazyFileWith(CHANNEL_VIEW)));
    },
  );

  it('gets its model and assets when the network is back', BOUNDED, async () => {
    host.failures.set(lazyFileWith('gltf/animations.ts'), Infinity);
    const page = await host.show(
      `<taos-model id="own" src="/rich.gltf" ${SMALL}></taos-model>
      <taos-model id="asset" ${SMALL}><taos-asset src="/rich.gltf"></taos-asset></taos-model>`,
    );
    await assert.rejects(widthOf(page, '#own'), /did not load/);
    assert.equal(await widthOf(page, '#asset'), 0);
    host.failures.clear();
    await goOnline(page);
    assert.deepEqual([await widthOf(page, '#own'), await widthOf(page, '#asset')], [1, 1]);
  });

  it('gets its panorama when the network is back', BOUNDED, async () => {
    const markup = CUBE.replace('camera-controls', 'skybox-image="/sky.hdr"');
    const page = await showWithout(['radiance.worker.ts'], markup);
    const before = await screenshotOf(page);
    await goOnline(page);
    assert.ok((await screenshotOf(page)).distanceTo(before) > 5);
  });

  it('builds trees in a worker again after one would not start', ONLY_WEBGPU, async () => {
    const worker = lazyFileWith('bvh.worker.ts');
    host.failures.set(worker, Infinity);
    const page = await host.show(CUBE.replace('camera-controls', 'sdf-resolution="8"'));
    const bake = (src) =>
      page.$eval(
        'taos-model',
        async (viewer, src) => (await Object.assign(viewer, { src }).getSdf()).contains([0, 0, 0]),
        src,
      );
    assert.ok(await bake('/cube.gltf'));
    host.failures.clear();
    assert.ok(await bake('/rich.gltf'));
    await host.whenDelivered(worker);
  });

  it(
    'holds up neither other elements nor its siblings, nor a wait once it is removed',
    BOUNDED,
    async () => {
      host.stalled.add(lazyFileWith('drivers/asset.ts'));
      const page = await host.show(
        `<taos-model id="stuck" src="/cube.gltf" ${SMALL}>
        <taos-asset src="/cube.gltf"></taos-asset><taos-primitive size="3"></taos-primitive>
      </taos-model>
      <taos-model id="free" ${SMALL}><taos-primitive size="2"></taos-primitive></taos-model>`,
      );
      assert.equal(await widthOf(page, '#free'), 2);
      await page.$eval('#free taos-primitive', (box) => (box.size = 4));
      assert.equal(await widthOf(page, '#free'), 4);

      await page.waitForFunction(() => document.querySelector('#stuck').getDimensions().x === 3);
      const endedEarly = await page.$eval('#stuck', async (viewer) => {
        let ended = false;
        const settling = viewer.whenSettled().then(() => (ended = true));
        await document.querySelector('#free').whenSettled();
        const early = ended;
        viewer.querySelector('taos-asset').remove();
        await settling;
        return early;
      });
      assert.equal(endedEarly, false);
    },
  );

  it('lets the model load, and joins it when it comes', BOUNDED, async () => {
    for (const source of [CONTROLS, 'viewer/schema.ts']) host.stalled.add(lazyFileWith(source));
    const page = await host.show(CUBE.replace('camera-controls', '$& generate-schema'));
    await page.waitForFunction(() => document.querySelector('taos-model').loaded);
    host.resume();
    assert.ok(await obeysKeys(page));
  });

  it(
    'shows the picture without the animation code, and plays when that comes',
    BOUNDED,
    async () => {
      host.stalled.add(lazyFileWith('viewer/animation-controller.ts'));
      const page = await host.show(`<taos-model src="/rich.gltf" autoplay ${SMALL}></taos-model>`);
      await page.waitForFunction(() => {
        const viewer = document.querySelector('taos-model');
        const canvas = viewer.shadowRoot?.querySelector('canvas');
        return viewer.stats?.draws > 0 && getComputedStyle(canvas).visibility === 'visible';
      });
      const state = (viewer) => [viewer.loaded, viewer.paused];
      assert.deepEqual(await page.$eval('taos-model', state), [false, true]);
      host.resume();
      await settle(page);
      assert.deepEqual(await page.$eval('taos-model', state), [true, false]);
    },
  );

  it('gets a pass that the picture needs when the network is back', ONLY_WEBGPU, async () => {
    host.failures.set(lazyFileWith('raster/transparent.ts'), Infinity);
    const glassy = '<taos-primitive size="3" color="#ff000080"></taos-primitive>';
    const page = await host.show(
      `<taos-model id="first" src="/cube.gltf" ${SMALL}>${glassy}</taos-model>
      <taos-model id="later" src="/cube.gltf" ${SMALL}></taos-model>`,
    );
    assert.equal(await widthOf(page, '#later'), 1);
    await page.$eval('#later', (viewer) =>
      viewer.append(document.querySelector('taos-primitive').cloneNode()),
    );
    for (const id of ['#first', '#later']) await assert.rejects(widthOf(page, id), /did not load/);
    host.failures.clear();
    await goOnline(page);
    for (const id of ['#first', '#later']) {
      assert.equal(await widthOf(page, id), 3);
      assert.equal(await page.$eval(id, ({ stats }) => stats.triangles >= 24), true);
    }
  });

  it('gets an effect that failed, without being asked', BOUNDED, async () => {
    host.failures.set(lazyFileWith(GROUND_SHADOW), Infinity);
    const page = await host.show(
      `<taos-model src="/cube.gltf" shadow-intensity="1" ${SMALL}></taos-model>`,
    );
    const before = await screenshotOf(page);
    const drawn = await framesDrawn(page);
    host.failures.clear();
    await whenDrawnPast(page, drawn);
    assert.ok((await screenshotOf(page)).distanceTo(before) > 1);
  });

  it('draws again by itself when an effect that it went without comes', BOUNDED, async () => {
    host.stalled.add(lazyFileWith(GROUND_SHADOW));
    const page = await host.show(
      `<taos-model src="/cube.gltf" shadow-intensity="1" ${SMALL}></taos-model>`,
    );
    await settle(page);
    assert.match(String(await warningsOf(page)), /ground shadow/);
    const drawn = await framesDrawn(page);
    host.resume();
    await whenDrawnPast(page, drawn);
  });

  it(
    'ends whenSettled() when the element is removed, but not when it is moved',
    BOUNDED,
    async () => {
      host.stalled.add(lazyFileWith('viewer/schema.ts'));
      const page = await host.show(`<taos-model generate-schema ${SMALL}></taos-model>`);
      const outcomes = await page.$eval('taos-model', async (viewer) => {
        let outcome = 'waiting';
        const settling = viewer.whenSettled().catch((error) => (outcome = error.name));
        document.body.append(viewer);
        const neverInPage = Object.assign(document.createElement('taos-model'), {
          quality: 'fast',
          src: '/cube.gltf',
        });
        await neverInPage.whenSettled();
        const afterMove = outcome;
        viewer.remove();
        await settling;
        return [neverInPage.loaded, afterMove, outcome];
      });
      assert.deepEqual(outcomes, [true, 'waiting', 'AbortError']);
    },
  );
});
