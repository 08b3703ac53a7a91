import { expect } from 'chai';
import { box } from '../../../src/geometry/index.js';
import { Camera } from '../../../src/scene/camera.js';
import { SceneNode } from '../../../src/scene/node.js';
import { failOnGpuErrors } from '../../support/gpu.js';
import { renderScene } from '../../support/render.js';
import { evenLight, light, lightAt, quad, sceneOf, shape } from '../scenes.js';

const paint = (level) => ({ specular: 0, baseColor: [level, level, level, 1] });
const slab = (size, position, values) => shape(box(...size).value, values, position);

/** 6 x 3 x 6 inside, around the origin. Its door is 1 wide, and in the middle of the +Z wall. */
function room(values, { door = false, roof = true, scale = 1 } = {}) {
  const side = door ? 2.7 : 3.2;
  const walls = new SceneNode();
  for (const sign of [-1, 1]) {
    if (roof || sign < 0) walls.add(slab([6.4, 0.2, 6.4], [0, 1.6 * sign, 0], values));
    walls.add(slab([0.2, 3.4, 6.4], [3.1 * sign, 0, 0], values));
    walls.add(slab([side, 3.4, 0.2], [(3.2 - side / 2) * sign, 0, 3.1], values));
  }
  walls.add(slab([6.4, 3.4, 0.2], [0, 0, -3.1], values));
  return walls.setScale([scale, scale, scale]);
}

const cameraAt = (position, target = [0, 0, -3]) =>
  new Camera().setPosition(position).lookAt(target);
const draw = (scene, camera, options) =>
  renderScene(scene, camera, { width: 24, quality: 'auto', ...options });

function meanByteOf({ data }) {
  return data.reduce((sum, byte, i) => sum + (i % 4 === 1 ? byte : 0), 0) / (data.length / 4);
}

