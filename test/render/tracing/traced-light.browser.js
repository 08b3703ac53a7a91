import { expect } from 'chai';
import { box, sphere } from '../../../src/geometry/index.js';
import { releaseAfterUpload } from '../../../src/geometry/release.js';
import { Renderer } from '../../../src/render/renderer.js';
import { Camera } from '../../../src/scene/camera.js';
import { SceneNode } from '../../../src/scene/node.js';
import { failOnGpuErrors, watchedDevice } from '../../support/gpu.js';
import { frontCamera, renderScene } from '../../support/render.js';
import { evenLight, light, lightAt, panorama, quad, sceneOf, shape, texture } from '../scenes.js';

const SIZE = 40;
const MATTE = { specular: 0 };
const grey = (level) => [level, level, level, 1];

/** What a white wall that faces +Z reflects of the sky, and of a sun towards (1, 0, 1). */
const SKY = 0.1;
const SUN = 0.5;
const sunny = panorama((u, v) => {
  const solidAngle = ((4 * Math.PI) / 256) ** 2;
  const isSun = Math.abs(u - 0.625) < 1 / 256 && Math.abs(v - 0.5) < 1 / 128;
  return isSun ? (SUN * Math.PI * Math.SQRT2) / solidAngle : SKY;
}, 256);

function underSun(...nodes) {
  return Object.assign(sceneOf(...nodes), { environment: sunny });
}

const wall = (values) => shape(quad(1.2), { ...MATTE, ...values });
/** Out of view. Its shadow covers the middle of the wall, from 0.25 to 0.75 of the picture. */
const caster = (values) => shape(quad(0.5), { ...MATTE, baseColor: grey(0), ...values }, [2, 0, 2]);
/** Stands on the wall along x = 1, and for a point near it hides half the sky. */
const sideWall = (values) => shape(quad(50), { ...MATTE, ...values }, [1, 0, 0]).lookAt([2, 0, 0]);

const refined = (scene, camera, options) =>
  renderScene(scene, camera, { width: SIZE, quality: 'auto', ...options });

function expectLightAt(picture, u, v, expected, tolerance = 0.03) {
  [expected].flat().forEach((level, channel) => {
    const where = `channel ${channel} at ${u}, ${v}`;
    expect(lightAt(picture, u, v, channel), where).to.be.closeTo(level, tolerance);
  });
}

/** A renderer that draws into a texture, one call at a time. */
async function openView(scene, camera) {
  const device = await watchedDevice();
  const renderer = new Renderer(device);
  const shape = { format: 'rgba8unorm', width: SIZE, height: SIZE };
  const usage = GPUTextureUsage.RENDER_ATTACHMENT;
  const view = device.createTexture({ ...shape, size: [SIZE, SIZE], usage }).createView();
  async function step() {
    await renderer.prepare(scene);
    const { framesDrawn } = renderer.stats;
    const status = renderer.render(scene, camera, { ...shape, view });
    await Promise.all([device.queue.onSubmittedWorkDone(), new Promise((go) => setTimeout(go))]);
    return { status, drew: renderer.stats.framesDrawn > framesDrawn };
  }
  async function settle() {
    while ((await step()).status !== 'settled');
  }
  return { renderer, step, settle };
}

