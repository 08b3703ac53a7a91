import { expect } from 'chai';
import { failOnGpuErrors } from '../../support/backend.js';
import { Picture, linearToByte } from '../../support/picture.js';
import {
  BLUE,
  CLEAR,
  GREEN,
  RED,
  WHITE,
  expectClose,
  expectColors,
  mount,
  panels,
  pixelOf,
  settled,
  stripes,
  unmountAll,
  until,
} from './fixtures.js';

const withPanels = (children, edit) => settled(children, `src="${panels(edit)}"`);

/** Makes both panels white, with one image of a red and a blue half. */
function striped(gltf) {
  gltf.images = [{ name: 'Stripes', uri: stripes('red', 'blue') }];
  gltf.samplers = [{ magFilter: 9728, minFilter: 9985, wrapT: 33071 }];
  gltf.textures = [{ name: 'Flag', source: 0, sampler: 0 }];
  for (const material of gltf.materials) {
    material.pbrMetallicRoughness = { baseColorTexture: { index: 0 } };
  }
}

/** Binds Right to a joint, which the clip lifts by 0.6 m. */
function skinned(gltf, add) {
  Object.assign(gltf.meshes[1].primitives[0], {
    attributes: {
      ...gltf.meshes[1].primitives[0].attributes,
      JOINTS_0: add('VEC4', Array(16).fill(0), Uint16Array),
      WEIGHTS_0: add('VEC4', Array(4).fill([1, 0, 0, 0]).flat()),
    },
  });
  gltf.nodes.push({ name: 'Joint', translation: [0.5, 0, 0] });
  gltf.nodes[0].children.push(3);
  gltf.nodes[2].skin = 0;
  gltf.skins = [{ joints: [3] }];
  const [{ samplers, channels }] = gltf.animations;
  samplers.push({ input: samplers[0].input, output: add('VEC3', [0.5, 0, 0, 0.5, 0.6, 0]) });
  channels.push({ sampler: 2, target: { node: 3, path: 'translation' } });
}

/** A recording of a canvas that begins red and ends blue. */
async function recordVideo() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: 'video/webm' });
  const recorded = new Promise((resolve) => (recorder.ondataavailable = resolve));
  const paint = async (color) => {
    context.fillStyle = color;
    context.fillRect(0, 0, 32, 32);
    await new Promise((resolve) => setTimeout(resolve, 50));
  };
  let started = false;
  recorder.onstart = () => (started = true);
  recorder.start();
  while (!started) await paint('red');
  for (let frame = 0; frame < 25; frame++) await paint(frame < 5 ? 'red' : 'blue');
  recorder.stop();
  return URL.createObjectURL((await recorded).data);
}

const baseSlot = (viewer, index = 0) =>
  viewer.model.materials[index].pbrMetallicRoughness.baseColorTexture;

