// Puts the same markup under <taos-model> and the real <model-viewer>, and compares the two.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { ROOT } from '../../scripts/paths.mjs';
import { blocks } from '../elements/viewer/fixtures.js';
import { assertNear, MODEL_ROUTES, useSharedPage } from '../elements/viewer/shared-page.js';
import { needsTestData, useSite } from '../support/site.js';

const CORPUS = '/test-data/corpus';
const DUCK = `${CORPUS}/khronos/Duck-Binary/Duck.glb`;
const FOX = `${CORPUS}/khronos/Fox-Binary/Fox.glb`;
const ROBOT = `${CORPUS}/wild/fbx2gltf-RobotExpressive/RobotExpressive.glb`;
const CAR = `${CORPUS}/wild/o3dv-car/car.glb`;

/** The model, the width and height, the attributes, and properties to set after loading. */
const PAGES = [
  ['/cube.gltf', 120, 120, ''],
  ['/cube.gltf', 200, 70, 'camera-controls camera-orbit="30deg 60deg auto"'],
  ['/cube.gltf', 60, 180, 'camera-orbit="-1rad 2rad 90%"'],
  ['/cube.gltf', 120, 120, 'camera-orbit="45deg 55deg 300cm" camera-target="0.2m auto -100mm"'],
  ['/cube.gltf', 120, 100, 'field-of-view="18deg"'],
  [
    '/cube.gltf',
    90,
    140,
    'field-of-view="50deg" max-field-of-view="60deg" camera-orbit="20deg 80deg 130%" max-camera-orbit="auto auto 200%"',
  ],
  [
    '/cube.gltf',
    120,
    120,
    'camera-orbit="calc(30deg + 0.5rad * 2) calc(90deg - 1rad / 2) calc(50% + 1m)"',
  ],
  [
    '/tower.gltf',
    120,
    120,
    'camera-orbit="80deg 20deg auto" min-camera-orbit="-Infinity 45deg auto" max-camera-orbit="30deg auto auto"',
  ],
  ['/tower.gltf', 200, 100, 'orientation="30deg 0.4 -50deg"'],
  ['/tower.gltf', 100, 120, 'scale="2 0.5 1" min-field-of-view="40deg" max-field-of-view="50deg"'],
  ['/tower.gltf', 120, 120, '', { cameraOrbit: '100deg 100deg 80%', fieldOfView: '25deg' }],
  ['/bench.gltf', 100, 160, 'camera-orbit="25deg 70deg auto"'],
  ['/bench.gltf', 220, 80, 'min-camera-orbit="auto auto 12m" max-camera-orbit="auto auto 20m"'],
  ['/bench.gltf', 140, 120, '', { cameraTarget: '1m 0m 0m' }],
  ['/screw.gltf', 120, 120, 'camera-orbit="30deg auto auto"'],
  ['/site.gltf', 160, 100, 'loading="eager"'],
  ['/variants.gltf', 120, 120, 'variant-name="Blue" camera-orbit="10deg 70deg auto"'],
  ['/variants.gltf', 120, 120, 'autoplay animation-name="Grow"', { currentTime: 0.5 }],
  ['/variants.gltf', 120, 120, 'animation-name="Rise"', { currentTime: 0.3 }],
  ['/shadowed.gltf', 120, 120, 'camera-orbit="30deg 100deg auto"'],
  [DUCK, 140, 120, 'camera-controls'],
  [DUCK, 90, 160, 'camera-orbit="140deg 50deg 70%" orientation="0 0 90deg"'],
  [FOX, 200, 120, 'camera-orbit="80deg 80deg auto" animation-name="Run"', { currentTime: 0.4 }],
  [ROBOT, 160, 160, ''],
  [CAR, 200, 110, 'camera-orbit="-50deg 65deg 95%"'],
];

/** A cube on a wide, see-through sheet, which both take for a baked shadow. */
function shadowedCube() {
  const gltf = JSON.parse(
    blocks([{}, { mesh: 1, translation: [0, -0.5, 0], scale: [3, 1e-3, 3] }]),
  );
  gltf.materials[1] = {
    alphaMode: 'BLEND',
    pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 0.2] },
  };
  gltf.meshes.push({ primitives: [{ ...gltf.meshes[0].primitives[0], material: 1 }] });
  return JSON.stringify(gltf);
}

/** model-viewer cannot switch the variants of a mesh that two scenes use. */
function oneSceneWithVariants() {
  const gltf = JSON.parse(MODEL_ROUTES['/rich.gltf']);
  gltf.scenes.pop();
  gltf.nodes.pop();
  return JSON.stringify(gltf);
}

function paintedCube(material) {
  return blocks([{}], { materials: [{ pbrMetallicRoughness: material }] });
}

