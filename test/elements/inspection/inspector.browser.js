import { expect } from 'chai';
import { STAGE } from '../../../src/elements/stage.js';
import { box } from '../../../src/geometry/index.js';
import { sharedDevice } from '../../../src/gpu/shared-device.js';
import { createTexture } from '../../../src/scene/texture.js';
import { updateMaterial } from '../../../src/scene/material.js';
import { BACKEND, failOnGpuErrors, loseGpu, watchNextGpu } from '../../support/backend.js';
import { Picture } from '../../support/picture.js';
import { skinnedNodeOf } from '../../support/spatial.js';
import { cleanUp, CUBE, expectNear, logged, rejection, settled, until } from '../viewer/helpers.js';

// The picture is 100 pixels across the square from -1 to 1, seen down the Z axis.
const FIELD_OF_VIEW = (360 / Math.PI) * Math.atan(1 / 5);
const FRAMING = `style="width: 100px; height: 100px" projection="orthographic" sdf-resolution="24"
  camera-orbit="0deg 90deg 5m" camera-target="0m 0m 0m" field-of-view="${FIELD_OF_VIEW}deg"`;
const BALL = '<taos-primitive type="sphere"></taos-primitive>';
const GREY_BOX = '<taos-primitive color="#808080" unlit></taos-primitive>';

const show = (attributes, children) => settled(`${FRAMING} ${attributes}`, children);
const at = (picture, x, y) => picture.at((x + 1.001) / 2, (1.001 - y) / 2);

function pictureWith(element, attributes) {
  Object.assign(element, attributes);
  return Picture.of(element);
}

/** Whether any pixel within one of the point passes `test`. */
function isNear(picture, x, y, test) {
  const steps = [-0.02, 0, 0.02];
  return steps.some((dx) => steps.some((dy) => test(at(picture, x + dx, y + dy))));
}

const isBlue = ([r, , b, a]) => a > 100 && b > r + 50;
const isWarm = ([r, , b, a]) => a > 100 && r > b + 50;
const fetched = (name) =>
  performance.getEntriesByType('resource').some((it) => it.name.includes(name));

/** Counts the 3D textures, and so the bakes, that `work` makes. */
async function bakesDuring(work) {
  const device = await sharedDevice();
  let bakes = 0;
  device.createTexture = (descriptor) => {
    bakes += descriptor.dimension === '3d';
    return GPUDevice.prototype.createTexture.call(device, descriptor);
  };
  await work().finally(() => delete device.createTexture);
  return bakes;
}

performance.setResourceTimingBufferSize(5000);

describe('debug', () => {
  failOnGpuErrors();
  afterEach(cleanUp);

  it('fetches a view when it is first named, and restores the picture afterwards', async () => {
    const element = await show('', GREY_BOX);
    const plain = await Picture.of(element);
    expect([fetched('debug/views'), fetched('debug/channel')]).to.deep.equal([false, false]);
    expect((await pictureWith(element, { debug: 'normal' })).distanceTo(plain)).to.be.above(10);
    expect([fetched('debug/channel'), fetched('sdf/bake')]).to.deep.equal([true, false]);
    element.removeAttribute('debug');
    expect((await Picture.of(element)).distanceTo(plain)).to.be.below(0.5);
  });

  it('shows each channel as it is, whatever the exposure', async () => {
    const element = await show(
      'exposure="3"',
      `<taos-primitive size="1 1 0.5" color="#c86432" roughness="0.6" metallic="0.2" emissive="#204080"></taos-primitive>
       <taos-primitive size="0.2" position="0.8 0 -0.65"></taos-primitive>`,
    );
    const levels = [Uint8Array.of(102, 0, 0, 255)];
    const decode = async () => ({ format: 'rgba8unorm', width: 1, height: 1, levels });
    const textures = { occlusion: createTexture({ name: 'occlusion', version: 0, decode }) };
    element[STAGE].content.traverse(({ shape }) => {
      if (shape) updateMaterial(shape.parts[0].material, { textures });
    });
    const expected = {
      'base-color': [200, 100, 50],
      normal: [128, 128, 255],
      roughness: [153, 153, 153],
      metallic: [51, 51, 51],
      occlusion: [102, 102, 102],
      emissive: [32, 64, 128],
      uv: [0.75 * 255, 0.25 * 255, 0],
      depth: [255, 255, 255],
    };
    for (const [debug, color] of Object.entries(expected)) {
      const picture = await pictureWith(element, { debug });
      expectNear(at(picture, 0.24, 0.26), [...color, 255], 2);
      expect(at(picture, -0.8, 0)[3], debug).to.equal(0);
    }
    // The content reaches from z = 0.25 to -0.75, and the small box's face is at -0.55.
    expectNear(at(await Picture.of(element), 0.8, 0), [51, 51, 51], 2);
  });

  it('draws the wireframe over the shaded model', async () => {
    const picture = await Picture.of(await show('debug="wireframe"', GREY_BOX));
    expect([0.2, -0.2].some((y) => isNear(picture, 0.2, y, isBlue))).to.equal(true);
    expectNear(at(picture, 0.3, 0), [128, 128, 128, 255], 2);
  });

  describe('of lines', describeLineViews);
  describe(
    'of the distance field',
    BACKEND === 'webgpu' ? describeFieldViews : describeMissingViews,
  );
});

