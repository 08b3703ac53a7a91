// WebXR sessions on an emulated device. Pictures and hotspots are held against the room's geometry.
/* global device, viewer, statuses, rest */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { mat4, vec3 } from 'gl-matrix';
import { blocks } from '../elements/viewer/fixtures.js';
import { lazyFileWith } from '../support/built-files.js';
import { Screenshot, screenshotOf, settle, useSite } from '../support/site.js';
import { addXrDevice, LENS_SHIFT } from './xr-device.js';

const SCREEN = { width: 200, height: 300 };
const SIDE = 0.4;
const EYE = [0, 1.4, 0];
/** A metre along the visitor's first look, which is 45° down, and then down to the floor. */
const FIRST_SPOT = [0, 0, -Math.SQRT1_2];
const STEPPED_BACK = { from: [0.3, 1.4, 1.6], to: [0, 0.2, -1] };
const SESSION_SOURCES = ['webxr/session.ts', 'webgl/xr.ts', 'three.module.js'];

const cube = (attributes = '', children = '') => `
  <taos-model id="viewer" src="/cube.gltf" scale="${SIDE}" ar quality="fast" ${attributes}
    style="width: 120px; height: 90px; margin: 20px">
    <i slot="hotspot-corner" data-position="0.2 0.2 0.2" data-normal="0 0 1"
      style="display: block; width: 6px; height: 6px; background: lime"></i>${children}
  </taos-model>`;

/** The pixel at which a point of the room is seen. */
function pixelOf(point, { from, to, width = SCREEN.width, shift = LENS_SHIFT }) {
  const seen = vec3.transformMat4([], point, mat4.lookAt([], from, to, [0, 1, 0]));
  const focus = SCREEN.height / 2 / Math.tan(Math.PI / 6) / -seen[2];
  return [
    (width / 2) * (1 - shift[0]) + seen[0] * focus,
    (SCREEN.height / 2) * (1 + shift[1]) - seen[1] * focus,
  ];
}

/** The cube's corners in the room. The last is the hotspot's. */
function cornersOf({ position, yaw = 0, scale = 1, onWall }) {
  return Array.from({ length: 8 }, (_, i) => {
    const corner = [i & 1, (i >> 1) & 1, i >> 2].map((bit) => bit - 0.5);
    corner[onWall ? 2 : 1] += 0.5;
    return vec3.scaleAndAdd([], position, vec3.rotateY([], corner, [0, 0, 0], yaw), SIDE * scale);
  });
}

function boxAround(pixels) {
  return [Math.min, Math.max].flatMap((pick) =>
    [0, 1].map((axis) => pick(...pixels.map((pixel) => pixel[axis]))),
  );
}

function assertNear(actual, expected, tolerance) {
  const near = expected.every((value, i) => Math.abs(value - actual[i]) <= tolerance);
  assert.ok(near, `${actual} is not ${expected}`);
}

function assertShadow(pixel) {
  assert.ok(pixel[0] === 0 && pixel[3] > 20 && pixel[3] < 210, `${pixel} is no shadow`);
}

/** What the session's layer holds once the content rests. */
async function layerOf(page) {
  const bytes = await page.evaluate(async () => {
    await rest();
    return new Uint8Array((await device.pixels()).data).toBase64();
  });
  const data = Buffer.from(bytes, 'base64');
  const { width, height } = SCREEN;
  const at = ([x, y]) => {
    const start = 4 * ((height - 1 - Math.floor(y)) * width + Math.floor(x));
    return [...data.subarray(start, start + 4)];
  };
  const all = Array.from({ length: width * height }, (_, i) => [
    (i % width) + 0.5,
    Math.floor(i / width) + 0.5,
  ]);
  return { at, solid: all.filter((pixel) => at(pixel)[3] === 255) };
}

/** Checks the cube's outline and its hotspot, and returns the layer. */
async function assertCubeAt(page, pose, eye = STEPPED_BACK) {
  const layer = await layerOf(page);
  const corners = cornersOf(pose).map((corner) => pixelOf(corner, eye));
  assertNear(boxAround(layer.solid), boxAround(corners), 2);
  const { x, y } = await page.$eval('i', (hotspot) => hotspot.getBoundingClientRect().toJSON());
  assertNear([x + 3, y + 3], corners[7], 0.2);
  return layer;
}

