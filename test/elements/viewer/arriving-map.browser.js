import { expect } from 'chai';
import { ArrivingMap } from '../../../src/elements/viewer/arrival/arriving-map.js';
import { calmTexels } from '../../../src/elements/viewer/arrival/calm.js';
import { imageFromBytes } from '../../../src/formats/image.js';
import { limitsOf } from '../../../src/formats/load-options.js';
import { createMaterial } from '../../../src/scene/material.js';
import { createTexture } from '../../../src/scene/texture.js';
import { encodeImage } from '../../support/encode-image.js';

const LIMITS = limitsOf({});
const GREEN = [0, 200, 40, 255];

/** A metal whose one image is both its colour and its glow. */
async function arriving(bytes, onChange) {
  const image = imageFromBytes(bytes, 'map', LIMITS);
  const textures = { baseColor: createTexture(image), emissive: createTexture(image) };
  const material = createMaterial({ emissive: [1, 1, 1], textures });
  const texel = calmTexels([material]).get(image);
  const map = new ArrivingMap(image, texel, [material], onChange);
  await map.standIn.decode();
  return { image, material, texel, map };
}

describe('a map that arrives late', () => {
  it('fades in, and brings metal and glow with it', async () => {
    const png = await encodeImage(2, 2, () => GREEN, 'image/png');
    const steps = [];
    const note = () => steps.push([map.standIn.share, material.metallic, map.standIn.decode()]);
    const bytes = new Uint8Array(await png.arrayBuffer());
    const { image, material, texel, map } = await arriving(bytes, note);
    expect(material.metallic).to.be.below(0.001);
    expect(material.emissiveStrength).to.be.below(0.001);

    await map.arrive(LIMITS, () => true);
    expect(steps.length).to.be.above(1);
    for (const [share, metallic, pixels] of steps) {
      expect(metallic).to.equal(share);
      const [texels] = (await pixels).levels;
      GREEN.forEach((level, i) =>
        expect(texels[i]).to.be.closeTo(texel[i] * (1 - share) + level * share, 1),
      );
    }
    expect(material).to.include({ metallic: 1, emissiveStrength: 1 });
    expect(material.textures.baseColor.image).to.equal(image);
  });

  it('stays calm if the image is broken', async () => {
    const { material, map } = await arriving(Uint8Array.of(1, 2, 3), () => {});
    await map.arrive(LIMITS, () => true);
    expect(material.textures.emissive.image).to.equal(map.standIn);
    expect(material.emissiveStrength).to.be.below(0.001);
  });
});
