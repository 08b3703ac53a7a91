import { expect } from 'chai';
import { box, sphere } from '../../src/geometry/index.js';
import { SLOT_NAMES } from '../../src/scene/material-table.js';
import { createTexture } from '../../src/scene/texture.js';
import { BACKEND, failOnGpuErrors, withWebGpu } from '../support/backend.js';
import { byteToLinear } from '../support/picture.js';
import { frontCamera, renderScene } from '../support/render.js';
import {
  evenLight,
  expectBytes,
  expectLight,
  gltfReflectance,
  light,
  lightAt,
  panorama,
  quad,
  sceneOf,
  shape,
  texture,
  unlit,
} from './scenes.js';

const BLACK = [0, 0, 0, 1];
const GREY = [0.5, 0.5, 0.5, 1];
const ball = sphere(0.9, 48, 24).value;

const draw = (...nodes) => renderScene(sceneOf(...nodes));
const fromAngle = (angle, intensity = 1, turn = 0) =>
  light({ intensity }, [
    Math.sin(angle) * Math.cos(turn),
    Math.sin(angle) * Math.sin(turn),
    Math.cos(angle),
  ]);
const centreOf = async (values, lamp) => (await draw(shape(quad(), values), lamp)).at();

describe('the metallic-roughness model', () => {
  failOnGpuErrors();

  it('lights a plane as the specification says', async () => {
    for (const angle of [0, 0.5, 1.1]) {
      const pixel = await centreOf({ baseColor: GREY, roughness: 0.5 }, fromAngle(angle, 2));
      expectLight(pixel, 2 * gltfReflectance({ base: 0.5, roughness: 0.5, angle }));
    }
  });

  it('keeps a white furnace white within 2%, at every roughness', async () => {
    const scene = sceneOf();
    scene.environment = panorama(() => 0.5);
    for (let i = 0; i < 22; i++) {
      const values = { metallic: i % 2, roughness: (i >> 1) / 10 };
      scene.add(shape(ball, values, [((i >> 1) - 5) * 2, (i % 2) * 2 - 1, 0]));
    }
    const { data } = await renderScene(scene, frontCamera(2), { width: 352, height: 64 });
    let covered = 0;
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 3] < 255) continue;
      covered++;
      expect(byteToLinear(data[i])).to.be.closeTo(0.5, 0.01);
    }
    expect(covered).to.be.above(10000);
  });

  it('reflects the environment from the right direction, turned as asked', async () => {
    // u = 0.75 is +Z, where the camera is; u = 0.5 is +X.
    const scene = sceneOf(shape(quad(), { metallic: 1, roughness: 0 }));
    const near = (u, centre) => Number(Math.abs(u - centre) < 0.1);
    scene.environment = panorama((u) => [near(u, 0.75), near(u, 0.5), 0], 64);
    expectLight((await renderScene(scene)).at(), [1, 0, 0], 3);
    scene.environmentRotation = -Math.PI / 2;
    scene.environmentIntensity = 0.5;
    expectLight((await renderScene(scene)).at(), [0, 0.5, 0], 3);
  });

  it('keeps the energy of a sun far beyond a half float', async () => {
    const width = 256;
    const radiance = 2e6;
    const isSun = (u, v) => Math.floor(u * width) === 192 && Math.floor((v * width) / 2) === 64;
    const scene = sceneOf(shape(quad(), { specular: 0 }));
    scene.environment = panorama((u, v) => (isSun(u, v) ? radiance : 0), width);
    const illuminance = radiance * ((2 * Math.PI) / width) ** 2;
    const picture = await renderScene(scene, frontCamera(), {
      exposure: (0.5 * Math.PI) / illuminance,
    });
    expect(lightAt(picture)).to.be.closeTo(0.5, 0.03);
  });

  it('spreads a sun over rough metal with no blotches, as the GGX lobe only falls', async () => {
    const scene = sceneOf(shape(ball, { metallic: 1, roughness: 0.3 }));
    // The sun is behind the viewer, so its highlight is the ball's middle.
    const isSun = (u, v) => Math.hypot(u - 0.75, (v - 0.5) / 2) < 1 / 256;
    scene.environment = panorama((u, v) => (isSun(u, v) ? 3000 : 0), 256);
    const picture = await renderScene(scene);
    expect(lightAt(picture)).to.be.above(0.9);
    for (let angle = 0; angle < 6.2; angle += 0.2) {
      const at = (r) => picture.at(0.5 + r * Math.cos(angle), 0.5 + r * Math.sin(angle))[0];
      for (let r = 0.03; r < 0.3; r += 0.03)
        expect(at(r + 0.03), `${angle}, ${r}`).to.be.at.most(at(r) + 2);
    }
  });

  it('shades flat where there are no normals', async () => {
    const node = shape(quad(1, { normal: undefined }), { baseColor: GREY, specular: 0 });
    node.setRotation([0, Math.sin(0.4), 0, Math.cos(0.4)]);
    expectLight((await draw(node, fromAngle(0, Math.PI))).at(), 0.5 * Math.cos(0.8));
  });

  it('culls back faces, unless double-sided, and follows mirrored nodes', async () => {
    const turned = (values) => shape(quad(), values).setRotation([0, 1, 0, 0]);
    expect((await draw(turned({}))).coverage).to.equal(0);
    const values = { baseColor: GREY, specular: 0 };
    const sun = () => fromAngle(0, Math.PI);
    expectLight((await draw(turned({ ...values, doubleSided: true }), sun())).at(), 0.5);
    expectLight((await draw(shape(quad(), values).setScale([-1, 1, 1]), sun())).at(), 0.5);
  });

  it('masks at the cutoff, blends in linear light, and otherwise ignores alpha', async () => {
    const over = async (alphaMode, alpha) => {
      const front = shape(quad(), unlit([1, 0, 0, alpha], { alphaMode }), [0, 0, 1]);
      return (await draw(front, shape(quad(), unlit([0, 0, 1, 1])))).at();
    };
    expectLight(await over('opaque', 0.1), [1, 0, 0]);
    expectLight(await over('mask', 0.49), [0, 0, 1]);
    expectLight(await over('mask', 0.5), [1, 0, 0]);
    expectLight(await over('blend', 0.25), [0.25, 0, 0.75]);
  });
});