/** Runs in the page: shows one element, and reports what it did and drew. */
async function observe(tag, [src, width, height, attributes, later = {}]) {
  const frames = async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  };
  (await customElements.whenDefined(tag)).minimumRenderScale = 1;
  const holder = document.createElement('div');
  holder.innerHTML = `<${tag} src="${src}" ${attributes} interaction-prompt="none" style="width:${width}px; height:${height}px">
    <div slot="hotspot-a" data-position="0 0 0" style="width:4px; height:4px"></div></${tag}>`;
  const element = holder.firstChild;
  if (!attributes.includes('quality')) element.setAttribute('quality', 'fast');
  const events = [];
  for (const type of [
    'progress',
    'environment-change',
    'camera-change',
    'play',
    'before-render',
    'variant-applied',
    'load',
    'poster-dismissed',
    'model-visibility',
    'error',
  ]) {
    element.addEventListener(type, () => events.push(type));
  }
  document.body.replaceChildren(element);
  await new Promise((resolve, reject) => {
    for (const type of ['model-visibility', 'error']) element.addEventListener(type, resolve);
    addEventListener('unhandledrejection', ({ reason }) => reject(reason));
  });
  const order = [...events];
  if (!element.loaded) return { order };

  const xyz = ({ x, y, z }) => [x, y, z];
  const size = xyz(element.getDimensions());
  const center = xyz(element.getBoundingBoxCenter());
  const corner = center.map((value, axis) => `${value + 0.3 * size[axis]}m`).join(' ');
  element.updateHotspot({ name: 'hotspot-a', position: corner });
  element.pause();
  Object.assign(element, later);
  element.jumpCameraToGoal();
  await frames(4);
  // Taos frames as if these had been in the markup. model-viewer does so only when it is asked.
  if (tag === 'model-viewer' && (later.cameraTarget || later.fieldOfView)) {
    await element.updateFraming();
    element.jumpCameraToGoal();
    await frames(4);
  }
  await element.whenSettled?.();

  const bitmap = await createImageBitmap(await element.toBlob());
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  const { theta, phi, radius } = element.getCameraOrbit();
  const spot = element.firstElementChild.getBoundingClientRect();
  return {
    order,
    angles: [theta, phi],
    radius,
    target: xyz(element.getCameraTarget()),
    fieldsOfView: [
      element.getFieldOfView(),
      element.getMinimumFieldOfView(),
      element.getMaximumFieldOfView(),
    ],
    idealAspect: element.getIdealAspect(),
    size: xyz(element.getDimensions()),
    center: xyz(element.getBoundingBoxCenter()),
    bakedShadow: element.hasBakedShadow(),
    hotspot: [spot.x, spot.y, ...xyz(element.queryHotspot('hotspot-a').canvasPosition).slice(0, 2)],
    pixels: [...context.getImageData(0, 0, width, height).data],
  };
}

/** Intersection over union, with each edge pixel counted by how much of it is covered. */
function overlap(first, second) {
  let both = 0;
  let either = 0;
  for (let alpha = 3; alpha < first.length; alpha += 4) {
    both += Math.min(first[alpha], second[alpha]);
    either += Math.max(first[alpha], second[alpha]);
  }
  return both / either;
}

/** The mean of red, green and blue over the opaque pixels, from 0 to 255. */
function brightness(pixels) {
  let sum = 0;
  let count = 0;
  for (let i = 0; i < pixels.length; i += 4) {
    if (pixels[i + 3] < 255) continue;
    sum += pixels[i] + pixels[i + 1] + pixels[i + 2];
    count += 3;
  }
  return sum / count;
}

/** `progress` and `camera-change` come many times, so the first and last of each are compared. */
function milestones(order) {
  const lasts = order.filter((type, index) => order.lastIndexOf(type) === index);
  return [...new Set(order), 'and last', ...lasts];
}

