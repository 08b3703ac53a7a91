import { expect } from 'chai';
import { box, sphere } from '../../src/geometry/index.js';
import { Camera } from '../../src/scene/camera.js';
import { SceneNode } from '../../src/scene/node.js';
import { failOnGpuErrors, withWebGpu } from '../support/backend.js';
import { frontCamera, renderScene } from '../support/render.js';
import {
  evenLight,
  expectLight,
  light,
  lightAt,
  panorama,
  quad,
  sceneOf,
  shape,
  texture,
} from './scenes.js';

/** Reflects exactly its illuminance over pi. */
const matte = (mesh = quad(2), position = [0, 0, 0]) => shape(mesh, { specular: 0 }, position);
const draw = (...nodes) => renderScene(sceneOf(...nodes));

describe('lights', () => {
  failOnGpuErrors();

  it('a point light falls off with the square of distance, and to nothing at its range', async () => {
    const lamp = (range) => light({ type: 'point', intensity: 2 * Math.PI, range }, [0, 0, 2]);
    expectLight((await draw(matte(), lamp(Infinity))).at(), 0.5);
    expectLight((await draw(matte(), lamp(2.5))).at(), 0.5 * (1 - 0.8 ** 4));
    expectLight((await draw(matte(), lamp(1.9))).at(), 0);
  });

  it('a spot light fades between its two cones', async () => {
    const values = { type: 'spot', intensity: Math.PI / 2, innerAngle: 0.2, outerAngle: 0.7 };
    const picture = await draw(matte(), light(values));
    const angle = Math.atan(48.5 / 32 - 1);
    const cone = ((Math.cos(angle) - Math.cos(0.7)) / (Math.cos(0.2) - Math.cos(0.7))) ** 2;
    expectLight(picture.at(), 0.5);
    expectLight(picture.pixel(48, 32), 0.5 * cone * Math.cos(angle) ** 3);
    expectLight(picture.at(0.97, 0.5), 0);
  });

  it('a hemisphere light blends sky and ground by the normal', async () => {
    const values = {
      type: 'hemisphere',
      color: [1, 0, 0],
      groundColor: [0, 0, 1],
      intensity: Math.PI,
    };
    const picture = await draw(matte(sphere(1, 64, 32).value), light(values, [0, 1, 0]));
    const up = 1 - 16.5 / 32;
    expectLight(picture.pixel(32, 16), [(1 + up) / 2, 0, (1 - up) / 2]);
  });

  it('a hidden light gives none', async () => {
    const lamp = light({ intensity: 2 });
    lamp.visible = false;
    expectLight((await draw(matte(), lamp)).at(), 0);
  });

  withWebGpu('all of 1,000 ranged lights count, deferred and forward', async () => {
    let seed = 1;
    const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
    const places = Array.from({ length: 1000 }, () => [
      random() * 5 - 2.5,
      random() * 5 - 2.5,
      0.2 + random() * 0.2,
    ]);
    const lamps = places.map((place) =>
      light({ type: 'point', intensity: 0.01, range: 0.6 }, place),
    );
    const scene = sceneOf(matte(quad(3)), ...lamps);
    const camera = new Camera({
      type: 'perspective',
      fieldOfView: Math.PI / 2,
      near: 0.1,
      far: Infinity,
    });
    camera.setPosition([0, 0, 2]);
    for (const forceForward of [false, true]) {
      const picture = await renderScene(scene, camera, { forceForward });
      for (let i = 0; i < 200; i++) {
        const [column, row] = [Math.floor(random() * 64), Math.floor(random() * 64)];
        const expected = places.reduce((sum, [x, y, z]) => {
          const distance = Math.hypot(x - (column - 31.5) / 16, y + (row - 31.5) / 16, z);
          return (
            sum + (0.01 * Math.max(1 - (distance / 0.6) ** 4, 0) * z) / distance ** 3 / Math.PI
          );
        }, 0);
        expectLight(picture.pixel(column, row), expected, 3);
      }
    }
  });
});

