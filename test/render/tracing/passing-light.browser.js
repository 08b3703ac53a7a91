import { expect } from 'chai';
import { Renderer } from '../../../src/render/renderer.js';
import { failOnGpuErrors, watchedDevice } from '../../support/gpu.js';
import { frontCamera, renderScene } from '../../support/render.js';
import { evenLight, lightAt, panorama, quad, sceneOf, shape, texture } from '../scenes.js';

const MATTE = { specular: 0 };
const GLASS = { transmission: 1, roughness: 0 };
/** What one face of glass does not reflect, head on. */
const ENTERING = 0.96;

/** What a white wall that faces +Z reflects of a sun towards (1, 0, 1), its only light. */
const SUN = 0.8;
const sunny = panorama((u, v) => {
  const solidAngle = ((4 * Math.PI) / 256) ** 2;
  const isSun = Math.abs(u - 0.625) < 1 / 256 && Math.abs(v - 0.5) < 1 / 128;
  return isSun ? (SUN * Math.PI * Math.SQRT2) / solidAngle : 0;
}, 256);

const refined = (scene) => renderScene(scene, frontCamera(), { width: 48, quality: 'auto' });
const halves = (left, right, options) => texture([left, left, left, right, right, right], options);
const WHITE = [255, 255, 255, 255];
const BLACK = [0, 0, 0, 255];
/** A second UV set, which runs from right to left. */
const uv1 = new Float32Array([1, 1, 0, 1, 0, 0, 1, 0]);

/** Expects the shares of sunlight that pass the left and the right half of a pane out of view. */
async function expectPassing(pane, left, right, tolerance = 0.05) {
  const scene = sceneOf(shape(quad(1.2), MATTE), pane.setPosition([3, 0, 3]));
  const picture = await refined(Object.assign(scene, { environment: sunny }));
  for (const [u, shares] of [
    [0.26, left],
    [0.73, right],
  ]) {
    [shares].flat().forEach((share, channel) => {
      const passed = lightAt(picture, u, 0.5, channel) / SUN;
      expect(passed, `channel ${channel} at ${u}`).to.be.closeTo(share, tolerance);
    });
  }
}

describe('traced light that passes a surface', () => {
  failOnGpuErrors();
  /** Keeps the environment from being filtered anew for each picture. */
  let keeper;
  before(async () => {
    keeper = new Renderer(await watchedDevice());
    await keeper.prepare(Object.assign(sceneOf(), { environment: sunny }));
  });
  after(() => keeper.destroy());

  it("is absorbed by a volume's thickness map and scale", async () => {
    const volume = { thickness: 4, attenuationDistance: 1, attenuationColor: [1, 0.5, 0.25] };
    const textures = { thickness: halves(BLACK, [0, 51, 0, 255]) };
    const pane = shape(quad(0.5), { ...GLASS, ...volume, textures }).setScale([2, 2, 2]);
    // Beer's law. Each of a solid's two faces stands for half of the way through it.
    const way = (4 * (51 / 255) * 2) / 2;
    const tinted = volume.attenuationColor.map((channel) => ENTERING * channel ** way);
    await expectPassing(pane, [ENTERING, ENTERING, ENTERING], tinted);
  });

  for (const [name, values] of [
    ['a blended surface', { ...MATTE, baseColor: [1, 1, 1, 0.5], alphaMode: 'blend' }],
    ['glass', { ...MATTE, transmission: 0.5 }],
  ]) {
    it(`casts a shadow on ${name}`, async () => {
      const black = shape(quad(1.2), { ...MATTE, baseColor: [0, 0, 0, 1] }, [0, 0, -0.5]);
      const screen = shape(quad(), MATTE, [2, 0, 3]);
      const scene = sceneOf(shape(quad(1.2), values), black, screen);
      const picture = await refined(Object.assign(scene, { environment: sunny }));
      expect(lightAt(picture, 0.26, 0.5)).to.be.closeTo(0, 0.02);
      expect(lightAt(picture, 0.73, 0.5)).to.be.closeTo(SUN / 2, 0.03);
    });
  }

  it('follows a transmission map', async () => {
    const textures = { transmission: halves(WHITE, [0, 255, 255, 255]) };
    await expectPassing(shape(quad(), { ...GLASS, textures }), ENTERING, 0);
  });

  it('reads each map with its own UV set, transform and wrapping', async () => {
    const baseColor = texture([WHITE]);
    const { sampler } = baseColor;
    const clamped = { ...sampler, wrapU: 'clamp-to-edge' };
    for (const [options, left, right] of [
      [{ uvSet: 1 }, 0, ENTERING],
      [{ offset: [0.5, 0] }, 0, ENTERING],
      [{ offset: [0.5, 0], sampler: clamped }, 0, 0],
    ]) {
      const textures = { baseColor, metallicRoughness: halves(BLACK, WHITE, options) };
      const pane = shape(quad(1, { uv1 }), { ...GLASS, metallic: 1, textures });
      await expectPassing(pane, left, right);
    }
  });

  it('follows vertex colours across a triangle', async () => {
    const color = new Float32Array([0, 1, 1, 0].flatMap((level) => [level, 1, 1, 1]));
    const mesh = quad(1, { color });
    await expectPassing(shape(mesh, GLASS), 0.27 * ENTERING, 0.73 * ENTERING);
  });

  it('is scattered through by diffuse transmission and its two maps', async () => {
    const textures = {
      diffuseTransmission: texture([[0, 0, 0, 153]]),
      diffuseTransmissionColor: texture([[255, 0, 255, 255]]),
    };
    const sheet = { ...MATTE, baseColor: [0, 0, 0, 1], diffuseTransmission: 1, textures };
    const values = { ...sheet, diffuseTransmissionColor: [1, 1, 0.5] };
    // It stands on the wall along x = 1, and for a point near it fills half the sky.
    const screen = shape(quad(50), values, [1, 0, 0]).lookAt([2, 0, 0]);
    const wall = shape(quad(1.2), { ...MATTE, baseColor: [0.5, 0.5, 0.5, 1] });
    const picture = await refined(sceneOf(wall, screen, evenLight(1.6)));
    [0.6, 0, 0.3].forEach((share, channel) => {
      expect(lightAt(picture, 0.7, 0.5, channel)).to.be.closeTo(0.4 * (1 + share), 0.04);
    });
  });
});
