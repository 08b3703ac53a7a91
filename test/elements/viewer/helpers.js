import { expect } from 'chai';
import '../../../src/taos.js';
import { blocks } from './fixtures.js';

export const urlOf = (content) => URL.createObjectURL(new Blob([content]));

export const CUBE = urlOf(blocks());
export const RICH = urlOf(blocks([{}], { rich: true }));
export const TOWER = urlOf(blocks([{ scale: [1, 3, 1] }]));
/** Face on, with a cube filling half of the picture's width and height. */
export const FACE_ON = 'camera-orbit="0deg 90deg 3m" field-of-view="43.60282deg"';

const LOGGED =
  'load progress error warning poster-dismissed model-visibility camera-change environment-change variant-applied play pause loop finished render-scale';

/** A viewer of 64 by 64 pixels. Its `log` lists its events as `{ type, ...detail }`. */
export function viewer(attributes = `src="${CUBE}"`, children = '', parent = document.body) {
  const holder = document.createElement('div');
  holder.innerHTML = `<taos-model quality="fast" ${attributes}>${children}</taos-model>`;
  const element = holder.firstChild;
  element.style.width ||= '64px';
  element.style.height ||= '64px';
  element.log = [];
  for (const type of LOGGED.split(' ')) {
    element.addEventListener(type, ({ detail }) =>
      element.log.push({ ...detail, kind: detail?.type, type }),
    );
  }
  parent?.append(element);
  return element;
}

export async function settled(...description) {
  const element = viewer(...description);
  await element.whenSettled();
  return element;
}

/** A box in the page that is removed after the test. */
export function box(style = '', tag = 'div') {
  const element = document.body.appendChild(document.createElement(tag));
  element.className = 'scratch';
  element.style.cssText = style;
  return element;
}

export function cleanUp() {
  for (const element of document.querySelectorAll('taos-model, .scratch')) element.remove();
  scrollTo(0, 0);
}

export const logged = (element, wanted) => element.log.filter(({ type }) => type === wanted);

export const next = (element, type) =>
  new Promise((resolve) => element.addEventListener(type, resolve, { once: true }));

export async function frames(count) {
  while (count--) await new Promise(requestAnimationFrame);
}

export async function until(condition) {
  while (!condition()) await frames(1);
}

export const rejection = (promise) =>
  promise.then(
    () => expect.fail('It did not reject.'),
    (error) => error,
  );

export const xyz = ({ x, y, z }) => [x, y, z];

export function expectNear(actual, expected, tolerance = 1e-5) {
  expected.forEach((value, i) => expect(actual[i], `${actual}`).to.be.closeTo(value, tolerance));
}

/** Whether the page shows a part of the shadow tree or a slotted child. */
export const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

export const partOf = (element, name) => element.shadowRoot.querySelector(`[part=${name}]`);

/** What the canvas holds, without asking for anything to be drawn. */
export async function canvasBlob(element) {
  return (await fetch(element.toDataURL())).blob();
}