describe('beside model-viewer', () => {
  const site = useSite({
    folders: { '/model-viewer/': join(ROOT, 'node_modules/@google/model-viewer/dist') },
    routes: {
      ...MODEL_ROUTES,
      // An eager model that beats the first layout has model-viewer move its camera again later.
      '/site.gltf': async (_, response) => {
        await shared.page.evaluate(async () => {
          for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        });
        response.end(MODEL_ROUTES['/site.gltf']);
      },
      '/shadowed.gltf': shadowedCube(),
      '/variants.gltf': oneSceneWithVariants(),
      '/matte.gltf': paintedCube({ baseColorFactor: [0.4, 0.4, 0.4, 1], metallicFactor: 0 }),
      '/metal.gltf': paintedCube({ baseColorFactor: [0.5, 0.5, 0.5, 1], roughnessFactor: 0.5 }),
    },
  });
  const shared = useSharedPage(
    site,
    '<script type="module" src="/model-viewer/model-viewer.min.js"></script>',
  );

  async function both(description) {
    const theirs = await shared.page.evaluate(observe, 'model-viewer', description);
    return [await shared.page.evaluate(observe, 'taos-model', description), theirs];
  }

  const optionsFor = (src) => (src.startsWith(CORPUS) ? needsTestData : {});

  for (const description of PAGES) {
    const [src, width, height, attributes] = description;
    it(
      `frames ${src.split('/').pop()} at ${width} x ${height} ${attributes}`,
      optionsFor(src),
      async (test) => {
        const [ours, theirs] = await both(description);
        const shares = (name) =>
          [ours[name]].flat().map((value, i) => value / [theirs[name]].flat()[i]);
        for (const name of ['radius', 'fieldsOfView', 'idealAspect', 'size']) {
          for (const share of shares(name)) assertNear(share, 1, 0.02, name);
        }
        assertNear(ours.angles, theirs.angles, 0.002, 'angles');
        for (const name of ['target', 'center']) {
          assertNear(ours[name], theirs[name], 0.02 * Math.min(...theirs.size), name);
        }
        assertNear(ours.hotspot, theirs.hotspot, 0.02 * Math.min(width, height), 'hotspot');
        assert.equal(ours.bakedShadow, theirs.bakedShadow);
        assert.deepEqual(milestones(ours.order), milestones(theirs.order));
        const share = overlap(ours.pixels, theirs.pixels);
        test.diagnostic(`outlines overlap by ${share.toFixed(3)}`);
        assert.ok(share >= 0.95, `outlines overlap by ${share}`);
      },
    );
  }

  const LIT = [
    ['/matte.gltf', '35deg 60deg'],
    ['/matte.gltf', '215deg 120deg'],
    ['/metal.gltf', '35deg 60deg'],
    [DUCK, '0deg 75deg'],
    [CAR, '-50deg 65deg'],
    [`${CORPUS}/khronos/DamagedHelmet/DamagedHelmet.glb`, '0deg 75deg'],
  ];
  for (const [src, angles] of LIT) {
    it(
      `lights ${src.split('/').pop()} from ${angles} as brightly`,
      optionsFor(src),
      async (test) => {
        const [ours, theirs] = (await both([src, 96, 96, `camera-orbit="${angles} auto"`])).map(
          ({ pixels }) => brightness(pixels),
        );
        test.diagnostic(`brightness ${ours.toFixed(1)}, model-viewer's ${theirs.toFixed(1)}`);
        assertNear(ours / theirs, 1, 0.1, 'the ratio of brightness');
      },
    );
  }

  it('ends a failed load with an error and full progress', async () => {
    const [ours, theirs] = await both(['/missing.glb', 64, 64, '']);
    assert.deepEqual(milestones(ours.order).slice(-2), milestones(theirs.order).slice(-2));
  });

  it('has each attribute, member, slot and CSS property, or says why not', async () => {
    const { lacking, otherDefaults } = await shared.page.evaluate(async () => {
      const classes = await Promise.all(
        ['model-viewer', 'taos-model'].map((tag) => customElements.whenDefined(tag)),
      );
      const [Theirs, Ours] = classes;
      const [theirs, ours] = classes.map((Class) => new Class());
      // Lit's own class is the one that defines `addController`.
      const namesOf = (object, isLit) =>
        isLit(object)
          ? []
          : [
              ...Object.getOwnPropertyNames(object),
              ...namesOf(Object.getPrototypeOf(object), isLit),
            ];
      const members = namesOf(Theirs.prototype, (object) => Object.hasOwn(object, 'addController'));
      const statics = namesOf(Theirs, (Class) => Object.hasOwn(Class.prototype, 'addController'));

      Object.assign(ours, {
        src: '/cube.gltf',
        cameraControls: true,
        ar: true,
        innerHTML: '<b slot="hotspot" data-position="0 0 0"></b>',
      });
      const defaults = new Ours();
      await ours.whenSettled();
      const slotsOf = ({ shadowRoot }) =>
        [...shadowRoot.querySelectorAll('slot')].map(({ name }) => name);
      const variablesOf = ({ shadowRoot }) =>
        [
          ...shadowRoot.adoptedStyleSheets.flatMap((sheet) =>
            [...sheet.cssRules].map((rule) => rule.cssText),
          ),
          shadowRoot.innerHTML,
        ]
          .join()
          .match(/(?<=var\()--[\w-]+/g);
      const without = (list, others) => list.filter((name) => !others.includes(name));
      return {
        lacking: [
          ...without(Theirs.observedAttributes, Ours.observedAttributes),
          ...members.filter((name) => !(name in ours)),
          ...statics.filter((name) => !(name in Ours) && !name.startsWith('_')),
          ...without(slotsOf(theirs), slotsOf(ours)),
          ...without(variablesOf(theirs), variablesOf(ours)),
        ],
        otherDefaults: [...Theirs.elementProperties.keys()].filter(
          (name) => name in ours && defaults[name] != theirs[name],
        ),
      };
    });
    const page = await readFile(join(ROOT, 'docs/moving-from-model-viewer.md'), 'utf8');
    const explained = page.slice(page.indexOf('## Left out'));
    assert.deepEqual(
      lacking.filter((name) => !new RegExp(`\`${name}(\\(\\))?\``).test(explained)),
      [],
    );
    assert.deepEqual(otherDefaults, []);
  });
});
