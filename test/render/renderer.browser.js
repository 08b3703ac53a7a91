import { expect } from 'chai';
import { box, sphere } from '../../src/geometry/index.js';
import { releaseAfterUpload } from '../../src/geometry/release.js';
import { Gpu } from '../../src/gpu/gpu.js';
import { profileOf } from '../../src/gpu/profile.js';
import { Renderer } from '../../src/render/renderer.js';
import { Animator } from '../../src/scene/animation/animator.js';
import { Camera } from '../../src/scene/camera.js';
import { createMaterial, updateMaterial } from '../../src/scene/material.js';
import { Model } from '../../src/scene/model.js';
import { SceneNode } from '../../src/scene/node.js';
import { failOnGpuErrors, watchedDevice } from '../support/gpu.js';
import { linearToByte, Picture } from '../support/picture.js';
import { frontCamera, renderScene } from '../support/render.js';
import { destroyAfterTest, openScreen } from '../support/screen.js';
import {
  evenLight,
  expectBytes,
  expectLight,
  gltfReflectance,
  light,
  materialOf,
  panorama,
  quad,
  sceneOf,
  shape,
  texture,
  unlit,
} from './scenes.js';

const WHITE = unlit([1, 1, 1, 1]);
const IDENTITY = [...new SceneNode().worldMatrix];
const draw = (...nodes) => renderScene(sceneOf(...nodes));

/** The middle of what is drawn, in the space of `frontCamera()`. */
function centroidOf({ data, width, height }) {
  const sum = [0, 0, 0];
  for (let i = 0; i < width * height; i++) {
    const alpha = data[i * 4 + 3];
    sum[0] += alpha * ((((i % width) + 0.5) / width) * 2 - 1);
    sum[1] += alpha * (1 - ((Math.floor(i / width) + 0.5) / height) * 2);
    sum[2] += alpha;
  }
  return [sum[0] / sum[2], sum[1] / sum[2]];
}

function expectAt(picture, x, y) {
  const centroid = centroidOf(picture);
  expect(centroid[0], 'x').to.be.closeTo(x, 0.005);
  expect(centroid[1], 'y').to.be.closeTo(y, 0.005);
}

describe('deformation', () => {
  failOnGpuErrors();

  function skinned(joints, weights, more = {}) {
    const perVertex = weights.length;
    const influences = {
      perVertex,
      joints: Uint16Array.from(
        { length: perVertex * 4 },
        (_, i) => joints.length - 1 - (i % perVertex),
      ),
      weights: Float32Array.from({ length: perVertex * 4 }, (_, i) => weights[i % perVertex]),
    };
    const node = shape({ ...quad(0.125), influences, ...more }, WHITE, [5, 5, 0]);
    const inverseBindMatrices = new Float32Array(joints.flatMap(() => IDENTITY));
    node.shape = { ...node.shape, skin: { joints, inverseBindMatrices } };
    return node;
  }
  const jointAt = (x, y) => new SceneNode().setPosition([x, y, 0]);

  it("puts a skinned vertex at its joints' weighted mean, ignoring its own node", async () => {
    const joints = [jointAt(0.8, 0), jointAt(0, 0.4)];
    expectAt(await draw(skinned(joints, [0.75, 0.25]), ...joints), 0.2, 0.3);
  });

  it('takes 1,000 joints and 12 influences', async () => {
    const joints = Array.from({ length: 1000 }, (_, i) => jointAt((999 - i) / 10, 0));
    expectAt(await draw(skinned(joints, Array(12).fill(1 / 12)), ...joints), 0.55, 0);
  });

  it('morphs before it skins', async () => {
    const along = (x, y) => ({ position: new Float32Array([x, y, 0, x, y, 0, x, y, 0, x, y, 0]) });
    const joint = new SceneNode().setRotation([0, 0, Math.SQRT1_2, Math.SQRT1_2]);
    const node = skinned([joint], [1], { morphTargets: [along(1, 0), along(9, 9), along(0, 1)] });
    node.morphWeights = [0.5, 0, -0.25];
    expectAt(await draw(node, joint), 0.25, 0.5);
  });

  const keys = {
    step: [[0, 0, 0, 0.8, 0, 0], 0],
    linear: [[0, 0, 0, 0.8, 0, 0], 0.2],
    // Hermite at t = 1/4 of 2 s: (t³ - 2t² + t) × 2 × 1 + (-2t³ + 3t²) × 0.8.
    cubic: [[0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0.8, 0, 0, 0, 0, 0], 0.40625],
  };
  for (const [interpolation, [values, x]] of Object.entries(keys)) {
    it(`shows ${interpolation} interpolation`, async () => {
      const target = { kind: 'node', index: 0, property: 'position' };
      const track = {
        target,
        interpolation,
        times: new Float32Array([0, 2]),
        values: new Float32Array(values),
      };
      const model = new Model({
        scenes: [{ name: '', nodes: [0] }],
        defaultScene: 0,
        nodes: [{ name: '', children: [], mesh: 0 }],
        meshes: [{ name: '', morphNames: [], parts: [{ mesh: quad(0.125), material: 0 }] }],
        materials: [createMaterial(WHITE)],
        clips: [{ name: 'slide', duration: 2, tracks: [track] }],
        ...{ skins: [], cameras: [], lights: [], variants: [], warnings: [] },
      });
      const animator = new Animator(model);
      animator.select('slide');
      animator.currentTime = 0.5;
      expectAt(await draw(model.root), x, 0);
    });
  }
});