function describeMissingViews() {
  it('leaves the shaded model, with one warning for each view', async () => {
    const element = await show('', GREY_BOX);
    const plain = await Picture.of(element);
    const views = 'sdf-slice sdf-surface sdf-gradient sdf-steps'.split(' ');
    for (const debug of [...views, ...views]) {
      await pictureWith(element, { debug: 'normal' });
      expect((await pictureWith(element, { debug })).distanceTo(plain), debug).to.equal(0);
    }
    const warnings = logged(element, 'warning');
    expect(warnings.map(({ code }) => code)).to.eql(views.map(() => 'backend-limited'));
    views.forEach((view, i) => expect(warnings[i].message).to.include(`debug="${view}"`));
    expect(fetched('sdf/bake')).to.equal(false);
  });
}

function describeLineViews() {
  it('boxes each part and the whole', async () => {
    const pair = [-0.5, 0.5].map((x) => BALL.replace('>', ` radius="0.3" position="${x} 0 0">`));
    const picture = await Picture.of(await show('debug="bounds"', pair.join('')));
    expect(isNear(picture, 0.2, 0.22, isBlue)).to.equal(true);
    expect(isNear(picture, 0, 0.3, isWarm)).to.equal(true);
    expect(at(picture, 0, 0)[3]).to.equal(0);
  });

  it('draws the skeleton through the skin, in its present pose', async () => {
    const element = await show('debug="skeleton"', GREY_BOX);
    const node = skinnedNodeOf(box(0.1).value);
    const tip = skinnedNodeOf(box(0.1).value);
    node.children[0].add(tip);
    element[STAGE].content.add(node);
    for (const x of [0.4, -0.4]) {
      tip.setPosition([x, 0, 0]);
      const picture = await Picture.of(element);
      expect(isWarm(at(picture, x, 0))).to.equal(true);
      expect(isBlue(at(picture, x / 2, 0))).to.equal(true);
      expectNear(at(picture, -x, 0), [128, 128, 128], 2);
    }
  });

  it('marks each kind of light in its colour, with its range', async () => {
    const element = await show('debug="lights"', `${GREY_BOX}<taos-light hidden></taos-light>`);
    const light = element.querySelector('taos-light');
    const plain = await Picture.of(element);
    Object.assign(light, { type: 'point', color: 'red', position: '0.7 0.7 0', range: 0.25 });
    light.hidden = false;
    const picture = await Picture.of(element);
    expectNear(at(picture, 0.7, 0.7), [255, 0, 0, 255], 2);
    expect(isNear(picture, 0.7 + 0.177, 0.7 + 0.177, isWarm)).to.equal(true);
    for (const type of ['spot', 'directional', 'ambient', 'hemisphere']) {
      light.type = type;
      expect((await Picture.of(element)).coverage, type).to.be.above(plain.coverage + 0.005);
    }
  });
}

