import { expect } from 'chai';
import { loadModel } from '../../../src/formats/load-model.js';
import { encodeImage } from '../../support/encode-image.js';

const OBJ = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3';
const TARGET = { maxSize: 1024, compressions: [] };
const plain = (color, side = 2) => encodeImage(side, side, () => color);

/** The textures of a material with these statements, which a second material has too. */
async function texturesOf(statements, images) {
  const files = {
    'a.obj': OBJ,
    'a.mtl': `newmtl a\n${statements}\nnewmtl b\n${statements}`,
    ...images,
  };
  const { materials } = await loadModel(
    Object.entries(files).map(([name, body]) => new File([body], name)),
  );
  for (const [slot, { image }] of Object.entries(materials[0].textures)) {
    expect(materials[1].textures[slot].image).to.equal(image);
  }
  return materials[0].textures;
}

async function texelOf({ image }, x = 0, y = 0) {
  const { width, levels } = await image.decode(TARGET);
  return [...levels[0].subarray((y * width + x) * 4).subarray(0, 4)];
}

describe('the maps of an MTL material', () => {
  it('puts roughness in green and metalness in blue', async () => {
    const images = { r: await plain([60, 60, 60], 4), m: await plain([200, 10, 20]) };
    const both = await texturesOf('map_Pr r\nmap_Pm -imfchan r m', images);
    expect((await texelOf(both.metallicRoughness, 3, 3)).slice(1, 3)).to.eql([60, 200]);
    const one = await texturesOf('map_Pr r\nPm 0.5', images);
    expect((await texelOf(one.metallicRoughness)).slice(1, 3)).to.eql([60, 255]);
  });

  it("takes opacity from a mask's grey, or from its alpha if it has one", async () => {
    const color = await plain([10, 20, 30]);
    for (const mask of [
      [5, 5, 5],
      [255, 255, 255, 5],
    ]) {
      const { baseColor } = await texturesOf('map_Kd color\nmap_d mask', {
        color,
        mask: await plain(mask),
      });
      expect(await texelOf(baseColor)).to.eql([10, 20, 30, 5]);
    }
    const { baseColor } = await texturesOf('map_Kd color\nmap_d color', { color });
    expect(await baseColor.image.decode(TARGET)).to.be.instanceOf(ImageBitmap);
  });

  it('does without a map that has a sound header but a corrupt body, and says so', async () => {
    const color = await plain([10, 20, 30]);
    const corrupt = [color.slice(0, 33), 'no chunks follow the header'];
    for (const keyword of ['map_d', 'map_Pr', 'map_Ke']) {
      const { materials, warnings } = await loadModel([
        new File([OBJ], 'a.obj'),
        new File([`newmtl a\nmap_Kd color\nPr 0.25\n${keyword} corrupt\nnewmtl b`], 'a.mtl'),
        new File([color], 'color'),
        new File(corrupt, 'corrupt'),
      ]);
      const { alphaMode, roughness, emissive, textures } = materials[0];
      expect([alphaMode, roughness, emissive]).to.eql(['opaque', 0.25, [0, 0, 0]]);
      expect(textures).to.have.keys('baseColor');
      expect(warnings.map(({ code }) => code)).to.eql(['texture-failed']);
      expect(warnings[0].message).to.match(/corrupt of a\.obj could not be decoded/);
    }
  });

  it('turns a grey bump map into normals that lean downhill, and leaves a normal map alone', async () => {
    const ramp = await encodeImage(256, 64, (x, y) => Array(3).fill(Math.min(20 * (x + y), 255)));
    const [right, up, out] = await texelOf((await texturesOf('bump ramp', { ramp })).normal, 3, 3);
    const lean = (127.5 * 20) / 255;
    expect(right).to.be.closeTo(127.5 - lean, 1);
    expect(up).to.be.closeTo(127.5 + lean, 1);
    expect(out).to.be.above(250);

    const { normal } = await texturesOf('map_Bump flat', { flat: await plain([128, 128, 255]) });
    expect(await normal.image.decode(TARGET)).to.be.instanceOf(ImageBitmap);
  });
});