describe('textures', () => {
  failOnGpuErrors();

  it('reads one image as sRGB or as linear, as the slot says', async () => {
    const grey = texture([[128, 128, 128, 255]]);
    const values = { specular: 0, textures: { baseColor: grey, occlusion: grey } };
    expectLight(await centreOf(values, evenLight(1)), (byteToLinear(128) * 128) / 255);
  });

  it('tilts normals towards +u and up the image, with or without tangents', async () => {
    const tangent = new Float32Array([1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1]);
    const tilt = 128 + 0.6 * 127;
    const normal = texture([
      [tilt, 128, 230, 255],
      [128, tilt, 230, 255],
    ]);
    for (const mesh of [quad(), quad(1, { tangent })]) {
      const node = () => shape(mesh, { specular: 0, textures: { normal } });
      const fromRight = await draw(node(), light({ intensity: Math.PI }, [1, 0, 0]));
      const fromAbove = await draw(node(), light({ intensity: Math.PI }, [0, 1, 0]));
      expectLight(fromRight.at(0.25, 0.5), 0.6, 3);
      expectLight(fromAbove.at(0.75, 0.5), 0.6, 3);
    }
  });

  it('averages a distant texture in linear light', async () => {
    const texels = Array.from({ length: 256 * 256 }, (_, i) =>
      (i + (i >> 8)) % 2 ? [255, 255, 255, 255] : [0, 0, 0, 255],
    );
    const baseColor = createTexture(texture(texels, { width: 256 }).image);
    const picture = await draw(shape(quad(0.2), unlit([1, 1, 1, 1], { textures: { baseColor } })));
    expectLight(picture.at(), 0.5);
  });

  it('transforms each texture by itself, on its own UV set', async () => {
    const texels = [
      [255, 0, 0, 255],
      [0, 255, 0, 255],
      [0, 0, 255, 255],
      [255, 255, 255, 255],
    ];
    const uv1 = new Float32Array([0.75, 0.25, 0.75, 0.25, 0.75, 0.25, 0.75, 0.25]);
    const shown = async (options) => {
      const textures = { baseColor: texture(texels, { width: 2, ...options }) };
      return (await draw(shape(quad(1, { uv1 }), unlit([1, 1, 1, 1], { textures })))).at(
        0.25,
        0.25,
      );
    };
    expectBytes(await shown({}), texels[0]);
    expectBytes(await shown({ uvSet: 1 }), texels[1]);
    expectBytes(await shown({ offset: [0, 0.5] }), texels[2]);
    expectBytes(await shown({ scale: [3, 1] }), texels[1]);
    // A quarter turn takes (0.25, 0.25) to (0.25, -0.25).
    expectBytes(await shown({ rotation: Math.PI / 2 }), texels[2]);
  });

  it('keeps the plain colour and warns once when a map fails', async () => {
    const image = { name: 'gone.png', version: 0, decode: () => Promise.reject(new Error('404')) };
    const textures = { baseColor: createTexture(image), normal: createTexture(image) };
    const warnings = [];
    const scene = sceneOf(shape(quad(), { baseColor: GREY, specular: 0, textures }), evenLight(1));
    const picture = await renderScene(scene, frontCamera(), { onWarning: (w) => warnings.push(w) });
    expectLight(picture.at(), 0.5);
    expect(warnings.map(({ code }) => code)).to.eql(['texture-failed']);
    expect(warnings[0].message).to.contain('gone.png');
  });

  withWebGpu('draws a material with every map at once, and names those it drops', async () => {
    const textures = Object.fromEntries(
      SLOT_NAMES.map((slot) => [slot, texture([[200, 128, 255, 255]])]),
    );
    const layers = {
      clearcoat: 1,
      anisotropy: 0.5,
      sheenColor: [1, 1, 1],
      specular: 0.5,
      textures,
    };
    for (const more of [
      {},
      { iridescence: 1, transmission: 0.3, dispersion: 1, diffuseTransmission: 0.3 },
    ]) {
      const warnings = [];
      const scene = sceneOf(shape(quad(), { ...layers, ...more }), evenLight(1));
      const picture = await renderScene(scene, frontCamera(), {
        onWarning: (w) => warnings.push(w),
      });
      expect(lightAt(picture)).to.be.above(0.2);
      expect(warnings.map(({ code }) => code)).to.eql(['texture-dropped']);
      expect(warnings[0].message).to.contain('sheenRoughness');
    }
  });
});

