import { expect } from 'chai';
import { box, sphere, unwrap } from '../../../src/geometry/index.js';
import { Camera } from '../../../src/scene/camera.js';
import { updateMaterial } from '../../../src/scene/material.js';
import { failOnGpuErrors, withBufferLimit } from '../../support/gpu.js';
import { byteToLinear } from '../../support/picture.js';
import { frontCamera, renderScene } from '../../support/render.js';
import { openScreen } from '../../support/screen.js';
import { evenLight, light, materialOf, quad, sceneOf, shape, texture, unlit } from '../scenes.js';

const MATTE = { specular: 0, roughness: 1 };
const GLASS = { transmission: 1, roughness: 0, thickness: 1 };
const HALF_TURN = [0, 1, 0, 0];
const ball = unwrap(sphere(0.5, 48));
const block = (...size) => unwrap(box(...size));

/** Out of sight and too faint to matter. They give every scene the same kernel, which is slow to compile. */
const everyFeature = () => [
  shape(
    quad(1e-4),
    {
      ...GLASS,
      alphaMode: 'blend',
      specular: 0.5,
      clearcoat: 1,
      anisotropy: 1,
      sheenColor: [1, 1, 1],
      iridescence: 1,
      diffuseTransmission: 1,
      dispersion: 1,
      emissive: [1e-9, 0, 0],
    },
    [0, 0, 20],
  ),
  light({ intensity: 0 }),
];

const photograph = (nodes, camera = frontCamera(), options = {}) =>
  renderScene(sceneOf(...nodes, ...everyFeature()), camera, {
    width: 16,
    quality: 'best',
    ...options,
  });

/** The mean light around a place, with the picture laid over a page of that brightness. */
function meanAt(picture, u, v, { reach = 2, channel = 0, page = 0 } = {}) {
  const [left, top] = [u * picture.width - reach, v * picture.height - reach].map(Math.round);
  let sum = 0;
  for (let i = 0; i < 4 * reach * reach; i++) {
    const pixel = picture.pixel(left + (i % (2 * reach)), top + Math.floor(i / (2 * reach)));
    sum += (byteToLinear(pixel[channel]) * pixel[3] + page * (255 - pixel[3])) / 255;
  }
  return sum / (4 * reach * reach);
}

