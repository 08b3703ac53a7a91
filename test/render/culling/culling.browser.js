import { expect } from 'chai';
import { box } from '../../../src/geometry/index.js';
import { Gpu } from '../../../src/gpu/gpu.js';
import { PROFILES } from '../../../src/gpu/profile.js';
import { Camera } from '../../../src/scene/camera.js';
import { denseTorus, gridMesh } from '../../support/dense-meshes.js';
import { failOnGpuErrors, watchErrors } from '../../support/gpu.js';
import { openScreen } from '../../support/screen.js';
import { evenLight, light, quad, sceneOf, shape, texture, unlit } from '../scenes.js';

const SIZE = 96;
const BUILD_MILLISECONDS = 60_000;
const TORUS = denseTorus(72);
const TORUS_TRIANGLES = 2 * 72 * 72;

/** At the default limits, and with no optional feature. */
async function deviceThatCullsFrom(cullingTriangles) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  Gpu.of(device, { ...PROFILES.software, cullingTriangles });
  return watchErrors(device);
}

function cameraAt(position, target = [0, 0, 0]) {
  const lens = { type: 'perspective', fieldOfView: 0.6, near: 0.05, far: Infinity };
  return new Camera(lens).setPosition(position).lookAt(target);
}

function block(side, values = {}, mesh = TORUS) {
  return Array.from({ length: side ** 3 }, (_, i) => {
    const cell = [i % side, Math.floor(i / side) % side, Math.floor(i / side ** 2)];
    const position = cell.map((value) => 2.1 * (value - (side - 1) / 2));
    const baseColor = [...cell.map((value) => 0.2 + (0.8 * value) / side), 1];
    return shape(mesh, { baseColor, ...values }, position);
  });
}

const lights = () => [evenLight(0.3), light({ type: 'directional', intensity: 2 }, [1, 2, 3])];

/**
 * Compares the pixels that are more than a pixel from any edge of the reference, since an edge may
 * move that far. A crack, a missing part or a larger error shows among them.
 */
function compareAwayFromEdges(picture, reference, { edge = 32, tolerance = 12 } = {}) {
  const strays = [];
  let covered = 0;
  for (let y = 1; y < SIZE - 1; y++) {
    for (let x = 1; x < SIZE - 1; x++) {
      const around = [-1, 0, 1].flatMap((j) =>
        [-1, 0, 1].map((i) => reference.pixel(x + i, y + j)),
      );
      const ranges = picture.pixel(x, y).map((value, channel) => {
        const values = around.map((pixel) => pixel[channel]);
        return { value, low: Math.min(...values), high: Math.max(...values) };
      });
      if (ranges.some(({ low, high }) => high - low > edge)) continue;
      if (ranges[3].low > 0) covered++;
      if (
        ranges.some(({ value, low, high }) => value < low - tolerance || value > high + tolerance)
      )
        strays.push(`${x} ${y}`);
    }
  }
  return { strays, covered };
}

