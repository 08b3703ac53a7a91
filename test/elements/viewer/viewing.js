import { expect } from 'chai';
import { TaosModel } from '../../../src/taos.js';
import { byteToLinear, Picture } from '../../support/picture.js';
import { blocks, plainPanorama } from './fixtures.js';
import {
  box,
  canvasBlob,
  CUBE,
  expectNear,
  FACE_ON,
  frames,
  logged,
  next,
  rejection,
  RICH,
  settled,
  TOWER,
  until,
  urlOf,
  viewer,
  xyz,
} from './helpers.js';

const DEGREE = Math.PI / 180;
const CUBE_RADIUS = Math.sqrt(3) / 2;

export function describeCamera() {
  it('frames the content, and eases to a new orbit', async () => {
    const element = await settled(`src="${CUBE}" interpolation-decay="200"`);
    const { theta, phi, radius } = element.getCameraOrbit();
    expectNear(
      [theta, phi, radius],
      [0, 75 * DEGREE, (1.05 * CUBE_RADIUS) / Math.sin(15 * DEGREE)],
    );
    element.cameraOrbit = '90deg 75deg auto';
    const { detail } = await next(element, 'camera-change');
    expect(detail.source).to.equal('none');
    expect(element.getCameraOrbit().theta).to.be.within(1e-6, 1.5);
    element.jumpCameraToGoal();
    element.cameraOrbit = '45deg 75deg auto';
    await element.updateComplete;
    expect(element.getCameraOrbit().theta).to.be.closeTo(45 * DEGREE, 1e-9);
    element.interpolationDecay = 20;
    element.removeAttribute('camera-orbit');
    await element.whenSettled();
    expect(element.getCameraOrbit().theta).to.equal(0);
  });

  it('clamps an authored view only by authored limits', async () => {
    const element = await settled(
      `src="${CUBE}" camera-orbit="0deg 75deg 50m" field-of-view="70deg"`,
    );
    const view = () => [element.getCameraOrbit().radius, element.getFieldOfView()];
    expectNear(view(), [50, 70]);
    Object.assign(element, { cameraOrbit: '0deg 75deg 1m', fieldOfView: '5deg' });
    await element.whenSettled();
    expectNear(view(), [1, 5]);
    Object.assign(element, { minCameraOrbit: 'auto auto 2m', minFieldOfView: '20deg' });
    await element.whenSettled();
    expectNear(view(), [2, 20]);
  });

  it('follows the page’s scroll', async () => {
    box('height: 5000px');
    const element = await settled(
      `src="${CUBE}" style="position: fixed; top: 0" camera-orbit="calc(env(window-scroll-y) * 2rad) 75deg auto"`,
    );
    scrollTo(0, (document.documentElement.scrollHeight - innerHeight) / 2);
    await next(element, 'camera-change');
    await element.whenSettled();
    expect(element.getCameraOrbit().theta).to.be.closeTo(1, 1e-3);
  });

  it('frames anew for scale and orientation', async () => {
    const element = await settled(`src="${TOWER}"`);
    const { radius } = element.getCameraOrbit();
    Object.assign(element, { scale: '2 2 2', orientation: `${Math.PI / 2} 0 0` });
    await element.whenSettled();
    expectNear(
      [...xyz(element.getDimensions()), element.getCameraOrbit().radius],
      [6, 2, 2, 2 * radius],
    );
  });

  it('frames children as they come, but not those marked no-frame', async () => {
    const element = await settled(
      `src="${CUBE}"`,
      '<taos-primitive type="plane" size="50" no-frame></taos-primitive>',
    );
    expectNear(xyz(element.getDimensions()), [1, 1, 1]);
    element.insertAdjacentHTML('beforeend', '<taos-primitive position="2 0 0"></taos-primitive>');
    await element.whenSettled();
    expectNear([...xyz(element.getDimensions()), element.getCameraTarget().x], [3, 1, 1, 1]);
  });

  it('draws the same picture of a screw, a site and a far building', async () => {
    for (const projection of ['perspective', 'orthographic']) {
      let first;
      for (const [size, x] of [
        [1, 0],
        [1e-3, 0],
        [1e4, 0],
        [10, 1e6],
      ]) {
        const nodes = [0, 1].map((i) => ({
          translation: [x + 0.6 * i * size, 0.3 * i * size, -x],
          scale: [size, size, size * (1 - i / 100)],
        }));
        const element = await settled(
          `src="${urlOf(blocks(nodes))}" projection="${projection}" interpolation-decay="5"`,
        );
        element.cameraOrbit = '40deg 60deg auto';
        await element.updateComplete;
        element.zoom(5);
        const picture = await Picture.of(element);
        first ??= picture;
        expect(picture.coverage).to.be.within(0.3, 0.9);
        expect(picture.distanceTo(first), `${projection} ${size} m at ${x} m`).to.be.below(2);
        element.remove();
      }
    }
  });

  it('projects orthographically', async () => {
    const element = viewer(
      `src="${CUBE}" projection="orthographic" camera-orbit="0deg 90deg 1m" field-of-view="90deg"`,
    );
    expect((await Picture.of(element)).coverage).to.be.closeTo(0.25, 0.01);
  });

  it('looks through the file’s cameras, until the orbit takes over', async () => {
    const element = await settled(`src="${RICH}" camera="Front"`);
    expect(element.availableCameras).to.eql(['Front', 'Plan']);
    expect((await Picture.of(element)).coverage).to.be.closeTo(1 / 4, 0.01);
    expectNear([element.getFieldOfView(), element.getCameraOrbit().radius], [90, 1.5]);
    element.camera = 1;
    expect((await Picture.of(element)).coverage).to.be.closeTo(1 / 16, 0.005);
    element.camera = null;
    expect((await Picture.of(element)).distanceTo(await Picture.of(viewer()))).to.be.below(1);
  });

  it('seems to turn the content, while the lights and the environment stay', async () => {
    const light = '<taos-light type="point" position="4 2 3" intensity="20"></taos-light>';
    const block = (turn) =>
      `${light}<taos-primitive position="3 0 0" size="1 0.5 0.2" rotation="0 ${turn}rad 0"></taos-primitive>`;
    const view = 'camera-orbit="20deg 60deg 3m" field-of-view="30deg"';
    const turned = await settled(view, block(0));
    const still = await Picture.of(turned);
    turned.resetTurntableRotation(2);
    const picture = await Picture.of(turned);
    expect(picture.distanceTo(await Picture.of(viewer(view, block(2))))).to.be.below(3);
    expect(picture.distanceTo(still)).to.be.above(20);
  });

  it('auto-rotates after its delay, and then settles with each frame', async () => {
    const element = await settled(
      `src="${CUBE}" auto-rotate auto-rotate-delay="1e9" rotation-per-second="-200%"`,
    );
    expect(element.turntableRotation).to.equal(0);
    element.autoRotateDelay = 0;
    await element.whenSettled();
    const reading = async () => ({
      time: await new Promise(requestAnimationFrame),
      angle: element.turntableRotation,
    });
    const start = await reading();
    let end = start;
    while (end.time < start.time + 1000) end = await reading();
    const speed = ((end.angle - start.angle) * 1000) / (end.time - start.time);
    expect(speed).to.be.closeTo(-Math.PI / 16, 0.1);
    expect(element.getCameraOrbit().theta).to.equal(0);
  });
}

