import { resetMouse, sendMouse } from '@web/test-runner-commands';
import { expect } from 'chai';
import {
  GROUP_ATTRIBUTES,
  SHAPE_ATTRIBUTES,
} from '../../../src/elements/children/attribute-tables.js';
import { childElement } from '../../../src/elements/children/child-element.js';
import { STAGE } from '../../../src/elements/stage.js';
import { parseColor } from '../../../src/elements/values/color.js';
import { sphere } from '../../../src/geometry/index.js';
import { BACKEND, failOnGpuErrors } from '../../support/backend.js';
import { Picture, byteToLinear, linearToByte } from '../../support/picture.js';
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
} from '../content/fixtures.js';

const tile = (attributes, children = '') =>
  `<taos-primitive ${attributes} type="rectangle" size="0.4" unlit>${children}</taos-primitive>`;

function expectSize(viewer, size, tolerance) {
  expectClose(viewer.getDimensions(), size, tolerance);
}

function sceneNodesOf(viewer, property) {
  const nodes = [];
  viewer[STAGE].scene.traverse((node) => void (node[property] && nodes.push(node)));
  return nodes;
}

describe('child elements', () => {
  failOnGpuErrors();
  afterEach(unmountAll);

  describe('colours', () => {
    it('reads any CSS colour as linear RGBA', () => {
      const grey = byteToLinear(128);
      expectClose(parseColor(' GRAY '), [grey, grey, grey, 1], 1e-3);
      expectClose(parseColor('#f008'), [1, 0, 0, 136 / 255], 1e-2);
      expectClose(parseColor('hsl(120 100% 50% / 25%)'), [0, 1, 0, 0.25], 1e-2);
      expectClose(parseColor('oklch(1 0 0)'), [1, 1, 1, 1], 1e-3);
      expectClose(parseColor('color(srgb-linear 0.001 2 0)'), [0.001, 2, 0, 1]);
      expect(parseColor('transparent')[3]).to.equal(0);
      for (const bad of ['', 'reddish', '#12', 'inherit', 'red, blue']) {
        expect(parseColor(bad), bad).to.equal(undefined);
      }
    });

    it('resolves custom properties and currentcolor on the element', async () => {
      const viewer = await settled(
        tile('position="-.5 0 0" style="--brand: blue" color="var(--brand)"') +
          tile('position=".5 0 0" style="color: lime" color="currentColor"'),
      );
      await expectColors(viewer, [-0.5, 0, BLUE], [0.5, 0, GREEN]);
    });
  });

  describe('<taos-primitive>', () => {
    it('builds every type within a 1 m cube, and draws it', async () => {
      const types = SHAPE_ATTRIBUTES.type.kind;
      const at = (i) => [(i % 5) * 0.4 - 0.8, 0.8 - Math.floor(i / 5) * 0.4];
      const viewer = await settled(
        types
          .map((type, i) => tile(`type="${type}" size="1" position="${at(i)} 0"`))
          .join('')
          .replaceAll(' unlit', ' unlit scale="0.3" rotation="30 0 0" color="teal"'),
      );
      const picture = await (await Picture.of(viewer)).save('primitive-types');
      sceneNodesOf(viewer, 'shape').forEach(({ shape }, i) => {
        const { min, max } = shape.parts[0].mesh.bounds;
        expect(Math.max(...max, ...min.map(Math.abs)), types[i]).to.be.within(0.25, 0.50001);
        const [x, y] = pixelOf(...at(i)).map(Math.round);
        const cell = Array.from({ length: 400 }, (_, k) =>
          picture.pixel(x - 10 + (k % 20), y - 10 + Math.floor(k / 20)),
        );
        expect(cell.filter((pixel) => pixel[3] > 50).length, types[i]).to.be.above(8);
      });
      expect(sceneNodesOf(viewer, 'shape')).to.have.length(23);
      expect(viewer.warnings).to.eql([]);
    });

    it('gives each type the sizes that its attributes name', async () => {
      const cases = {
        'size="1 200cm 3000mm"': [1, 2, 3],
        'type=" CUBE " size="2"': [2, 2, 2],
        'type="sphere" radius="2"': [4, 4, 4],
        'type="plane" size="2, 3"': [2, 0, 3],
        'type="cone" radius="1" height="3"': [2, 3, 2],
        'type="cylinder" radius="1" radius-top="2" height="3"': [4, 3, 4],
        'type="capsule" radius="1" length="3"': [2, 5, 2],
        'type="torus" radius="2" tube=".5"': [5, 1, 5],
        'type="extrusion" points="0 0, 2 0, 1 3" depth="4"': [2, 3, 4],
        'type="sweep" points="0 0 0, 3 0 0" radius=".5"': [3, 1, 1],
        'type="revolution" points="1 0, 2 3"': [4, 3, 4],
        'type="circle" radius="2" ring=".1"': [4, 4, 0],
        'type="sector" radius="2" angle="180"': [4, 2, 0],
        'type="segment" radius="2" angle=".5turn"': [4, 2, 0],
        'type="ellipse" size="4 2"': [4, 2, 0],
        'type="annulus" radius=".1"': [0.2, 0.2, 0],
        'type="stadium" radius="1" length="3"': [2, 5, 0],
        'type="rhombus" size="2 3"': [2, 3, 0],
        'type="polygon" radius="1" sides="4"': [2, 2, 0],
        'type="triangle" points="0 0 2 0 0 3"': [2, 3, 0],
        'type="line" length="3"': [3, 0, 0],
        'type="polyline" points="0 0 1 2 3 0"': [3, 2, 0],
      };
      const viewer = await settled(
        Object.keys(cases)
          .map((attributes) => `<taos-primitive hidden ${attributes}></taos-primitive>`)
          .join(''),
      );
      const nodes = sceneNodesOf(viewer, 'shape');
      Object.entries(cases).forEach(([attributes, size], i) => {
        const { min, max } = nodes[i].shape.parts[0].mesh.bounds;
        const actual = max.map((high, axis) => high - min[axis]);
        expectClose(actual, size, 0.01, attributes);
      });
      expect(viewer.warnings).to.eql([]);
    });

    it('keeps the default for a bad value, and warns once of each', async () => {
      const bad = ['radius="wide"', 'segments="2"', 'color="reddish"', 'position="1 2"'];
      const viewer = await settled(
        `<taos-primitive type="cylinder" height="2" unlit ${bad.join(' ')}></taos-primitive>`,
      );
      await expectColors(viewer, [0, 0.9, WHITE]);
      expectSize(viewer, [1, 2, 1], 0.01);
      expect(viewer.warnings).to.have.length(bad.length);
      for (const text of bad)
        expect(viewer.warnings.join()).to.include(`<taos-primitive> ignores ${text}`);
    });

    it('follows attributes, properties and their removal', async () => {
      const viewer = await settled(tile('color="red"'));
      const primitive = viewer.firstElementChild;
      await expectColors(viewer, [0, 0, RED], [0.5, 0.5, CLEAR]);
      Object.assign(primitive, { color: 'blue', position: [0.5, 0.5, 0] });
      await expectColors(viewer, [0, 0, CLEAR], [0.5, 0.5, BLUE]);
      primitive.removeAttribute('color');
      primitive.setAttribute('size', '2 0.4');
      primitive.setAttribute('hidden', 'false');
      await expectColors(viewer, [-0.3, 0.5, WHITE]);
      primitive.hidden = true;
      await expectColors(viewer, [0.5, 0.5, CLEAR]);
    });

    it('blends by opacity and cuts by alpha-cutoff', async () => {
      const holey = stripes('red', 'transparent');
      const viewer = await settled(
        tile('position="-.5 0 0" color="rgb(0 0 255 / 50%)" opacity="0.5"') +
          tile(`position=".5 0 0" map="${holey}" alpha-cutoff="0.5"`),
      );
      expect((await Picture.of(viewer)).at(0.25, 0.5)[3]).to.be.closeTo(64, 3);
      await expectColors(viewer, [0.4, 0, RED], [0.6, 0, CLEAR]);
    });

    it('maps images, shares them by URL and transforms their coordinates', async () => {
      const map = `size="2 .8" map="${stripes('red', 'blue')}"`;
      const viewer = await settled(
        tile(`${map} position="0 .5 0"`) + tile(`${map} position="0 -.5 0" uv-offset=".5 0"`),
      );
      await expectColors(viewer, [-0.5, 0.5, RED], [0.5, 0.5, BLUE], [-0.5, -0.5, BLUE]);
      const images = sceneNodesOf(viewer, 'shape').map(
        ({ shape }) => shape.parts[0].material.textures.baseColor.image,
      );
      expect(images[0]).to.equal(images[1]);
      viewer.firstElementChild.uvScale = 2;
      // KHR_texture_transform: a quarter turn makes u of v.
      Object.assign(viewer.lastElementChild, { uvOffset: null, uvRotation: 90 });
      await expectColors(
        viewer,
        [-0.25, 0.5, BLUE],
        [0.25, 0.5, RED],
        [0, -0.3, RED],
        [0, -0.7, BLUE],
      );
    });

    it('keeps the plain colour when a map is missing, with one warning', async () => {
      const viewer = await settled(tile('color="red" map="/no-such-image.png"'));
      await expectColors(viewer, [0, 0, RED]);
      expect(viewer.warnings).to.have.length(1);
      expect(viewer.warnings[0]).to.include('no-such-image.png');
    });

    it('glows by emissive and emissive-map', async () => {
      const viewer = await settled(
        `<taos-primitive size=".5" position="-.5 0 0" emissive="lime" emissive-strength=".5"></taos-primitive>
         <taos-primitive size=".5" position=".5 0 0" emissive-map="${stripes('blue')}"></taos-primitive>`,
        'environment-image="none"',
      );
      await expectColors(viewer, [-0.5, 0, [0, linearToByte(0.5), 0, 255]], [0.5, 0, BLUE]);
    });

    it('passes the other material attributes on', async () => {
      const viewer = await settled(
        `<taos-primitive hidden metallic=".1" roughness=".2" transmission=".3" thickness="4cm"
           ior="1.6" clearcoat=".7" sheen="red" grain=".8" grain-scale="1mm" relief=".9"
           relief-scale="2" wireframe double-sided></taos-primitive>
         <taos-primitive hidden sheen=".5" orm-map="${stripes('white')}"></taos-primitive>
         <taos-primitive hidden double-sided="false"></taos-primitive>`,
      );
      const [full, mapped, plain] = sceneNodesOf(viewer, 'shape').map(
        ({ shape }) => shape.parts[0].material,
      );
      expect(full).to.include({
        metallic: 0.1,
        roughness: 0.2,
        transmission: 0.3,
        thickness: 0.04,
      });
      expect(full).to.include({ ior: 1.6, clearcoat: 0.7, wireframe: true, doubleSided: true });
      expect(full).to.include({ grain: 0.8, grainScale: 0.001, relief: 0.9, reliefScale: 2 });
      expectClose([...full.sheenColor, ...mapped.sheenColor], [1, 0, 0, 0.5, 0.5, 0.5], 1e-3);
      expect(mapped).to.include({ metallic: 1, roughness: 1 });
      expect(mapped.textures).to.have.keys('metallicRoughness', 'occlusion');
      expect(plain).to.include({ metallic: 0, roughness: 0.5, doubleSided: false });
    });

    it('tilts normals by a normal map, on a mesh without tangents too', async () => {
      // Halfway between +Z and up the image, which is straight at the light.
      const surface = `ior="1" roughness="1" normal-map="${stripes('rgb(128 218 218)')}"`;
      const viewer = await settled(
        `<taos-primitive type="rectangle" size=".5" position="-.5 0 0" ${surface}></taos-primitive>
         <taos-light direction="0 -1 -1"></taos-light>
         <taos-primitive ${surface}></taos-primitive>`,
        'environment-image="none"',
      );
      viewer.lastElementChild.geometry = {
        attributes: {
          position: [0, 0, 0, 1, 0, 0, 0, 1, 0],
          normal: [0, 0, 1, 0, 0, 1, 0, 0, 1],
          uv0: [0, 1, 1, 1, 0, 0],
        },
      };
      const facing = Array(3).fill(linearToByte(2 / Math.PI));
      await expectColors(viewer, [-0.5, 0, facing], [0.2, 0.2, facing]);
    });

    it('draws edges and an outline', async () => {
      const viewer = await settled(
        '<taos-primitive unlit rotation="0 45 0" size=".8" edge-color="red"></taos-primitive>',
      );
      const greenAlongRow = async () => {
        const picture = await Picture.of(viewer);
        return Math.min(...[48, 49, 50, 51].map((x) => picture.pixel(x, 50)[1]));
      };
      expect(await greenAlongRow()).to.be.above(250);
      const plain = (await Picture.of(viewer)).coverage;
      viewer.firstElementChild.edges = true;
      expect(await greenAlongRow()).to.be.below(215);
      Object.assign(viewer.firstElementChild, { edges: false, outline: true });
      expect((await Picture.of(viewer)).coverage).to.be.above(plain + 0.01);
    });

    it('draws the geometry property, and refuses a broken one', async () => {
      const viewer = await settled(tile('color="red"'));
      const primitive = viewer.firstElementChild;
      primitive.geometry = { attributes: { position: [0, 0, 0, 1, 0, 0, 0, 1, 0] } };
      await expectColors(viewer, [0.1, 0.7, RED], [-0.1, -0.1, CLEAR]);
      primitive.geometry = sphere(0.9);
      await expectColors(viewer, [-0.8, 0, RED]);
      primitive.geometry = { attributes: { position: [0, 0, 0] }, indices: [0, 1, 2] };
      await expectColors(viewer, [-0.8, 0, CLEAR], [0, 0, RED]);
      expect(viewer.warnings).to.have.length(1);
      expect(viewer.warnings[0]).to.include('indices[1]');
    });

    it('is framed unless it is marked no-frame', async () => {
      const viewer = await settled(tile('') + tile('size="9" no-frame'));
      expectSize(viewer, [0.4, 0.4, 0]);
      viewer.lastElementChild.noFrame = false;
      await viewer.whenSettled();
      expectSize(viewer, [9, 9, 0]);
      viewer.lastElementChild.remove();
      viewer.firstElementChild.scale = 2;
      await viewer.whenSettled();
      expectSize(viewer, [0.8, 0.8, 0]);
    });

    it('is framed where it stops after a script has animated it', async () => {
      const viewer = await settled(tile(''));
      for (let step = 1; step <= 10; step++) {
        viewer.firstElementChild.position = [step / 10, 0, 0];
        await new Promise(requestAnimationFrame);
      }
      await until(() => Math.abs(viewer.getBoundingBoxCenter().x - 1) < 1e-6);
      expectSize(viewer, [0.4, 0.4, 0]);
    });

    it('draws 5,000 in a handful of draws, and updates one node for one change', async () => {
      const markup = Array.from({ length: 5000 }, (_, i) => {
        const position = [(i % 100) / 50 - 1, Math.floor(i / 100) / 25 - 1, 0];
        const shape = i % 2 ? 'type="cone" segments="3"' : '';
        return `<taos-primitive ${shape} position="${position}" scale=".02" unlit
          color="hsl(${i % 360} 80% 50%)"></taos-primitive>`;
      });
      const viewer = await settled(markup.join(''));
      const nodes = sceneNodesOf(viewer, 'shape');
      expect(nodes).to.have.length(5000);
      expect(new Set(nodes.map(({ shape }) => shape.parts[0].mesh)).size).to.equal(2);
      // WebGL instances only what shares a material.
      expect(viewer.stats.draws).to.be.within(1, BACKEND === 'webgpu' ? 10 : 5000);

      const { scene } = viewer[STAGE];
      const { structureVersion } = scene;
      const versions = nodes.map((node) => node.version + node.shape.parts[0].material.version);
      Object.assign(viewer.children[7], { position: '0 0 1', scale: 0.3, color: 'red' });
      await expectColors(viewer, [0, -0.05, RED]);
      const changed = nodes.filter(
        (node, i) => node.version + node.shape.parts[0].material.version !== versions[i],
      );
      expect(changed).to.have.length(1);
      expect(scene.structureVersion).to.equal(structureVersion);
    });
  });

  describe('nesting', () => {
    it("puts a child in its parent's space, through wrappers, and follows moves", async () => {
      const viewer = await settled(
        `<taos-group position=".5 0 0" rotation="0 0 90" scale="2"><div>
           ${tile('position=".25 0 0" scale=".5" color="red"')}
         </div></taos-group>`,
      );
      const [group, primitive] = viewer.querySelectorAll('taos-group, taos-primitive');
      await expectColors(viewer, [0.5, 0.5, RED], [0.25, 0, CLEAR]);
      group.hidden = true;
      await expectColors(viewer, [0.5, 0.5, CLEAR]);
      viewer.append(primitive);
      await expectColors(viewer, [0.25, 0, RED]);

      const other = await settled();
      other.append(primitive);
      await expectColors(other, [0.25, 0, RED]);
      await expectColors(viewer, [0.25, 0, CLEAR]);
    });

    it('turns about X, Y and Z intrinsically, and points +Z at look-at', async () => {
      const viewer = await settled(
        `<taos-group rotation="90 90 0">${tile('position="0 0 1"')}</taos-group>
         <taos-group position="1 0 0" look-at="1 3 4">${tile('position="0 0 5"')}</taos-group>`,
      );
      const [turned, aimed] = sceneNodesOf(viewer, 'shape');
      expectClose(turned.worldMatrix.slice(12), [1, 0, 0]);
      expectClose(aimed.worldMatrix.slice(12), [1, 3, 4]);
    });

    it('adopts properties set before the upgrade, and survives the host moving', async () => {
      const template = document.createElement('template');
      template.innerHTML = tile('');
      const early = Object.assign(template.content.firstChild, { color: 'blue' });
      const viewer = mount();
      viewer.append(early);
      await expectColors(viewer, [0, 0, BLUE]);
      const holder = viewer.parentElement;
      viewer.remove();
      await new Promise(requestAnimationFrame);
      holder.append(viewer);
      await expectColors(viewer, [0, 0, BLUE]);
    });

    it('waits under a parent whose driver failed to load, until another try succeeds', async () => {
      let online = false;
      const load = () =>
        online
          ? import('../../../src/elements/children/drivers/group.js')
          : Promise.reject(new TypeError('offline'));
      customElements.define('flaky-group', childElement(GROUP_ATTRIBUTES, load));
      const viewer = await settled(
        `<flaky-group position=".5 0 0">${tile('color="red"')}</flaky-group>` +
          tile('position="-.5 0 0" color="blue"') +
          tile('position="0 .5 0" color="lime"'),
      );
      viewer.firstElementChild.append(viewer.lastElementChild);
      await expectColors(viewer, [-0.5, 0, BLUE], [0, 0, CLEAR], [0.5, 0, CLEAR], [0, 0.5, CLEAR]);
      online = true;
      viewer.append(document.createElement('flaky-group'));
      await expectColors(viewer, [0.5, 0, RED], [0.5, 0.5, GREEN]);
      expect(viewer.warnings).to.eql(['<flaky-group> cannot be shown: offline']);
    });

    it('is found inside a shadow root and through a slot that comes late', async () => {
      const wrapper = document.body.appendChild(document.createElement('div'));
      wrapper.className = 'mounted';
      wrapper.innerHTML = tile('position="-.5 0 0" color="red"');
      await new Promise(requestAnimationFrame);
      const viewer = mount('<slot></slot><div></div>', '', wrapper.attachShadow({ mode: 'open' }));
      viewer.lastElementChild.attachShadow({ mode: 'closed' }).innerHTML = tile('color="blue"');
      await expectColors(viewer, [-0.5, 0, RED], [0, 0, BLUE]);
      wrapper.firstElementChild.slot = 'elsewhere';
      await expectColors(viewer, [-0.5, 0, CLEAR]);
    });
  });

  describe('<taos-light>', () => {
    // With an index of refraction of 1 nothing is mirrored, so the wall's radiance is E / π.
    const WALL =
      '<taos-primitive type="rectangle" size="2" ior="1" roughness="1"></taos-primitive>';
    const lit = (lights) => settled(WALL + lights, 'environment-image="none"');
    const red = (lux) => [linearToByte(lux / Math.PI), 0, 0, 255];
    const DARK = red(0);

    it('lights a 1 m object at the origin with no attributes but its type', async () => {
      const viewer = await settled(
        '<taos-primitive type="sphere"></taos-primitive><taos-light hidden></taos-light>',
        'environment-image="none"',
      );
      await expectColors(viewer, [0, 0, DARK]);
      for (const type of ['directional', 'point', 'spot', 'ambient', 'hemisphere']) {
        Object.assign(viewer.lastElementChild, { type, hidden: false });
        const picture = await (await Picture.of(viewer)).save(`default-${type}-light`);
        expect(picture.at()[0], type).to.be.within(100, 250);
      }
    });

    it('gives a directional light in lux, along direction, look-at or rotation', async () => {
      const viewer = await lit('<taos-light color="red" direction="0 0 -1"></taos-light>');
      const light = viewer.lastElementChild;
      await expectColors(viewer, [0, 0, red(2)]);
      Object.assign(light, { direction: null, rotation: '60 0 0' });
      await expectColors(viewer, [0, 0, red(1)]);
      Object.assign(light, { position: '0 0 3', lookAt: '4 0 0', intensity: 1 });
      await expectColors(viewer, [0, 0, red(0.6)]);
      light.remove();
      await expectColors(viewer, [0, 0, DARK]);
    });

    it('gives a point light in candela, up to its range', async () => {
      const viewer = await lit(
        `<taos-group position="0 0 2">
           <taos-light type="point" color="red" intensity="4"></taos-light>
         </taos-group>`,
      );
      await expectColors(viewer, [0, 0, red(1)], [0.9, 0, red((4 * 2) / Math.hypot(2, 0.9) ** 3)]);
      viewer.querySelector('taos-light').range = '190cm';
      await expectColors(viewer, [0, 0, DARK]);
    });

    it('holds a spot light to its cone', async () => {
      const viewer = await lit(
        `<taos-light type="spot" color="red" intensity="4" position=".5 0 2" look-at=".5 0 0"
           inner-angle="5" outer-angle="10deg"></taos-light>`,
      );
      await expectColors(viewer, [0.5, 0, red(1)], [0, 0, DARK]);
    });

    it('adds ambient and hemisphere light', async () => {
      const viewer = await lit(
        '<taos-light type="ambient" color="red" intensity="1"></taos-light>',
      );
      await expectColors(viewer, [0, 0, red(1)]);
      Object.assign(viewer.lastElementChild, { type: 'hemisphere', groundColor: 'blue' });
      await expectColors(viewer, [0, 0, [red(0.5)[0], 0, red(0.5)[0], 255]]);
    });

    it('casts a shadow only when asked', async () => {
      const viewer = await lit(
        `<taos-primitive size=".4 .4 .02" position="-.5 0 1"></taos-primitive>
         <taos-light color="red" direction="1 0 -1"></taos-light>`,
      );
      await expectColors(viewer, [0.5, 0, red(Math.SQRT2)]);
      viewer.lastElementChild.shadow = true;
      await expectColors(viewer, [0.5, 0, DARK], [0.5, 0.7, red(Math.SQRT2)]);
    });

    it('stays put under auto-rotation only as a direct child', async () => {
      const viewer = await lit(
        '<taos-light></taos-light><taos-group><taos-light></taos-light></taos-group>',
      );
      const { surroundings } = viewer[STAGE];
      const [nested, direct] = sceneNodesOf(viewer, 'light');
      expect(direct.parent).to.equal(surroundings);
      expect(nested.parent.parent).to.equal(viewer[STAGE].content);
    });
  });

  describe('<taos-asset>', () => {
    it('loads, varies, plays and unloads a model of its own', async () => {
      const viewer = mount(`<taos-asset src="${panels()}" position="0 .5 0"></taos-asset>`);
      const asset = viewer.firstElementChild;
      const loads = [];
      asset.addEventListener('load', () => loads.push(asset.model.materials.length));
      await expectColors(viewer, [-0.5, 0.5, RED], [0.5, 0.5, GREEN]);
      expectSize(viewer, [1.6, 0.6, 0]);
      viewer.append(asset);
      asset.variantName = 'night';
      await expectColors(viewer, [-0.5, 0.5, BLUE]);
      expect(loads).to.eql([3]);

      Object.assign(asset, { animationName: 'fall', autoplay: true });
      await until(() => asset.model.getNodeByName('Left').position[1] < -0.01);
      asset.src = null;
      await expectColors(viewer, [0.5, 0.5, CLEAR]);
      expect(viewer.warnings).to.eql([]);
    });

    it('keeps an error to itself, and shows only the last of several sources', async () => {
      const viewer = mount(`${tile('color="blue"')}<taos-asset src="/missing.glb"></taos-asset>`);
      const asset = viewer.lastElementChild;
      const events = [];
      viewer.addEventListener('error', () => events.push('host'));
      asset.addEventListener('error', ({ detail }) => events.push(detail.code));
      asset.addEventListener('load', () => events.push('load'));
      await expectColors(viewer, [0, 0, BLUE]);
      asset.src = '/missing.glb';
      await viewer.whenSettled();
      asset.src = '/missing-too.glb';
      await Promise.resolve();
      asset.src = panels();
      await expectColors(viewer, [0.5, 0, GREEN]);
      expect(events).to.eql(['network', 'network', 'load']);
    });
  });

  describe('<taos-node>', () => {
    it('overrides a node, carries children, and undoes it all', async () => {
      const viewer = await settled(
        `<taos-node name="Right" position=".5 .6 0">${tile('position="0 -1.2 0" color="blue"')}</taos-node>
         <taos-node name="Left" morph="rise 1"></taos-node>`,
        `src="${panels()}"`,
      );
      const [right, left] = viewer.children;
      await expectColors(viewer, [0.5, 0.6, GREEN], [0.5, -0.6, BLUE], [-0.5, 0.6, RED]);
      right.hidden = true;
      left.morph = null;
      await expectColors(viewer, [0.5, 0.6, CLEAR], [0.5, -0.6, CLEAR], [-0.5, 0, RED]);
      right.remove();
      await expectColors(viewer, [0.5, 0, GREEN], [0.5, -0.6, CLEAR]);
      expect(viewer.warnings).to.eql([]);
    });

    it('wins over animation and survives a change of src', async () => {
      const viewer = await settled(
        '<taos-node name="Left" position="-.5 .6 0"></taos-node>',
        `src="${panels()}" variant-name="night"`,
      );
      viewer.src = panels();
      await expectColors(viewer, [-0.5, 0.6, BLUE]);
      viewer.currentTime = 0.99;
      await expectColors(viewer, [-0.5, 0.6, BLUE], [-0.5, -0.6, CLEAR]);
      viewer.firstElementChild.position = null;
      await expectColors(viewer, [-0.5, 0.6, CLEAR], [-0.5, -0.6, BLUE]);
    });

    it('warns of a name or a morph target that the model lacks', async () => {
      const viewer = await settled(
        `<taos-node name="Tail">${tile('')}</taos-node>
         <taos-node name="Left" morph="frown 1, 0 1"></taos-node>`,
        `src="${panels()}"`,
      );
      await expectColors(viewer, [0, 0, CLEAR], [-0.5, 0.6, RED]);
      expect(viewer.warnings).to.have.length(2);
      expect(viewer.warnings.join()).to.include('name="Tail"').and.include('frown');
    });
  });

  describe('<taos-material>', () => {
    it('lets a named override win over a general one, and undoes each', async () => {
      const viewer = await settled(
        `<taos-material name="Red" color="blue"></taos-material>
         <taos-material color="white"></taos-material>`,
        `src="${panels()}"`,
      );
      await expectColors(viewer, [-0.5, 0, BLUE], [0.5, 0, WHITE]);
      viewer.firstElementChild.remove();
      viewer.firstElementChild.map = stripes('red', 'blue');
      await expectColors(viewer, [-0.65, 0, RED], [-0.35, 0, BLUE]);
      viewer.firstElementChild.remove();
      await expectColors(viewer, [-0.35, 0, RED], [0.5, 0, GREEN]);
    });

    it('wins over animation, and survives variants and a change of src', async () => {
      const viewer = await settled(
        '<taos-material color="white"></taos-material>',
        `src="${panels()}"`,
      );
      viewer.src = panels();
      await viewer.whenSettled();
      viewer.currentTime = 0.5;
      await expectColors(viewer, [-0.5, -0.3, WHITE]);
      viewer.variantName = 'night';
      await expectColors(viewer, [-0.5, -0.3, WHITE]);
      viewer.variantName = null;
      viewer.firstElementChild.remove();
      await expectColors(viewer, [-0.5, -0.3, [linearToByte(0.5), 0, 0, 255]]);
    });

    it('reaches only the enclosing asset, though another shows the same file', async () => {
      const src = `src="${panels()}"`;
      const viewer = await settled(
        `<taos-asset ${src} position="0 .65 0">
           <taos-material name="Green" color="blue"></taos-material>
           <taos-node name="Left" hidden></taos-node>
         </taos-asset>`,
        src,
      );
      await expectColors(
        viewer,
        [0.5, 0.65, BLUE],
        [-0.5, 0.65, CLEAR],
        [0.5, 0, GREEN],
        [-0.5, 0, RED],
      );
    });
  });

  describe('pointer events', () => {
    afterEach(() => resetMouse());

    const mouse = (type, x, y) => sendMouse({ type, position: pixelOf(x, y).map(Math.round) });

    /** Notes each event as "listener: type on target". */
    function record(viewer, types, selector = '[id]') {
      const log = [];
      for (const element of viewer.parentElement.querySelectorAll(selector)) {
        for (const type of types) {
          element.addEventListener(type, ({ target }) =>
            log.push(`${element.id}: ${type} on ${target.id}`),
          );
        }
      }
      return log;
    }

    const scene = () =>
      settled(
        `<taos-group id="group">${tile('id="tile" position="0 .7 0"')}</taos-group>
         <taos-node id="node" name="Rig"></taos-node>
         <taos-asset id="asset" src="${panels()}" position="0 -.7 0"></taos-asset>
         <button id="button" slot="hotspot" data-position=".5 0 0" data-normal="0 0 1">+</button>`,
        `id="host" src="${panels()}" camera-controls disable-tap`,
      );

    it('bubbles one click from the object that is drawn there', async () => {
      const viewer = await scene();
      const log = record(viewer, ['click']);
      const captured = [];
      const capture = (event) => captured.push([event.target.id, event.clientX, event.detail]);
      document.addEventListener('click', capture, true);
      await mouse('click', 0, 0.7);
      document.removeEventListener('click', capture, true);
      expect(captured).to.eql([['tile', 50, 1]]);
      expect(log.splice(0)).to.eql(['tile', 'group', 'host'].map((id) => `${id}: click on tile`));

      for (const [x, y, id] of [
        [-0.5, 0, 'node'],
        [-0.5, -0.7, 'asset'],
        [0.5, 0, 'button'],
      ]) {
        await mouse('click', x, y);
        expect(log.splice(0)).to.eql([`${id}: click on ${id}`, `host: click on ${id}`]);
      }
      viewer.querySelector('#group').hidden = true;
      await mouse('click', 0, 0.7);
      expect(log).to.eql(['host: click on host']);
    });

    it('fires no click after a drag, even one that ends where it began', async () => {
      const viewer = await scene();
      const log = record(viewer, ['click'], '#tile');
      await mouse('move', 0, 0.7);
      await sendMouse({ type: 'down' });
      await mouse('move', 0.4, 0.7);
      await mouse('move', 0, 0.7);
      await sendMouse({ type: 'up' });
      expect(log).to.eql([]);
    });

    it("enters and leaves in the DOM's order, also when the object moves away", async () => {
      const viewer = await scene();
      const log = record(viewer, ['pointerenter', 'pointerleave'], '#group, #tile, #node');
      const seen = async (count) => {
        await until(() => log.length >= count);
        return log.splice(0).map((line) => line.split(': ')[1]);
      };
      await mouse('move', 0, 0.7);
      await mouse('move', 0.1, 0.7);
      expect(await seen(2)).to.eql(['pointerenter on group', 'pointerenter on tile']);
      await mouse('move', -0.5, 0);
      expect(await seen(3)).to.eql([
        'pointerleave on tile',
        'pointerleave on group',
        'pointerenter on node',
      ]);
      viewer.querySelector('#node').position = '0 5 0';
      expect(await seen(1)).to.eql(['pointerleave on node']);
      await mouse('move', 0, 0.7);
      await mouse('move', 3, 0.7);
      expect((await seen(4)).at(-1)).to.equal('pointerleave on group');
    });
  });
});