describe('shadows', () => {
  failOnGpuErrors();
  /** From (2, 0, 2), the shadow of this falls around x = 0, and nothing hides that from the camera. */
  const blocker = (values = {}) => shape(quad(0.15), values, [0.75, 0, 0.75]);
  const lamp = (type, shadow = true) =>
    light({ type, shadow, intensity: type === 'directional' ? 2 : 16 }, [2, 0, 2]);

  for (const type of ['directional', 'spot', 'point']) {
    it(`a ${type} light casts one where geometry says, and leaves the rest untouched`, async () => {
      const lit = await draw(matte(), blocker(), lamp(type, false));
      const shadowed = await draw(matte(), blocker(), lamp(type));
      expect(lightAt(lit)).to.be.above(0.4);
      expectLight(shadowed.at(), 0);
      for (let y = 0; y < 64; y++) {
        for (let x = 0; x < 64; x++) {
          if (Math.max(Math.abs(x - 31.5), Math.abs(y - 31.5)) < 12) continue;
          expect(shadowed.pixel(x, y)[0], `${x}, ${y}`).to.be.closeTo(lit.pixel(x, y)[0], 1);
        }
      }
    });
  }

  it('leaves no acne on a curved surface, and no gap at a contact', async () => {
    const ball = () => matte(sphere(0.9, 64, 32).value);
    const plain = await draw(ball(), lamp('directional', false));
    expect((await draw(ball(), lamp('directional'))).distanceTo(plain)).to.be.below(1.5);
    // An eighth of a pixel off the pixel's border, which a rasteriser may round a sample onto.
    const wall = matte(box(0.5, 1, 0.5).value, [0.25 + 1 / 256, 0, 0.25]);
    expectLight((await draw(matte(), wall, lamp('directional'))).pixel(31, 32), 0, 25);
  });

  it('falls alike on a blended surface and an opaque one, even without normals', async () => {
    const { value: mesh } = sphere(0.9, 32, 16);
    const flat = { ...mesh, attributes: { position: mesh.attributes.position } };
    const pictureOf = (alphaMode) => draw(shape(flat, { alphaMode }), lamp('directional'));
    expect((await pictureOf('blend')).distanceTo(await pictureOf('opaque'))).to.be.below(1.5);
  });

  it('takes the shape of an alpha mask', async () => {
    const baseColor = texture([
      [0, 0, 0, 255],
      [0, 0, 0, 0],
    ]);
    const picture = await draw(
      matte(),
      blocker({ alphaMode: 'mask', textures: { baseColor } }),
      lamp('directional'),
    );
    expectLight(picture.pixel(29, 32), 0);
    expect(lightAt(picture, 34.5 / 64, 0.5)).to.be.above(0.4);
  });

  it('follows a skin', async () => {
    const influences = {
      perVertex: 1,
      joints: new Uint16Array(4),
      weights: new Float32Array(4).fill(1),
    };
    const joint = new SceneNode().setPosition([0.75, 0, 0.75]);
    const node = shape({ ...quad(0.15), influences });
    const inverseBindMatrices = new Float32Array(new SceneNode().worldMatrix);
    node.shape = { ...node.shape, skin: { joints: [joint], inverseBindMatrices } };
    expectLight((await draw(matte(), node, joint, lamp('directional'))).at(), 0);
  });

  it('the ground darkens under the content, by shadowIntensity, and only from above', async () => {
    // An L-shaped footprint shows whether the shadow is mirrored.
    const foot = (x, z) => matte(box(0.5, 0.1, 0.5).value, [x, 0, z]);
    const scene = sceneOf(foot(-0.5, -0.5), foot(0.5, -0.5), foot(-0.5, 0.5));
    scene.shadowIntensity = 1;
    const from = (y) => frontCamera().setPosition([0, y, 0]).lookAt([0, 0, 0]);
    const above = await renderScene(scene, from(5), { width: 128 });
    const beside = (x, z) => above.at((x + 1) / 2, (z + 1) / 2)[3];
    expect(beside(-0.23, 0.5)).to.be.within(20, 128);
    expect(beside(0.23, -0.5)).to.be.within(20, 128);
    expect(beside(0.5, 0.5)).to.equal(0);
    expect((await renderScene(scene, from(-5), { width: 128 })).coverage).to.be.closeTo(
      0.1875,
      0.002,
    );
  });

  it("the ground's shadow lies on an unframed floor, and not on the content's own base", async () => {
    const sheet = (half) => matte(quad(half)).lookAt([0, -1, 0]);
    const camera = frontCamera().setPosition([0, 5, 2]).lookAt([0, 0, 0]);
    const redAt = async (u, shadowIntensity, ...nodes) => {
      const scene = Object.assign(sceneOf(...nodes, evenLight(0.5)), { shadowIntensity });
      return (await renderScene(scene, camera)).at(u, 0.5)[0];
    };
    const lit = await redAt(0.5, 0, sheet(0.5));
    expect(lit).to.be.above(150);
    expect(await redAt(0.5, 1, sheet(0.5))).to.equal(lit);
    const block = matte(box(1, 0.1, 1).value, [0, 0.05, 0]);
    const floor = Object.assign(sheet(2), { framed: false });
    // The first pixel beside the block, where the blurred shadow is about a third as dark as under it.
    expect(await redAt(0.755, 1, block, floor)).to.be.below(lit - 8);
  });
});

describe('the skybox', () => {
  failOnGpuErrors();
  const looking = (target, position = [0, 0, 0]) =>
    new Camera().setPosition(position).lookAt(target);

  it('shows the panorama, sharp or blurred', async () => {
    const scene = sceneOf();
    scene.skybox = panorama((u) => (Math.abs(u - 0.5) < 0.25 ? 0.8 : 0), 64);
    expectLight((await renderScene(scene, looking([1, 0, 0]))).at(), 0.8);
    expectLight((await renderScene(scene, looking([-0.3, 0, 1]))).at(), 0);
    scene.skyboxBlur = 1;
    // The cosine lobe around +Z is half in the bright half.
    expectLight((await renderScene(scene, looking([0, 0, 1]))).at(), 0.4, 5);
  });

  it('lays its floor on the ground when it has a height', async () => {
    const scene = sceneOf();
    scene.skybox = panorama((_, v) => (v > 0.9 ? 0.8 : 0), 64);
    scene.groundBounds = { min: [-1, 0, -1], max: [1, 1, 1] };
    const camera = looking([0, 0, 0], [0, 2, 4]);
    expectLight((await renderScene(scene, camera)).at(), 0);
    scene.skyboxHeight = 1.5;
    expectLight((await renderScene(scene, camera)).at(), 0.8);
  });
});
