import { expect } from 'chai';
import { box, sphere } from '../../../src/geometry/index.js';
import { updateMaterial } from '../../../src/scene/material.js';
import { SceneNode } from '../../../src/scene/node.js';
import { failOnGpuErrors } from '../../support/gpu.js';
import { bytesWrittenBy } from '../../support/queue-meter.js';
import { frontCamera, renderScene } from '../../support/render.js';
import { openScreen } from '../../support/screen.js';
import {
  evenLight,
  light,
  lightAt,
  materialOf,
  quad,
  sceneOf,
  shape,
  texture,
  unlit,
} from '../scenes.js';

const SIZE = 32;
const HALF_TURN = [0, 1, 0, 0];
const IDENTITY = [...new SceneNode().worldMatrix];

/** Fills the view, and shows at each x and y what lies behind the camera there. */
const mirror = () => shape(quad(1.2), { metallic: 1, roughness: 0 });
const behindCamera = (mesh, values, [x, y] = [0, 0]) =>
  shape(mesh, { ...values, doubleSided: true }, [x, y, 10.5]).setRotation(HALF_TURN);
/** So near that a mirror's narrow lobe blurs nothing. */
const closeCamera = () => frontCamera().setPosition([0, 0, 0.2]);
const nearBehind = (mesh, values, x = 0, y = 0) =>
  shape(mesh, { ...values, doubleSided: true }, [x, y, 0.4]).setRotation(HALF_TURN);
const reflected = (nodes, camera = closeCamera()) =>
  renderScene(sceneOf(mirror(), evenLight(1e-3), ...nodes), camera, {
    width: SIZE,
    quality: 'auto',
  });

describe('a mirror', function () {
  this.timeout(240_000);
  failOnGpuErrors();

  it('shows a large image at its own resolution', async () => {
    // Stripes two texels wide, of which the view takes in four.
    const texels = Array.from({ length: 2048 }, (_, i) =>
      Array(3)
        .fill(i & 2 ? 255 : 0)
        .concat(255),
    );
    const baseColor = texture(texels, { scale: [8 / 2048, 1] });
    const picture = await reflected([
      nearBehind(quad(), unlit([1, 1, 1, 1], { textures: { baseColor } })),
    ]);
    [1, 0, 1, 0].forEach((level, i) =>
      expect(lightAt(picture, (i + 0.5) / 4, 0.5)).to.be.closeTo(level, 0.05),
    );
  });

  it('shows each of more images than a shader can bind', async () => {
    const levels = Array.from({ length: 16 }, (_, i) => 15 + i * 16);
    const tiles = levels.map((byte, i) => {
      const textures = { baseColor: texture([[byte, 0, 0, 255]]) };
      return nearBehind(
        quad(0.25),
        unlit([1, 1, 1, 1], { textures }),
        ((i % 4) - 1.5) / 2,
        (1.5 - (i >> 2)) / 2,
      );
    });
    const picture = await reflected(tiles);
    levels.forEach((byte, i) =>
      expect(picture.at(((i % 4) + 0.5) / 4, ((i >> 2) + 0.5) / 4)[0]).to.be.closeTo(byte, 4),
    );
  });

  describe("lights what it shows by Lambert's law", () => {
    const sun = () => light({ intensity: Math.PI }, [1, 0, 0]);
    const matte = { specular: 0, baseColor: [0.25, 0.25, 0.25, 1] };
    /** A flat square whose normals turn evenly from -X, through +Z, to +X. */
    const bent = () =>
      quad(1, { normal: Float32Array.from([-1, 1, 1, -1].flatMap((x) => [x, 0, 0.5])) });

    function expectBentShading(picture) {
      for (const u of [0.2, 0.4]) {
        // The square is turned to face the mirror, so its +X normals point to -X, away from the sun.
        const x = 2 * (1 - u) - 1;
        expect(lightAt(picture, u, 0.5)).to.be.below(0.04);
        expect(lightAt(picture, 1 - u, 0.5)).to.be.closeTo((0.25 * x) / Math.hypot(x, 0.5), 0.04);
      }
    }

    it('with smooth normals', async () => {
      expectBentShading(await reflected([nearBehind(bent(), matte), sun()]));
    });

    it('with the normals of a skin as it is posed', async () => {
      const influences = {
        perVertex: 1,
        joints: new Uint16Array(4),
        weights: new Float32Array(4).fill(1),
      };
      const joint = new SceneNode().setPosition([0, 0, 0.4]).setRotation(HALF_TURN);
      const node = shape({ ...bent(), influences }, { ...matte, doubleSided: true }, [9, 9, 9]);
      node.shape = {
        ...node.shape,
        skin: { joints: [joint], inverseBindMatrices: new Float32Array(IDENTITY) },
      };
      expectBentShading(await reflected([node, joint, sun()]));
    });

    it('with a normal map', async () => {
      const textures = { normal: texture([[37, 128, 218, 255]]) };
      const picture = await reflected([nearBehind(quad(), { ...matte, textures }), sun()]);
      expect(lightAt(picture, 0.5, 0.5)).to.be.closeTo(0.25 * Math.SQRT1_2, 0.04);
    });
  });

  it('shows copies, mirrored ones too, and a box that is scaled flat', async () => {
    const red = unlit([1, 0, 0, 1]);
    const copies = behindCamera(quad(0.25), red, [0, 0.5]);
    const copy = (x, flip) => IDENTITY.with(0, flip).with(12, x);
    copies.shape = {
      ...copies.shape,
      instances: new Float32Array([...copy(-0.6, 1), ...copy(0.6, -1)]),
    };
    const flat = behindCamera(box(0.5, 0.5, 0.5).value, red, [0, -0.5]).setScale([1, 1, 0]);
    const picture = await reflected([copies, flat], frontCamera());
    for (const [u, v] of [
      [0.2, 0.25],
      [0.8, 0.25],
      [0.5, 0.75],
    ])
      expect(lightAt(picture, u, v)).to.be.above(0.8);
    for (const [u, v] of [
      [0.5, 0.25],
      [0.15, 0.75],
    ])
      expect(lightAt(picture, u, v)).to.be.below(0.1);
  });

  it("follows a part that moves or is recoloured, without building any mesh's tree again", async () => {
    const ball = behindCamera(sphere(0.4, 64, 32).value, unlit([1, 0, 0, 1]), [-0.5, 0]);
    const scene = sceneOf(mirror(), evenLight(1e-3), ball);
    const { settle } = await openScreen(SIZE, { quality: 'auto' });
    let picture;
    const settling = () => bytesWrittenBy(async () => (picture = await settle(scene)));
    const first = await settling();
    expect(lightAt(picture, 0.25, 0.5)).to.be.above(0.8);

    ball.setPosition([0.5, 0, 10.5]);
    const moved = await settling();
    expect([0.25, 0.75].map((u) => Math.round(lightAt(picture, u, 0.5)))).to.eql([0, 1]);
    expect(moved.BVH).to.be.within(1, first.BVH / 100);
    expect(moved.geometry).to.equal(undefined);

    updateMaterial(materialOf(ball), { baseColor: [0, 1, 0, 1] });
    expect((await settling()).BVH).to.equal(undefined);
    expect(lightAt(picture, 0.75, 0.5, 1)).to.be.above(0.8);
  });
});