describe('GPU culling and levels of detail', () => {
  failOnGpuErrors();
  const devices = {};
  before(async () => {
    devices.plain = await deviceThatCullsFrom(Infinity);
    devices.culled = await deviceThatCullsFrom(10_000);
  });
  after(() => Object.values(devices).forEach((device) => device.destroy()));

  /** The same scene on a device that culls and on one that draws every triangle. */
  async function sideBySide(scene, camera, settings = {}) {
    const warnings = [];
    const culled = await openScreen(SIZE, settings, devices.culled);
    const plain = await openScreen(SIZE, settings, devices.plain);
    culled.renderer.onWarning = ({ message }) => warnings.push(message);
    const nudge = () => camera.setPosition(camera.position.map((value) => value + 1e-4));
    for (const screen of [culled, plain]) await screen.frame(scene, camera);
    const whole = culled.renderer.stats.triangles;
    // Frames go on, with whole meshes, while the levels are built.
    const isCulled = () => culled.renderer.stats.triangles !== whole;
    const end = performance.now() + BUILD_MILLISECONDS;
    while (!isCulled() && warnings.length === 0 && performance.now() < end) {
      await culled.frame(scene, nudge());
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    for (let i = 0; i < 4; i++) await culled.frame(scene, nudge());
    expect(warnings).to.eql([]);
    expect(isCulled()).to.equal(true);
    return {
      culled: culled.renderer,
      plain: plain.renderer,
      whole,
      async move(change = nudge) {
        change();
        return [await culled.frame(scene, camera), await plain.frame(scene, camera)];
      },
      settle: async () => [await culled.settle(scene, camera), await plain.settle(scene, camera)],
      /** Counts come back from the GPU a few frames late. */
      async stats() {
        for (let i = 0; i < 4; i++) await culled.frame(scene, nudge());
        return culled.renderer.stats;
      },
    };
  }

  const expectAlike = ([culled, plain], options) => {
    const { strays, covered } = compareAwayFromEdges(culled, plain, options);
    expect(covered).to.be.above(SIZE ** 2 / 25);
    expect(strays).to.eql([]);
  };

  it('draws a block of parts with a few triangles for each pixel, and the same picture', async () => {
    const camera = cameraAt([6, 5, 12]);
    const pair = await sideBySide(sceneOf(...block(3), ...lights()), camera);
    expect(pair.whole).to.equal(27 * TORUS_TRIANGLES);
    expectAlike(await pair.move());
    const { triangles, draws } = await pair.stats();
    expect(triangles).to.be.within(500, SIZE * SIZE);
    expect(draws).to.equal(4);
    const [culled, plain] = await pair.settle();
    expect(culled.distanceTo(plain), 'at rest').to.be.below(0.1);
    expect(pair.culled.stats.triangles, 'at rest').to.be.below(pair.whole / 10);
  });

  it('draws a lighter scene whole once it rests', async () => {
    const pair = await sideBySide(sceneOf(shape(TORUS), ...lights()), cameraAt([1, 1, 4]));
    const [culled, plain] = await pair.settle();
    expect(culled.distanceTo(plain)).to.equal(0);
    expect(pair.culled.stats.triangles).to.equal(TORUS_TRIANGLES);
  });

  it('draws nothing of what a wall hides, and all of it in the very frame that the wall goes', async () => {
    const wall = shape(quad(20), unlit([0, 0, 1, 1]), [0, 0, 5]);
    const pair = await sideBySide(sceneOf(wall, ...block(2), ...lights()), cameraAt([0, 0, 10]));
    expect((await pair.stats()).triangles).to.equal(2);
    expectAlike(await pair.move(() => (wall.visible = false)));
  });

  it('has no late parts after a jump, from inside too', async () => {
    const camera = cameraAt([0, 0, 14]);
    // Each part has one colour of its own, so any change of colour is an edge.
    const pair = await sideBySide(sceneOf(...block(3, { unlit: true })), camera);
    for (const position of [
      [3, 1, -13],
      [0.1, 0.2, 1],
      [0.7, 0.32, 2.2],
    ]) {
      const pictures = await pair.move(() => camera.setPosition(position).lookAt([0.5, 0, 0]));
      expectAlike(pictures, { edge: 0 });
    }
  });

  it('shows no crack in a surface that runs through every level', async () => {
    const hills = gridMesh(200, (u, v) => [
      40 * u - 20,
      0.05 * Math.sin(60 * u) * Math.sin(50 * v),
      20 - 40 * v,
    ]);
    const camera = cameraAt([0, 3, 12], [0, 0, 6]);
    const pair = await sideBySide(sceneOf(shape(hills, unlit([1, 1, 1, 1]))), camera);
    for (let step = 0; step < 6; step++) {
      const [culled] = await pair.move(() => camera.setPosition([step / 3, 3, 12 - step / 2]));
      const ground = culled.data.subarray(SIZE * (SIZE / 4) * 4);
      expect(Math.min(...ground)).to.equal(255);
    }
  });

  it('follows parts that are hidden, moved, mirrored, added and removed', async () => {
    const parts = block(2);
    const scene = sceneOf(...parts, ...lights());
    const pair = await sideBySide(scene, cameraAt([3, 2, 10]));
    for (const change of [
      () => (parts[7].visible = false),
      () => parts[6].setPosition([0, 0, 3]),
      () => parts[6].setScale([-1, 0.5, 2]),
      () => scene.add(shape(TORUS, { baseColor: [1, 0, 0, 1] }, [2, 1, 3])),
      () => parts[4].remove(),
    ]) {
      expectAlike(await pair.move(change));
    }
    expect((await pair.stats()).triangles).to.be.below(SIZE * SIZE);
  });

  it('keeps textures, cut-outs and back faces', async () => {
    const texels = Array.from({ length: 16 }, (_, i) => [i * 16, 255 - i * 16, 0, i % 3 ? 255 : 0]);
    const textures = { baseColor: texture(texels, { width: 4 }) };
    const values = unlit([1, 1, 1, 1], { textures, alphaMode: 'mask', doubleSided: true });
    const pair = await sideBySide(sceneOf(shape(TORUS, values)), cameraAt([1, 1, 4]));
    expectAlike(await pair.move());
  });

  it('culls merged small parts one by one', async () => {
    const parts = block(6).map((node) => shape(denseTorus(8), {}, node.position));
    const pair = await sideBySide(sceneOf(...parts, ...lights()), cameraAt([1, 1, 9]));
    expectAlike(await pair.move());
  });

  it('caps a section and outlines a part as the full mesh does', async () => {
    const parts = block(2);
    parts[0].outlined = true;
    const settings = { section: [0, 1, 0, 1] };
    const pair = await sideBySide(sceneOf(...parts, ...lights()), cameraAt([3, 6, 8]), settings);
    expectAlike(await pair.move());
    expect((await pair.stats()).triangles).to.be.below(2 * SIZE * SIZE);
  });

  it('casts moving shadows with fewer triangles, and still ones with all', async () => {
    const parts = block(2);
    const sun = light({ type: 'directional', intensity: 2, shadow: true }, [1, 3, 2]);
    const floor = shape(box(9, 0.1, 9).value, {}, [0, -2.2, 0]);
    const scene = sceneOf(...parts, floor, sun, evenLight(0.2));
    scene.shadowIntensity = 1;
    const pair = await sideBySide(scene, cameraAt([3, 6, 12]));
    let pictures;
    for (let step = 1; step < 6; step++)
      pictures = await pair.move(() => parts[7].setPosition([1, 1 + step / 10, 1]));
    expectAlike(pictures);
    // Whole, each of the three passes would draw them all.
    expect(pair.culled.stats.triangles).to.be.below(8 * TORUS_TRIANGLES);
    const [culled, plain] = await pair.settle();
    expect(culled.distanceTo(plain)).to.equal(0);
  });

  it('draws every triangle when there is no room for their indices', async () => {
    // Slivers that cross the picture survive every test, in far more layers than there is room for.
    const count = 6 * SIZE * SIZE;
    const position = new Float32Array(count * 9);
    for (let i = 0; i < count; i++) {
      const [x, z] = [(2 * i) / count - 1, (i % 7) / 20];
      position.set([x, -1, z, x + 0.002, -1, z, x + 0.3, 1, z], i * 9);
    }
    const bounds = { min: [-1, -1, 0], max: [1.3, 1, 0.3] };
    const slivers = { topology: 'triangles', attributes: { position }, bounds };
    const scene = sceneOf(shape(slivers, unlit([1, 1, 1, 1])));
    const pair = await sideBySide(scene, cameraAt([0, 0, 5]));
    expectAlike(await pair.move());
    expect((await pair.stats()).triangles).to.be.above(4 * SIZE * SIZE);
  });

  it('frees the levels with the last part that has them', async () => {
    const part = shape(denseTorus(80));
    const scene = sceneOf(part, shape(quad()));
    const pair = await sideBySide(scene, cameraAt([0, 0, 9]));
    await pair.move();
    expect(pair.culled.stats.gpuBytes).to.be.above(pair.plain.stats.gpuBytes);
    await pair.move(() => part.remove());
    expect(pair.culled.stats.gpuBytes).to.equal(pair.plain.stats.gpuBytes);
  });
});
