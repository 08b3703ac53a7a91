import { expect } from 'chai';
import { box } from '../../src/geometry/index.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { frontCamera, renderScene } from '../support/render.js';
import { openScreen } from '../support/screen.js';
import { expectLight, quad, sceneOf, shape, texture, unlit } from './scenes.js';

/** One mesh of two squares. The near, green one comes first, so file order would show the red. */
function nearAndFar(farFacesAway) {
  const square = (z, flip) =>
    [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1].flatMap((value, i) =>
      i % 2 ? [value, z] : [value * flip],
    );
  const position = new Float32Array([...square(0.3, 1), ...square(-0.3, farFacesAway ? -1 : 1)]);
  const color = new Float32Array(
    [...Array(6).fill([0, 1, 0, 1]), ...Array(6).fill([1, 0, 0, 1])].flat(),
  );
  return {
    topology: 'triangles',
    attributes: { position, color },
    bounds: box(2, 2, 0.6).value.bounds,
  };
}

describe('a blended mesh in a moving frame', () => {
  failOnGpuErrors();
  const blended = (alpha, more) =>
    unlit([1, 1, 1, alpha], { alphaMode: 'blend', doubleSided: true, ...more });
  const firstFrame = async (...nodes) => (await openScreen()).frame(sceneOf(...nodes));

  it('hides its far faces where it is solid', async () => {
    expectLight((await firstFrame(shape(nearAndFar(false), blended(1)))).at(), [0, 1, 0]);
  });

  it('lays its front faces over its back faces', async () => {
    const black = shape(quad(), unlit([0, 0, 0, 1]), [0, 0, -1]);
    const picture = await firstFrame(shape(nearAndFar(true), blended(0.8)), black);
    expectLight(picture.at(), [0.8 * 0.2, 0.8, 0]);
  });

  it('shows what is behind its clear texels, and a decal in its own plane', async () => {
    const baseColor = texture([
      [255, 255, 255, 255],
      [255, 255, 255, 0],
    ]);
    const turn = [0, Math.sin(0.2), 0, Math.cos(0.2)];
    const sheet = shape(quad(), blended(1, { textures: { baseColor } })).setRotation(turn);
    const behind = shape(quad(), blended(1, { baseColor: [0, 0, 1, 1] }), [0, 0, -2]);
    const decal = shape(quad(0.2), blended(1, { baseColor: [0, 0, 0, 0.5] }), [-0.5, 0, 0]);
    const picture = await firstFrame(sheet.add(decal), behind);
    expectLight(picture.at(0.75, 0.5), [0, 0, 1]);
    expectLight(picture.at(0.25, 0.2), 1);
    for (let x = 13; x < 22; x++) expectLight(picture.pixel(x, 32), 0.5);
  });
});

describe('lines without normals', () => {
  failOnGpuErrors();

  it('show the sum of base colour and emission, as glTF says, unless the material is unlit', async () => {
    const rows = Array.from({ length: 32 }, (_, i) => (i - 15.5) / 16);
    const position = new Float32Array(rows.flatMap((y) => [-1, y, 0, 1, y, 0]));
    const lines = { topology: 'lines', attributes: { position }, bounds: quad().bounds };
    const values = { baseColor: [0.2, 0, 0.1, 1], emissive: [0.1, 0.5, 0] };
    const colorOf = async (more) =>
      (
        await renderScene(sceneOf(shape(lines, { ...values, ...more })), frontCamera(), {
          width: 32,
        })
      ).at();
    expectLight(await colorOf(), [0.3, 0.5, 0.1]);
    expectLight(await colorOf({ unlit: true }), [0.2, 0, 0.1]);
  });
});

describe('interleaved frames', () => {
  failOnGpuErrors();

  it('add up to a still picture with every pixel of its own', async () => {
    const texels = Array.from({ length: 64 * 64 }, (_, i) => [
      (i & 1) * 255,
      (i & 64) * 3,
      (i * 37) % 256,
      255,
    ]);
    const baseColor = texture(texels, { width: 64 });
    const scene = sceneOf(shape(quad(), unlit([1, 1, 1, 1], { textures: { baseColor } })));
    const { data } = await (await openScreen(64, { interleaved: true })).settle(scene);
    const errors = texels.flat().map((byte, i) => Math.abs(byte - data[i]));
    expect(Math.max(...errors)).to.be.at.most(1);
  });

  it('put edges where whole frames do, at an odd size too', async () => {
    const scene = sceneOf(shape(quad(0.7), unlit([1, 1, 1, 1])).setRotation([0, 0, 0.1, 0.995]));
    const settled = async (interleaved) => (await openScreen(63, { interleaved })).settle(scene);
    const [whole, interleaved] = [await settled(false), await settled(true)];
    const worst = Math.max(
      ...whole.data.map((byte, i) => (i % 4 === 3 ? Math.abs(byte - interleaved.data[i]) : 0)),
    );
    // Four samples tell coverage to within a quarter, and eight to within an eighth.
    expect(worst).to.be.at.most(255 * (1 / 4 + 1 / 8));
    expect(interleaved.coverage).to.be.closeTo(whole.coverage, 0.002);
  });
});