describe('a space at rest', () => {
  failOnGpuErrors();

  it('is over half as bright as with "fast", sealed or not, pale, dark or metal', async () => {
    const metal = { baseColor: [0.3, 0.3, 0.3, 1], metallic: 1 };
    for (const [values, scale, door] of [
      [paint(0.6), 1, true],
      [paint(0.1), 1e-3, false],
      [metal, 1e3, false],
    ]) {
      const scene = sceneOf(room(values, { door, scale }), evenLight(0.8));
      const camera = cameraAt([0, 0, 2 * scale], [-scale, -scale / 2, -scale]);
      camera.lens.near *= scale;
      const fast = meanByteOf(await draw(scene, camera, { quality: 'fast' }));
      expect(meanByteOf(await draw(scene, camera)) / fast).to.be.within(0.5, 1);
    }
  });

  it('is as legible from above, if it is a narrow room with no roof', async () => {
    const walls = room(paint(0.2), { roof: false }).setScale([0.25, 1, 0.4]);
    const scene = sceneOf(walls, evenLight(1));
    const camera = cameraAt([0, 8, 0.01], [0, 0, 0]);
    const floorWith = async (quality) => (await draw(scene, camera, { quality })).at()[1];
    expect((await floorWith('auto')) / (await floorWith('fast'))).to.be.within(0.5, 1);
  });

  it('is as bright with walls that could have holes, but have none', async () => {
    const brightnessWith = async (alphaMode) => {
      const scene = sceneOf(room({ ...paint(0.6), alphaMode }), evenLight(1));
      return meanByteOf(await draw(scene, cameraAt([0, 0, 2]), { width: 8 }));
    };
    expect(await brightnessWith('mask')).to.be.closeTo(await brightnessWith('opaque'), 1);
  });

  it('is darker in its corners than in the middle of a wall', async () => {
    const scene = sceneOf(room(paint(0.6)), evenLight(1));
    const lightOn = async (target) =>
      lightAt(await draw(scene, cameraAt([0, 0, 0], target), { width: 64 }));
    const middle = await lightOn([0, 0, -3]);
    expect(middle).to.be.above(0.6 / 3);
    expect((await lightOn([-3, -1.5, -3])) / middle).to.be.within(0.3, 0.8);
  });

  it('brightens by degrees as the camera goes in at the door', async () => {
    // Too small to be known for a room from afar.
    const scene = sceneOf(room(paint(0.4), { door: true, scale: 0.1 }), evenLight(1));
    const farWallFrom = async (z) => (await draw(scene, cameraAt([0, 0, z / 10]))).at()[1];
    const levels = [];
    for (let z = 7.5; z >= 3; z -= 0.5) levels.push(await farWallFrom(z));
    const rise = levels.at(-1) - levels[0];
    expect(rise, `${levels}`).to.be.above(50);
    for (let i = 1; i < levels.length; i++) {
      expect(levels[i] - levels[i - 1], `${levels}`).to.be.within(-4, rise / 3);
    }
  });

  it('is not the hollow of a product, in metres or millimetres, which stays dark', async () => {
    // Little but the door lights the far wall: the view factor of its upper half is A / (pi r^2).
    const expected = 0.4 * (1.5 / (Math.PI * 6.2 ** 2));
    for (const scale of [0.05, 50]) {
      const product = room(paint(0.1), { door: true, scale });
      product.add(shape(quad(100), paint(0), [0, -1.7, 0]).lookAt([0, -9, 0]));
      const camera = cameraAt([0, 0, 12 * scale]);
      const picture = await draw(sceneOf(product, evenLight(4)), camera, { width: 48 });
      expect(lightAt(picture)).to.be.closeTo(expected, 0.01);
    }
  });

  it('shows in a mirror about as bright as it is', async () => {
    const mirror = shape(quad(1), { metallic: 1, roughness: 0 }, [0, 0, -2.9]);
    const scene = sceneOf(room({ ...paint(0), baseColor: [0.5, 0, 0, 1] }), mirror, evenLight(1));
    const mirrored = await draw(scene, cameraAt([0, 0, 0]));
    const seen = await draw(scene, cameraAt([0, 0, 0], [0, 0, 3]));
    expect(lightAt(mirrored) / lightAt(seen)).to.be.within(0.7, 1.4);
    expect(lightAt(mirrored)).to.be.above(0.5 / 3);
    expect(lightAt(mirrored, 0.5, 0.5, 1)).to.be.below(0.04);
  });

  it('keeps the edge and the strength of a patch of sun', async () => {
    const sun = light({ type: 'directional', intensity: Math.PI, shadow: true }, [0, 0, 1]);
    const scene = sceneOf(room(paint(0.3), { door: true }), sun, evenLight(1));
    const camera = cameraAt([0.5, 0, -1], [0.5, 0, -3]);
    const picture = await draw(scene, camera);
    const [lit, shaded] = [10, 13].map((x) => lightAt(picture, (x + 0.5) / 24, 0.5));
    expect(lit - shaded).to.be.closeTo(0.3, 0.03);
    expect(shaded).to.be.above(0.3 / 3);
  });

  it('is lit alike in each tile of a large capture', async () => {
    const scene = sceneOf(room(paint(0.4), { door: true }), evenLight(1));
    // The left tile sees the wall beside the door, and the right one sees into the room.
    const lens = { type: 'orthographic', halfHeight: 0.002, near: 0.1, far: 100 };
    const camera = new Camera(lens).setPosition([-0.2, 0, 3.6]);
    const tiled = await draw(scene, camera, { width: 4100, height: 4 });
    const whole = await draw(scene, camera, { width: 1025, height: 1 });
    const meanBetween = (picture, from, to) => {
      const places = Array.from({ length: 30 }, (_, i) => from + ((to - from) * i) / 30);
      return places.reduce((sum, u) => sum + lightAt(picture, u, 0.5), 0) / places.length;
    };
    const expected = meanBetween(whole, 0.45, 0.55);
    expect(expected).to.be.above(0.1);
    expect(meanBetween(tiled, 0.45, 0.5)).to.be.closeTo(expected, 0.015);
    expect(meanBetween(tiled, 0.5, 0.55)).to.be.closeTo(expected, 0.015);
  });
});