const look = (page, { from, to }) => page.evaluate((from, to) => device.aim(from, to), from, to);
const statusesOf = (page) => page.evaluate(() => statuses.splice(0));
const waitForStatus = (page, status) =>
  page.waitForFunction((status) => statuses.includes(status), { polling: 20 }, status);

/** Plays each list of finger positions in turn, and lifts the fingers. */
function touch(page, ...steps) {
  return page.evaluate(async (steps) => {
    for (const points of [...steps, []]) await device.touch(...points);
  }, steps);
}

const drag = (page, ...path) => touch(page, ...path.map((point) => [pixelOf(point, STEPPED_BACK)]));

async function savePicture(page, name) {
  await page.evaluate(() => device.display());
  await (await Screenshot.fromPng(await page.screenshot())).save(`webxr-${name}`);
}

/** Runs in the page. */
function watchViewer() {
  window.statuses = [];
  const note = ({ type, target, detail }) =>
    statuses.push(target.getAttribute(type) === detail.status ? detail.status : 'out of step');
  document.addEventListener('ar-status', note, true);
  document.addEventListener('ar-tracking', note, true);
  window.warnings = [];
  document.addEventListener('warning', ({ detail }) => window.warnings.push(detail), true);
  let source;
  document.addEventListener('camera-change', ({ detail }) => ({ source } = detail), true);
  window.rest = async () => {
    do await device.frames(2);
    while (source !== 'none');
    await viewer.whenSettled();
  };
  HTMLAnchorElement.prototype.click = function () {
    window.followed = this.href;
  };
}

