import { expect } from 'chai';
import { failOnGpuErrors } from '../../support/backend.js';
import { Picture } from '../../support/picture.js';
import { blocks } from './fixtures.js';
import {
  box,
  cleanUp,
  CUBE,
  expectNear,
  next,
  RICH,
  settled,
  urlOf,
  viewer,
  xyz,
} from './helpers.js';

const BENCH = urlOf(blocks([{ scale: [5, 0.3, 1] }, { translation: [2, -0.6, 0] }]));
/** From how far the default view shows a sphere of 1 m, and a cube with sides of 1 m. */
const PER_RADIUS = 1.05 / Math.sin(Math.PI / 12);
const PER_SIDE = (PER_RADIUS * Math.sqrt(3)) / 2;

/** A cube at a thousandth of its size. The clip Rise lifts it by 1 m, and Grow scales it from 1 to 2. */
const SEED = urlOf(blocks([{ scale: [1e-3, 1e-3, 1e-3] }], { rich: true }));

function framingOf(element) {
  element.jumpCameraToGoal();
  const { theta, phi, radius } = element.getCameraOrbit();
  return [
    ...[theta, phi, radius, ...xyz(element.getCameraTarget()), ...xyz(element.getDimensions())],
    ...[element.getFieldOfView(), element.getMinimumFieldOfView(), element.getMaximumFieldOfView()],
    element.getIdealAspect(),
  ];
}

const radiusOf = (element) => framingOf(element)[2];

function permutations(list) {
  if (list.length < 2) return [list];
  return list.flatMap((first) =>
    permutations(list.filter((other) => other !== first)).map((rest) => [first, ...rest]),
  );
}

/** Sets the attributes one by one after loading, in every order, and takes them off again. */
async function expectOrderless(common, attributes) {
  const entries = Object.entries(attributes);
  const markup = entries.map(([name, value]) => `${name}="${value}"`).join(' ');
  const written = await settled(`${common} ${markup}`);
  const expected = framingOf(written);
  written.remove();
  const element = await settled(common);
  const bare = framingOf(element);
  expect(expected).not.to.eql(bare);
  for (const order of permutations(entries)) {
    for (const [name, value] of order) {
      element.setAttribute(name, value);
      framingOf(element);
    }
    expectNear(framingOf(element), expected, 1e-6);
    for (const [name] of order) {
      element.removeAttribute(name);
      framingOf(element);
    }
    expectNear(framingOf(element), bare, 1e-6);
  }
}