function describeFieldViews() {
  it('slices the field where sdf-slice says, and cuts the near half away', async () => {
    const element = await show('debug="sdf-slice" sdf-resolution="32"', BALL);
    let picture = await Picture.of(element);
    expect([isBlue(at(picture, 0, 0)), isWarm(at(picture, 0.5, 0.5))]).to.deep.equal([true, true]);
    expect(isNear(picture, 0.5, 0, ([r, g, b]) => r + g + b < 200)).to.equal(true);
    expect(at(picture, 0.7, 0)[3]).to.equal(0);

    // At z = 0.4 or so, the ball's cut is 0.3 in radius.
    picture = await pictureWith(element, { sdfSlice: 'z 0.85' });
    expect([isBlue(at(picture, 0.2, 0)), isBlue(at(picture, 0.42, 0))]).to.deep.equal([
      true,
      false,
    ]);
    expect(at(picture, 0.42, 0)[3], 'the model behind the plane').to.equal(255);

    Object.assign(element, { cameraOrbit: '-90deg 90deg 5m', sdfSlice: 'x 0.5' });
    element.jumpCameraToGoal();
    expect(isBlue(at(await Picture.of(element), 0.3, 0))).to.equal(true);
  });

  it('traces the zero surface, its gradient and the steps to it', async () => {
    const element = await show('debug="sdf-surface"', BALL);
    const brightness = (picture, x, y) => at(picture, x, y).reduce((a, b) => a + b);
    const surface = await Picture.of(element);
    expect(surface.coverage).to.be.closeTo(Math.PI / 16, 0.005);
    expect(brightness(surface, -0.2, 0.3)).to.be.above(brightness(surface, 0.2, -0.3) + 100);

    const gradient = await pictureWith(element, { debug: 'sdf-gradient' });
    expectNear(at(gradient, 0.3, 0), [0.81 * 255, 0.49 * 255, 0.89 * 255], 6);

    const steps = await pictureWith(element, { debug: 'sdf-steps' });
    expect(brightness(steps, 0.49, 0)).to.be.above(brightness(steps, 0, 0) + 80);
    expect([at(steps, 0.55, 0.55)[3], at(steps, 0.7, 0)[3]]).to.deep.equal([255, 0]);
  });

  it('follows the content, from none at all, and a new device', async () => {
    const element = await show('debug="sdf-surface"', '');
    expect((await rejection(element.getSdf())).message).to.match(/no visible triangles/);
    element.innerHTML = BALL;
    expect((await Picture.of(element)).coverage).to.be.closeTo(Math.PI / 16, 0.005);
    element.firstChild.scale = '1.5 1 1';
    const wide = await Picture.of(element);
    expect(wide.coverage).to.be.closeTo((1.5 * Math.PI) / 16, 0.008);

    await loseGpu();
    await watchNextGpu();
    expect((await Picture.of(element)).distanceTo(wide)).to.be.below(0.5);
    expect(logged(element, 'warning')).to.deep.equal([]);
  });

  it('keeps baking, and still settles, while the content never rests', async () => {
    const element = await show('', GREY_BOX);
    const stage = element[STAGE];
    const { backend } = stage;
    const createDebugView = backend.createDebugView.bind(backend);
    let inputs;
    backend.createDebugView = (name, given) => createDebugView(name, (inputs = given));
    element.debug = 'sdf-gradient';
    await element.whenSettled();
    let stretch = 1;
    const stop = stage.addTicker(() => Boolean(stage.content.setScale([(stretch += 0.001), 1, 1])));
    const bakes = await bakesDuring(async () => {
      for (let i = 0; i < 2; i++) {
        const { version } = inputs;
        await until(() => inputs.version > version);
        await element.whenSettled();
      }
    });
    stop();
    expect(bakes).to.be.at.least(2);
  });
}

describe('getSdf', () => {
  failOnGpuErrors();
  afterEach(cleanUp);

  if (BACKEND === 'webgl') {
    it('rejects without WebGPU, warns once, and leaves the element as it was', async () => {
      const element = await show('', GREY_BOX);
      for (let call = 0; call < 2; call++) {
        const error = await rejection(element.getSdf());
        expect(error).to.include({ name: 'TaosError', code: 'webgpu-unavailable' });
        expect(error.message).to.include('getSdf() needs WebGPU');
      }
      expectNear(at(await Picture.of(element), 0, 0), [128, 128, 128, 255], 2);
      expect(logged(element, 'warning').map(({ code }) => code)).to.eql(['backend-limited']);
      expect(logged(element, 'error')).to.eql([]);
    });
    return;
  }

  it('covers the framed content in scene space', async () => {
    const element = await show(
      '',
      `<taos-primitive type="sphere" position="2 0 0"></taos-primitive>
       <taos-primitive type="plane" size="9" no-frame></taos-primitive>
       <taos-primitive position="-3 0 0" hidden></taos-primitive>`,
    );
    const { resolution, min, max, distanceAt, gradientAt, contains } = await element.getSdf();
    expectNear([resolution, min[0], max[0]], [24, 1.4, 2.6]);
    expect(distanceAt([2, 0.2, 0])).to.be.closeTo(-0.3, 0.02);
    expectNear(gradientAt([2, 0.3, 0.4]), [0, 0.6, 0.8], 0.03);
    expect([contains([2, 0, 0]), contains([0, 0, 0])]).to.deep.equal([true, false]);
  });

  it('bakes again only for a change that is no move, turn or uniform scale', async () => {
    const element = await show(`src="${CUBE}"`);
    const first = await element.getSdf();
    let sdf;
    const bakesFor = (attributes) =>
      bakesDuring(async () => (sdf = await Object.assign(element, attributes).getSdf()));
    expect(await bakesFor({ exposure: 2 })).to.equal(0);
    expect(await bakesFor({ scale: '2 2 2', orientation: '45deg 0 0' })).to.equal(0);
    expect(sdf.distanceAt([0.9, 0.9, 0])).to.be.closeTo(0.9 * Math.SQRT2 - 1, 0.02);
    expect(await bakesFor({ scale: '1 3 1', orientation: '0 0 0' })).to.equal(1);
    expect(sdf.distanceAt([0, 1.7, 0])).to.be.closeTo(0.2, 0.02);
    expect(await bakesFor({ sdfResolution: 12 })).to.equal(1);
    expect(sdf.resolution).to.equal(12);
    expect(first.distanceAt([0, 0.55, 0]), 'an earlier field').to.be.closeTo(0.05, 0.01);
  });
});
