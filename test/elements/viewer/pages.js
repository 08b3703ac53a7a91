import { expect } from 'chai';
import { sharedDevice } from '../../../src/gpu/shared-device.js';
import { BACKEND, loseGpu, refuseGpu, watchNextGpu } from '../../support/backend.js';
import { Picture } from '../../support/picture.js';
import {
  box,
  canvasBlob,
  CUBE,
  FACE_ON,
  frames,
  logged,
  next,
  rejection,
  RICH,
  settled,
  until,
  viewer,
} from './helpers.js';

const QUARTER_CUBE = `src="${CUBE}" ${FACE_ON}`;

function expectCube(picture, size = 64) {
  expect([picture.width, picture.height]).to.eql([size, size]);
  expect(picture.coverage).to.be.closeTo(0.25, 0.015);
}

/** Waits for the element to draw by itself, as `whenSettled()` would make it. */
async function expectOwnDrawing(element, size = 64) {
  for (;;) {
    const picture = await Picture.fromBlob(await canvasBlob(element));
    if (picture.width === size && picture.coverage > 0.2) return expectCube(picture, size);
    await frames(2);
  }
}

export function describePages() {
  it('settles and takes pictures while hidden, without area, off screen or outside the page', async () => {
    for (const parent of [box('display: none'), box('margin-top: 5000px'), null]) {
      const picture = await Picture.of(viewer(QUARTER_CUBE, '', parent));
      expect(picture.coverage * (picture.width / picture.height)).to.be.closeTo(0.25, 0.015);
    }
    const flat = await settled(`${QUARTER_CUBE} style="height: 0"`);
    expect(flat.loaded).to.equal(true);
  });

  it('draws once it is shown or given a size', async () => {
    const hidden = viewer(`${QUARTER_CUBE} hidden`);
    const flat = viewer(`${QUARTER_CUBE} style="height: 0"`);
    await frames(3);
    expect(hidden.offsetWidth).to.equal(0);
    hidden.hidden = false;
    flat.style.height = '64px';
    await expectOwnDrawing(hidden);
    await expectOwnDrawing(flat);
    flat.style.width = flat.style.height = '96px';
    await expectOwnDrawing(flat, 96);
  });

  it('fills its content box under transforms, padding, zoom, min-height and right-to-left text', async () => {
    const styles = {
      'transform: scale(0.5) rotate(20deg)': 64,
      'padding: 10px 30px; border: 3px solid': 64,
      'zoom: 1.5': 96,
      'height: auto; min-height: 64px': 64,
      'direction: rtl; padding-left: 9px': 64,
      'display: flex; align-items: center': 64,
    };
    for (const [style, size] of Object.entries(styles)) {
      const element = viewer(`${QUARTER_CUBE} style="${style}"`);
      expectCube(await Picture.of(element), size);
      const outer = element.getBoundingClientRect();
      const inner = element.shadowRoot.querySelector('canvas').getBoundingClientRect();
      expect(outer.right - inner.right, style).to.be.closeTo(style.includes('30px') ? 33 : 0, 0.1);
      expect(inner.top - outer.top, style).to.be.closeTo(style.includes('30px') ? 13 : 0, 0.1);
      element.remove();
    }
  });

  it('works in a shadow root and in a dialog', async () => {
    await expectOwnDrawing(viewer(QUARTER_CUBE, '', box().attachShadow({ mode: 'closed' })));
    const dialog = box('', 'dialog');
    const element = viewer(QUARTER_CUBE, '', dialog);
    await frames(3);
    dialog.showModal();
    await expectOwnDrawing(element);
  });

  it('keeps its state when it is moved, or detached and attached again', async () => {
    const element = await settled(`src="${RICH}" ${FACE_ON}`);
    element.model.materials[0].pbrMetallicRoughness.setBaseColorFactor([0, 1, 0, 1]);
    element.currentTime = 0.1;
    const before = await Picture.of(element);
    box().append(element);
    expect((await Picture.of(element)).distanceTo(before)).to.be.below(0.5);
    element.remove();
    await until(() => element.stats.gpuBytes === 0);
    document.body.append(element);
    await expectOwnDrawing(element);
    expect((await Picture.of(element)).distanceTo(before)).to.be.below(0.5);
    expect(logged(element, 'load')).to.have.length(1);
  });

  it('loads after being detached in mid-load', async () => {
    const element = viewer(QUARTER_CUBE);
    await next(element, 'progress');
    element.remove();
    await frames(5);
    document.body.append(element);
    await expectOwnDrawing(element);
    await element.whenSettled();
    expect([logged(element, 'load').length, logged(element, 'error').length]).to.eql([1, 0]);
  });

  it('holds render targets only for the viewers on screen, out of 100', async () => {
    const list = box('height: 140px; width: 100px; overflow: auto');
    const viewers = Array.from({ length: 100 }, () =>
      viewer(`${QUARTER_CUBE} loading="eager"`, '', list),
    );
    await Promise.all(viewers.map((element) => next(element, 'load')));
    if (BACKEND === 'webgl') {
      // All draw in one context, whose canvas is the only target.
      const contexts = window.webgl.contexts.filter((context) => !context.isContextLost());
      expect(contexts.map(({ canvas }) => [canvas.width, canvas.height])).to.eql([[64, 64]]);
      list.scrollTop = 64 * 50 + 1;
      return expectOwnDrawing(viewers[50]);
    }
    const targetsFit = (first) => {
      // A viewer at rest frees its targets after a second, on screen or not.
      for (const element of viewers) element.exposure += 1e-3;
      const bytes = viewers.map((element) => element.stats.gpuBytes);
      const least = Math.min(...bytes);
      return bytes.every((held, i) => held > least + 64 * 64 * 4 === (i >= first && i < first + 3));
    };
    await until(() => targetsFit(0));
    list.scrollTop = 64 * 50 + 1;
    await until(() => targetsFit(50));
  });
}

