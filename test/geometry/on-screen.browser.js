import { expect } from 'chai';
import * as geometry from '../../src/geometry/index.js';
import { createLight } from '../../src/scene/light.js';
import { createMaterial } from '../../src/scene/material.js';
import { SceneNode } from '../../src/scene/node.js';
import { Scene } from '../../src/scene/scene.js';
import { createTexture } from '../../src/scene/texture.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { byteToLinear, linearToByte } from '../support/picture.js';
import { frontCamera, renderScene } from '../support/render.js';

const { MeshBuilder, unwrap } = geometry;

/** A scene of one mesh under one directional light that comes from `lightFrom`. */
function sceneOf(mesh, material, { lightFrom = [0, 0, 1], intensity = Math.PI, skin } = {}) {
  const scene = new Scene();
  scene.environment = null;
  const node = new SceneNode();
  node.shape = { parts: [{ mesh, material: createMaterial({ metallic: 0, ...material }) }], skin };
  const lamp = new SceneNode().setPosition(lightFrom).lookAt([0, 0, 0]);
  lamp.light = createLight({ intensity });
  return scene.add(node).add(lamp);
}

/** Upright stripes that fill the front camera's view, each painted by its own function. */
function stripes(...painters) {
  const builder = new MeshBuilder();
  painters.forEach((paint, index) => {
    const [left, right] = [index, index + 1].map((edge) => (2 * edge) / painters.length - 1);
    paint(builder).quad([left, -1, 0], [right, -1, 0], [right, 1, 0], [left, 1, 0]);
  });
  return unwrap(builder.build());
}

/** The mean and standard deviation of the linear red down one column of pixels. */
function columnOf(picture, u) {
  const values = Array.from({ length: picture.height - 4 }, (_, y) =>
    byteToLinear(picture.pixel(Math.floor(u * picture.width), y + 2)[0]),
  );
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  return { mean, spread: Math.sqrt(variance) };
}

function imageOf(width, texels) {
  const levels = [Uint8Array.from(texels.flatMap((texel) => [...texel, 255]))];
  const pixels = { format: 'rgba8unorm', width, height: texels.length / width, levels };
  return createTexture({ name: 'test image', version: 0, decode: async () => pixels });
}

