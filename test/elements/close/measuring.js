import assert from 'node:assert/strict';
import { it } from 'node:test';
import { assertNear } from '../viewer/shared-page.js';
import { CONTROLS } from './driver.js';

const PLATE = `src="/plate.stl" up-axis="y" units="m" ${CONTROLS} camera-orbit="15deg 80deg 0.09m"`;
const onFace = (x, y) => [x / 1000, y / 1000, 0.005];

export function measuring(driver) {
  /** A pixel or two off, as a hand is. */
  const near = async (point) =>
    (await driver.pixelOf(point)).map((at, axis) => at + [1.5, -1][axis]);
  const results = () => driver.run((viewer) => viewer.results.splice(0));
  const markAt = async (point) => {
    await driver.page.mouse.move(...(await near(point)));
    await driver.view();
    return driver.run(({ shadowRoot }) => {
      const mark = shadowRoot.querySelector('[part~=snap]');
      const { x, y, width, height } = mark.getBoundingClientRect();
      return [mark.part[1], x + width / 2, y + height / 2];
    });
  };
  async function start(mode) {
    const view = await driver.show(`${PLATE} measure="${mode}"`);
    await driver.run((viewer) => {
      viewer.results = [];
      viewer.addEventListener('measure', ({ detail: { element } }) =>
        viewer.results.push(element.angle ?? element.distance),
      );
    });
    return view;
  }
  /** What a screen reader is given. */
  async function spoken() {
    const textsOf = ({ role, name, children = [] }) =>
      role === 'StaticText' ? [name.trim()] : children.flatMap(textsOf);
    return textsOf(await driver.page.accessibility.snapshot({ interestingOnly: false })).filter(
      Boolean,
    );
  }

  it('shows the snap before the click', async () => {
    await start('distance');
    for (const [kind, point] of [
      ['corner', onFace(-20, 20)],
      ['center', onFace(0, 0)],
      ['rim', onFace(5, 0)],
    ]) {
      const [shown, ...pixel] = await markAt(point);
      assert.equal(shown, kind);
      assertNear(pixel, await driver.pixelOf(point), 0.1);
    }
    assert.equal((await markAt(onFace(-8, 20)))[0], 'edge');
    assert.equal((await markAt(onFace(12, 12)))[0], 'surface');
  });

  it('measures a 10 mm hole as 10 mm, by mouse, and from its centre by touch', async () => {
    const before = await start('distance');
    const clicks = [onFace(3.2, 3.84), onFace(-3.2, -3.84), onFace(-20, -20), onFace(20, 20)];
    for (const point of clicks) await driver.click(await near(point));
    for (const point of [onFace(0, 0), onFace(20, -20)]) await driver.touch([await near(point)]);
    assertNear(await results(), [0.01, 0.04 * Math.SQRT2, 0.02 * Math.SQRT2], 1e-7);
    assertNear((await driver.view()).eye, before.eye, 0);
    assert.deepEqual((await spoken()).slice(-3), ['10 mm', '56.57 mm', '28.28 mm']);
  });

  it('measures an angle, forgets a point on Escape, and places one with Enter', async () => {
    await start('angle');
    await driver.click(await near(onFace(-20, -20)));
    await driver.press('Escape');
    for (const point of [onFace(-20, 20), onFace(20, 20)]) await driver.click(await near(point));
    await driver.press('Enter');
    assertNear(await results(), [45], 1e-4);
    assert.ok((await spoken()).includes('45°'));
  });

  it('labels in the units and the language asked for, or with its own text', async () => {
    await driver.show(
      `${PLATE} dimensions display-units="cm" lang="de" a11y='{"width": "Breite"}'`,
      `<taos-measure from="0 0 0" to="12.5mm 0 0"></taos-measure>
       <taos-measure from="0 0 0" to="0 1cm 0">Bohrung &lt;b&gt;</taos-measure>`,
    );
    assert.deepEqual(await spoken(), [
      'Breite',
      '4 cm',
      'Height',
      '4 cm',
      'Depth',
      '0,5 cm',
      '1,25 cm',
      'Bohrung <b>',
    ]);
    await driver.set({ dimensions: false, displayUnits: 'in', lang: 'en' });
    assert.deepEqual(await spoken(), ['0.4921 in', 'Bohrung <b>']);
  });
}
