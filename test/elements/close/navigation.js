import assert from 'node:assert/strict';
import { it } from 'node:test';
import { vec3 } from 'gl-matrix';
import { assertNear } from '../viewer/shared-page.js';
import { CONTROLS, MIDDLE, SIZE } from './driver.js';

const PIN = [2.0005, 1.0005, 0.0002];
const WALK = `src="/room.gltf" ${CONTROLS} camera-mode="walk"`;

export function gettingClose(driver) {
  for (const projection of ['perspective', 'orthographic']) {
    it(`keeps what is under the wheel in place, with ${projection} projection`, async () => {
      await driver.show(
        `src="/wall.gltf" ${CONTROLS} camera-orbit="20deg 70deg auto" projection="${projection}"`,
      );
      const pointer = [110, 72];
      const point = await driver.surfaceAt(pointer);
      for (const notches of [3, 20, 20, -10]) {
        await driver.wheel(pointer, notches);
        assertNear(await driver.surfaceAt(pointer), point, 1e-6, `after ${notches} notches,`);
      }
    });
  }

  it('comes near enough to see a millimetre of ten metres, and never passes through', async () => {
    await driver.show(
      `src="/wall.gltf" ${CONTROLS}`,
      '<taos-node name="Pin" color="blue"></taos-node>',
    );
    // As someone would, it aims again as the pin grows.
    for (let i = 0; i < 8; i++) await driver.wheel((await driver.pixelOf(PIN)).map(Math.round), 20);
    const { eye } = await driver.view();
    assert.ok(eye[2] > PIN[2], `the eye is at ${eye}`);
    const [left, right] = await Promise.all(
      [2, 2.001].map((x) => driver.pixelOf([x, PIN[1], PIN[2]])),
    );
    assert.ok(right[0] - left[0] > SIZE / 3, `the pin is ${right[0] - left[0]} pixels wide`);
    const [[red, , blue]] = await driver.colorsAt(PIN);
    assert.ok(blue > 150 && red < 80, 'it is not clipped');
    assert.ok((await driver.wheel(MIDDLE, -100)).radius > 10, 'it zooms out to the whole again');
  });

  it('holds a limit that the page has set', async () => {
    await driver.show(`src="/wall.gltf" ${CONTROLS} min-camera-orbit="auto auto 8m"`);
    assertNear((await driver.wheel([110, 72], 80)).radius, 8, 1e-9);
    await driver.run((viewer) => viewer.frameNodes('Pin'));
    assertNear((await driver.view()).radius, 8, 1e-9);
  });

  it('keeps what is between two fingers between them', async () => {
    await driver.show(`src="/wall.gltf" ${CONTROLS} camera-orbit="20deg 70deg auto"`);
    const point = await driver.surfaceAt([100, 76]);
    await driver.touch(
      [
        [90, 76],
        [110, 76],
      ],
      [
        [75, 80],
        [115, 80],
      ],
      [
        [50, 90],
        [130, 90],
      ],
    );
    assertNear(await driver.pixelOf(point), [90, 90], 1);
  });

  it('frames a part by name, by a double click or tap, and by keys', async () => {
    const whole = await driver.show(`src="/row.gltf" ${CONTROLS}`);
    await driver.run((viewer) =>
      viewer.frameNodes(['Middle', viewer.model.getNodeByName('Right')]),
    );
    assertNear((await driver.view()).target, [0.5, 0, 0], 1e-6);
    await driver.press('Home');
    // The first click looks at that spot, so the camera has moved by the second.
    const { target, radius, fov } = await driver.click(await driver.pixelOf([-1.3, 0.2, 0.5]), 2);
    assertNear(target, [-1, 0, 0], 1e-6);
    assertNear(radius * Math.sin((fov * Math.PI) / 360), (1.05 * Math.sqrt(3)) / 2, 1e-6);
    assertNear((await driver.press('Home')).target, whole.target, 1e-6);
    await driver.set({ disableTap: true });
    assertNear((await driver.doubleTap(await driver.pixelOf([1, 0, 0.5]))).target, [1, 0, 0], 1e-6);
    await driver.press('Home');
    assert.ok((await driver.press('Enter')).radius < whole.radius * 0.7);
    assert.equal(await driver.nodeAt([SIZE * 0.3, SIZE / 2]), 'Middle');
  });
}

export function walking(driver) {
  const start = (eye, target) =>
    driver.show(`${WALK} camera-position="${eye.join(' ')}" camera-target="${target.join(' ')}"`);

  it('starts where it is told, and looks about without moving', async () => {
    await start([0, 1.6, 3], [0, 1, -5]);
    assertNear(await driver.pixelOf([0, 1, -5]), MIDDLE, 1e-3);
    const { mouse } = driver.page;
    await mouse.move(...MIDDLE);
    await mouse.down();
    await mouse.move(MIDDLE[0] + 20, MIDDLE[1] + 10, { steps: 2 });
    await mouse.up();
    assertNear((await driver.view()).eye, [0, 1.6, 3], 1e-9);
    assertNear(await driver.pixelOf([0, 1, -5]), [MIDDLE[0] + 20, MIDDLE[1] + 10], 1.5);
  });

  it('walks by keys at one height, is stopped by a wall and slides along it', async () => {
    await start([0, 1.6, -3], [0, 0, -5]);
    const { eye: aside } = await driver.press('KeyA');
    assert.ok(aside[0] < -0.1 && Math.abs(aside[2] + 3) < 1e-9, `${aside}`);
    const { eye } = await driver.press('KeyW', 12);
    assertNear(eye.slice(1), [1.6, -4.7], 0.06);
    await driver.press('ArrowLeft', 1);
    const { eye: slid } = await driver.press('ArrowUp', 4);
    assert.ok(slid[0] < eye[0] - 0.1 && slid[2] > -4.76, `${slid}`);
  });

  it('climbs stairs to a tap on the floor, and stops at a table and at a drop', async () => {
    await start([3, 1.6, 1], [3, 1, -5]);
    const landing = [3, 0.9, -3.5];
    const { eye } = await driver.touch([await driver.pixelOf(landing)]);
    assertNear(eye, vec3.add([], landing, [0, 1.6, 0]), 0.15);
    assertNear(eye[1], 2.5, 1e-6);
    assertNear((await driver.press('KeyD', 8)).eye.slice(0, 2), [4, 2.5], 0.13);

    await start([-3, 1.6, 0], [-3, 1, -5]);
    const { eye: stopped } = await driver.wheel(MIDDLE, 10);
    assertNear(stopped, [-3, 1.6, -0.8], 0.1);
    assertNear((await driver.set({ cameraMode: 'orbit' })).target, [-3, 1, -5], 1e-9);
  });
}