describe('scripting a model', () => {
  failOnGpuErrors();
  afterEach(unmountAll);

  describe('textures', () => {
    // First, so that the code behind it has not been fetched yet.
    it('shows a canvas that was made before the model loaded, and follows update()', async () => {
      const viewer = mount('', `src="${panels(striped)}"`);
      const texture = viewer.createCanvasTexture();
      const { source } = texture;
      const paint = (fillStyle) => {
        Object.assign(source.element.getContext('2d'), { fillStyle }).fillRect(0, 0, 300, 150);
        source.update();
      };
      paint('lime');
      viewer.addEventListener('load', () => baseSlot(viewer).setTexture(texture));
      await expectColors(viewer, [-0.5, 0, GREEN], [0.35, 0, RED]);
      paint('white');
      await expectColors(viewer, [-0.5, 0, WHITE]);
      expect(baseSlot(viewer).texture).to.equal(texture);
    });

    it("describes the file's texture, whose sampler reaches every slot that has it", async () => {
      const viewer = await withPanels('', striped);
      const { name, source, sampler } = baseSlot(viewer).texture;
      expect([name, source.name, source.type]).to.eql(['Flag', 'Stripes', 'embedded']);
      const { magFilter, minFilter, wrapS, wrapT } = sampler;
      expect([magFilter, minFilter, wrapS, wrapT]).to.eql([9728, 9985, 10497, 33071]);
      sampler.setOffset({ u: 0.5, v: 0 });
      await expectColors(viewer, [-0.65, 0, BLUE], [-0.35, 0, RED], [0.65, 0, RED]);
      sampler.setWrapS(33071);
      await expectColors(viewer, [-0.35, 0, BLUE]);
      sampler.setOffset(null);
      sampler.setScale({ u: 0.25, v: 1 });
      await expectColors(viewer, [-0.35, 0, RED]);
      expect(`${sampler.scale}, ${sampler.offset}`).to.equal('0.25 1, 0 0');

      const thumbnail = await (await fetch(await source.createThumbnail(8, 4))).blob();
      const picture = await Picture.fromBlob(thumbnail);
      expect([picture.width, picture.height, picture.pixel(0, 0)]).to.eql([8, 4, RED]);
    });

    it('swaps, empties and restores a slot', async () => {
      const viewer = await withPanels('', striped);
      const original = baseSlot(viewer).texture;
      baseSlot(viewer).setTexture(await viewer.createTexture(stripes('lime')));
      baseSlot(viewer, 1).setTexture(null);
      await expectColors(viewer, [-0.65, 0, GREEN], [0.35, 0, WHITE]);
      expect(baseSlot(viewer, 1).texture).to.equal(null);
      baseSlot(viewer).setTexture(original);
      await expectColors(viewer, [-0.65, 0, RED], [-0.35, 0, BLUE]);
      const error = await viewer.createTexture('/missing.png').catch((reason) => reason);
      expect(error.message).to.include('missing.png').and.include('404');
    });

    it('shares an image only among those who ask for it in the same way', async () => {
      const viewer = await withPanels();
      const statics = viewer.constructor;
      const { limits } = statics;
      const { maxBytes } = limits;
      const url = URL.createObjectURL(await (await fetch(stripes('red'))).blob());
      const { baseColorTexture } = viewer.model.materials[1].pbrMetallicRoughness;
      const outcome = () =>
        viewer.createTexture(url).then(
          () => 'loaded',
          (error) => error.code ?? error,
        );
      // In use, so that the image stays among the shared ones.
      baseColorTexture.setTexture(await viewer.createTexture(url));
      const outcomes = [];
      try {
        statics.mapURLs(() => '/no-such-image.png');
        outcomes.push(await outcome());
        statics.mapURLs(null);
        limits.maxBytes = 10;
        outcomes.push(await outcome());
      } finally {
        statics.mapURLs(null);
        limits.maxBytes = maxBytes;
      }
      viewer.requestInit = { signal: AbortSignal.abort('stopped') };
      outcomes.push(await outcome());
      viewer.requestInit = null;
      URL.revokeObjectURL(url);
      outcomes.push(await outcome());
      expect(outcomes).to.eql(['network', 'limit-exceeded', 'stopped', 'loaded']);
    });

    it('plays a video', async () => {
      const url = await recordVideo();
      const viewer = await withPanels('', striped);
      const texture = viewer.createVideoTexture(url);
      baseSlot(viewer).setTexture(texture);
      const video = texture.source.element;
      await until(() => video.currentTime > 0);
      video.pause();
      for (const [time, channel] of [
        [0, 0],
        [video.duration < Infinity ? video.duration - 0.1 : 1000, 2],
      ]) {
        video.currentTime = time;
        while ((await Picture.of(viewer)).at(0.2, 0.5)[channel] < 200);
      }
      expect(viewer.warnings).to.eql([]);
    });
  });

  describe('materials', () => {
    it('is there when load fires, and changes only its own element', async () => {
      const src = `src="${panels()}"`;
      const [viewer, other] = [mount('', src), mount('', src)];
      expect(viewer.model).to.equal(undefined);
      viewer.addEventListener('load', () => {
        viewer.model.getMaterialByName('Red').pbrMetallicRoughness.setBaseColorFactor('blue');
        viewer.model.materials[1].pbrMetallicRoughness.setBaseColorFactor([0.5, 0.5, 0.5, 1]);
      });
      const grey = linearToByte(0.5);
      await expectColors(viewer, [-0.5, 0, BLUE], [0.5, 0, [grey, grey, grey, 255]]);
      await expectColors(other, [-0.5, 0, RED]);
      expect(viewer.model.getMaterialByName('Plaid')).to.equal(null);
    });

    it('applies alpha modes and sidedness', async () => {
      const viewer = await withPanels();
      const [red, green] = viewer.model.materials;
      red.pbrMetallicRoughness.setBaseColorFactor([1, 0, 0, 0.4]);
      await expectColors(viewer, [-0.5, 0, RED]);
      red.setAlphaMode('BLEND');
      expect((await Picture.of(viewer)).at(0.25, 0.5)[3]).to.be.closeTo(102, 3);
      red.setAlphaMode('MASK');
      viewer.model.getNodeByName('Right').rotation = '0 180 0';
      await expectColors(viewer, [-0.5, 0, CLEAR], [0.5, 0, CLEAR]);
      red.setAlphaCutoff('0.3');
      green.setDoubleSided(true);
      await expectColors(viewer, [-0.5, 0, RED], [0.5, 0, GREEN]);
    });

    it('ignores a bad argument, with a warning', async () => {
      const viewer = await withPanels();
      const [red] = viewer.model.materials;
      red.pbrMetallicRoughness.setBaseColorFactor('reddish');
      red.pbrMetallicRoughness.setRoughnessFactor(undefined);
      red.setAlphaMode('CLEAR');
      red.normalTexture.setTexture('bumps.png');
      viewer.model.nodes[1].position = [NaN, 0, 0];
      await expectColors(viewer, [-0.5, 0, RED]);
      expect(viewer.warnings).to.have.length(5);
    });

    it('warns of an argument that has no JSON or no text', async () => {
      const viewer = await withPanels();
      const [red] = viewer.model.materials;
      const circular = {};
      circular.self = circular;
      for (const value of [circular, { size: 1n }, { toJSON() {} }, Object.create(null)]) {
        viewer.model.nodes[1].position = value;
        red.normalTexture.setTexture(value);
      }
      await expectColors(viewer, [-0.5, 0, RED]);
      expect(viewer.warnings.map((message) => message.split('. ')[0])).to.include.members([
        'node.position ignores [object Object]',
        'node.position ignores {"size":"1n"}',
        'node.position ignores {}',
        'setTexture() ignores {}',
      ]);
    });

    it('refuses to give a variant the name of another', async () => {
      const viewer = await withPanels();
      viewer.model.createVariant('dusk');
      viewer.model.updateVariantName('dusk', 'dusk');
      viewer.model.updateVariantName('dusk', 'night');
      await viewer.whenSettled();
      expect(viewer.availableVariants).to.eql(['night', 'dusk']);
      expect(viewer.warnings).to.eql(['updateVariantName() ignores night. Expected a new name.']);
    });

    it('creates, renames and deletes variants', async () => {
      const viewer = await withPanels();
      const { model } = viewer;
      const [red, , blue] = model.materials;
      expect([red.isActive, blue.isActive]).to.eql([true, false]);
      expect([red.hasVariant('night'), blue.hasVariant('night')]).to.eql([false, true]);
      const snow = model.createMaterialInstanceForVariant(0, 'Snow', 'winter');
      snow.pbrMetallicRoughness.setBaseColorFactor('white');
      await expectColors(viewer, [-0.5, 0, WHITE], [0.5, 0, GREEN]);
      expect(model.createMaterialInstanceForVariant(0, 'Ice', 'winter')).to.equal(null);

      model.createVariant('dusk');
      model.setMaterialToVariant(2, 'dusk');
      model.deleteVariant('night');
      model.updateVariantName('winter', 'frost');
      expect(viewer.availableVariants).to.eql(['frost', 'dusk']);
      await expectColors(viewer, [-0.5, 0, WHITE]);
      viewer.variantName = 'dusk';
      await expectColors(viewer, [-0.5, 0, BLUE]);
    });
  });

  describe('nodes', () => {
    it("lists the file's tree, without the child elements on it", async () => {
      const viewer = await withPanels(
        '<taos-node name="Rig"><taos-primitive size="9" hidden></taos-primitive></taos-node>',
        (gltf) => {
          gltf.nodes.push({ name: 'Unused' });
          gltf.extensionsUsed.push('KHR_xmp_json_ld');
          gltf.extensions.KHR_xmp_json_ld = { packets: [{ 'dc:title': 'Panels' }] };
          gltf.asset.extensions = { KHR_xmp_json_ld: { packet: 0 } };
        },
      );
      const { nodes, metadata } = viewer.model;
      const [rig, left, right] = nodes;
      expect(nodes.map(({ name }) => name)).to.eql(['Rig', 'Left', 'Right']);
      expect(rig.children).to.have.ordered.members([left, right]);
      expect([rig.parent, left.parent]).to.have.ordered.members([null, rig]);
      expectClose([...rig.bounds.min, ...rig.bounds.max], [-0.8, -0.3, 0, 0.8, 0.3, 0]);
      expect(viewer.model.getNodeByName('Unused')).to.equal(null);
      expect(metadata).to.eql({ 'dc:title': 'Panels' });
    });

    it('hides, moves, morphs and outlines', async () => {
      const viewer = await withPanels();
      const [rig, left, right] = viewer.model.nodes;
      left.setMorphWeight('rise', 1);
      Object.assign(right, { position: { x: 0.5, y: -0.5, z: 0 }, scale: 0.5 });
      await expectColors(viewer, [-0.5, 0.6, RED], [0.5, -0.5, GREEN], [0.5, -0.25, CLEAR]);
      expectClose(left.bounds.max, [-0.2, 0.9, 0]);
      expect([left.morphNames, left.morphWeights]).to.eql([['rise'], [1]]);
      left.morphWeights = [0];
      right.visible = false;
      rig.rotation = [0, 0, 1, 0];
      await expectColors(viewer, [0.5, 0, RED], [-0.5, 0.5, CLEAR]);
      const { coverage } = await Picture.of(viewer);
      left.outlined = true;
      expect((await Picture.of(viewer)).coverage).to.be.above(coverage + 0.005);
    });
  });

  describe('picking', () => {
    it('finds the place, the material and the node under a point', async () => {
      const viewer = await withPanels();
      const point = pixelOf(0.65, 0.15);
      const { position, normal, uv } = viewer.positionAndNormalFromPoint(...point);
      expectClose(position, [0.65, 0.15, 0], 1e-3);
      expect(String(normal)).to.equal('0m 0m 1m');
      expectClose([uv.u, uv.v], [0.75, 0.25], 1e-3);
      expect(viewer.materialFromPoint(...point)).to.equal(viewer.model.materials[1]);
      expect(viewer.nodeFromPoint(...point)).to.equal(viewer.model.nodes[2]);
      expect(viewer.surfaceFromPoint(...pixelOf(0.65, -0.15))).to.equal(
        '1 0 0 1 2 0.250 0.500 0.250',
      );

      viewer.model.nodes[2].visible = false;
      for (const method of ['positionAndNormal', 'material', 'node', 'surface']) {
        expect(viewer[`${method}FromPoint`](...point), method).to.equal(null);
      }
    });

    it('honours the section plane and an orthographic view', async () => {
      const viewer = await settled('<taos-primitive unlit></taos-primitive>', 'section="0 0 1 .2"');
      expectClose(viewer.positionAndNormalFromPoint(50, 50).position, [0, 0, 0.2], 1e-3);
      expect(viewer.nodeFromPoint(50, 50)).to.equal(null);
      Object.assign(viewer, { section: '1 0 0 0', projection: 'orthographic' });
      await viewer.whenSettled();
      expect(viewer.positionAndNormalFromPoint(60, 50)).to.equal(null);
      expectClose(viewer.positionAndNormalFromPoint(40, 40).position, [-0.2, 0.2, 0.5], 1e-3);
    });

    it('sees through CSS transforms, borders and padding', async () => {
      const viewer = await withPanels('<b slot="hotspot" data-position=".6 .2 0"></b>');
      viewer.style.cssText += `left: 150px; top: 120px; padding: 7px 11px; border: 3px solid;
        transform: perspective(400px) rotateY(25deg) rotate(70deg) scale(1.7)`;
      await viewer.whenSettled();
      viewer.firstElementChild.style.cssText = 'display: block; width: 0; height: 0';
      const { x, y } = viewer.firstElementChild.getBoundingClientRect();
      expectClose(viewer.positionAndNormalFromPoint(x, y).position, [0.6, 0.2, 0], 0.01);
    });
  });

  describe('hotspots', () => {
    const spot = (name, data) =>
      `<div slot="hotspot-${name}" id="${name}" ${data} data-normal="0 0 1"
         data-visibility-attribute="seen" style="width: 10px; height: 10px; transition: none"></div>`;

    function expectAt(element, x, y) {
      const box = element.getBoundingClientRect();
      expectClose([box.x + box.width / 2, box.y + box.height / 2], pixelOf(x, y), 0.3);
    }

    it('follows its attributes and updateHotspot(), and answers queryHotspot()', async () => {
      const viewer = await withPanels(spot('a', 'data-position="50cm 0.2m 0m"'));
      const element = viewer.firstElementChild;
      expectAt(element, 0.5, 0.2);
      const { position, normal, canvasPosition, facingCamera } = viewer.queryHotspot('hotspot-a');
      expect([`${position}`, `${normal}`, facingCamera]).to.eql(['0.5m 0.2m 0m', '0m 0m 1m', true]);
      expectClose(canvasPosition, [75, 40], 0.01);

      viewer.updateHotspot({ name: 'hotspot-a', position: '0 -.5 0' });
      viewer.insertAdjacentHTML('beforeend', spot('b', 'data-position="up"'));
      await viewer.whenSettled();
      expectAt(element, 0, -0.5);
      expectAt(viewer.lastElementChild, 0, 0);
      expect(viewer.warnings.join()).to.include('data-position="up"');
      element.dataset.position = '-.5 .5 0';
      await viewer.whenSettled();
      expectAt(element, -0.5, 0.5);
      element.slot = 'hotspot-c';
      expect(viewer.queryHotspot('hotspot-a')).to.equal(null);
      expectClose(viewer.queryHotspot('hotspot-c').position, [-0.5, 0.5, 0]);
    });

    it('starts when the first one is added later', async () => {
      const viewer = await withPanels();
      viewer.innerHTML = spot('late', '');
      viewer.updateHotspot({ name: 'hotspot-late', position: '.5 .5 0' });
      await viewer.whenSettled();
      expectAt(viewer.firstElementChild, 0.5, 0.5);
    });

    it('dims when it faces away or is behind geometry, and says so', async () => {
      const viewer = await withPanels(
        spot('on', 'data-position=".5 0 0"') +
          spot('away', 'data-normal="0 0 -1"') +
          spot('behind', 'data-position="-.5 0 -.5"'),
      );
      viewer.style.setProperty('--min-hotspot-opacity', '0.1');
      const states = () =>
        [...viewer.children].map(
          (one) => `${'seen' in one.dataset} ${getComputedStyle(one).opacity}`,
        );
      expect(states()).to.eql(['true 1', 'false 0.1', 'false 0.1']);

      const events = [];
      viewer.lastElementChild.addEventListener('hotspot-visibility', ({ detail }) =>
        events.push(detail.visible),
      );
      viewer.model.getNodeByName('Left').visible = false;
      await viewer.whenSettled();
      await until(() => events.length > 0);
      expect(states()[2]).to.equal('true 1');
      expect(events).to.eql([true]);
    });

    it('stacks by depth, and is gone behind the camera', async () => {
      const viewer = await withPanels(
        spot('near', 'data-position="0 0 1"') +
          spot('far', 'data-position="0 0 -1"') +
          spot('past', 'data-position="0 0 11"'),
      );
      expect(document.elementFromPoint(50, 50).id).to.equal('near');
      expect(viewer.lastElementChild.checkVisibility()).to.equal(false);
      viewer.lastElementChild.remove();
      viewer.cameraOrbit = '180deg 90deg 10m';
      viewer.jumpCameraToGoal();
      await viewer.whenSettled();
      expect(document.elementFromPoint(50, 50).id).to.equal('far');
    });

    it('rides a moving, morphing or skinned surface', async () => {
      const viewer = await withPanels('', skinned);
      viewer.innerHTML = [-0.4, 0.4]
        .map((x) => spot(x, `data-surface="${viewer.surfaceFromPoint(...pixelOf(x, 0.1))}"`))
        .join('');
      viewer.currentTime = 0.5;
      await viewer.whenSettled();
      expectAt(viewer.children[0], -0.4, -0.2);
      expectAt(viewer.children[1], 0.4, 0.4);
      viewer.model.getNodeByName('Left').morphWeights = [1];
      await viewer.whenSettled();
      expectAt(viewer.children[0], -0.4, 0.4);
      expectClose(viewer.queryHotspot('hotspot-0.4').normal, [0, 0, 1]);
    });

    it('tells the copies of a mesh, and assets, apart', async () => {
      const src = panels((gltf) => (gltf.nodes[1].mesh = 1));
      const viewer = await settled(
        `<taos-asset src="${src}" position="0 .65 0"></taos-asset>`,
        `src="${src}"`,
      );
      const points = [-0.5, 0.5].flatMap((x) => [0.1, 0.7].map((y) => [x, y]));
      for (const [i, point] of points.entries()) {
        const id = viewer.surfaceFromPoint(...pixelOf(...point));
        viewer.insertAdjacentHTML('beforeend', spot(i, `data-surface="${id}"`));
      }
      await viewer.whenSettled();
      points.forEach((point, i) => expectAt(viewer.children[i + 1], ...point));
    });
  });

  describe('beside model-viewer', () => {
    let ours, theirs;

    function membersOf(object) {
      const prototype = Object.getPrototypeOf(object);
      return prototype === Object.prototype
        ? []
        : [...Object.getOwnPropertyNames(prototype), ...membersOf(prototype)];
    }

    before(async () => {
      await import('@google/model-viewer/dist/model-viewer.js');
      const src = panels((gltf) => {
        striped(gltf);
        delete gltf.animations;
        gltf.nodes[0].rotation = [0, 0.258819, 0, 0.965926];
        gltf.materials[0].extensions = {
          KHR_materials_clearcoat: { clearcoatFactor: 0.5, clearcoatRoughnessFactor: 0.25 },
          KHR_materials_sheen: { sheenColorFactor: [0.5, 0.25, 0], sheenRoughnessFactor: 0.75 },
          KHR_materials_ior: { ior: 1.25 },
        };
        gltf.extensionsUsed.push(...Object.keys(gltf.materials[0].extensions));
      });
      ours = await settled('', `src="${src}"`);
      const markup = ours.outerHTML.replaceAll('taos-model', 'model-viewer');
      ours.parentElement.className = '';
      ours.insertAdjacentHTML(
        'afterend',
        markup.replace(
          'quality',
          'min-field-of-view="1deg" max-camera-orbit="auto auto 20m" quality',
        ),
      );
      theirs = ours.nextElementSibling;
      await new Promise((resolve) => theirs.addEventListener('load', resolve));
    });
    after(() => ours.parentElement.remove());

    it('has every member of its material API, with the same values', () => {
      const paths = [
        (model) => model,
        (model) => model.materials[0],
        (model) => model.materials[0].pbrMetallicRoughness,
        (model) => model.materials[0].pbrMetallicRoughness.baseColorTexture,
        (model) => model.materials[0].pbrMetallicRoughness.baseColorTexture.texture,
        (model) => model.materials[0].pbrMetallicRoughness.baseColorTexture.texture.sampler,
        (model) => model.materials[0].pbrMetallicRoughness.baseColorTexture.texture.source,
      ];
      // One is private, and the other belongs to Lottie textures.
      const leftOut = ['colorFromRgb', 'animation'];
      for (const path of paths) {
        const [mine, other] = [path(ours.model), path(theirs.model)];
        for (const name of membersOf(other).filter((member) => !leftOut.includes(member))) {
          if (other[name] !== undefined) expect(name in mine, name).to.equal(true);
          const values = [other[name]].flat();
          if (!values.every((value) => ['number', 'boolean'].includes(typeof value))) continue;
          expect([mine[name]].flat(), name).to.eql(values);
          const setter = `set${name[0].toUpperCase()}${name.slice(1)}`;
          if (!other[setter] || /Filter|wrap/.test(name)) continue;
          const value = values.length > 1 ? [0.125, 0.25, 0.5] : 0.375;
          for (const object of [mine, other]) object[setter](value);
          expect(mine[name], setter).to.eql(other[name]);
        }
      }
    });

    it('picks the same points and surface ids', () => {
      for (const point of [pixelOf(-0.4, 0.1), pixelOf(0.5, -0.2)]) {
        const [mine, other] = [ours, theirs].map((one) => one.positionAndNormalFromPoint(...point));
        for (const name of ['position', 'normal']) {
          expectClose(mine[name], [other[name].x, other[name].y, other[name].z], 2e-3, name);
        }
        const ids = [ours, theirs].map((one) =>
          one
            .surfaceFromPoint(...point)
            .split(' ')
            .map(Number),
        );
        expect(ids[0].slice(0, 5)).to.eql(ids[1].slice(0, 5));
      }
    });
  });
});
