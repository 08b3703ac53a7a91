import { expect } from 'chai';
import { box } from '../../../src/geometry/index.js';
import { failOnGpuErrors } from '../../support/gpu.js';
import { frontCamera, renderScene } from '../../support/render.js';
import { evenLight, sceneOf, shape } from '../scenes.js';

/** The shadow of a cube from above, with `halfHeight` of the ground in view around `z`. */
function shadowFromAbove(halfHeight, width, height, z = 0) {
  const scene = sceneOf(shape(box().value), evenLight(1));
  scene.shadowIntensity = 2;
  const camera = frontCamera(halfHeight)
    .setPosition([0, 10, z + 1e-3])
    .lookAt([0, 0, z]);
  return renderScene(scene, camera, { width, height, quality: 'auto' });
}

const alphasOfRow = (picture, y) =>
  Array.from({ length: picture.width }, (_, x) => picture.pixel(x, y)[3]);
const alphasOfColumn = (picture, x) =>
  Array.from({ length: picture.height }, (_, y) => picture.pixel(x, y)[3]);

describe('the traced shadow on the ground', () => {
  failOnGpuErrors();

  it('fades to nothing before every edge of a wide or a tall picture', async () => {
    for (const [halfHeight, width, height] of [
      [0.75, 96, 48],
      [1.5, 48, 96],
    ]) {
      const picture = await shadowFromAbove(halfHeight, width, height);
      const rows = [0, height - 1].map((y) => alphasOfRow(picture, y));
      const columns = [0, width - 1].map((x) => alphasOfColumn(picture, x));
      expect(Math.max(...[rows, columns].flat(2))).to.equal(0);
      // The cube starts 8 pixels from the nearest edge, and keeps its shadow.
      const inwards = width > height ? alphasOfColumn(picture, 48) : alphasOfRow(picture, 48);
      expect(inwards[1]).to.be.below(8);
      expect(inwards[6]).to.be.above(50);
    }
  });

  it('fades at the edges of a large capture, and not at those of its tiles', async () => {
    // All of the picture lies in the shadow beside the cube.
    const picture = await shadowFromAbove(0.3 * (12 / 4100), 4100, 12, 0.56);
    expect(alphasOfRow(picture, 0)[300]).to.equal(0);
    const middle = alphasOfRow(picture, 6);
    expect([middle[0], middle.at(-1)]).to.eql([0, 0]);
    expect(Math.min(...middle.slice(3, -3))).to.be.above(20);
  });
});
