// Real mouse, wheel, touch and key input, and what assistive technology is given.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { beforeEach, describe, it } from 'node:test';
import { assertNear, MODEL_ROUTES, useSharedPage } from '../elements/viewer/shared-page.js';
import { Screenshot, useSite } from '../support/site.js';

const SIZE = 120;
const MIDDLE = SIZE / 2;
const START = { theta: 0, phi: (75 * Math.PI) / 180, fov: 30 };
const QUIET = 'camera-controls interaction-prompt="none"';

/** How many times larger things look in one view than in another. */
function magnification(after, before) {
  const height = ({ radius, fov }) => radius * Math.tan((fov * Math.PI) / 360);
  return height(before) / height(after);
}

describe('controls', () => {
  const site = useSite({
    routes: { ...MODEL_ROUTES, '/poster.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>' },
  });
  const shared = useSharedPage(site);
  let page;
  let devtools;

  beforeEach(async () => {
    page = shared.page;
    devtools ??= await page.createCDPSession();
    await page.emulateMediaFeatures([]);
    await page.mouse.move(300, 200);
  });

  /** The page gets the globals `viewer`, and `sources` for its `camera-change` events. */
  async function show(attributes = QUIET, children = '') {
    await page.evaluate(async (markup) => {
      document.body.innerHTML = `<main><h1 style="position:absolute; top:200px">Shop</h1>${markup}<div style="height:3000px"></div></main>`;
      scrollTo(0, 0);
      window.viewer = document.querySelector('taos-model');
      await window.viewer.whenSettled().catch(() => {});
      window.sources = [];
      window.viewer.addEventListener('camera-change', ({ detail }) =>
        window.sources.push(detail.source),
      );
    }, `<taos-model ${attributes} src="/cube.gltf" alt="A cube." quality="fast" interpolation-decay="1" style="width:${SIZE}px; height:${SIZE}px">${children}</taos-model>`);
    return view();
  }

  function view() {
    return page.evaluate(async () => {
      const { viewer, sources } = window;
      // Input reaches the page with its next frames.
      for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
      await viewer.whenSettled().catch(() => {});
      const { theta, phi, radius } = viewer.getCameraOrbit();
      const { x, y, z } = viewer.getCameraTarget();
      return {
        theta,
        phi,
        radius,
        target: [x, y, z],
        fov: viewer.getFieldOfView(),
        scrollY,
        sources,
      };
    });
  }

  async function drag(x, y, button = 'left') {
    await page.mouse.move(MIDDLE, MIDDLE);
    await page.mouse.down({ button });
    await page.mouse.move(MIDDLE + x, MIDDLE + y, { steps: 2 });
    await page.mouse.up({ button });
    return view();
  }

  /** Sent at once and with their own times, so that a busy machine cannot turn it into a hold. */
  async function tap(x, y) {
    const timestamp = Date.now() / 1000;
    for (const type of ['mousePressed', 'mouseReleased']) {
      await devtools.send('Input.dispatchMouseEvent', {
        type,
        x,
        y,
        timestamp,
        button: 'left',
        clickCount: 1,
      });
    }
    return view();
  }

  /** Each finger is [x, y, endX, endY]. */
  async function swipe(...fingers) {
    const at = (share) =>
      fingers.map(([x, y, endX, endY], id) => ({
        id,
        x: x + (endX - x) * share,
        y: y + (endY - y) * share,
      }));
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
    for (const share of [0.5, 0.75, 1]) {
      await devtools.send('Input.dispatchTouchEvent', {
        type: 'touchMove',
        touchPoints: at(share),
      });
    }
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    return view();
  }

  async function wheel(deltaY) {
    await page.mouse.move(MIDDLE, MIDDLE);
    await page.mouse.wheel({ deltaY });
    return view();
  }

  async function holding(key, act) {
    await page.keyboard.down(key);
    return act().finally(() => page.keyboard.up(key));
  }

  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
    return view();
  }

  const inShadow = (selector, read) => page.$eval(`taos-model >>> ${selector}`, read);
  const untilInShadow = (selector) =>
    page.waitForFunction((wanted) => window.viewer.shadowRoot.querySelector(wanted), {}, selector);
  const isShown = (part) => part.classList.contains('shown');
  const scrolled = () => page.waitForFunction(() => scrollY > 0);

  it('orbits by a whole turn for a drag of the element’s height, and goes on outside it', async () => {
    await show();
    const { theta, phi, sources } = await drag(15, -10);
    assertNear([theta, phi], [-Math.PI / 4, START.phi + Math.PI / 6], 1e-6);
    assert.deepEqual([...new Set(sources)], ['user-interaction']);
    await show(`${QUIET} orbit-sensitivity="-0.1"`);
    assertNear((await drag(SIZE, 0)).theta, 0.2 * Math.PI, 1e-6);
  });

  it('stays within limits, and ignores input without camera-controls', async () => {
    await show(`${QUIET} min-camera-orbit="-0.2rad auto auto" max-camera-orbit="auto 80deg auto"`);
    const { theta, phi } = await drag(30, -30);
    assertNear([theta, phi], [-0.2, (80 * Math.PI) / 180], 1e-6);
    await page.evaluate(() => (window.viewer.cameraControls = false));
    assertNear((await drag(-30, 0)).theta, -0.2, 1e-6);
  });

  it('pans with the right button or Shift, keeping the content under the pointer', async () => {
    const { radius } = await show(`${QUIET} camera-orbit="0deg 90deg auto"`);
    const metresPerPixel = (2 * radius * Math.tan(Math.PI / 12)) / SIZE;
    const { target, theta } = await drag(20, 10, 'right');
    assertNear([...target, theta], [-20 * metresPerPixel, 10 * metresPerPixel, 0.5, 0], 0.01);
    assert.ok((await holding('Shift', () => drag(-20, 0))).target[0] > -0.1);
    await show(`${QUIET} disable-pan`);
    assert.deepEqual((await holding('Shift', () => drag(20, 0))).target, [0, 0, 0]);
  });

  it('recentres on a tap, and shows the whole on a tap beside the model', async () => {
    await show(`${QUIET} camera-orbit="0deg 90deg auto"`);
    const { target } = await tap(MIDDLE + 20, MIDDLE);
    assert.ok(target[0] > 0.2);
    assertNear(target.slice(1), [0, 0.5], 0.01);
    await wheel(-150);
    const whole = await tap(SIZE - 2, 2);
    assertNear([...whole.target, whole.fov], [0, 0, 0, START.fov], 1e-6);
    await show(`${QUIET} disable-tap`);
    assert.deepEqual((await tap(MIDDLE + 20, MIDDLE)).target, [0, 0, 0]);
  });

  it('lets the wheel scroll the page, with a hint, until it has focus or Ctrl is held', async () => {
    await show(`${QUIET} a11y='{"wheel-hint": "Strg halten"}'`);
    assertNear((await wheel(20)).fov, START.fov, 1e-9);
    await scrolled();
    assert.equal(await inShadow('.hint', (hint) => hint.textContent), 'Strg halten');
    await untilInShadow('.hint:not(.shown)');

    const start = await show();
    assertNear(magnification(await holding('Control', () => wheel(-100)), start), 1.1, 1e-6);
    await show();
    await drag(5, 0);
    const focused = await wheel(-100);
    assertNear(magnification(focused, start), 1.1, 1e-6);
    assert.ok(focused.radius < start.radius);
    assert.equal((await wheel(500)).scrollY, 0);
  });

  it('heeds wheel-zoom and disable-zoom', async () => {
    const start = await show(`${QUIET} wheel-zoom="always" zoom-sensitivity="2"`);
    assertNear(magnification(await wheel(-100), start), 1.1 ** 2, 1e-6);
    for (const attribute of ['wheel-zoom="off"', 'disable-zoom']) {
      await show(`${QUIET} ${attribute}`);
      await page.evaluate(() => window.viewer.focus());
      assertNear((await wheel(-150)).fov, START.fov, 1e-9);
      await wheel(20);
      await scrolled();
    }
  });

  it('orbits with one finger, and zooms and pans with two', async () => {
    await show();
    assertNear((await swipe([30, 60, 70, 60])).theta, (-2 * Math.PI) / 3, 1e-3);
    const start = await show(`${QUIET} disable-pan`);
    const pinched = await swipe([45, 60, 25, 60], [75, 60, 95, 60]);
    assertNear(magnification(pinched, start), 70 / 30, 1e-3);
    await show();
    assert.ok((await swipe([40, 40, 40, 80], [80, 40, 80, 80])).target[1] > 0.3);
  });

  it('leaves a vertical swipe to the page with touch-action="pan-y"', async () => {
    await show(`${QUIET} touch-action="pan-y"`);
    assert.notEqual((await swipe([30, 60, 70, 62])).theta, 0);
    await show(`${QUIET} touch-action="pan-y"`);
    await page.evaluate(() => addEventListener('scrollend', () => (window.scrollEnded = true)));
    assertNear((await swipe([60, 100, 60, 20])).phi, START.phi, 1e-9);
    await scrolled();
    // A fling would scroll on into the next test.
    await page.waitForFunction(() => window.scrollEnded);
  });

  it('is reached by Tab, shows a ring, and does everything by keys', async () => {
    const start = await show(
      QUIET,
      '<input slot="hotspot" aria-label="Note" data-position="0 0 0" style="width:10px">',
    );
    const corner = async () => (await Screenshot.fromPng(await page.screenshot())).at(0, 0);
    assert.deepEqual(await corner(), [255, 255, 255]);
    await page.evaluate(() => getSelection().collapse(document.body, 0));
    await press('Tab');
    assert.deepEqual(await corner(), [0, 0x5f, 0xcc]);
    const turned = await press('ArrowLeft', 'ArrowUp', 'PageDown', '+');
    assertNear(
      [turned.theta, turned.phi, magnification(turned, start), turned.scrollY],
      [Math.PI / 8, START.phi + Math.PI / 8, 1.1 ** 2, 0],
      1e-6,
    );
    assert.ok((await holding('Shift', () => press('ArrowRight'))).target[0] < -0.1);
    assert.equal((await press('Tab', 'ArrowLeft')).theta, turned.theta);
  });

  it('is named by alt, and announces the view in the page’s language', async () => {
    await show(`${QUIET} a11y='{"right": "Von rechts", "interaction-prompt": "Ziehen"}'`);
    await page.evaluate(() => window.viewer.focus());
    const status = () => inShadow('[role=status]', (element) => element.textContent);
    assert.equal(await status(), 'View from stage front');
    await press('ArrowLeft', 'ArrowLeft', 'ArrowLeft');
    assert.equal(await status(), 'Von rechts');
    await press('ArrowDown');
    assert.equal(await status(), 'View from stage upper-right');
    assert.ok(await page.$('aria/A cube. Ziehen[role="image"]'));
  });

  it('gives axe-core nothing to find', async () => {
    await page.addScriptTag({
      path: createRequire(import.meta.url).resolve('axe-core/axe.min.js'),
    });
    const hotspot = '<button slot="hotspot" data-position="0 0 0.5">Lid</button>';
    for (const attributes of [
      '',
      'camera-controls ar interaction-prompt-threshold="0"',
      'reveal="manual" poster="/poster.svg" camera-controls',
      'src="/missing.glb"',
    ]) {
      await show(attributes, hotspot);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
    }
  });

  it('sways a prompt until someone interacts', async () => {
    await show('camera-controls interaction-prompt-threshold="0"');
    await page.waitForFunction(() => window.sources.includes('automatic'));
    await drag(5, 0);
    assert.equal(await inShadow('.interaction-prompt', isShown), false);
    await page.evaluate(() =>
      Object.assign(window.viewer, { interactionPromptStyle: 'basic' }).resetInteractionPrompt(),
    );
    await untilInShadow('.interaction-prompt.shown');
  });

  it('holds auto-rotation while someone interacts', async () => {
    await show(`${QUIET} auto-rotate auto-rotate-delay="0"`);
    const angle = () => page.evaluate(() => window.viewer.turntableRotation);
    await page.waitForFunction(() => window.viewer.turntableRotation > 0);
    await page.mouse.move(MIDDLE, MIDDLE);
    await page.mouse.down();
    const held = await angle();
    await view();
    assert.equal(await angle(), held);
    await page.mouse.up();
    await page.waitForFunction((before) => window.viewer.turntableRotation > before, {}, held);
  });

  it('neither prompts nor auto-rotates for those who prefer reduced motion', async () => {
    await page.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]);
    const { sources } = await show(
      'camera-controls interaction-prompt-threshold="0" auto-rotate auto-rotate-delay="0"',
    );
    assert.deepEqual([sources, await inShadow('.interaction-prompt', isShown)], [[], false]);
    assert.equal(await page.evaluate(() => window.viewer.turntableRotation), 0);
    await page.emulateMediaFeatures([]);
    await page.waitForFunction(() => window.viewer.turntableRotation > 0);
  });

  it('takes over from a file’s camera without a jump', async () => {
    await show(`${QUIET} src="/rich.gltf" camera="Front"`);
    const { theta, radius, fov } = await drag(15, 0);
    assertNear([theta, radius, fov], [-Math.PI / 4, 1.5, 90], 1e-6);
  });

  it('plays a gesture with interact()', async () => {
    await show();
    const source = await page.evaluate(() => {
      const path = (initialValue, value) => ({ initialValue, keyframes: [{ frames: 1, value }] });
      window.viewer.interact(200, { x: path(0.5, 0.625), y: path(0.5, 0.5) });
      return new Promise((resolve) =>
        window.viewer.addEventListener('interact-stopped', ({ detail }) => resolve(detail.source)),
      );
    });
    const { theta, sources } = await view();
    assertNear(theta, -Math.PI / 4, 1e-6);
    assert.deepEqual([source, ...new Set(sources)], ['automatic', 'automatic']);
  });
});