describe('the picture', () => {
  failOnGpuErrors();
  const slanted = () => shape(quad(0.6), WHITE).setRotation([0, 0, Math.sin(0.1), Math.cos(0.1)]);
  const partlyCovered = ({ data }) =>
    data.filter((alpha, i) => i % 4 === 3 && alpha > 10 && alpha < 245).length;

  it('has smooth edges of the true area, and never more colour than alpha', async () => {
    const { frame, settle } = await openScreen();
    const scene = sceneOf(slanted());
    const first = await frame(scene);
    const settled = await settle(scene);
    expect(settled.coverage).to.be.closeTo(0.36, 0.001);
    for (const picture of [first, settled]) {
      expect(partlyCovered(picture)).to.be.above(100);
      expect(picture.data.every((byte, i, data) => byte <= data[i | 3])).to.equal(true);
    }
  });

  it('stays near the settled picture while the camera moves', async () => {
    const { frame, settle } = await openScreen(64, { quality: 'auto' });
    const scene = sceneOf(slanted());
    const camera = frontCamera();
    let picture = await settle(scene, camera);
    for (let i = 0; i < 20; i++)
      picture = await frame(scene, camera.setPosition([i * 0.004, 0, 10]));
    const aliased = await (await openScreen()).frame(scene, camera);
    const settled = await renderScene(scene, camera);
    const alphaError = ({ data }) =>
      data.reduce((sum, byte, i) => sum + (i % 4 === 3 ? (byte - settled.data[i]) ** 2 : 0), 0);
    expect(alphaError(picture)).to.be.below(alphaError(aliased));
  });

  it('keeps its smooth edges when motion pauses for one frame', async () => {
    const { frame, settle } = await openScreen(64, { quality: 'auto' });
    const scene = sceneOf(slanted());
    const camera = frontCamera();
    const settled = await settle(scene, camera);
    await frame(scene, camera.setPosition([1e-4, 0, 10]));
    await frame(scene, camera);
    const resumed = await frame(scene, camera.setPosition([2e-4, 0, 10]));
    // Two moving frames weigh about a quarter, so far less than one sample a pixel would err.
    expect(resumed.distanceTo(settled)).to.be.below(6);
  });

  it('tone maps as the published curves do', async () => {
    const acesFit = (v) =>
      (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    const cineon = (x) => ((x * (6.2 * x + 0.5)) / (x * (6.2 * x + 1.7) + 0.06)) ** 2.2;
    const cases = [
      ['neutral', 0.5, 0.46],
      ['neutral', 2, 1 - 0.24 ** 2 / (1.96 - 0.52)],
      ['aces', 0.3, acesFit(0.5)],
      ['reinhard', 3, 0.75],
      ['cineon', 0.5, cineon(0.496)],
      // AgX puts middle grey at about 0.215.
      ['agx', 0.18, 0.215],
      ['none', 0.3, 0.3],
    ];
    for (const [toneMapping, exposure, expected] of cases) {
      const scene = sceneOf(shape(quad(), { emissive: [1, 1, 1] }));
      expectLight(
        (await renderScene(scene, frontCamera(), { toneMapping, exposure, width: 8 })).at(),
        expected,
      );
    }
  });

  it('blooms only what is brighter than white', async () => {
    const halo = async (emissiveStrength, bloom) => {
      const scene = sceneOf(shape(quad(0.2), { emissive: [1, 0, 0], emissiveStrength }));
      return (await renderScene(scene, frontCamera(), { bloom })).at(0.68, 0.5);
    };
    expect((await halo(10, 0))[3]).to.equal(0);
    expect((await halo(0.4, 1))[3]).to.equal(0);
    const [red, green, , alpha] = await halo(10, 1);
    expect(alpha).to.be.above(30);
    expect(red - green).to.be.above(200);
  });

  it('cuts at the section plane and caps each solid in its own colour', async () => {
    const solid = (size, baseColor, x) =>
      shape(box(size, size, size).value, { baseColor, specular: 0 }, [x, 0, 0]);
    const scene = sceneOf(
      solid(0.8, [1, 0, 0, 1], -0.5),
      solid(0.4, [0, 1, 0, 1], 0.5),
      light({ intensity: Math.PI }),
    );
    const capped = await renderScene(scene, frontCamera(), { section: [0, 0, 1, 0] });
    const [bright, dull] = [0.7, 0].map(
      (base) => Math.PI * gltfReflectance({ base, roughness: 0.8 }),
    );
    expectLight(capped.at(0.25, 0.5), [bright, dull, dull]);
    expectLight(capped.at(0.75, 0.5), [dull, bright, dull]);
    const halved = await renderScene(scene, frontCamera(), { section: [0, 1, 0, 0] });
    expect(halved.coverage).to.be.closeTo((0.64 + 0.16) / 8, 0.002);
  });

  it('outlines a node, outside its silhouette', async () => {
    const [marked, plain] = [-0.5, 0.5].map((x) => shape(quad(0.25), WHITE, [x, 0, 0]));
    marked.outlined = true;
    const picture = await draw(marked, plain);
    expectBytes(picture.pixel(24, 32), [255, linearToByte(0.32)], 4);
    expectBytes(picture.pixel(22, 32), [255, 255, 255]);
    expect(picture.pixel(38, 32)[3]).to.equal(0);
  });

  it('keeps what lies beyond the meshes in every frame that fills a texture', async () => {
    const scene = sceneOf(shape(quad(0.1)));
    scene.skybox = panorama(() => 0.5);
    const { frame } = await openScreen(32, { quality: 'auto' });
    // The frames that trace, and those after the last sample, only present the average again.
    for (let settled = 0; settled < 2;) {
      const picture = await frame(scene);
      expectLight(picture.pixel(0, 0), 0.5);
      if (picture.status === 'settled') settled++;
    }
  });

  it('keeps the width of an outline when frames are interleaved', async () => {
    const scene = sceneOf(Object.assign(shape(quad(0.25), WHITE), { outlined: true }));
    const coverageWith = async (interleaved) =>
      (await (await openScreen(64, { interleaved })).settle(scene)).coverage;
    expect(await coverageWith(true)).to.be.closeTo(await coverageWith(false), 0.015);
  });

  it('is the same 1,000 km out, in the vertices or the node, and for a speck', async () => {
    const picture = (scale, offset, baked) => {
      const cube = box(scale, scale, scale).value;
      const shift = (value, i) => value + (i % 3 === 0 ? offset : 0);
      const far = { position: cube.attributes.position.map(shift), normal: cube.attributes.normal };
      const bounds = { min: cube.bounds.min.map(shift), max: cube.bounds.max.map(shift) };
      const node = baked
        ? shape({ ...cube, attributes: far, bounds })
        : shape(cube, {}, [offset, 0, 0]);
      const camera = new Camera({
        type: 'perspective',
        fieldOfView: 0.7,
        near: scale / 100,
        far: Infinity,
      });
      camera.setPosition([offset + 1.37 * scale, 1.1 * scale, 2 * scale]).lookAt([offset, 0, 0]);
      const lamp = light({ type: 'point', intensity: 8 * scale * scale }, [
        offset + scale,
        2 * scale,
        scale,
      ]);
      return renderScene(sceneOf(node, lamp), camera);
    };
    const near = await picture(1, 0);
    expect(near.coverage).to.be.above(0.2);
    for (const variant of [
      [1, 1e6],
      [1, 1e6, true],
      [1e-3, 0],
      [1e4, 0],
    ]) {
      expect((await picture(...variant)).distanceTo(near), `${variant}`).to.be.below(1.5);
    }
  });

  it('is captured in seamless tiles when it is large', async () => {
    const scene = sceneOf(shape(quad(), WHITE, [100.5, 0, 0]).setScale([150, 0.5, 1]));
    const picture = await renderScene(scene, frontCamera(), { width: 9000, height: 8 });
    const covered = Array.from({ length: 9000 }, (_, x) => picture.pixel(x, 4)[3] > 127);
    expect([covered.indexOf(true), covered.lastIndexOf(true) + 1]).to.eql([
      4500 - 198,
      4500 + 1002,
    ]);
    expect(picture.coverage).to.be.closeTo(600 / 9000, 1e-4);
  });
});

describe('submission', () => {
  failOnGpuErrors();
  const cell = (i) => [((i % 32) - 15.5) / 16, (15.5 - (i >> 5)) / 16, 0];
  const tiles = (meshOf) =>
    Array.from({ length: 1024 }, (_, i) => shape(meshOf(), unlit([0, i / 1024, 0, 1]), cell(i)));

  it('draws 1,024 different meshes at once, and each can still move, hide and change', async () => {
    const { renderer, settle } = await openScreen();
    const nodes = tiles(() => quad(1 / 32));
    const scene = sceneOf(...nodes);
    expectLight((await settle(scene)).pixel(0, 32), [0, 0.5, 0]);
    expect(renderer.stats).to.include({ draws: 1, triangles: 2048 });

    nodes[0].visible = false;
    nodes[1023].setPosition([...cell(5).slice(0, 2), 1]);
    updateMaterial(materialOf(nodes[2]), { baseColor: [1, 0, 0, 1] });
    nodes[3].setScale([-1, 1, 1]);
    const picture = await settle(scene);
    expect(picture.pixel(0, 0)[3] + picture.pixel(63, 63)[3]).to.equal(0);
    expectLight(picture.pixel(10, 0), [0, 1, 0]);
    expectLight(picture.pixel(4, 0), [1, 0, 0]);
    expect(picture.pixel(6, 0)[3]).to.equal(255);
    expect(renderer.stats.draws).to.equal(2);
  });

  it('instances repeats, mirrored ones too, and culls what is out of view', async () => {
    const { renderer, settle } = await openScreen();
    const node = shape(quad(0.25), WHITE);
    const copy = (x, flip) => IDENTITY.with(0, flip).with(12, x);
    node.shape = {
      ...node.shape,
      instances: new Float32Array([...copy(-0.7, 1), ...copy(0, -1), ...copy(0.7, 1)]),
    };
    const picture = await settle(sceneOf(node, shape(sphere().value, {}, [9, 0, 0])));
    expect(picture.coverage).to.be.closeTo(3 / 16, 0.002);
    expect(renderer.stats).to.include({ draws: 2, triangles: 6 });
  });

  it('draws nothing more once settled, and redraws shadows only on change', async () => {
    const { renderer, frame, settle } = await openScreen();
    const caster = shape(quad(0.2), {}, [0, 0, 1]);
    const scene = sceneOf(shape(quad()), caster, light({ shadow: true }));
    const settled = await settle(scene);
    const { framesDrawn } = renderer.stats;
    expect((await frame(scene)).distanceTo(settled)).to.equal(0);
    expect(renderer.stats.framesDrawn).to.equal(framesDrawn);
    await frame(scene, frontCamera(1.1));
    expect(renderer.stats.draws).to.equal(2);
    caster.setPosition([0.1, 0, 1]);
    await frame(scene, frontCamera(1.1));
    expect(renderer.stats.draws).to.equal(4);
  });

  it('uploads an image once for all who use it, again for a new version, and frees it', async () => {
    const baseColor = texture([[255, 0, 0, 255]]);
    let decodes = 0;
    let texel = [255, 0, 0, 255];
    baseColor.image.decode = () => (decodes++, texture([texel]).image.decode());
    const scene = sceneOf(shape(quad(), unlit([1, 1, 1, 1], { textures: { baseColor } })));
    const [first, second] = [await openScreen(), await openScreen()];
    await first.settle(scene);
    expectBytes((await second.settle(scene)).at(), texel);
    expect(decodes).to.equal(1);
    texel = [0, 0, 255, 255];
    baseColor.image.version++;
    expectBytes((await first.settle(scene)).at(), texel);
    expectBytes((await second.settle(scene)).at(), texel);
    expect(decodes).to.equal(2);
    first.renderer.destroy();
    second.renderer.destroy();
    await (await openScreen()).settle(scene);
    expect(decodes).to.equal(3);
  });

  it('uploads vertices once for all the parts that index into them', async () => {
    const mesh = sphere(1, 256, 128).value;
    const partOf = (i) => ({ ...mesh, indices: mesh.indices.subarray(i * 600, (i + 1) * 600) });
    const bytesFor = async (count) => {
      const { renderer } = await openScreen();
      await renderer.prepare(
        sceneOf(...Array.from({ length: count }, (_, i) => shape(partOf(i), WHITE))),
      );
      return renderer.stats.gpuBytes;
    };
    expect(await bytesFor(50)).to.be.below(1.1 * (await bytesFor(1)));
  });

  it('keeps a canvas moving while an image downloads, and settles once it has come', async () => {
    const renderer = new Renderer(await watchedDevice());
    destroyAfterTest(renderer);
    renderer.settings.quality = 'fast';
    const context = new OffscreenCanvas(16, 16).getContext('webgpu');
    const node = shape(quad(), WHITE);
    const scene = sceneOf(node);
    const drawUntil = async (isDone) => {
      while (!isDone(renderer.render(scene, frontCamera(), context)))
        await new Promise(requestAnimationFrame);
    };
    await drawUntil((status) => status === 'settled');

    const baseColor = texture([[0, 255, 0, 255]]);
    const pixels = baseColor.image.decode();
    let arrive;
    Object.assign(baseColor.image, {
      remote: true,
      decode: () => new Promise((resolve) => (arrive = resolve)),
    });
    updateMaterial(materialOf(node), { textures: { baseColor } });
    const { framesDrawn } = renderer.stats;
    await drawUntil((status) => {
      expect(status).not.to.equal('settled');
      return renderer.stats.framesDrawn > framesDrawn + 8;
    });
    arrive(pixels);
    await drawUntil((status) => status === 'settled');
    expectBytes((await Picture.fromBlob(await context.canvas.convertToBlob())).at(), [0, 255, 0]);
  });

  it('frees the arrays of a mesh that asks for it, and still draws it', async () => {
    const mesh = releaseAfterUpload(quad(0.5));
    const scene = sceneOf(shape(mesh, WHITE));
    await renderScene(scene);
    expect(mesh.attributes.position).to.have.length(0);
    expect((await renderScene(scene)).coverage).to.equal(0.25);
  });

  it("works on a caller's own device, with no optional feature", async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    device.pushErrorScope('validation');
    const { settle } = await openScreen(64, {}, device);
    expectLight((await settle(sceneOf(shape(quad()), evenLight(0.5)))).at(), 0.5);
    expect(await device.popErrorScope()).to.equal(null);
    device.destroy();
  });

  it('draws the same to a canvas with compute passes as with render passes', async () => {
    const scene = sceneOf(shape(sphere(0.8).value, { clearcoat: 1 }), light({}, [1, 1, 1]));
    const pictures = [];
    for (const computePasses of [false, true]) {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      Gpu.of(device, { ...profileOf(device), computePasses });
      device.pushErrorScope('validation');
      const renderer = new Renderer(device);
      const canvas = Object.assign(document.createElement('canvas'), { width: 61, height: 45 });
      const camera = frontCamera();
      const drawFrame = async () => {
        await renderer.prepare(scene);
        await new Promise(requestAnimationFrame);
        const status = renderer.render(scene, camera, canvas.getContext('webgpu'));
        return status === 'loading' || status === 'waiting' ? drawFrame() : status;
      };
      while ((await drawFrame()) !== 'settled');
      const shoot = async () => Picture.fromBlob(await new Promise((done) => canvas.toBlob(done)));
      const still = await shoot();
      for (let frame = 1; frame <= 3; frame++) {
        camera.setPosition([frame / 50, 0, 10]);
        await drawFrame();
      }
      pictures.push({ still, moving: await shoot() });
      expect(await device.popErrorScope()).to.equal(null);
      renderer.destroy();
      device.destroy();
    }
    for (const kind of ['still', 'moving']) {
      expect(pictures[0][kind].coverage, kind).to.be.above(0.3);
      expect(pictures[1][kind].distanceTo(pictures[0][kind]), kind).to.be.below(0.5);
    }
  });
});