describe('a photograph', function () {
  this.timeout(240_000);
  failOnGpuErrors();

  it('keeps a white furnace white, for every lobe', async () => {
    const lobes = {
      matte: MATTE,
      plastic: { roughness: 0.3 },
      'rough plastic': { roughness: 0.9 },
      mirror: { metallic: 1, roughness: 0 },
      'rough metal': { metallic: 1, roughness: 0.8 },
      'half metal': { metallic: 0.5, roughness: 0.5 },
      anisotropy: { metallic: 1, roughness: 0.3, anisotropy: 0.9 },
      clearcoat: { clearcoat: 1, clearcoatRoughness: 0.3 },
      sheen: { sheenColor: [1, 1, 1], sheenRoughness: 0.5 },
      iridescence: { metallic: 1, roughness: 0.3, iridescence: 1 },
      translucent: { diffuseTransmission: 0.5, doubleSided: true },
      pane: { transmission: 1, roughness: 0, doubleSided: true },
      'rough pane': { transmission: 1, roughness: 0.6, doubleSided: true },
      glass: GLASS,
      'rough glass': { ...GLASS, roughness: 0.6 },
      dispersion: { ...GLASS, dispersion: 5 },
    };
    const level = 0.25;
    for (const [name, values] of Object.entries(lobes)) {
      const nodes = [shape(ball, values), evenLight(level)];
      const picture = await photograph(nodes, frontCamera(0.36));
      const mean = meanAt(picture, 0.5, 0.5, { reach: 8, channel: 1, page: level });
      expect(mean / level, name).to.be.closeTo(1, 0.01);
    }
  });

  it('absorbs in a slab as Beer and Lambert say, by the way that light really takes', async () => {
    // The stated thickness is not the slab's.
    const volume = { thickness: 9, attenuationDistance: 0.5, attenuationColor: [1, 0.5, 0.25] };
    const wall = () => shape(quad(9), unlit([1, 1, 1, 1]), [0, 0, -5]);
    for (const degrees of [0, 50]) {
      const angle = (degrees * Math.PI) / 180;
      const slab = shape(block(6, 6, 0.4), { ...GLASS, ...volume });
      slab.setRotation([0, Math.sin(angle / 2), 0, Math.cos(angle / 2)]);
      const picture = await photograph([slab, wall()], frontCamera(0.2));
      const way = 0.4 / Math.sqrt(1 - (Math.sin(angle) / 1.5) ** 2);
      const fresnel = 0.04 + 0.96 * (1 - Math.cos(angle)) ** 5;
      volume.attenuationColor.forEach((color, channel) => {
        const once = color ** (way / 0.5);
        const expected = ((1 - fresnel) ** 2 * once) / (1 - (fresnel * once) ** 2);
        const mean = meanAt(picture, 0.5, 0.5, { reach: 6, channel });
        expect(mean, `channel ${channel} at ${degrees}°`).to.be.closeTo(expected, 0.015);
      });
    }
  });

  it('turns the view upside down in a glass ball', async () => {
    const halves = [
      shape(quad(4), unlit([1, 0, 0, 1]), [0, 4, -4]),
      shape(quad(4), unlit([0, 1, 0, 1]), [0, -4, -4]),
    ];
    const picture = await photograph([shape(ball, GLASS), ...halves], frontCamera(0.7), {
      width: 32,
    });
    const redAt = (u, v) => meanAt(picture, u, v, { reach: 1 });
    expect([redAt(0.1, 0.38), redAt(0.5, 0.62)].map(Math.round)).to.deep.equal([1, 1]);
    expect([redAt(0.1, 0.62), redAt(0.5, 0.38)].map(Math.round)).to.deep.equal([0, 0]);
  });

  it('lights a wall by the solid angle of a small emitter', async () => {
    const [side, radiance] = [0.04, 2000];
    const glow = { ...MATTE, baseColor: [0, 0, 0, 1], emissive: [1, 1, 1], doubleSided: true };
    const lamp = shape(quad(side / 2), { ...glow, emissiveStrength: radiance }, [1, 0, 1]);
    const wall = shape(quad(2), { ...MATTE, baseColor: [0.5, 0.5, 0.5, 1] });
    const picture = await photograph([wall, lamp.setRotation(HALF_TURN)], frontCamera(0.5));
    for (const u of [0.125, 0.5, 0.875]) {
      const squared = (1 - (u - 0.5)) ** 2 + 1;
      // Both cosines are 1 over the distance.
      const expected = (0.5 / Math.PI) * radiance * (side ** 2 / squared ** 2);
      expect(meanAt(picture, u, 0.5, { reach: 1 }) / expected).to.be.closeTo(1, 0.03);
    }
  });

  it('shades a punctual light by what stands in its way', async () => {
    const sun = light({ intensity: 2 }, [1, 0, 1]);
    const veil = { ...MATTE, baseColor: [0, 0, 0, 0.25], alphaMode: 'blend', doubleSided: true };
    const picture = await photograph([shape(quad(2), MATTE), shape(quad(1), veil, [3, 1, 3]), sun]);
    const lit = (2 / Math.PI) * Math.SQRT1_2;
    expect(meanAt(picture, 0.5, 0.75)).to.be.closeTo(lit, 0.01);
    expect(meanAt(picture, 0.5, 0.25)).to.be.closeTo(0.75 * lit, 0.01);
  });

  it('lights a metal behind solid glass by a punctual light, once', async () => {
    const metal = () => [shape(quad(2), { metallic: 1, roughness: 0.7 }), light({}, [1, 0, 1])];
    const bare = await photograph(metal());
    // Only the light passes it.
    const behind = await photograph([...metal(), shape(block(3, 3, 0.1), GLASS, [3, 0, 3])]);
    const [lit, shaded] = [bare, behind].map((it) => meanAt(it, 0.5, 0.5, { reach: 6 }));
    expect(shaded / lit).to.be.closeTo(0.96 ** 2, 0.03);
  });

  it('shows the page past the content and through glass, and a decal over its surface', async () => {
    const decal = shape(quad(0.25), unlit([1, 0, 0, 0.5], { alphaMode: 'blend' }), [-0.5, 0.5, 0]);
    const picture = await photograph([
      shape(quad(0.5), unlit([0, 1, 0, 1]), [-0.5, 0.5, 0]),
      decal,
      shape(quad(0.5), { transmission: 1, roughness: 0 }, [0.5, 0.5, 0]),
      // The camera looks through its back.
      shape(quad(0.5), MATTE, [0.5, -0.5, 0]).setRotation(HALF_TURN),
    ]);
    expect(picture.at(0.25, 0.25)[3]).to.equal(255);
    for (const channel of [0, 1])
      expect(meanAt(picture, 0.25, 0.25, { channel })).to.be.closeTo(0.5, 0.02);
    expect(meanAt(picture, 0.75, 0.25, { page: 1 })).to.be.closeTo(0.96, 0.015);
    expect([picture.at(0.25, 0.75)[3], picture.at(0.75, 0.75)[3]]).to.deep.equal([0, 0]);
  });

  it('blurs by the thin lens formula, and keeps the focus sharp', async () => {
    const lens = { type: 'perspective', fieldOfView: 2 * Math.atan(0.12), near: 0.01, far: 9 };
    const camera = new Camera(lens).setPosition([0, 0, 1]);
    const edge = () => [shape(quad(1), unlit([1, 1, 1, 1]), [1, 0, 0])];
    const covered = (picture, x) =>
      [4, 6, 8, 10].reduce((sum, y) => sum + picture.pixel(x, y)[3], 0) / 4 / 255;
    const sharp = await photograph(edge(), camera, { fStop: 1, focusDistance: 1 });
    expect([covered(sharp, 7), covered(sharp, 8)]).to.deep.equal([0, 1]);

    // A 100 mm lens at f/1 has a radius of 5 cm. Twice as far as the focus, so has its blur.
    const blurred = await photograph(edge(), camera, { fStop: 1, focusDistance: 0.5 });
    for (let x = 4; x < 12; x++) {
      const t = Math.min(Math.max((((x + 0.5) / 8 - 1) * 0.12) / 0.05, -1), 1);
      const segment = 0.5 + (t * Math.sqrt(1 - t * t) + Math.asin(t)) / Math.PI;
      expect(covered(blurred, x), `column ${x}`).to.be.closeTo(segment, 0.03);
    }
  });

  it("removes noise, but not a texture's finest detail", async () => {
    const side = 32;
    const texels = Array.from({ length: side * side }, (_, i) =>
      (i + Math.floor(i / side)) % 2 ? [200, 200, 200, 255] : [170, 170, 170, 255],
    );
    const textures = { baseColor: texture(texels, { width: side }) };
    // A black wall at right angles takes half of the sky.
    const screen = shape(quad(500), { ...MATTE, baseColor: [0, 0, 0, 1], doubleSided: true });
    screen.setPosition([1.1, 0, 0]).lookAt([2, 0, 0]);
    const nodes = [shape(quad(), { ...MATTE, textures }), screen, evenLight(1)];
    const { data } = await photograph(nodes, frontCamera(), { width: side });
    const errors = texels.map(([byte], i) => byteToLinear(data[4 * i]) / byteToLinear(byte) - 0.5);
    expect(Math.hypot(...errors) / side).to.be.below(0.006);
  });

  it('is the same on a film in several bands, and on an interleaved screen', async () => {
    const scene = sceneOf(
      shape(quad(0.4), MATTE, [0.21, -0.33, 0]),
      evenLight(0.5),
      ...everyFeature(),
    );
    const screenPicture = async (settings) =>
      (await openScreen(32, { quality: 'best', ...settings })).settle(scene);
    const whole = await screenPicture();
    expect(whole.coverage).to.be.closeTo(0.16, 0.003);
    expect((await withBufferLimit(2 ** 15, screenPicture)).distanceTo(whole)).to.be.below(0.5);
    expect((await screenPicture({ interleaved: true })).distanceTo(whole)).to.be.below(0.5);
  });

  it('gives way to a change in the very next frame', async () => {
    const wall = shape(quad(2), unlit([1, 0, 0, 1]));
    const scene = sceneOf(wall, ...everyFeature());
    const { renderer, frame } = await openScreen(16, { quality: 'best' });
    let progress = 0;
    renderer.onProgress = (value) => (progress = value);
    while (progress === 0) await frame(scene);
    expect(progress).to.be.below(1);
    updateMaterial(materialOf(wall), { baseColor: [0, 1, 0, 1] });
    expect((await frame(scene)).at()).to.deep.equal([0, 255, 0, 255]);
  });

  it('traces more than four million triangles', async () => {
    // Out of sight, but for the sun.
    const balls = Array.from({ length: 2000 }, (_, i) =>
      shape(ball, MATTE, [30.5 + 2 * (i % 50), 2 * Math.floor(i / 50), 30]),
    );
    expect((balls.length * ball.indices.length) / 3).to.be.above(2 ** 22);
    const sun = light({ intensity: 2 }, [1, 0, 1]);
    const picture = await photograph([shape(quad(2), MATTE), sun, ...balls]);
    expect(meanAt(picture, 0.75, 0.5, { reach: 1 })).to.be.below(0.01);
    expect(meanAt(picture, 0.2, 0.5)).to.be.closeTo((2 / Math.PI) * Math.SQRT1_2, 0.01);
  });

  it('is cut, capped and overlaid as the rasterised picture is', async () => {
    const position = new Float32Array([-1, -0.8, 1, 1, -0.8, 1]);
    const line = { ...quad(), topology: 'lines', attributes: { position }, indices: undefined };
    const nodes = () => [
      shape(block(1, 1, 1), { ...MATTE, baseColor: [1, 0.2, 0.2, 1] }),
      shape(block(0.3, 0.3, 0.3), MATTE, [0, 0, -0.25]),
      Object.assign(shape(ball, MATTE, [0.5, 0.5, -2]), { visible: false }),
      shape(line, unlit([0, 0, 1, 1]), [0, 0, -2]),
      evenLight(0.8),
    ];
    // The ink lines the caps.
    const options = { section: [0, 0, 1, 0], width: 32, ink: [0, 1, 0, 1] };
    const rasterised = await photograph(nodes(), frontCamera(), { ...options, quality: 'fast' });
    const traced = await photograph(nodes(), frontCamera(), options);
    expect(rasterised.coverage).to.be.within(0.26, 0.3);
    expect(traced.distanceTo(rasterised)).to.be.below(1);
  });
});