export function describeFaults() {
  it('comes back by itself with its state each time the device is lost', async () => {
    const element = await settled(`src="${RICH}" ${FACE_ON} variant-name="Blue"`);
    element.currentTime = 0.1;
    const other = await settled(QUARTER_CUBE);
    const before = await Picture.of(element);
    for (let loss = 0; loss < 2; loss++) {
      const { framesDrawn } = other.stats;
      await loseGpu();
      const loading = viewer(QUARTER_CUBE);
      await watchNextGpu();
      await until(() => other.stats.framesDrawn > framesDrawn);
      await expectOwnDrawing(other);
      expect((await Picture.of(element)).distanceTo(before)).to.be.below(0.5);
      expectCube(await Picture.of(loading));
    }
    expect([logged(element, 'load').length, logged(element, 'error').length]).to.eql([1, 0]);
  });

  it('reports a device that cannot be replaced, and comes back when it can', async () => {
    const element = await settled(`${QUARTER_CUBE} backend="${BACKEND}"`);
    const allow = refuseGpu();
    await loseGpu();
    const { detail } = await next(element, 'error');
    allow();
    expect(detail).to.include({ type: 'renderfailure', code: 'device-lost' });
    const { framesDrawn } = element.stats;
    await until(() => element.stats.framesDrawn > framesDrawn);
    expectCube(await Picture.of(element));
  });

  it('survives a loss in the middle of loading or of a screenshot', async () => {
    const element = viewer(QUARTER_CUBE);
    const blob = element.toBlob({ width: 96 });
    await until(() => element.stats.framesDrawn > 0);
    await loseGpu();
    expectCube(await Picture.fromBlob(await blob), 96);
  });

  if (BACKEND === 'webgl') describeWebGlFaults();
  else describeWebGpuFaults();
}

function describeWebGlFaults() {
  it('reports a refused shader on that element alone, and then loads the next src', async () => {
    const other = await settled(QUARTER_CUBE);
    const context = window.webgl.contexts.at(-1);
    const { shaderSource } = context;
    context.shaderSource = (shader) => shaderSource.call(context, shader, '?');
    const element = viewer(`src="${RICH}" ${FACE_ON} tone-mapping="cineon"`);
    const error = await rejection(element.whenSettled()).finally(() => delete context.shaderSource);
    expect([error.code, logged(element, 'error').length]).to.eql(['webgl-unavailable', 1]);
    expect(window.webgl.takeErrors()[0]).to.include('did not link');
    other.exposure = 2;
    expectCube(await Picture.of(other));
    expect(logged(other, 'error')).to.eql([]);
    element.src = CUBE;
    expectCube(await Picture.of(element));
  });
}

function describeWebGpuFaults() {
  it('reports a lack of GPU memory on that element alone, and then loads the next src', async () => {
    const other = await settled(QUARTER_CUBE);
    const device = await sharedDevice();
    // No test can fill a real GPU's memory, so the device's report of it is forged.
    const scopes = [];
    device.pushErrorScope = (filter) => {
      scopes.push(filter);
      GPUDevice.prototype.pushErrorScope.call(device, filter);
    };
    device.popErrorScope = () => {
      const real = GPUDevice.prototype.popErrorScope.call(device);
      if (scopes.pop() !== 'out-of-memory') return real;
      return Promise.resolve(new GPUOutOfMemoryError('No memory is left.'));
    };
    const element = viewer(`src="${RICH}" ${FACE_ON}`);
    const error = await rejection(element.whenSettled()).finally(() => {
      delete device.pushErrorScope;
      delete device.popErrorScope;
    });
    expect([error.code, ...logged(element, 'error').map(({ code }) => code)]).to.eql([
      'out-of-memory',
      'out-of-memory',
    ]);
    other.exposure = 2;
    expectCube(await Picture.of(other));
    expect(logged(other, 'error')).to.eql([]);
    element.src = CUBE;
    expectCube(await Picture.of(element));
  });
}