export function describeLight() {
  const panorama = (color) => urlOf(plainPanorama(color));

  it('lights by a panorama, shows a skybox, and scales them', async () => {
    const element = await settled(
      `src="${CUBE}" ${FACE_ON} tone-mapping="linear" skybox-image="${panorama([0.25, 0.5, 0.125])}"`,
    );
    const sky = async () => (await Picture.of(element)).pixel(2, 2).slice(0, 3).map(byteToLinear);
    expectNear(await sky(), [0.25, 0.5, 0.125], 0.01);
    Object.assign(element, { environmentIntensity: 0.5, exposure: 3, skyboxBlur: 0.5 });
    expectNear(await sky(), [0.375, 0.75, 0.1875], 0.02);
    Object.assign(element, { skyboxImage: null, environmentImage: 'none' });
    const dark = await Picture.of(element);
    expect([dark.pixel(2, 2)[3], ...dark.at()]).to.eql([0, 0, 0, 0, 255]);
    expect(logged(element, 'environment-change')).to.have.length(2);
  });

  it('turns the environment', async () => {
    const ball = '<taos-primitive type="sphere" metallic="1" roughness="0.3"></taos-primitive>';
    const turned = await Picture.of(viewer('environment-rotation="0.25turn"', ball));
    expect(turned.distanceTo(await Picture.of(viewer('camera-orbit="-90deg"', ball)))).to.be.below(
      4,
    );
    expect(turned.distanceTo(await Picture.of(viewer('', ball)))).to.be.above(8);
  });

  it('falls back to the studio when a panorama is missing', async () => {
    const element = await settled(`src="${CUBE}" environment-image="/missing.hdr"`);
    expect(logged(element, 'warning')[0].message).to.include('missing.hdr');
    expect((await Picture.of(element)).distanceTo(await Picture.of(viewer()))).to.be.below(1);
  });

  it('cuts by a section', async () => {
    const element = viewer(`src="${CUBE}" ${FACE_ON} section="0 2 0 0"`);
    const picture = await Picture.of(element);
    expect([picture.at(0.5, 0.35)[3], picture.at(0.5, 0.65)[3]]).to.eql([0, 255]);
  });

  it('casts a shadow on the ground', async () => {
    const element = viewer(
      'camera-orbit="30deg 75deg 4m"',
      '<taos-primitive type="sphere"></taos-primitive>',
    );
    const { coverage } = await Picture.of(element);
    element.shadowIntensity = 1;
    expect((await Picture.of(element)).coverage).to.be.above(coverage + 0.002);
  });
}

