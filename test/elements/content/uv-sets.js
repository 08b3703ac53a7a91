import { expect } from 'chai';
import { Picture } from '../../support/picture.js';
import { panels, pixelOf, settled, stripes } from './fixtures.js';

/** Gives the left panel a base colour and an occlusion map, each of a dark and a light half. */
const withMaps = (colorSet, occlusionSet) =>
  panels((gltf) => {
    const { attributes } = gltf.meshes[0].primitives[0];
    attributes.TEXCOORD_1 = attributes.TEXCOORD_0;
    gltf.images = [{ uri: stripes('black', 'white') }];
    gltf.textures = [{ source: 0 }];
    gltf.materials[0] = {
      pbrMetallicRoughness: { baseColorTexture: { index: 0, texCoord: colorSet } },
      occlusionTexture: { index: 0, texCoord: occlusionSet },
    };
  });

/** Whether the middle of each quarter of the panel is light, in a debug view. */
async function quartersOf(viewer, debug) {
  viewer.debug = debug;
  const picture = await Picture.of(viewer);
  const at = (quarter) => picture.pixel(...pixelOf(-0.725 + 0.15 * quarter, 0).map(Math.floor));
  return [0, 1, 2, 3].map((quarter) => Number(at(quarter)[0] > 128)).join('');
}

export function describeUvSets() {
  for (const [attribute, moved] of [
    ['uv-scale="2"', '0101'],
    ['uv-offset="0.25 0"', '0110'],
    ['uv-rotation="180"', '1100'],
  ]) {
    it(`${attribute} moves only the maps on the base colour's set`, async () => {
      for (const [colorSet, occlusionSet] of [
        [0, 1],
        [1, 0],
        [1, 1],
      ]) {
        const src = withMaps(colorSet, occlusionSet);
        const viewer = await settled(
          `<taos-material ${attribute}></taos-material>`,
          `src="${src}"`,
        );
        expect(await quartersOf(viewer, 'base-color')).to.equal(moved);
        const expected = colorSet === occlusionSet ? moved : '0011';
        expect(await quartersOf(viewer, 'occlusion')).to.equal(expected);
        viewer.remove();
      }
    });
  }
}
