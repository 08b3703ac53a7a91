// One tab, real input, and a camera model of the test's own to say where a point should be seen.
import { beforeEach } from 'node:test';
import { vec3 } from 'gl-matrix';
import { Screenshot } from '../../support/site.js';
import { useSharedPage } from '../viewer/shared-page.js';

export const SIZE = 160;
export const MIDDLE = [SIZE / 2, SIZE / 2];
export const CONTROLS = 'camera-controls interaction-prompt="none" wheel-zoom="always"';

export function useDriver(site) {
  const shared = useSharedPage(site);
  let devtools;
  beforeEach(async () => (devtools ??= await shared.page.createCDPSession()));

  const driver = {
    get page() {
      return shared.page;
    },
    /** Runs `work(viewer, ...values)` in the page. */
    run: (work, ...values) => shared.page.$eval('taos-model', work, ...values),
    async show(attributes, children = '') {
      await shared.page.mouse.move(300, 250);
      const style = `width: ${SIZE}px; height: ${SIZE}px; background: white; --progress-bar-height: 0`;
      const markup = `<taos-model ${attributes} quality="fast" interpolation-decay="1" style="${style}">${children}</taos-model>`;
      await shared.page.evaluate((html) => (document.body.innerHTML = html), markup);
      return driver.view();
    },
    async set(properties) {
      await driver.run((viewer, values) => void Object.assign(viewer, values), properties);
      return driver.view();
    },
    /** Once all input has arrived and the picture has settled. */
    view: () =>
      driver.run(async (viewer) => {
        for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
        await viewer.whenSettled();
        const [eye, target] = [viewer.getCameraPosition(), viewer.getCameraTarget()].map(
          ({ x, y, z }) => [x, y, z],
        );
        return { eye, target, fov: viewer.getFieldOfView(), ...viewer.getCameraOrbit() };
      }),
    async pixelOf(point) {
      const { eye, target, fov } = await driver.view();
      const ahead = vec3.normalize([], vec3.subtract([], target, eye));
      const right = vec3.normalize([], vec3.cross([], ahead, [0, 1, 0]));
      const offset = vec3.subtract([], point, eye);
      const scale = SIZE / 2 / (vec3.dot(offset, ahead) * Math.tan((fov * Math.PI) / 360));
      const up = vec3.cross([], right, ahead);
      return [SIZE / 2 + vec3.dot(offset, right) * scale, SIZE / 2 - vec3.dot(offset, up) * scale];
    },
    surfaceAt: (pixel) =>
      driver.run((viewer, at) => {
        const { x, y, z } = viewer.positionAndNormalFromPoint(...at)?.position ?? {};
        return x === undefined ? null : [x, y, z];
      }, pixel),
    nodeAt: (pixel) => driver.run((viewer, at) => viewer.nodeFromPoint(...at)?.name ?? null, pixel),
    async picture() {
      await driver.view();
      const clip = { x: 0, y: 0, width: SIZE, height: SIZE };
      const shot = await Screenshot.fromPng(
        await shared.page.screenshot({ clip, captureBeyondViewport: false }),
      );
      return Object.assign(shot, { pixel: ([x, y]) => shot.at(x / SIZE, y / SIZE) });
    },
    async colorsAt(...points) {
      const picture = await driver.picture();
      return Promise.all(points.map(async (point) => picture.pixel(await driver.pixelOf(point))));
    },
    /** Sent with one time, so that a busy machine cannot turn it into a hold. */
    async click([x, y], count = 1) {
      const timestamp = Date.now() / 1000;
      for (let clickCount = 1; clickCount <= count; clickCount++) {
        for (const type of ['mousePressed', 'mouseReleased']) {
          await devtools.send('Input.dispatchMouseEvent', {
            type,
            x,
            y,
            timestamp,
            button: 'left',
            clickCount,
          });
        }
      }
      return driver.view();
    },
    /** Each step lists the fingers' places. */
    async touch(...steps) {
      const timestamp = Date.now() / 1000;
      for (const [index, fingers] of [...steps, []].entries()) {
        const type = index === 0 ? 'touchStart' : fingers.length ? 'touchMove' : 'touchEnd';
        const touchPoints = fingers.map(([x, y], id) => ({ id, x, y }));
        await devtools.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp });
      }
      return driver.view();
    },
    async doubleTap([x, y]) {
      const start = Date.now() / 1000;
      for (let step = 0; step < 4; step++) {
        const [type, touchPoints] = step % 2 ? ['touchEnd', []] : ['touchStart', [{ x, y }]];
        await devtools.send('Input.dispatchTouchEvent', {
          type,
          touchPoints,
          timestamp: start + 0.06 * step,
        });
      }
      return driver.view();
    },
    async wheel(pixel, notches) {
      await shared.page.mouse.move(...pixel);
      await shared.page.mouse.wheel({ deltaY: -100 * notches });
      return driver.view();
    },
    async press(key, times = 1) {
      await driver.run((viewer) => viewer.focus());
      while (times--) await shared.page.keyboard.press(key);
      return driver.view();
    },
  };
  return driver;
}
