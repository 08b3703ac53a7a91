import { expect } from 'chai';
import { SceneNode } from '../../src/scene/node.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { frontCamera } from '../support/render.js';
import { openScreen } from '../support/screen.js';
import { evenLight, quad, sceneOf, shape, texture, unlit } from './scenes.js';

const SIZE = 64;
const TILT = [0, 0, Math.sin(0.06), Math.cos(0.06)];
/** The world's x axis, in the space of a square that is tilted. */
const ALONG_X = [Math.cos(0.12), -Math.sin(0.12), 0];
/** Texels of about a pixel, which one sample a pixel gets wrong and no filter of one frame mends. */
const checks = () =>
  texture(
    Array.from({ length: 576 }, (_, i) =>
      Array(3)
        .fill(((i + Math.floor(i / 24)) & 1) * 200 + 55)
        .concat(255),
    ),
    { width: 24 },
  );

/** Each gives a scene, and a function that puts its square at an x. */
const MOVERS = {
  'a node': (values) => {
    const node = shape(quad(0.5), values).setRotation(TILT);
    return [sceneOf(node), (x) => node.setPosition([x, 0, 0])];
  },
  'a skin': (values) => {
    const influences = {
      perVertex: 1,
      joints: new Uint16Array(4),
      weights: new Float32Array(4).fill(1),
    };
    const joint = new SceneNode().setRotation(TILT);
    const node = shape({ ...quad(0.5), influences }, values);
    const inverseBindMatrices = new Float32Array(new SceneNode().worldMatrix);
    node.shape = { ...node.shape, skin: { joints: [joint], inverseBindMatrices } };
    return [sceneOf(node, joint), (x) => joint.setPosition([x, 0, 0])];
  },
  'a morph': (values) => {
    const position = Float32Array.from({ length: 12 }, (_, i) => ALONG_X[i % 3]);
    const node = shape({ ...quad(0.5), morphTargets: [{ position }] }, values).setRotation(TILT);
    return [sceneOf(node), (x) => Object.assign(node, { morphWeights: [x] }).invalidate()];
  },
};

/** The last frame of a slide to the right, which either the square makes or the camera fakes. */
async function slide([scene, moveTo], byCamera, settings) {
  const { frame, settle } = await openScreen(SIZE, { quality: 'auto', ...settings });
  const camera = frontCamera();
  await settle(scene, camera);
  // The pass is fetched once something has moved twice.
  for (const x of [0.01, 0.02, 0]) await frame((moveTo(x), scene), camera);
  await settle(scene, camera);
  let picture;
  for (let i = 1; i <= 24; i++) {
    const x = (i * 0.7) / SIZE;
    if (byCamera) camera.setPosition([-x, 0, 10]);
    else moveTo(x);
    picture = await frame(scene, camera);
  }
  return picture;
}

/** Motion is relative, so both slides should give one picture. The forward pass has no vectors. */
async function expectAsByCamera(make) {
  const expected = await slide(make(), true);
  expect((await slide(make(), false)).distanceTo(expected)).to.be.below(2);
  expect((await slide(make(), false, { forceForward: true })).distanceTo(expected)).to.be.above(8);
}

describe('TAA follows', () => {
  failOnGpuErrors();

  for (const [name, make] of Object.entries(MOVERS)) {
    it(`${name} that moves`, () =>
      expectAsByCamera(() => make(unlit([1, 1, 1, 1], { textures: { baseColor: checks() } }))));
  }

  it('a material with layers too', () =>
    expectAsByCamera(() => {
      const [scene, moveTo] = MOVERS['a node']({ clearcoat: 1, textures: { baseColor: checks() } });
      return [scene.add(evenLight(1)), moveTo];
    }));

  for (const pixelsPerFrame of [1.5, 6]) {
    it(`a runner, and leaves no ghost on stripes at ${pixelsPerFrame} px a frame`, async () => {
      const { frame, settle } = await openScreen(SIZE, { quality: 'auto' });
      const stripes = texture(
        [
          [0, 0, 0, 255],
          [255, 255, 255, 255],
        ],
        { scale: [16, 1] },
      );
      const runner = shape(quad(0.2), unlit([1, 0, 0, 1]));
      const scene = sceneOf(
        shape(quad(), unlit([1, 1, 1, 1], { textures: { baseColor: stripes } })),
        runner,
      );
      for (const x of [0, 0.1, 0.2]) await frame((runner.setPosition([x, 0, 1]), scene));
      await settle(scene);
      let picture;
      for (let i = -6; i <= 0; i++) {
        runner.setPosition([0.5 + (2 * i * pixelsPerFrame) / SIZE, 0, 1]);
        picture = await frame(scene);
      }
      // Its left edge is at 41.6.
      for (let x = 0; x < 39; x++)
        expect(picture.pixel(x, 32)[0], `x = ${x}`).to.be.closeTo(picture.pixel(x, 32)[1], 4);
      expect(picture.pixel(48, 32)).to.eql([255, 0, 0, 255]);
    });
  }
});
