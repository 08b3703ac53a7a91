import { expect } from 'chai';
import { imageFromBytes } from '../../src/formats/image.js';
import { limitsOf } from '../../src/formats/load-options.js';
import { createTexture } from '../../src/scene/texture.js';
import { quad, sceneOf, shape, unlit } from '../render/scenes.js';
import { encodeImage } from '../support/encode-image.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { renderScene } from '../support/render.js';

/** More than one strip of an upload, and not a whole number of them. */
const [WIDTH, HEIGHT] = [701, 900];
const colorAt = (x, y) => [x % 256, y % 256, y > 800 ? 255 : 0];

/** Two images of one file. The first is decoded long before anything asks for it. */
async function earlyAndLate(type, texelAt) {
  const bytes = new Uint8Array(
    await (await encodeImage(WIDTH, HEIGHT, texelAt, type)).arrayBuffer(),
  );
  const images = [0, 1].map(() => imageFromBytes(bytes, 'map', limitsOf({})));
  await images[0].decodeAhead({ pixels: Infinity });
  return images;
}

describe('an image that is decoded before there is a device', () => {
  failOnGpuErrors();
  const TARGET = { maxSize: 8192, compressions: [] };

  it('waits as the texels that a 2D canvas reads from its file', async () => {
    const [early, late] = await earlyAndLate('jpeg', colorAt);
    const { levels } = await early.decode(TARGET);
    const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d', {
      willReadFrequently: true,
    });
    context.drawImage(await late.decode(TARGET), 0, 0);
    const { data } = context.getImageData(0, 0, WIDTH, HEIGHT);
    expect(levels[0]).to.have.length(data.length);
    expect(data.findIndex((byte, i) => byte !== levels[0][i])).to.equal(-1);
  });

  it('stays a bitmap if it has alpha', async () => {
    const [image] = await earlyAndLate('png', () => [200, 100, 50, 128]);
    expect(await image.decode(TARGET)).to.be.instanceOf(ImageBitmap);
  });

  it('is drawn as one that is decoded when asked for', async () => {
    const pictures = [];
    for (const image of await earlyAndLate('jpeg', colorAt)) {
      const textures = { baseColor: createTexture(image) };
      pictures.push(await renderScene(sceneOf(shape(quad(), unlit([1, 1, 1, 1], { textures })))));
    }
    expect(pictures[0].at(0.5, 0.97)[2]).to.be.above(240);
    expect(pictures[0].distanceTo(pictures[1])).to.be.below(0.1);
  });
});
