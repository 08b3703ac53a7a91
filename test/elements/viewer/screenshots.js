import { expect } from 'chai';
import { STAGE } from '../../../src/elements/stage.js';
import { Renderer } from '../../../src/render/renderer.js';
import { BACKEND } from '../../support/backend.js';
import { Picture } from '../../support/picture.js';
import { blocks } from './fixtures.js';
import { box, CUBE, expectNear, FACE_ON, logged, settled, urlOf } from './helpers.js';

const QUARTER_CUBE = `src="${CUBE}" ${FACE_ON}`;
const JPEG = { mimeType: 'image/jpeg', qualityArgument: 1 };
const OTHER_SIZE = { width: 48, height: 48 };

const take = async (element, options) => Picture.fromBlob(await element.toBlob(options));
const cornerOf = async (element, options) => (await take(element, options)).pixel(1, 1);

/** A picture during which `change` is made: after WebGPU's first frame, or before WebGL's only one. */
async function takeWhile(element, change) {
  const [owner, name, isCapturing] =
    BACKEND === 'webgpu'
      ? [Renderer.prototype, 'render', (target) => 'view' in target]
      : [element[STAGE].backend, 'capture', () => true];
  const original = owner[name];
  let made = false;
  owner[name] = function (scene, camera, target, ...rest) {
    if (isCapturing(target) && !made) queueMicrotask(change);
    made ||= isCapturing(target);
    return original.call(this, scene, camera, target, ...rest);
  };
  try {
    return await take(element, OTHER_SIZE);
  } finally {
    owner[name] = original;
    expect(made).to.equal(true);
  }
}

export function describeScreenshots() {
  it('puts a JPEG on white, and leaves a PNG clear', async () => {
    const element = await settled(QUARTER_CUBE);
    expectNear(await cornerOf(element, JPEG), [255, 255, 255], 2);
    expectNear(await cornerOf(element, { ...JPEG, ...OTHER_SIZE }), [255, 255, 255], 2);
    expectNear((await take(element, JPEG)).at(), (await take(element)).at(), 3);
    expect(await cornerOf(element)).to.eql([0, 0, 0, 0]);
  });

  it('puts a JPEG on the colour behind it, through slots, shadow roots and tints', async () => {
    const component = box('background: rgb(0 0 200)').appendChild(document.createElement('div'));
    component.attachShadow({ mode: 'open' }).innerHTML =
      '<div style="background: rgb(200 0 0 / 50%)"><slot style="background: lime"></slot></div>';
    const style = 'style="background: rgb(0 200 0 / 25%)"';
    const element = await settled(`${QUARTER_CUBE} ${style}`, '', component);
    const expected = [200 * 0.5 * 0.75, 200 * 0.25, 200 * 0.5 * 0.75];
    expectNear(await cornerOf(element, JPEG), expected, 3);
    const blob = await (await fetch(element.toDataURL('image/jpeg', 1))).blob();
    const picture = await Picture.fromBlob(blob);
    expectNear(picture.pixel(1, 1), expected, 3);
    expectNear(picture.at(), (await take(element)).at(), 3);
  });

  it('takes any CSS colour as the background, and warns of a bad one', async () => {
    const element = await settled(`${QUARTER_CUBE} style="--paper: #369"`);
    expectNear(await cornerOf(element, { background: 'teal' }), [0, 128, 128, 255], 1);
    expectNear(await cornerOf(element, { background: 'var(--paper)' }), [51, 102, 153, 255], 1);
    expectNear(await cornerOf(element, { background: '#f008' }), [255, 0, 0, 136], 1);
    expectNear(await cornerOf(element, { ...JPEG, background: '#f008' }), [255, 119, 119], 3);
    expect(logged(element, 'warning')).to.eql([]);
    expectNear(await cornerOf(element, { ...JPEG, background: 'plaid' }), [255, 255, 255], 2);
    expect(logged(element, 'warning').map(({ code }) => code)).to.eql(['invalid-argument']);
  });

  const far = urlOf(blocks([{ translation: [50, 0, 0], scale: [1, 0.5, 1] }]));
  for (const [name, attributes, change] of [
    ['a debug view goes', 'debug="normal"', { debug: null }],
    ['a debug view gives way to another', 'debug="normal"', { debug: 'base-color' }],
    ['the model is replaced', '', { src: far }],
    ['the model and the camera move', '', { scale: '9 9 9', cameraOrbit: '0deg 90deg 27m' }],
  ]) {
    it(`gives a whole picture when ${name} during the capture`, async () => {
      const limits = 'max-camera-orbit="auto auto 99m"';
      const element = await settled(`${QUARTER_CUBE} ${limits} ${attributes}`);
      const during = await takeWhile(element, () => Object.assign(element, change));
      expect(during.coverage).to.be.within(0.1, 0.3);
      expect(during.distanceTo(await take(element, OTHER_SIZE))).to.be.below(0.5);
    });
  }

  it('gives a picture though a script changes the debug view all the time', async () => {
    const element = await settled(`${QUARTER_CUBE} debug="normal"`);
    let taking = true;
    const flip = () => {
      element.debug = element.debug === 'normal' ? 'base-color' : 'normal';
      if (taking) setTimeout(flip, 30);
    };
    const picture = await takeWhile(element, flip).finally(() => (taking = false));
    expect(picture.coverage).to.be.closeTo(0.25, 0.02);
  });

  it('takes pictures of two sizes at once in a debug view', async () => {
    const element = await settled(`${QUARTER_CUBE} debug="normal"`);
    for (const picture of await Promise.all([32, 48].map((width) => take(element, { width })))) {
      expect(picture.coverage).to.be.closeTo(0.25, 0.02);
    }
  });
}
