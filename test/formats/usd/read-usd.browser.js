import { expect } from 'chai';
import { loadModel } from '../../../src/formats/load-model.js';
import { encodeImage } from '../../support/encode-image.js';
import { layer, shaded, squares, texture } from './usda-text.js';

const load = (files, options) =>
  loadModel(
    Object.entries(files).map(([name, body]) => new File([body], name)),
    options,
  );

async function texelOf(slot, inputs, settings) {
  const map = await encodeImage(2, 2, () => [200, 100, 50]);
  const files = { 'a.usda': shaded(inputs, texture('Map', 'map', settings)), map };
  const { image } = (await load(files)).materials[0].textures[slot];
  const { levels } = await image.decode({ maxSize: 16, compressions: [] });
  return [...levels[0].subarray(0, 4)];
}

describe('a UsdUVTexture', () => {
  it('gives each input the channel that it names, scaled and then biased', async () => {
    const inputs = `float inputs:roughness.connect = </Look/Map.outputs:r>
      float inputs:metallic.connect = </Look/Map.outputs:g>`;
    const settings = 'float4 inputs:scale = (-1, 2, 1, 1)\nfloat4 inputs:bias = (1, 0, 0, 0)';
    expect((await texelOf('metallicRoughness', inputs, settings)).slice(1, 3)).to.eql([55, 200]);
  });

  it('is decoded from sRGB for a number, if it says that it is sRGB', async () => {
    const inputs = 'float inputs:occlusion.connect = </Look/Map.outputs:r>';
    const [red] = await texelOf('occlusion', inputs, 'token inputs:sourceColorSpace = "sRGB"');
    expect(red).to.equal(Math.round(255 * ((200 / 255 + 0.055) / 1.055) ** 2.4));
  });

  it('may hold normals whose green points down', async () => {
    const inputs = 'normal3f inputs:normal.connect = </Look/Map.outputs:rgb>';
    const settings = 'float4 inputs:scale = (2, -2, 2, 1)\nfloat4 inputs:bias = (-1, 1, -1, 0)';
    expect((await texelOf('normal', inputs, settings)).slice(0, 3)).to.eql([200, 155, 50]);
  });
});

describe('a large USD stage', () => {
  const root = layer('def "A" (references = @b.usda@) {}\ndef "B" (references = @lost.usda@) {}');
  const large = layer(squares(`# ${'padding '.repeat(2 ** 17)}`));

  it('is read in a worker, to the same model and warnings as a small one', async () => {
    const { Worker } = globalThis;
    let started = 0;
    globalThis.Worker = class extends Worker {
      count = started++;
    };
    try {
      const small = await load({ 'a.usda': root, 'b.usda': layer(squares()) });
      expect(started).to.equal(0);
      expect(await load({ 'a.usda': root, 'b.usda': large })).to.eql(small);
      expect(started).to.equal(1);
    } finally {
      globalThis.Worker = Worker;
    }
  });

  it('has its typed errors there too', async () => {
    const error = await load({ 'a.usda': root, 'b.usda': `${large}}` }).catch((it) => it);
    expect(error.code).to.equal('invalid-model');
    expect(error.message).to.contain('line 12 of b.usda');
  });
});