describe('WebXR', () => {
  const site = useSite({ routes: { '/cube.gltf': blocks([{}], { rich: true }) } });
  const fetched = () =>
    SESSION_SOURCES.filter((source) => site.requests.includes(`/dist/${lazyFileWith(source)}`));

  async function show(body, { backend = 'webgl', ...options } = {}) {
    const page = await site.open(undefined, { ...SCREEN, backend });
    await addXrDevice(page, options);
    await page.evaluateOnNewDocument(watchViewer);
    site.routes['/xr.html'] =
      `<!doctype html><script type="module" src="/dist/taos.js"></script><body style="margin:0">${body}`;
    await page.goto(`${site.origin}/xr.html`);
    await page.waitForFunction(() => viewer.canActivateAR, { polling: 20 });
    await look(page, { from: EYE, to: [0, 0, -1.4] });
    return page;
  }

  async function enter(page, until = 'object-placed') {
    await page.click('#viewer >>> [part=default-ar-button]');
    await waitForStatus(page, until);
  }

  async function leave(page, button = '#viewer >>> [part=default-exit-webxr-ar-button]') {
    await page.click(button);
    await waitForStatus(page, 'not-presenting');
  }

  const stateOf = async (page) => {
    await settle(page);
    return page.evaluate(() => ({
      backend: viewer.stats.backend,
      camera: `${viewer.getCameraOrbit()} ${viewer.getCameraTarget()} ${viewer.getFieldOfView()}`,
      turntable: viewer.turntableRotation,
      hotspot: document.querySelector('i').getBoundingClientRect().toJSON(),
      tracking: viewer.getAttribute('ar-tracking'),
    }));
  };

  it('takes an element from WebGPU and gives it back, however the session ends', async () => {
    const page = await show(cube('ar-modes="webxr" camera-controls camera-orbit="0.5rad 1rad"'), {
      backend: 'webgpu',
    });
    await settle(page);
    await page.evaluate(() => {
      viewer.zoom(-2);
      viewer.resetTurntableRotation(0.2);
    });
    const before = await stateOf(page);
    const picture = await screenshotOf(page);
    const assertAsBefore = async () => {
      assert.deepEqual(await stateOf(page), before);
      assert.ok((await screenshotOf(page)).distanceTo(picture) < 1);
    };
    assert.equal(before.backend, 'webgpu');

    await page.evaluate(() => (device.refusal = 'SecurityError'));
    await enter(page, 'failed');
    assert.deepEqual(await statusesOf(page), ['failed']);
    assert.deepEqual(fetched(), []);
    await page.evaluate(() => {
      device.refusal = undefined;
      const Layer = XRWebGLLayer;
      window.XRWebGLLayer = function () {
        window.XRWebGLLayer = Layer;
        throw new Error('There is no memory for a layer.');
      };
    });
    await enter(page, 'failed');
    assert.deepEqual(await statusesOf(page), ['failed']);
    assert.equal(await page.evaluate(() => device.xr.activeSession), undefined);
    await assertAsBefore();

    await enter(page);
    assert.deepEqual(fetched(), SESSION_SOURCES);
    assert.equal(await page.evaluate(() => viewer.stats.backend), 'webgl');
    await look(page, STEPPED_BACK);
    await assertCubeAt(page, { position: FIRST_SPOT, yaw: -0.3 });
    await touch(page, [[20, 20]], [[120, 20]]);
    await leave(page);
    assert.deepEqual(await statusesOf(page), [
      'session-started',
      'object-placed',
      'not-presenting',
    ]);
    await assertAsBefore();

    await enter(page, 'session-started');
    await page.evaluate(() => (window.removed = viewer).remove());
    await page.waitForFunction(
      () =>
        window.removed.getAttribute('ar-status') === 'not-presenting' && !device.xr.activeSession,
      { polling: 20 },
    );
    await page.evaluate(() => document.body.append(window.removed));
    await assertAsBefore();
    assert.ok(await page.evaluate(() => device.requests.every(({ activated }) => activated)));
  });

  it('places the scene as it is on the floor, and follows drags, turns and pinches', async () => {
    const page = await show(
      cube(
        'variant-name="Blue" skybox-image="neutral"',
        '<button id="swatch" style="position: absolute; bottom: 0">Red</button>',
      ) + '<taos-model id="other" src="/cube.gltf" style="width: 80px; height: 60px"></taos-model>',
    );
    const pictures = [await screenshotOf(page), await screenshotOf(page, '#other')];
    await enter(page);
    await look(page, STEPPED_BACK);
    const layer = await assertCubeAt(page, { position: FIRST_SPOT });
    await savePicture(page, 'floor');
    const front = pixelOf([0, 0.2, FIRST_SPOT[2] + 0.2], STEPPED_BACK);
    const [red, , blue] = layer.at(front);
    assert.ok(blue > 150 && red < 80, `${layer.at(front)} is not blue`);
    assert.deepEqual(layer.at([5, 5]), [0, 0, 0, 0]);
    assertShadow(layer.at(pixelOf([0, 0, FIRST_SPOT[2] + 0.215], STEPPED_BACK)));
    const picked = await page.evaluate(
      ([x, y]) => viewer.positionAndNormalFromPoint(x, y).position,
      front,
    );
    assertNear([picked.x, picked.y, picked.z], [0, 0, 0.2], 0.015);

    // The other element draws with the same context meanwhile.
    await page.evaluate(async () => {
      viewer.variantName = 'Red';
      window.other.exposure = 0.5;
      await window.other.whenSettled();
      window.other.exposure = 1;
    });
    assert.ok((await assertCubeAt(page, { position: FIRST_SPOT })).at(front)[0] > 150);

    await drag(page, [0.1, 0, -0.6], [0.5, 0, -1.1]);
    const position = vec3.add([], FIRST_SPOT, [0.4, 0, -0.5]);
    await assertCubeAt(page, { position });
    // No frame goes empty while the code and the shaders of an effect are on their way.
    const emptyFrames = await page.evaluate(async () => {
      let [count, settled] = [0, false];
      viewer.bloom = 0.1;
      viewer.whenSettled().then(() => (settled = true));
      while (!settled) count += !(await device.pixels()).data.some(Boolean);
      viewer.bloom = 0;
      return count;
    });
    assert.equal(emptyFrames, 0);
    await touch(page, [[50, 30]], [[90, 40]]);
    await assertCubeAt(page, { position, yaw: 0.6 });
    await touch(page, [[10, 290]], [[110, 290]]);
    await assertCubeAt(page, { position, yaw: 0.6 });
    const pinch = [
      [[80, 60]],
      [
        [80, 60],
        [120, 60],
      ],
      [
        [80, 60],
        [80 + 60 * Math.cos(0.4), 60 - 60 * Math.sin(0.4)],
      ],
    ];
    await touch(page, ...pinch);
    await assertCubeAt(page, { position, yaw: 1, scale: 1.5 });
    await page.evaluate(() => (viewer.arScale = 'fixed'));
    await touch(page, ...pinch);
    await assertCubeAt(page, { position, yaw: 1.4, scale: 1.5 });

    const table = { from: STEPPED_BACK.from, to: [-0.6, 0.3, -1.5] };
    await look(page, table);
    await touch(page, [pixelOf(position, table)], [pixelOf([-1.2, 0.6, -1.8], table)]);
    await assertCubeAt(page, { position: [-1.2, 0.6, -1.8], yaw: 1.4, scale: 1.5 }, table);
    await page.evaluate((at) => device.touch(at), pixelOf([-1.2, 0.6, -1.8], table));
    await savePicture(page, 'table');
    await touch(page);

    await statusesOf(page);
    await page.evaluate(() => (device.lost = true));
    await waitForStatus(page, 'not-tracking');
    assert.equal(await page.$eval('i', (hotspot) => hotspot.checkVisibility()), false);
    await page.evaluate(() => (device.lost = false));
    await waitForStatus(page, 'tracking');
    await page.evaluate(async () => {
      viewer.variantName = 'Blue';
      device.lost = true;
      await device.frames(2);
      return device.session.end();
    });
    await waitForStatus(page, 'not-presenting');
    assert.deepEqual(await statusesOf(page), [
      'not-tracking',
      'tracking',
      'not-tracking',
      'not-presenting',
    ]);
    assert.ok((await screenshotOf(page)).distanceTo(pictures[0]) < 1);
    assert.ok((await screenshotOf(page, '#other')).distanceTo(pictures[1]) < 1);
    assert.deepEqual(await page.evaluate(() => window.warnings), []);
  });

  it('hangs a model that had not loaded on a wall, plays it, swaps it, and outlives its context', async () => {
    const page = await show(
      cube('ar-placement="wall" reveal="manual"', '<b slot="exit-webxr-ar-button">Done</b>'),
    );
    await enter(page, 'session-started');
    await page.evaluate(() => rest().then(rest));
    assert.deepEqual(await statusesOf(page), ['session-started']);
    const corner = { from: EYE, to: [2.5, 1.2, -2.5] };
    await look(page, { from: EYE, to: [2, 1.2, -3] });
    await waitForStatus(page, 'object-placed');
    await look(page, corner);
    await assertCubeAt(page, { position: [2, 1.2, -3], onWall: true }, corner);
    await touch(page, [pixelOf([2.1, 1.2, -3], corner)], [pixelOf([2.5, 1.5, -2], corner)]);
    const pose = { position: [2.5, 1.5, -2.1], yaw: -Math.PI / 2, onWall: true };
    const close = { from: [1, 1.6, -1.2], to: pose.position };
    await look(page, close);
    assertShadow((await assertCubeAt(page, pose, close)).at(pixelOf([2.5, 1.5, -1.89], close)));
    await savePicture(page, 'wall');
    await look(page, corner);
    const { solid } = await assertCubeAt(page, pose, corner);

    const played = await page.evaluate(async () => {
      viewer.play();
      await device.frames(3);
      const { currentTime } = viewer;
      viewer.pause();
      viewer.currentTime = 0.5;
      return currentTime;
    });
    assert.ok(played > 0);
    assert.ok(boxAround((await layerOf(page)).solid)[1] < boxAround(solid)[1] - 10);

    await page.evaluate(() => viewer.load('/missing.glb').catch(() => {}));
    await page.evaluate(() => viewer.load('/cube.gltf?again'));
    await assertCubeAt(page, pose, corner);

    await page.evaluate(async () => {
      const layer = () => device.session.renderState.baseLayer;
      const lost = layer();
      lost.gl.getExtension('WEBGL_lose_context').loseContext();
      while (layer() === lost) await device.frames();
    });
    await assertCubeAt(page, pose, corner);
    await leave(page, 'b');
  });

  it("lights the scene with the room's estimate, which does not turn with it", async () => {
    const page = await show(cube('xr-environment tone-mapping="linear"'));
    await page.evaluate(async () => {
      await viewer.whenSettled();
      viewer.model.materials[0].pbrMetallicRoughness.setBaseColorFactor([0.5, 0.5, 0.5, 1]);
    });
    const picture = await screenshotOf(page);
    await enter(page);
    await look(page, STEPPED_BACK);
    // Green with a radiance of 0.5 + 0.3 z, and a red lamp of 1 lux from +Z.
    await page.evaluate(() => {
      const harmonics = new Float32Array(27);
      harmonics[1] = 0.5 * Math.sqrt(4 * Math.PI);
      harmonics[7] = 0.3 * Math.sqrt((4 * Math.PI) / 3);
      device.lightEstimate = {
        sphericalHarmonicsCoefficients: harmonics,
        primaryLightDirection: new DOMPoint(0, 0, 1),
        primaryLightIntensity: new DOMPoint(1, 0, 0),
      };
    });
    const encoded = (value) => 255 * (1.055 * value ** (1 / 2.4) - 0.055);
    const assertLit = async () => {
      const { at } = await layerOf(page);
      const front = at(pixelOf([0, 0.2, FIRST_SPOT[2] + 0.2], STEPPED_BACK));
      const top = at(pixelOf([0, 0.4, FIRST_SPOT[2]], STEPPED_BACK));
      assertNear(front, [encoded(0.5 / Math.PI), encoded(0.5 * (0.5 + (0.3 * 2) / 3)), 0], 6);
      assertNear(top, [0, encoded(0.5 * 0.5), 0], 6);
    };
    await assertLit();
    await touch(page, [[40, 30]], [[40 + (100 * Math.PI) / 2 / 1.5, 30]]);
    await assertLit();
    await leave(page);
    assert.ok((await screenshotOf(page)).distanceTo(picture) < 1);
  });

  it("draws both eyes of a headset, and follows a controller's drag", async () => {
    const page = await show(cube(), { phone: false, stereo: true });
    await enter(page);
    const eye = { from: [0, 1.4, 1.6], to: [0, 0.2, -1] };
    await look(page, eye);
    await page.evaluate(async (spot) => {
      const hand = device.xr.controllers.right;
      const steps = [
        [spot, 0],
        [spot, 1],
        [[0.1, 0, -2], 1],
        [[0.1, 0, -2], 0],
      ];
      for (const [target, trigger] of steps) {
        device.aim([0.3, 1, 1], target, hand);
        hand.updateButtonValue('trigger', trigger);
        await device.frames(3);
      }
    }, FIRST_SPOT);
    const { solid } = await layerOf(page);
    const width = SCREEN.width / 2;
    for (const side of [0, 1]) {
      const [from, to] = [eye.from, eye.to].map(([, y, z]) => [0.064 * (side - 0.5), y, z]);
      const corners = cornersOf({ position: [0.1, 0, -2] })
        .map((corner) => pixelOf(corner, { from, to, width, shift: [0, 0] }))
        .map(([x, y]) => [x + side * width, y]);
      const drawn = solid.filter(([x]) => Math.floor(x / width) === side);
      assertNear(boxAround(drawn), boxAround(corners), 2);
    }
    await savePicture(page, 'headset');
  });

  it('leaves the content floating without hit tests, and gives up on a model that fails', async () => {
    const page = await show(
      cube('ar-modes="webxr" reveal="manual"').replace('cube.gltf', 'missing.glb'),
      {
        features: ['dom-overlay'],
      },
    );
    await enter(page, 'failed');
    assert.equal(await page.evaluate(() => device.xr.activeSession), undefined);
    await page.evaluate(() => viewer.load('/cube.gltf'));
    await enter(page);
    await look(page, STEPPED_BACK);
    await assertCubeAt(page, { position: [0, 1.2 - Math.SQRT1_2, -Math.SQRT1_2] });
  });

  it('takes the modes in their order, and the next after a refusal', async () => {
    site.requests.length = 0;
    const page = await show(cube('ar-modes="scene-viewer webxr" reveal="manual"'));
    const activate = (modes) =>
      page.evaluate(async (modes) => {
        viewer.arModes = modes;
        window.followed = '';
        await viewer.activateAR();
        return [device.requests.splice(0).length, window.followed.split(':')[0]];
      }, modes);
    assert.equal(await page.evaluate(() => viewer.getAttribute('ar-status')), 'not-presenting');
    assert.deepEqual(await activate('scene-viewer webxr'), [0, 'intent']);
    await page.evaluate(() => (device.refusal = 'NotSupportedError'));
    assert.deepEqual(await activate(null), [1, 'intent']);
    assert.deepEqual(await activate(null), [0, 'intent']);
    assert.deepEqual(await activate('webxr'), [0, '']);
    assert.equal(await page.evaluate(() => viewer.canActivateAR), false);
    assert.deepEqual(await statusesOf(page), []);
    assert.ok(!fetched().includes('webxr/session.ts'));
  });
});
