import { expect } from 'chai';
import { TaosModel } from '../../../src/taos.js';
import { BACKEND } from '../../support/backend.js';
import { Picture } from '../../support/picture.js';
import { blocks } from './fixtures.js';
import {
  box,
  CUBE,
  expectNear,
  FACE_ON,
  frames,
  isShown,
  logged,
  next,
  partOf,
  rejection,
  RICH,
  settled,
  TOWER,
  until,
  urlOf,
  viewer,
  xyz,
} from './helpers.js';

export function describeLoading() {
  it('is a transparent block of 300 by 150 that settles with nothing to show', async () => {
    const element = box('', 'taos-model');
    await element.whenSettled();
    expect([element.offsetWidth, element.offsetHeight]).to.eql([300, 150]);
    expect(element.loaded).to.equal(false);
    expect(element.stats.framesDrawn).to.equal(0);
    expect((await Picture.of(element)).coverage).to.equal(0);
  });

  it('loads by itself, with rising progress, and has drawn by the time of load', async () => {
    const element = viewer(`src="${CUBE}" ${FACE_ON}`);
    const event = await next(element, 'load');
    expect([event.bubbles, event.detail.url, element.loaded]).to.eql([false, CUBE, true]);
    expect(element.stats.framesDrawn).to.be.above(0);
    expect(element.model.materials[0].name).to.equal('Red');
    expect((await Picture.of(element)).coverage).to.be.closeTo(0.25, 0.01);
    const progress = logged(element, 'progress').map(({ totalProgress }) => totalProgress);
    expect(progress).to.eql(progress.toSorted((a, b) => a - b));
    expect([progress[0], progress.at(-1)]).to.eql([0, 1]);
    expect(element.modelIsVisible).to.equal(true);
    expect(element.stats).to.include({ backend: BACKEND, triangles: 12 });
  });

  it('draws children without a src, and clears when the src is removed', async () => {
    const children = await settled(FACE_ON, '<taos-primitive></taos-primitive>');
    expect((await Picture.of(children)).coverage).to.be.closeTo(0.25, 0.01);
    expect(logged(children, 'load')).to.have.length(1);
    const element = await settled();
    element.removeAttribute('src');
    expect((await Picture.of(element)).coverage).to.equal(0);
    expect([element.loaded, element.model]).to.eql([false, undefined]);
  });

  it('waits to be on screen unless it is eager, and stops drawing off screen', async () => {
    box('height: 5000px');
    const lazy = viewer(`src="${CUBE}" loading="lazy"`);
    const eager = viewer(`src="${CUBE}" loading="EAGER " auto-rotate auto-rotate-delay="0"`);
    await next(eager, 'load');
    await frames(3);
    const { framesDrawn } = eager.stats;
    await frames(5);
    expect(eager.stats.framesDrawn).to.equal(framesDrawn);
    expect([lazy.loaded, logged(lazy, 'progress').length, eager.modelIsVisible]).to.eql([
      false,
      0,
      false,
    ]);
    eager.scrollIntoView();
    await until(() => lazy.modelIsVisible && eager.stats.framesDrawn > framesDrawn + 2);
    scrollTo(0, 0);
    await until(() => logged(eager, 'model-visibility').length === 2);
    expect(logged(eager, 'model-visibility').map(({ visible }) => visible)).to.eql([true, false]);
  });

  it('starts to load in plain view before the first paint, but not when clipped or later', async () => {
    const { observe } = IntersectionObserver.prototype;
    IntersectionObserver.prototype.observe = () => {};
    try {
      performance.getEntriesByType = () => [{ name: 'first-paint' }];
      const later = viewer(`src="${CUBE}"`);
      await frames(2);
      performance.getEntriesByType = () => [];
      const clipped = viewer(`src="${CUBE}"`);
      box('height: 1px; overflow: hidden').append(clipped);
      await next(viewer(`src="${CUBE}"`), 'load');
      expect([...logged(clipped, 'progress'), ...logged(later, 'progress')]).to.eql([]);
    } finally {
      IntersectionObserver.prototype.observe = observe;
      delete performance.getEntriesByType;
    }
  });

  it('keeps the poster until it is dismissed', async () => {
    const element = viewer(`src="${CUBE}" reveal="manual"`, '<p slot="poster">Soon</p>');
    const poster = element.firstChild;
    await frames(5);
    expect([isShown(poster), logged(element, 'progress').length]).to.eql([true, 0]);
    await element.whenSettled();
    expect([element.loaded, isShown(poster), element.modelIsVisible]).to.eql([true, true, false]);
    element.dismissPoster();
    expect([isShown(poster), element.modelIsVisible]).to.eql([false, true]);
    element.showPoster();
    expect([isShown(poster), element.modelIsVisible]).to.eql([true, false]);

    const unloaded = viewer(`src="${CUBE}" reveal="manual"`);
    unloaded.dismissPoster();
    await next(unloaded, 'poster-dismissed');
    expect(unloaded.loaded).to.equal(true);
  });

  it('shows an error as text, or the fallback, and then loads the next src', async () => {
    const element = viewer('src="/<b>missing</b>.glb" alt="A <i>chair</i>"');
    const error = await rejection(element.whenSettled());
    expect(logged(element, 'error')).to.have.length(1);
    expect(logged(element, 'error')[0]).to.include({
      kind: 'loadfailure',
      code: 'network',
      sourceError: error,
      message: error.message,
    });
    const message = partOf(element, 'message');
    expect([isShown(message), message.children.length]).to.eql([true, 0]);
    expect(message.textContent).to.include('A <i>chair</i>').and.include('404');
    element.innerHTML = '<p slot="fallback">Sorry</p>';
    expect([isShown(message), isShown(element.firstChild)]).to.eql([false, true]);
    element.src = CUBE;
    expect((await Picture.of(element)).coverage).to.be.above(0.2);
    expect(isShown(element.firstChild)).to.equal(false);
  });

  it('shows only the last of many quick changes of src', async () => {
    const element = viewer('');
    for (let i = 0; i < 12; i++) {
      element.src = i % 3 ? urlOf(blocks([{ scale: [i, 1, 1] }])) : `/missing-${i}.glb`;
      await (i % 2 ? element.updateComplete : frames(1));
    }
    element.src = TOWER;
    element.log.length = 0;
    await element.whenSettled();
    expect(xyz(element.getDimensions())).to.eql([1, 3, 1]);
    expect(logged(element, 'load').map(({ url }) => url)).to.eql([TOWER]);
    expect(logged(element, 'error')).to.eql([]);
  });

  it('lets a load listener ask for another model', async () => {
    const element = viewer();
    element.addEventListener('load', () => (element.src = TOWER));
    await element.whenSettled();
    expect(logged(element, 'load').map(({ url }) => url)).to.eql([CUBE, TOWER]);
  });

  it('loads files, blobs and bytes', async () => {
    const element = viewer();
    const text = (width) => blocks([{ scale: [width, 1, 1] }]);
    const sources = [
      new File([text(2)], 'a.gltf'),
      new Blob([text(3)]),
      new TextEncoder().encode(text(4)).buffer,
      [new File(['notes'], 'a.txt'), new File([text(5)], 'b.gltf')],
    ];
    for (const [index, source] of sources.entries()) {
      await element.load(source);
      expect([element.loaded, element.getDimensions().x]).to.eql([true, index + 2]);
    }
    expect((await rejection(element.load(new Blob(['<html>'])))).code).to.equal('not-a-model');
    element.src = CUBE;
    await element.whenSettled();
    expect(element.getDimensions().x).to.equal(1);
  });

  it('chooses a scene by name or index', async () => {
    const element = await settled(`src="${RICH}" scene="Other"`);
    expect(element.getDimensions().y).to.equal(3);
    for (const [scene, height] of [
      [0, 1],
      [1, 3],
      ['Nowhere', 1],
    ]) {
      element.scene = scene;
      await element.whenSettled();
      expect(element.getDimensions().y).to.equal(height);
    }
    expect(
      logged(element, 'warning')
        .map(({ message }) => message)
        .join(),
    ).to.include('scene="Nowhere"');
  });

  it('heeds the statics', async () => {
    expect(await TaosModel.isSupported()).to.equal(BACKEND === 'webgpu');
    expect([TaosModel.modelCacheSize, TaosModel.minimumRenderScale]).to.eql([5, 0.5]);
    const { maxBytes } = TaosModel.limits;
    try {
      TaosModel.mapURLs((url) => (url.endsWith('alias.glb') ? TOWER : url));
      expectNear(xyz((await settled('src="alias.glb"')).getDimensions()), [1, 3, 1]);
      TaosModel.limits.maxBytes = 100;
      expect((await rejection(settled('src="alias.glb"'))).code).to.equal('limit-exceeded');
    } finally {
      TaosModel.mapURLs(null);
      TaosModel.limits = { maxBytes };
    }
    expect(TaosModel.limits.maxNodes).to.be.above(1000);
  });

  it('warns once of a bad value, and keeps the default', async () => {
    const bad = {
      exposure: 'bright',
      'camera-orbit': 'left',
      'tone-mapping': 'vivid',
      section: '0 0 0 1',
      debug: 'all',
      'sdf-slice': 'w 2',
      'sdf-resolution': '1e6',
      a11y: '{',
      'variant-name': 'Green',
      'animation-name': 'Jump',
      camera: 'Rear',
    };
    const markup = Object.entries(bad).map(([name, value]) => `${name}="${value}"`);
    const element = await settled(`src="${RICH}" ${markup.join(' ')}`);
    element.setAttribute('exposure', 'bright');
    await element.whenSettled();
    const messages = logged(element, 'warning').map(({ message }) => message);
    expect(messages).to.have.length(markup.length);
    for (const text of markup) expect(messages.join()).to.include(`<taos-model> ignores ${text}`);
    expect([element.exposure, element.toneMapping, element.sdfResolution]).to.eql([1, 'auto', 64]);
    expect((await Picture.of(element)).distanceTo(await Picture.of(viewer()))).to.be.below(1);
  });

  it('takes properties as frameworks set them', async () => {
    const element = viewer('auto-rotate="false" autoplay=""');
    expect([element.autoRotate, element.autoplay, 'requestInit' in element]).to.eql([
      false,
      true,
      true,
    ]);
    Object.assign(element, {
      src: undefined,
      exposure: '2',
      cameraControls: 'true',
      autoplay: null,
      scale: 2,
      cameraOrbit: undefined,
      a11y: { left: 'Links' },
    });
    await element.whenSettled();
    expect([element.src, element.exposure, element.cameraControls, element.autoplay]).to.eql([
      null,
      2,
      true,
      false,
    ]);
    expect(element.cameraOrbit).to.equal('0deg 75deg 105%');
    expect(logged(element, 'warning')).to.eql([]);
  });

  it('describes itself to search engines while it is in the page', async () => {
    const element = await settled(`src="${CUBE}" alt="A </script> cube" generate-schema`);
    const script = document.head.querySelector('[type="application/ld+json"]');
    expect(JSON.parse(script.textContent)).to.include({ '@type': '3DModel', name: element.alt });
    element.remove();
    expect(script.isConnected).to.equal(false);
  });
}
