import { expect } from 'chai';
import { failOnGpuErrors } from '../../support/backend.js';
import { blocks } from './fixtures.js';
import { cleanUp, settled, urlOf } from './helpers.js';

/** A house on 500 m of ground. */
const SITE = urlOf(blocks([{ scale: [4, 3, 4] }, { scale: [500, 0.1, 500] }]));
const CONTROLS = `src="${SITE}" camera-controls wheel-zoom="always" interaction-prompt="none" disable-pan`;
const CLOSE = 'camera-orbit="0deg 75deg 10m"';

const VIEWS = [
  '',
  CLOSE,
  `${CLOSE} projection="orthographic"`,
  `${CLOSE} field-of-view="120deg"`,
  `${CLOSE} min-field-of-view="30deg" min-camera-orbit="auto auto 0m"`,
  `${CLOSE} field-of-view="20deg" min-camera-orbit="auto auto 10m" max-camera-orbit="auto auto 10m"`,
  `${CLOSE} field-of-view="29.9deg" max-camera-orbit="auto auto 100000m"`,
];

const send = (element, event) =>
  element.shadowRoot.querySelector('[part=view]').dispatchEvent(event);
const wheel = (element, init) => send(element, new WheelEvent('wheel', init));
const press = (element, key) => send(element, new KeyboardEvent('keydown', { key }));

/** Each takes one step: inwards for 1, outwards for -1. */
const INPUTS = {
  pixels: (element, way) => wheel(element, { deltaY: -100 * way }),
  lines: (element, way) => wheel(element, { deltaY: -3 * way, deltaMode: 1 }),
  pages: (element, way) => wheel(element, { deltaY: -way, deltaMode: 2 }),
  'Ctrl and the wheel': (element, way) => wheel(element, { deltaY: -100 * way, ctrlKey: true }),
  trackpad: (element, way) =>
    wheel(element, { deltaY: -100 * Math.log(1.1 ** way), ctrlKey: true }),
  keys: (element, way) => press(element, way > 0 ? '+' : '-'),
  'zoom()': (element, way) => element.zoom(way),
  fingers(element, way) {
    const finger = (type, pointerId, clientX) =>
      send(element, new PointerEvent(type, { pointerId, clientX, pointerType: 'touch' }));
    const [from, to] = way > 0 ? [40, 44] : [44, 40];
    finger('pointerdown', 1, 0);
    finger('pointerdown', 2, from);
    finger('pointermove', 2, to);
    for (const pointerId of [1, 2]) finger('pointercancel', pointerId, 0);
  },
};

function viewOf(element) {
  element.jumpCameraToGoal();
  const { radius } = element.getCameraOrbit();
  const fov = element.getFieldOfView();
  return { radius, fov, height: 2 * radius * Math.tan((fov * Math.PI) / 360) };
}

describe('zooming', () => {
  failOnGpuErrors();
  afterEach(cleanUp);

  it('goes from 10 m to 11 m with one notch, and back with another', async () => {
    const element = await settled(`${CONTROLS} ${CLOSE}`);
    for (const [way, radius] of [
      [-1, 11],
      [1, 10],
    ]) {
      INPUTS.pixels(element, way);
      expect(viewOf(element).radius).to.be.closeTo(radius, 1e-6);
      expect(viewOf(element).fov).to.be.closeTo(30, 1e-6);
    }
  });

  it('changes the apparent size by a tenth for each step of any input, in any view', async () => {
    for (const view of VIEWS) {
      const element = await settled(`${CONTROLS} ${view}`);
      for (const [name, step] of Object.entries(INPUTS)) {
        for (const way of [1, 1, 1, -1, -1, -1]) {
          const before = viewOf(element).height;
          step(element, way);
          expect(before / viewOf(element).height, `${name} ${view}`).to.be.closeTo(
            1.1 ** way,
            1e-6,
          );
        }
      }
      element.remove();
    }
  });

  it('keeps its pace all the way from one limit to the other', async () => {
    const element = await settled(`${CONTROLS} ${CLOSE}`);
    element.zoom(-1000);
    let { height } = viewOf(element);
    const least = 2 * 10 * Math.tan((6 * Math.PI) / 180);
    while (height > least) {
      element.zoom(1);
      height = Math.max(height / 1.1, least);
      expect(viewOf(element).height / height).to.be.closeTo(1, 1e-6);
    }
  });

  it('narrows the view of a camera that stands on its target', async () => {
    const element = await settled(`${CONTROLS} camera-orbit="0deg 90deg 0m"`);
    element.zoom(1);
    const { radius, fov } = viewOf(element);
    expect(radius).to.equal(0);
    expect(Math.tan(Math.PI / 12) / Math.tan((fov * Math.PI) / 360)).to.be.closeTo(1.1, 1e-6);
  });

  it('takes a fine wheel for a wheel while Ctrl is really held', async () => {
    const element = await settled(CONTROLS);
    const before = viewOf(element).height;
    dispatchEvent(new KeyboardEvent('keydown', { key: 'Control', ctrlKey: true }));
    for (let i = 0; i < 8; i++) wheel(element, { deltaY: -12.5, ctrlKey: true });
    dispatchEvent(new KeyboardEvent('keyup', { key: 'Control' }));
    expect(before / viewOf(element).height).to.be.closeTo(1.1, 1e-6);
  });
});
