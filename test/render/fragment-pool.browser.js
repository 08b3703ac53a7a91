import { expect } from 'chai';
import { sphere } from '../../src/geometry/index.js';
import { Gpu } from '../../src/gpu/gpu.js';
import { PROFILES } from '../../src/gpu/profile.js';
import { Camera } from '../../src/scene/camera.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { frontCamera } from '../support/render.js';
import { openScreen } from '../support/screen.js';
import { evenLight, expectLight, light, quad, sceneOf, shape, unlit } from './scenes.js';

const BLEND = { alphaMode: 'blend' };

/** At WebGPU's default limits, and with no optional feature. */
async function deviceWith(profile) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  Gpu.of(device, { ...PROFILES.software, ...profile });
  return device;
}

/** Keeps the picture moving until a frame takes just so many draws, and returns that frame. */
async function moveUntil(draws, screen, scene, camera) {
  for (let i = 0; i < 2000; i++) {
    camera.setPosition([i * 1e-7, 0, 10]);
    const picture = await screen.frame(scene, camera);
    if (screen.renderer.stats.draws === draws) return picture;
  }
  throw new Error(`The last frame took ${screen.renderer.stats.draws} draws.`);
}

describe('the fragment pool', () => {
  failOnGpuErrors();
  let pooled;
  let plain;
  before(async () => {
    pooled = await deviceWith({ computePasses: true });
    plain = await deviceWith({});
  });
  after(() => [pooled, plain].forEach((device) => device.destroy()));

  it('draws each mesh once, and the same picture as the k-buffer', async () => {
    const ball = (values, position) =>
      shape(sphere(0.6, 16, 8).value, { ...BLEND, roughness: 0.5, ...values }, position);
    const meshes = [
      ball({ baseColor: [1, 0, 0, 0.5], doubleSided: true }, [-0.3, 0, 0]),
      ball({ baseColor: [0, 1, 0, 0.3], clearcoat: 1 }, [0.3, 0, 0.2]),
      shape(quad(0.5), unlit([0, 0, 1, 0.5], BLEND), [0, 0.4, 0]),
      shape(quad(0.3), unlit([1, 1, 0, 0.5], BLEND), [0, 0.4, 0]),
      shape(quad(0.5), unlit([1, 0, 1, 1]), [0, -0.6, 0.1]),
    ];
    const lamp = light({ type: 'point', intensity: 2, range: 5 }, [0.5, 0.5, 1.5]);
    const scene = sceneOf(...meshes, lamp, evenLight(0.2));
    const lens = { type: 'perspective', fieldOfView: 0.2, near: 0.1, far: 100 };
    for (const camera of [frontCamera(), new Camera(lens).setPosition([0, 0, 10])]) {
      const [screen, reference] = [
        await openScreen(48, {}, pooled),
        await openScreen(48, {}, plain),
      ];
      const moving = await moveUntil(meshes.length, screen, scene, camera);
      expect(moving.coverage).to.be.above(0.2);
      expect(moving.distanceTo(await reference.frame(scene, camera))).to.be.below(1);
      const still = await screen.settle(scene, camera);
      expect(screen.renderer.stats.draws).to.equal(meshes.length);
      expect(still.distanceTo(await reference.settle(scene, camera))).to.be.below(1);
    }
  });

  it('leaves a frame to the k-buffer until it has room for its fragments', async () => {
    const mesh = quad(2);
    const red = unlit([1, 0, 0, 4 / 255], BLEND);
    const sheets = Array.from({ length: 60 }, (_, i) => shape(mesh, red, [0, 0, i / 100]));
    const scene = sceneOf(sheets[0], shape(mesh, unlit([0, 0, 0, 1]), [0, 0, -1]));
    const [screen, camera] = [await openScreen(64, {}, pooled), frontCamera()];
    await moveUntil(2, screen, scene, camera);
    // More fragments than the smallest pool holds.
    for (const sheet of sheets.slice(1)) scene.add(sheet);
    const expected = [1 - (251 / 255) ** sheets.length, 0, 0];
    expectLight((await screen.frame(scene, camera)).at(0.9, 0.9), expected);
    expect(screen.renderer.stats.draws).to.equal(3);
    expectLight((await moveUntil(2, screen, scene, camera)).at(0.9, 0.9), expected);
  });
});