export function describeAnimation() {
  const blockOf = (element) => element.model.getNodeByName('Block0');
  const heightOf = (element) => Object.values(blockOf(element).position)[1];

  it('plays, loops, pauses and seeks', async () => {
    const element = await settled(`src="${RICH}" autoplay`);
    expect([element.availableAnimations, element.paused, element.duration]).to.eql([
      ['Rise', 'Grow'],
      false,
      1,
    ]);
    element.timeScale = 5;
    expect((await next(element, 'loop')).detail.name).to.equal('Rise');
    element.pause();
    element.currentTime = 0.25;
    await element.whenSettled();
    expect([element.paused, element.currentTime, heightOf(element)]).to.eql([true, 0.25, 0.25]);
    const { framesDrawn } = element.stats;
    await frames(5);
    expect(element.stats.framesDrawn).to.equal(framesDrawn);
    element.animationName = 'Grow';
    element.play({ repetitions: 1 });
    await next(element, 'finished');
    expect([element.duration, element.currentTime]).to.eql([2, 2]);
    expect([logged(element, 'play').length, logged(element, 'pause').length]).to.eql([2, 1]);
  });

  it('plays every clip at once, and layers clips', async () => {
    const element = await settled(`src="${RICH}" animation-name="*"`);
    element.currentTime = 0.5;
    await element.updateFraming();
    expectNear([element.getBoundingBoxCenter().y, element.getDimensions().y], [0.5, 1.25]);
    element.animationName = 'Rise';
    element.appendAnimation('Grow', { weight: 0.5 });
    expect([element.appendedAnimations, element.paused]).to.eql([['Grow'], false]);
    element.detachAnimation('Grow', { fade: false });
    expect(element.appendedAnimations).to.eql([]);
  });

  it('switches variants', async () => {
    const element = await settled(`src="${RICH}" variant-name="Blue"`);
    const isBlue = async () => {
      const [red, , blue] = (await Picture.of(element)).at();
      return blue > 2 * red;
    };
    expect([element.availableVariants, await isBlue()]).to.eql([['Red', 'Blue'], true]);
    element.variantName = null;
    await next(element, 'variant-applied');
    expect(await isBlue()).to.equal(false);
    expect(element.originalGltfJson.materials[1].name).to.equal('Blue');
  });
}

export function describeOutput() {
  it('takes pictures of any size and type', async () => {
    const element = await settled(`src="${CUBE}" ${FACE_ON}`);
    const shown = await Picture.fromBlob(await canvasBlob(element));
    const take = async (options) => Picture.fromBlob(await element.toBlob(options));
    const wide = await take({ width: 200, height: 100 });
    expect([wide.width, wide.height]).to.eql([200, 100]);
    expect(wide.coverage).to.be.closeTo(0.125, 0.005);
    expect((await take({ height: 32 })).width).to.equal(32);
    const ideal = await take({ idealAspect: true });
    expect(ideal.width).to.equal(Math.round(64 * element.getIdealAspect()));
    expect((await element.toBlob({ mimeType: 'image/jpeg' })).type).to.equal('image/jpeg');
    expect(await rejection(element.toBlob({ width: -1 }))).to.be.instanceOf(RangeError);
    expect((await take()).distanceTo(shown)).to.be.below(0.5);
    expect(shown.coverage).to.be.closeTo(0.25, 0.01);
  });

  it('draws nothing at rest, and settles though a script keeps changing it', async () => {
    const element = await settled();
    const { framesDrawn } = element.stats;
    await frames(10);
    await element.whenSettled();
    expect(element.stats.framesDrawn).to.equal(framesDrawn);
    let done = false;
    void element.whenSettled().then(() => (done = true));
    await until(() => (element.exposure += 0.001) && done);
  });

  it('lowers the resolution while frames are slow, and returns to full at rest', async () => {
    const element = await settled(`src="${CUBE}" auto-rotate-delay="0"`);
    const sharp = await Picture.of(element);
    const scales = () => logged(element, 'render-scale').map(({ renderedDpr }) => renderedDpr);
    const stall = (end = performance.now() + 70) => {
      while (performance.now() < end);
      return true;
    };
    element.autoRotate = true;
    await until(() => stall() && scales().includes(0.5));
    TaosModel.minimumRenderScale = 1;
    await until(() => stall() && scales().at(-1) === 1).finally(
      () => (TaosModel.minimumRenderScale = 0.5),
    );
    await until(() => stall() && scales().at(-1) < 1);
    element.autoRotate = false;
    element.resetTurntableRotation();
    expect((await Picture.of(element)).distanceTo(sharp)).to.be.below(1);
    expect([Math.min(...scales()), scales().at(-1)]).to.eql([0.5, 1]);
  });
}