describe('framing', () => {
  failOnGpuErrors();
  afterEach(cleanUp);

  describe('in any order', () => {
    it('is the same for the target, the orbit and the angle of view', () =>
      expectOrderless(`src="${BENCH}" style="width: 40px"`, {
        'camera-target': '2m auto 1m',
        'camera-orbit': '40deg 60deg 80%',
        'field-of-view': '20deg',
        projection: 'orthographic',
      }));

    it('is the same for limits', () =>
      expectOrderless(`src="${BENCH}"`, {
        'camera-orbit': '80deg 20deg 150%',
        'min-camera-orbit': 'auto 45deg auto',
        'max-camera-orbit': '30deg auto 120%',
        'field-of-view': '50deg',
        'max-field-of-view': '40deg',
        'min-field-of-view': '35deg',
      }));

    it('is the same for scale and orientation', () =>
      expectOrderless(`src="${BENCH}"`, {
        scale: '2 3 1',
        orientation: '30deg 0 50deg',
        'camera-target': 'auto 1m auto',
        'field-of-view': '20deg',
      }));

    it('is the same wherever a clip has got to', async () => {
      const attributes = `src="${RICH}" autoplay animation-name="Grow"`;
      const expected = framingOf(await settled(`${attributes} camera-target="1m 0m 0m" scale="2"`));
      const element = await settled(attributes);
      element.currentTime = 1.5;
      Object.assign(element, { cameraTarget: '1m 0m 0m', scale: '2' });
      expectNear(framingOf(element), expected);
    });

    it('is the same for a file’s camera and an orbit', async () => {
      const element = await settled(`src="${RICH}" camera="Front"`);
      element.cameraOrbit = '40deg 60deg 9m';
      expectNear(framingOf(element).slice(0, 3), [0, Math.PI / 2, 1.5]);
      element.camera = null;
      expectNear(
        framingOf(element),
        framingOf(await settled(`src="${RICH}" camera-orbit="40deg 60deg 9m"`)),
      );
    });

    it('is the same however far the page was scrolled at first', async () => {
      box('height: 5000px');
      const attributes = `src="${BENCH}" style="position: fixed; top: 0"
        camera-target="calc(env(window-scroll-y) * 2m) 0m 0m"
        field-of-view="calc(30deg - env(window-scroll-y) * 15deg)"`;
      const early = await settled(attributes);
      const radius = radiusOf(early);
      scrollTo(0, 5000);
      await next(window, 'scroll');
      expectNear(framingOf(early), framingOf(await settled(attributes)));
      expectNear([radiusOf(early), early.getFieldOfView()], [radius, 15], 0.01);
    });
  });

  it('keeps someone’s zoom while other attributes change', async () => {
    const element = await settled(`src="${CUBE}"`);
    element.zoom(3);
    const [radius, fov] = [radiusOf(element), element.getFieldOfView()];
    Object.assign(element, { cameraTarget: '0m 0m 0m', minCameraOrbit: 'auto 10deg auto' });
    expectNear([radiusOf(element), element.getFieldOfView()], [radius, fov]);
  });

  it('leaves a node where a script put it while its clip is paused', async () => {
    const element = await settled(`src="${RICH}" animation-name="Rise"`);
    const block = element.model.getNodeByName('Block0');
    block.position = [3, 2, 1];
    element.scale = '2';
    framingOf(element);
    expect(block.position).to.eql([3, 2, 1]);
  });

  describe('of clips', () => {
    it('holds all of one that outgrows the pose at rest, from the first picture on', async () => {
      const element = viewer(`src="${SEED}" autoplay animation-name="Grow"`);
      const radii = [];
      for (const type of ['poster-dismissed', 'load']) {
        element.addEventListener(type, () => radii.push(element.getCameraOrbit().radius));
      }
      await element.whenSettled();
      element.pause();
      element.currentTime = 2;
      const picture = await Picture.of(element);
      expectNear([...radii, radiusOf(element)], Array(3).fill(2 * PER_SIDE));
      expect(picture.distanceTo(await Picture.of(viewer(`src="${CUBE}"`)))).to.be.below(2);
    });

    it('follows autoplay and animation-name', async () => {
      const element = await settled(`src="${SEED}" animation-name="Rise"`);
      expect(radiusOf(element)).to.be.closeTo(1e-3 * PER_SIDE, 1e-6);
      element.autoplay = true;
      expectNear(framingOf(element), framingOf(await settled(`src="${SEED}" autoplay`)));
      expect(element.getDimensions().y).to.be.closeTo(1.001, 1e-6);
      element.animationName = 'Grow';
      expect(radiusOf(element)).to.be.closeTo(2 * PER_SIDE, 1e-5);
      await element.updateFraming();
      expect(radiusOf(element)).to.be.closeTo(2 * PER_SIDE, 1e-5);
    });

    it('stays with the pose at rest for an ordinary one', async () => {
      const element = await settled(`src="${RICH}" autoplay animation-name="Grow"`);
      expect(radiusOf(element)).to.be.closeTo(PER_SIDE, 1e-5);
    });

    it('holds that of an asset', async () => {
      const asset = `<taos-asset src="${SEED}" autoplay animation-name="Grow"></taos-asset>`;
      expect(radiusOf(await settled('', asset))).to.be.closeTo(2 * PER_SIDE, 1e-5);
    });
  });
});