describe('geometry on screen', () => {
  failOnGpuErrors();

  it("shows the builder's colours, times the material's", async () => {
    const mesh = stripes(
      (builder) => builder,
      (builder) => builder.color([0.8, 0.2, 0]),
    );
    const picture = await renderScene(sceneOf(mesh, { unlit: true, baseColor: [0.5, 1, 1, 1] }));
    for (const [u, color] of [
      [0.25, [0.5, 1, 1]],
      [0.75, [0.4, 0.2, 0]],
    ]) {
      color.forEach((value, i) => expect(picture.at(u)[i]).to.be.closeTo(linearToByte(value), 2));
    }
  });

  it("shows the builder's roughness in place of the material's", async () => {
    const mesh = stripes(
      (builder) => builder,
      (builder) => builder.roughness(0.5),
      (builder) => builder.roughness(0.7),
    );
    const material = { baseColor: [0, 0, 0, 1], roughness: 0.6 };
    const picture = await renderScene(sceneOf(mesh, material, { intensity: 10 }));
    [0.6, 0.5, 0.7].forEach((roughness, index) => {
      // GGX seen and lit head on: F0 / (4π α²), with α the square of the roughness.
      const peak = (10 * 0.04) / (4 * Math.PI * roughness ** 4);
      expect(columnOf(picture, (index + 0.5) / 3).mean).to.be.closeTo(peak, peak * 0.08);
    });
  });

  describe('grain and relief', () => {
    const mesh = stripes(
      (builder) => builder.color([0.4, 0.4, 0.4]),
      (builder) => builder.grain(1),
      (builder) => builder.grain(0).relief(1),
    );
    const columns = async (material, scale = 0.2) => {
      const values = { grainScale: scale, reliefScale: scale, ...material };
      const picture = await renderScene(sceneOf(mesh, values, { lightFrom: [1, 1, 1] }));
      return [1, 3, 5].map((sixths) => columnOf(picture, sixths / 6));
    };

    it('vary only the parts that have them', async () => {
      const [plain, grain, relief] = await columns({});
      expect(plain.spread).to.be.below(0.003);
      expect(grain.spread).to.be.above(plain.mean * 0.05);
      expect(relief.spread).to.be.above(plain.mean * 0.05);
    });

    it('fade to the plain surface when finer than a pixel', async () => {
      const [plain, ...detailed] = await columns({}, 0.002);
      for (const { mean, spread } of detailed) {
        expect(spread).to.be.below(0.003);
        expect(mean).to.be.closeTo(plain.mean, plain.mean * 0.05);
      }
    });
  });

  it('poses a jointed build', async () => {
    const builder = new MeshBuilder().box([0, -0.4, 0], [0.2, 0.8, 0.2]);
    const mesh = unwrap(builder.joint(1).box([0, 0.4, 0], [0.2, 0.8, 0.2]).build());
    const joints = [new SceneNode(), new SceneNode()];
    const inverseBindMatrices = Float32Array.from(
      joints.flatMap((joint) => [...joint.worldMatrix]),
    );
    const scene = sceneOf(mesh, { unlit: true }, { skin: { joints, inverseBindMatrices } });
    scene.add(joints[0].add(joints[1]));
    const alphas = async () => {
      const picture = await renderScene(scene);
      return {
        below: picture.at(0.5, 0.8)[3],
        above: picture.at(0.5, 0.2)[3],
        left: picture.at(0.2, 0.5)[3],
      };
    };
    expect(await alphas()).to.deep.equal({ below: 255, above: 255, left: 0 });
    joints[1].setRotation([0, 0, Math.SQRT1_2, Math.SQRT1_2]);
    expect(await alphas()).to.deep.equal({ below: 255, above: 0, left: 255 });
  });

  const FACING = [
    'box',
    'sphere',
    'cylinder',
    'capsule',
    'revolution',
    'circle',
    'rectangle',
    'stadium',
  ];

  it('shows an image upright and unmirrored', async () => {
    const corners = [
      [255, 0, 0],
      [0, 255, 0],
      [0, 0, 255],
      [255, 255, 0],
    ];
    const texels = Array.from(
      { length: 256 },
      (_, i) => corners[(i < 128 ? 0 : 2) + (i % 16 < 8 ? 0 : 1)],
    );
    const material = { unlit: true, textures: { baseColor: imageOf(16, texels) } };
    for (const name of FACING) {
      const picture = await renderScene(
        sceneOf(unwrap(geometry[name]()), material),
        frontCamera(0.5),
      );
      corners.forEach((color, i) => {
        const seen = picture.at(i % 2 ? 0.65 : 0.35, i < 2 ? 0.35 : 0.65);
        color.forEach((value, channel) => expect(seen[channel], name).to.be.closeTo(value, 40));
      });
    }
  });

  it("tilts a normal map's red to the right and its green up", async () => {
    // Tilted 30° right and 30° up. Light from there meets it squarely.
    const tilt = [0.5, 0.5, Math.SQRT1_2];
    const normal = imageOf(1, [tilt.map((value) => Math.round(127.5 + 127.5 * value))]);
    const material = { baseColor: [0.5, 0.5, 0.5, 1], textures: { normal } };
    for (const name of FACING.filter((name) => name !== 'revolution')) {
      const scene = sceneOf(unwrap(geometry[name]()), material, { lightFrom: tilt });
      const picture = await renderScene(scene, frontCamera(0.1), { width: 16 });
      expect(byteToLinear(picture.at()[0]), name).to.be.closeTo(0.5, 0.03);
    }
  });
});
