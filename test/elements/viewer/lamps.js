import { expect } from 'chai';
import { byteToLinear, Picture } from '../../support/picture.js';
import { FACE_ON, logged, next, settled, urlOf, viewer } from './helpers.js';
import { BLENDER_CANDELA, FIRST_INTENSITY, GREEN_PAINT, litCube } from './lamp-fixtures.js';

const DARK = `${FACE_ON} environment-image="none" tone-mapping="linear"`;
const POINT = { type: 'point', intensity: BLENDER_CANDELA };
const WHITE = [255, 255, 255, 255];

const centreOf = async (element) => (await Picture.of(element)).at();
const codes = (element) => logged(element, 'warning').map(({ code }) => code);

/** By Lambert's law. The paint's rough highlight takes a few hundredths and adds about as much. */
async function expectLux(element, lux) {
  const expected = (GREEN_PAINT[1] * lux) / Math.PI;
  expect(byteToLinear((await centreOf(element))[1])).to.be.closeTo(expected, 0.05 * expected);
}

export function describeLamps() {
  it('dims those that burn the model out, until exposure is set', async () => {
    const element = viewer(`src="${urlOf(litCube([POINT]))}" ${DARK}`);
    const firstPicture = next(element, 'load').then(() => fetch(element.toDataURL()));
    await expectLux(element, 2);
    expect((await Picture.fromBlob(await (await firstPicture).blob())).at()[0]).to.be.below(100);
    expect(codes(element)).to.eql(['lights-dimmed']);
    element.exposure = 1;
    expect(await centreOf(element)).to.eql(WHITE);
    element.exposure = 0.001;
    await expectLux(element, BLENDER_CANDELA / 25 / 1000);
    element.exposure = null;
    await expectLux(element, 2);
  });

  it('does not warn where the markup sets exposure', async () => {
    const element = await settled(`src="${urlOf(litCube([POINT]))}" ${DARK} exposure="1"`);
    expect(await centreOf(element)).to.eql(WHITE);
    expect(codes(element)).to.eql([]);
  });

  it('keeps their balance', async () => {
    const sun = (intensity, color) => ({ type: 'directional', intensity, color });
    const grey = (gltf) => (gltf.materials[0].pbrMetallicRoughness.baseColorFactor = [1, 1, 1, 1]);
    const src = urlOf(litCube([sun(4000, [1, 0, 0]), sun(1000, [0, 0, 1])], grey));
    const [red, , blue] = (await centreOf(viewer(`src="${src}" ${DARK}`))).map(byteToLinear);
    expect(red / blue).to.be.closeTo(4, 0.15);
  });

  it('dims a lamp that a clip turns up by one factor throughout', async () => {
    const fadeIn = (_, animate) => animate(FIRST_INTENSITY, [0, 1], [0, BLENDER_CANDELA]);
    const src = urlOf(litCube([{ ...POINT, intensity: 0 }], fadeIn));
    const element = await settled(`src="${src}" ${DARK}`);
    for (const time of [0.25, 1, 0.5]) {
      element.currentTime = time;
      await expectLux(element, 2 * time);
    }
  });

  it("dims an asset's lamps, but neither gentle ones nor a <taos-light>", async () => {
    const asset = (lamp) => `<taos-asset src="${urlOf(litCube([lamp]))}"></taos-asset>`;
    const sun = '<taos-light direction="0 0 -1" intensity="1"></taos-light>';
    await expectLux(viewer(DARK, asset(POINT) + sun), 2 + 1);
    const gentle = viewer(DARK, asset({ ...POINT, intensity: 100 }));
    await expectLux(gentle, 100 / 25);
    gentle.insertAdjacentHTML('beforeend', sun.replace('"1"', '"1000"'));
    expect(await centreOf(gentle)).to.eql(WHITE);
    expect(codes(gentle)).to.eql([]);
  });
}