describe('occlusion', function () {
  this.timeout(240_000);
  failOnGpuErrors();

  describe('under even light', () => {
    it('a white furnace stays white in a deep box, matte or metal', async () => {
      for (const values of [MATTE, { ...MATTE, metallic: 1, roughness: 0.6 }]) {
        const inside = { ...values, doubleSided: true };
        const sides = [
          [1, 0],
          [-1, 0],
          [0, 1],
          [0, -1],
        ].map(([x, y]) => shape(quad(1), inside, [x, y, 1]).lookAt([0, 0, 1]));
        const scene = sceneOf(shape(quad(1), inside), ...sides, evenLight(0.5));
        const picture = await refined(scene, new Camera().setPosition([0, 0, 4]));
        for (let i = 0; i < SIZE * SIZE; i++) {
          const [u, v] = [i % SIZE, Math.floor(i / SIZE)].map((at) => (at + 0.5) / SIZE);
          expectLightAt(picture, u, v, 0.5, 0.025);
        }
      }
    });

    it('a black wall takes half the light, at any scale and far from the origin', async () => {
      for (const [scale, x] of [
        [1, 0],
        [1e-3, 0],
        [1e4, 0],
        [1, 1e6],
      ]) {
        const group = new SceneNode().setPosition([x, 0, 0]).setScale([scale, scale, scale]);
        group.add(wall());
        group.add(sideWall({ baseColor: grey(0) }));
        const lens = { type: 'orthographic', halfHeight: scale, near: scale, far: 100 * scale };
        const camera = new Camera(lens).setPosition([x, 0, 10 * scale]);
        expectLightAt(await refined(sceneOf(group, evenLight(0.8)), camera), 0.8, 0.5, 0.4);
      }
    });

    it('a red wall bleeds its colour', async () => {
      const scene = sceneOf(wall({ baseColor: grey(0.5) }), evenLight(1));
      scene.add(sideWall({ baseColor: [1, 0, 0, 1] }));
      expectLightAt(await refined(scene), 0.8, 0.5, [0.48, 0.25, 0.25]);
    });

    it('a glowing wall and a lit wall light their neighbour', async () => {
      const glowing = sideWall({ baseColor: grey(0), emissive: [0, 0.8, 0] });
      expectLightAt(await refined(sceneOf(wall(), glowing)), 0.8, 0.5, [0, 0.4, 0]);
      const grazing = light({ type: 'directional', intensity: 0.8 * Math.PI }, [-1, 0, 0]);
      const lit = sceneOf(wall({ baseColor: grey(0.5) }), sideWall(), grazing);
      expectLightAt(await refined(lit), 0.8, 0.5, 0.21);
    });

    it('an occlusion map darkens only as far as the geometry does not', async () => {
      for (const [baked, expected] of [
        [128, 0.4],
        [64, 0.2],
      ]) {
        const mapped = wall({ textures: { occlusion: texture([[baked, 0, 0, 255]]) } });
        const scene = sceneOf(mapped, sideWall({ baseColor: grey(0) }), evenLight(0.8));
        expectLightAt(await refined(scene), 0.8, 0.5, expected);
      }
    });

    it('a mirror shows what is in the way of the sky', async () => {
      const mirror = wall({ metallic: 1, roughness: 0 });
      const behindCamera = shape(quad(0.5), { ...MATTE, baseColor: [1, 0, 0, 1] }, [0, 0, 11]);
      const picture = await refined(sceneOf(mirror, behindCamera, evenLight(0.5)));
      expectLightAt(picture, 0.5, 0.5, [0.5, 0.02, 0.02]);
      expectLightAt(picture, 0.1, 0.5, [0.5, 0.5, 0.5]);
    });

    it('light enters through faces that the camera looks through, mirrored or not', async () => {
      const { value: solid } = box(3, 3, 0.2);
      const insideOut = { ...solid, indices: solid.indices.slice().reverse() };
      for (const x of [1, -1]) {
        const shell = shape(insideOut, { ...MATTE, baseColor: grey(0) }).setScale([x, 1, 1]);
        const scene = sceneOf(wall(), shell, evenLight(0.8));
        expectLightAt(await refined(scene), 0.5, 0.5, 0.8);
        expectLightAt(await refined(scene, new Camera().setPosition([1, 1, 4])), 0.5, 0.5, 0.8);
      }
    });

    it('the hidden side of a solid blocks and bounces light, however thin it is', async () => {
      const red = { ...MATTE, baseColor: [1, 0, 0, 1] };
      const twins = [2, 0].map((x) => shape(quad(50), red, [1, 0, 0]).lookAt([x, 0, 0]));
      const slab = shape(box(0.1, 100, 100).value, red, [1.05, 0, 0]);
      // It stands beyond the solid, which is cut off at a height of 3 so as not to hide the wall.
      const camera = frontCamera(0.5).setPosition([10.5, 0, 70]).lookAt([0.5, 0, 0]);
      // The view factor of a long strip of that height, from 0.7 away.
      const blocked = (1 - Math.cos(Math.atan(3 / 0.7))) / 2;
      const open = (1 - blocked) / 2;
      for (const solid of [twins, [slab]]) {
        const scene = sceneOf(wall({ baseColor: grey(0.5) }), ...solid, evenLight(1));
        const picture = await refined(scene, camera, { section: [0, 0, 1, 3] });
        expectLightAt(picture, 0.3, 0.5, open + (0.85 * blocked) / 2, 0.04);
        expect(lightAt(picture, 0.3, 0.5, 1)).to.be.closeTo(open, 0.03);
      }
    });

    it('falls back on the depth buffer when the triangles are gone', async () => {
      const dark = { ...MATTE, baseColor: grey(0.2) };
      const block = shape(releaseAfterUpload(box(1, 4, 2).value), dark, [0.5, 0, 0]);
      const scene = sceneOf(wall(dark), block, evenLight(2));
      const picture = await refined(
        scene,
        new Camera().setPosition([-1.5, 0, 2]).lookAt([0, 0, 0]),
      );
      expect(lightAt(picture, 0.47, 0.5)).to.be.within(0.2, 0.37);
      expectLightAt(picture, 0.12, 0.5, 0.4, 0.015);
    });
  });

  describe('under a sun', () => {
    /** Keeps the environment from being filtered anew for each picture. */
    let keeper;
    before(async () => (keeper = new Renderer(await watchedDevice())).prepare(underSun()));
    after(() => keeper.destroy());

    it('a shadow lies where the geometry puts it, and turns with the environment', async () => {
      const scene = underSun(wall(), caster());
      const picture = await refined(scene);
      for (const at of [0.36, 0.5, 0.62]) expectLightAt(picture, at, at, SKY);
      for (const at of [0.17, 0.83]) {
        expectLightAt(picture, at, 0.5, SKY + SUN);
        expectLightAt(picture, 0.5, at, SKY + SUN);
      }
      // The sun goes from 45 degrees off the normal to where its tangent is 0.7.
      scene.environmentRotation = Math.atan(0.7) - Math.PI / 4;
      const turned = await refined(scene);
      expectLightAt(turned, 0.4, 0.5, SKY + (SUN * Math.SQRT2) / Math.hypot(1, 0.7), 0.04);
      expectLightAt(turned, 0.85, 0.5, SKY);
    });

    it('a convex shape of few facets is left as it is', async () => {
      const scene = underSun(shape(sphere(0.9, 8, 5).value, MATTE));
      const fast = await refined(scene, frontCamera(), { quality: 'fast' });
      expect((await refined(scene)).distanceTo(fast)).to.be.below(0.5);
    });

    it('a masked caster casts its shape, a blended one its alpha, and glass its tint', async () => {
      const baseColor = texture([0, 255].map((alpha) => [0, 0, 0, alpha]));
      const masked = caster({ alphaMode: 'mask', textures: { baseColor } });
      const leaf = await refined(underSun(wall(), masked));
      expectLightAt(leaf, 0.35, 0.5, SKY + SUN);
      expectLightAt(leaf, 0.63, 0.5, SKY);
      const veil = caster({ alphaMode: 'blend', baseColor: [0, 0, 0, 0.5] });
      expectLightAt(await refined(underSun(wall(), veil)), 0.5, 0.5, SKY + SUN / 2, 0.08);
      const glass = caster({
        transmission: 1,
        specular: 1,
        roughness: 0,
        baseColor: [1, 0.5, 0, 1],
      });
      const tinted = [0.96, 0.48, 0].map((share) => SKY + SUN * share);
      expectLightAt(await refined(underSun(wall(), glass)), 0.5, 0.5, tinted);
    });

    it('what is hidden or cut away casts nothing', async () => {
      const hidden = Object.assign(caster(), { visible: false });
      expectLightAt(await refined(underSun(wall(), hidden)), 0.5, 0.5, SKY + SUN);
      const cut = await refined(underSun(wall(), caster()), frontCamera(), {
        section: [1, 0, 0, 2],
      });
      expectLightAt(cut, 0.37, 0.5, SKY);
      expectLightAt(cut, 0.63, 0.5, SKY + SUN);
    });

    it('the shadow on the ground falls away from the light', async () => {
      // The sun lies on the horizon and so lights no ground. A hemisphere light stands in for it.
      const slanted = { type: 'hemisphere', color: [1, 1, 1], groundColor: [0, 0, 0] };
      const scene = sceneOf(shape(box().value, MATTE), light(slanted, [1, 0, 0]));
      Object.assign(scene, { shadowIntensity: 2, shadowSoftness: 0 });
      const above = frontCamera(2).setPosition([0, 10, 1e-3]).lookAt([0, 0, 0]);
      const picture = await refined(scene, above);
      // On each side of the box, and just inside the ground's own edge.
      const [away, towards, border] = [14, 25, 2].map((x) => picture.pixel(x, 20)[3]);
      expect(away).to.be.above(80);
      expect(towards).to.be.within(10, away / 2);
      expect(border).to.equal(0);
    });

    it('gives way to input, and stops drawing', async () => {
      const scene = underSun(wall(), caster());
      const camera = frontCamera();
      const { renderer, step, settle } = await openView(scene, camera);
      const { createBuffer } = GPUDevice.prototype;
      const labels = [];
      try {
        await settle();
        expect(await step()).to.eql({ status: 'settled', drew: false });

        GPUDevice.prototype.createBuffer = function (descriptor) {
          labels.push(descriptor.label);
          return createBuffer.call(this, descriptor);
        };
        camera.setPosition([0.1, 0, 10]);
        while ((await step()).drew);
        // After a new plan, the tracer spends a step on looking up its kernels.
        if (!labels.includes('accumulators')) await step();
        expect(labels, 'tracing has begun').to.include('accumulators');
        camera.setPosition([0.2, 0, 10]);
        expect(await step()).to.eql({ status: 'refining', drew: true });
        await settle();
      } finally {
        GPUDevice.prototype.createBuffer = createBuffer;
        renderer.destroy();
      }
    });
  });
});