describe('material extensions', () => {
  failOnGpuErrors();
  const half = texture([[128, 128, 128, 128]]);
  const HALF = 128 / 255;
  const mirror = { baseColor: BLACK, roughness: 0 };

  it('emissive strength', async () => {
    const values = { baseColor: BLACK, emissive: [0.1, 0.05, 0], emissiveStrength: 6 };
    expectLight(await centreOf(values, evenLight(0)), [0.6, 0.3, 0]);
  });

  it('ior and specular set the reflectance head on', async () => {
    expectLight(await centreOf(mirror, evenLight(5)), 0.2);
    expectLight(await centreOf({ ...mirror, ior: 2 }, evenLight(5)), 5 / 9);
    const tinted = { ...mirror, specularColor: [2, 1, 0], textures: { specular: half } };
    expectLight(await centreOf(tinted, evenLight(5)), [0.4 * HALF, 0.2 * HALF, 0], 3);
  });

  it('specular-glossiness', async () => {
    const values = { baseColor: GREY, specularGlossiness: true, glossiness: 0.5, metallic: 1 };
    const pixel = await centreOf({ ...values, specularColor: [0.1, 0.1, 0.1] }, fromAngle(0));
    expectLight(pixel, gltfReflectance({ base: 0.5, roughness: 0.5, f0: 0.1 }));
  });

  it('clearcoat reflects 4% and dims what is under it', async () => {
    const coated = { baseColor: BLACK, specular: 0, clearcoat: 1 };
    expectLight(
      await centreOf({ ...coated, textures: { clearcoat: half } }, evenLight(10)),
      0.4 * HALF,
    );
    expectLight(await centreOf({ ...coated, emissive: [0.5, 0.5, 0.5] }, evenLight(0)), 0.48, 1);
    const rough = await centreOf({ ...coated, clearcoatRoughness: 0.4 }, fromAngle(0));
    expectLight(rough, gltfReflectance({ base: 0, roughness: 0.4 }));
  });

  it('sheen follows the Charlie distribution', async () => {
    const values = { baseColor: BLACK, specular: 0, sheenColor: [1, 0.5, 0], sheenRoughness: 1 };
    const fit = (x) => 21.5473 / (1 + 3.82987 * x ** 0.19823) - 1.9776 * x - 4.32054;
    const lambda = (c) => Math.exp(c < 0.5 ? fit(c) : 2 * fit(0.5) - fit(1 - c));
    const distribution = (3 * Math.sin(0.6)) / (2 * Math.PI);
    // three has Neubelt and Pettineo's simpler visibility.
    const shadowing =
      BACKEND === 'webgpu' ? 1 + lambda(1) + lambda(Math.cos(1.2)) : 1 / Math.cos(1.2);
    const sheen = (10 * distribution) / (4 * shadowing);
    expectLight(await centreOf(values, fromAngle(1.2, 10)), [sheen, sheen / 2, 0], 3);
  });

  it('anisotropy stretches the highlight along the tangent, turned as asked', async () => {
    const values = { baseColor: BLACK, roughness: 0.3, anisotropy: 0.8 };
    const across = 0.09;
    const along = across + (1 - across) * 0.64;
    const expected = (alpha) => {
      const d =
        1 / (Math.PI * along * across * ((Math.sin(0.3) / alpha) ** 2 + Math.cos(0.3) ** 2) ** 2);
      const v = 0.5 / (Math.cos(0.6) + Math.hypot(alpha * Math.sin(0.6), Math.cos(0.6)));
      return 10 * 0.04 * d * v * Math.cos(0.6);
    };
    expectLight(await centreOf(values, fromAngle(0.6, 10)), expected(along));
    expectLight(await centreOf(values, fromAngle(0.6, 10, Math.PI / 2)), expected(across));
    const turned = { ...values, anisotropyRotation: 0.7 };
    expectLight(await centreOf(turned, fromAngle(0.6, 10, 0.7)), expected(along));
  });

  it('an iridescent film reflects the wavelengths that interfere constructively', async () => {
    // A film denser than its base reflects most where 2nd = (m + 1/2) wavelengths.
    const film = (nanometres) => ({
      ...mirror,
      iridescence: 1,
      iridescenceIor: 2,
      iridescenceThicknessMax: nanometres,
    });
    const [red, green, blue] = await centreOf(film((2.5 * 540) / 4), evenLight(2));
    expect(green).to.be.above(Math.max(red, blue) + 30);
    const magenta = await centreOf(film((2 * 540) / 4), evenLight(2));
    expect(magenta[1]).to.be.below(Math.min(magenta[0], magenta[2]) - 30);
  });

  withWebGpu('diffuse transmission lets light through from behind', async () => {
    const values = { specular: 0, diffuseTransmission: 0.5, diffuseTransmissionColor: [1, 0.5, 0] };
    expectLight(await centreOf(values, light({ intensity: Math.PI }, [0, 0, -1])), [0.5, 0.25, 0]);
  });

  it('unlit colours pass every tone mapper and any exposure unchanged', async () => {
    const bytes = [255, 128, 7];
    const scene = sceneOf(shape(quad(), unlit([...bytes.map(byteToLinear), 1])));
    for (const toneMapping of ['neutral', 'aces', 'agx']) {
      expectBytes(
        (await renderScene(scene, frontCamera(), { toneMapping, exposure: 3 })).at(),
        bytes,
        1,
      );
    }
  });

  withWebGpu('agrees between the deferred and the forward path', async () => {
    const layers = [
      { metallic: 1, roughness: 0.3 },
      { clearcoat: 1, clearcoatRoughness: 0.2, ior: 1.8 },
      { sheenColor: [0.2, 0.6, 1], sheenRoughness: 0.5 },
      { anisotropy: 0.7, anisotropyRotation: 1, metallic: 1, roughness: 0.3 },
      { iridescence: 1, roughness: 0.2 },
      { diffuseTransmission: 0.5, emissive: [0.1, 0, 0.2] },
    ];
    const scene = sceneOf(
      light({}, [1, 2, 2]),
      light({ type: 'point', range: 6, intensity: 5 }, [0, 0, 3]),
    );
    scene.environment = 'studio';
    layers.forEach((values, i) => {
      const place = [(i % 3) * 2 - 2, i < 3 ? 1 : -1, 0];
      scene.add(shape(ball, { baseColor: [0.7, 0.3, 0.1, 1], ...values }, place));
    });
    const options = { width: 192, height: 128, toneMapping: 'neutral' };
    const deferred = await renderScene(scene, frontCamera(2), options);
    const forward = await renderScene(scene, frontCamera(2), { ...options, forceForward: true });
    expect(deferred.coverage).to.be.above(0.6);
    expect(deferred.distanceTo(forward)).to.be.below(0.75);
  });
});

describe('glass', () => {
  failOnGpuErrors();
  const glass = (values, z = 1) =>
    shape(quad(), { transmission: 1, roughness: 0, ...values }, [0, 0, z]);
  const glowing = (mesh, position) =>
    shape(mesh, { baseColor: BLACK, specular: 0, emissive: [1, 1, 1] }, position);
  const dark = () => shape(quad(3), unlit(BLACK), [0, 0, -1]);
  /** White to the right of the middle, black to the left. */
  const edge = () => [glowing(quad(2), [2, 0, 0]), dark()];

  it('tints what is behind it, less what it reflects', async () => {
    const picture = await draw(glass({ baseColor: [1, 0.5, 0.1, 1] }), glowing(quad()));
    expectLight(picture.at(), [0.96, 0.48, 0.096]);
  });

  it('absorbs by the Beer-Lambert law, scaled with its node', async () => {
    const volume = { thickness: 0.5, attenuationDistance: 0.5, attenuationColor: [0.9, 0.5, 0.2] };
    const picture = await draw(glass(volume).setScale([2, 2, 2]), glowing(quad()));
    expectLight(
      picture.at(),
      [0.81, 0.25, 0.04].map((kept) => kept * 0.96),
    );
  });

  it('blurs when rough', async () => {
    expect(lightAt(await draw(glass({}), ...edge()), 0.45, 0.5)).to.be.below(0.01);
    expect(lightAt(await draw(glass({ roughness: 0.6 }), ...edge()), 0.45, 0.5)).to.be.above(0.15);
  });

  it("refracts by Snell's law, and blue more than red with dispersion", async () => {
    const edgeAt = async (values, channel) => {
      const slab = glass({ thickness: 2, ...values }).setRotation([
        0,
        Math.sin(0.35),
        0,
        Math.cos(0.35),
      ]);
      const picture = await renderScene(sceneOf(slab, ...edge()), frontCamera(), { width: 128 });
      let x = 30;
      while (picture.pixel(x, 64)[channel] < 180) x++;
      return x / 64 - 1;
    };
    const shift = (ior) => 2 * Math.sin(0.7 - Math.asin(Math.sin(0.7) / ior));
    expect(await edgeAt({}, 1)).to.be.closeTo(shift(1.5), 0.03);
    expect(await edgeAt({ dispersion: 12 }, 0)).to.be.closeTo(shift(1.35), 0.03);
    expect(await edgeAt({ dispersion: 12 }, 2)).to.be.closeTo(shift(1.65), 0.03);
  });

  it('keeps its tint over a transparent page, and lets the page through', async () => {
    const [red, green, , alpha] = (await draw(glass({ baseColor: [1, 0.4, 0.4, 1] }))).at();
    expect(red).to.be.above(green + 100);
    expect(alpha).to.be.closeTo(255 * (1 - 0.96 * 0.4), 4);
  });

  withWebGpu('is seen through glass at rest', async () => {
    const panes = [glass({ baseColor: [1, 0.5, 1, 1] }, 2), glass({ baseColor: [1, 1, 0.25, 1] })];
    const scene = sceneOf(...panes, shape(quad(), unlit([1, 1, 1, 1])));
    const picture = await renderScene(scene, frontCamera(), { quality: 'auto', width: 16 });
    expectLight(
      picture.at(),
      [1, 0.5, 0.25].map((tint) => tint * 0.96 * 0.96),
    );
  });

  withWebGpu(
    'orders blended surfaces where they intersect and within one mesh, at rest',
    async () => {
      const sheet = (color, turn) =>
        shape(quad(2), unlit(color, { alphaMode: 'blend' })).setRotation([
          0,
          Math.sin(turn),
          0,
          Math.cos(turn),
        ]);
      const options = { quality: 'auto', width: 16 };
      const backdrop = () => shape(quad(3), unlit(BLACK), [0, 0, -3]);
      const crossed = sceneOf(sheet([1, 0, 0, 0.5], 0.2), sheet([0, 0, 1, 0.5], -0.2), backdrop());
      const picture = await renderScene(crossed, frontCamera(), options);
      expectLight(picture.at(0.25, 0.5), [0.5, 0, 0.25]);
      expectLight(picture.at(0.75, 0.5), [0.25, 0, 0.5]);

      const cube = box().value;
      const { position } = cube.attributes;
      const color = new Float32Array((position.length / 3) * 4);
      for (let i = 0; i < position.length / 3; i++) {
        color.set(position[i * 3 + 2] > 0 ? [1, 0, 0, 0.5] : [0, 0, 1, 0.5], i * 4);
      }
      const mesh = { ...cube, attributes: { ...cube.attributes, color } };
      const node = shape(mesh, unlit([1, 1, 1, 1], { alphaMode: 'blend', doubleSided: true }));
      const scene = sceneOf(node, backdrop());
      expectLight((await renderScene(scene, frontCamera(), options)).at(), [0.5, 0, 0.25]);
      node.setRotation([0, 1, 0, 0]);
      expectLight((await renderScene(scene, frontCamera(), options)).at(), [0.25, 0, 0.5]);
    },
  );
});
