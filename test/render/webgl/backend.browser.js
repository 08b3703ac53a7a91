// WebGL beside WebGPU, whose own pictures are held to formulas. This page has both.
import { expect } from 'chai';
import { SRGBColorSpace, WebGLRenderTarget } from 'three';
import { identityMatrix } from '../../../src/base/vectors.js';
import { box, cylinder, sphere } from '../../../src/geometry/index.js';
import { Camera } from '../../../src/scene/camera.js';
import { SLOT_NAMES } from '../../../src/scene/material-table.js';
import { updateMaterial } from '../../../src/scene/material.js';
import { SceneNode } from '../../../src/scene/node.js';
import { defaultSettings, TONE_MAPPINGS } from '../../../src/render/settings.js';
import { sharedContext } from '../../../src/render/webgl/context.js';
import { SceneRenderer } from '../../../src/render/webgl/scene-renderer.js';
import { failOnGpuErrors } from '../../support/gpu.js';
import { Picture } from '../../support/picture.js';
import { createBackend, frontCamera, renderScene } from '../../support/render.js';
import { recordWebGl } from '../../support/webgl.js';
import {
  evenLight,
  expectLight,
  light,
  lightAt,
  materialOf,
  panorama,
  quad,
  sceneOf,
  shape,
  texture,
  unlit,
} from '../scenes.js';

recordWebGl();

const backend = 'webgl';
const ball = sphere(0.45, 32, 16).value;
const cube = box(0.6).value;
const RED = [1, 0, 0, 1];

const inStudio = (...nodes) => Object.assign(sceneOf(...nodes), { environment: 'studio' });
const perspective = (x = 0) => {
  const camera = new Camera().setPosition([x + 1, 1.5, 3]);
  return camera.lookAt([x, 0, 0]);
};

/** The mean difference of each block of 4 x 4 pixels over a grey page. The two smooth edges differently. */
function blockDifferences(a, b) {
  const differences = [];
  const onPage = (pixel, channel) => 128 + ((pixel[channel] - 128) * pixel[3]) / 255;
  for (let block = 0; block < (a.width * a.height) / 16; block++) {
    const [left, top] = [(block * 4) % a.width, Math.floor((block * 4) / a.width) * 4];
    for (let channel = 0; channel < 3; channel++) {
      let sum = 0;
      for (let i = 0; i < 16; i++) {
        const [x, y] = [left + (i % 4), top + (i >> 2)];
        sum += onPage(a.pixel(x, y), channel) - onPage(b.pixel(x, y), channel);
      }
      differences.push(Math.abs(sum) / 16);
    }
  }
  return differences;
}

async function expectAlike(scene, camera = frontCamera(), options = {}) {
  const expected = await renderScene(scene, camera, options);
  expectClose(await renderScene(scene, camera, { ...options, backend }), expected);
}

function expectClose(picture, expected) {
  const differences = blockDifferences(picture, expected);
  expect(expected.coverage).to.be.above(0.03);
  expect(differences.reduce((sum, it) => sum + it) / differences.length, 'mean').to.be.below(1.5);
  expect(Math.max(...differences), 'worst block').to.be.below(30);
}

async function withWarnings(scene) {
  const warnings = [];
  const onWarning = ({ code, message }) => warnings.push(`${code}: ${message}`);
  return { picture: await renderScene(scene, frontCamera(), { backend, onWarning }), warnings };
}

describe('the WebGL backend', () => {
  failOnGpuErrors();
  afterEach(() => expect(window.webgl.takeErrors()).to.eql([]));

  describe("draws WebGPU's picture of", () => {
    const balls = () =>
      [0, 1, 2, 3].map((i) =>
        shape(ball, { baseColor: [0.6, 0.4, 0.2, 1], metallic: i % 2, roughness: 0.25 * (i + 1) }, [
          (i % 2) - 0.5,
          (i >> 1) - 0.5,
          0,
        ]),
      );

    it('the studio, turned, under every tone mapper', async () => {
      const scene = Object.assign(inStudio(...balls()), { environmentRotation: 1 });
      for (const toneMapping of TONE_MAPPINGS)
        await expectAlike(scene, frontCamera(), { toneMapping, exposure: 1.3 });
    });

    it('a panorama as light and as a skybox: sharp, blurred and on the ground', async () => {
      const sky = panorama((u, v) => [u, v, 0.5 + 0.5 * Math.sin(u * 8 * Math.PI)], 64);
      const scene = Object.assign(sceneOf(...balls()), {
        environment: sky,
        skybox: sky,
        environmentRotation: 2,
      });
      for (const more of [{}, { skyboxBlur: 0.4 }, { skyboxBlur: 0, skyboxHeight: 1.5 }]) {
        await expectAlike(Object.assign(scene, more), perspective());
      }
    });

    it('a capped section, an outline and the ground shadow, 1,000 km from the origin', async () => {
      const far = 1e6;
      const outlined = Object.assign(shape(cube, { baseColor: RED }, [far - 0.5, 0, 0]), {
        outlined: true,
      });
      const scene = inStudio(outlined, shape(ball, { baseColor: [0, 0, 1, 1] }, [far + 0.5, 0, 0]));
      await expectAlike(Object.assign(scene, { shadowIntensity: 1 }), perspective(far), {
        section: [0, 0, 1, 0.1],
      });
    });

    it('repeated parts, some of them mirrored or hidden, and instances', async () => {
      const first = shape(box(0.15).value, { baseColor: RED });
      const copies = Array.from({ length: 24 }, (_, i) => {
        const node = new SceneNode().setPosition([
          (i % 6) / 3 - 0.8,
          Math.floor(i / 6) / 3 - 0.8,
          0,
        ]);
        return Object.assign(node.setScale([i % 2 ? -1 : 1, 1, 1]), {
          shape: first.shape,
          visible: i % 5 > 0,
        });
      });
      const at = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0.7, 0, 1];
      const instances = Float32Array.from(
        Array.from({ length: 9 }, (_, i) => at(i / 5 - 0.8)).flat(),
      );
      first.shape = { ...first.shape, instances };
      await expectAlike(inStudio(first, ...copies), perspective());
    });

    it('600 different parts in a few draws, as some move, hide, are outlined or ghosted', async () => {
      const material = materialOf(shape(cube, { baseColor: RED }));
      const parts = Array.from({ length: 600 }, (_, i) => {
        const node = new SceneNode().setPosition([
          (i % 30) / 15 - 1,
          Math.floor(i / 30) / 10 - 1,
          0,
        ]);
        node.shape = { parts: [{ mesh: box(0.05 + i / 2e4).value, material }] };
        return node.setScale([i % 2 ? -1 : 1, 1.5, 1]).setRotation([0, 0.6, 0, 0.8]);
      });
      const [scene, camera] = [inStudio(...parts), perspective()];
      const drawer = await createBackend({ backend });
      const size = { width: 160, height: 160 };
      const canvas = Object.assign(document.createElement('canvas'), size);
      const edits = [
        () => {},
        () => parts.slice(0, 200).forEach((node) => (node.visible = false)),
        () => (parts[400].outlined = true),
        ...[1, 2, 3, 4].map(
          (step) => () => parts.slice(1).forEach((it) => (it.ghosted = step % 2 > 0)),
        ),
        ...[1, 2, 3, 4].map((step) => () => parts[300].setScale([step * 3, 9, 9])),
      ];
      for (const edit of edits) {
        edit();
        await drawer.prepare(scene);
        drawer.render(scene, camera, canvas);
        expect(drawer.stats.draws).to.be.within(1, 6);
        drawer.flush();
        expectClose(
          new Picture(canvas.getContext('2d').getImageData(0, 0, 160, 160)),
          await renderScene(scene, camera, size),
        );
      }
      drawer.destroy();
    });

    it('parts that are flattened by a scale of zero: alone, repeated and merged', async () => {
      const flat = (mesh, count) =>
        Array.from({ length: count }, () => shape(mesh(), { baseColor: RED }).setScale([1, 0, 1]));
      const meshes = [() => cube, () => cube, () => box(0.6).value];
      for (const [i, count] of [1, 8, 256].entries()) {
        const nodes = flat(meshes[i], count);
        for (const node of nodes) node.shape.parts[0].material = materialOf(nodes[0]);
        await expectAlike(
          inStudio(...nodes),
          frontCamera(0.5).setPosition([1, 3, 2]).lookAt([0, 0, 0]),
        );
      }
    });

    it('instances that are morphed', async () => {
      const lean = Float32Array.of(0, 0, 0, 0, 0, 0, 0.3, 0.5, 0, 0.3, 0.5, 0);
      const node = shape({ ...quad(0.07), morphTargets: [{ position: lean }] }, unlit(RED));
      const at = (i) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, i / 5 - 0.9, 0, 0, 1];
      node.shape.instances = Float32Array.from([0, 1, 2, 3, 4, 5, 6, 7].flatMap(at));
      await expectAlike(sceneOf(Object.assign(node, { morphWeights: [1] })));
    });

    it('a small thing before a vast backdrop that is not framed', async () => {
      const backdrop = shape(quad(1e5), unlit([0, 0, 1, 1]), [0, 0, -1e4]);
      const scene = sceneOf(
        shape(quad(0.005), unlit(RED)),
        Object.assign(backdrop, { framed: false }),
      );
      const camera = new Camera({
        type: 'perspective',
        fieldOfView: 0.5,
        near: 5e-5,
        far: Infinity,
      });
      await expectAlike(scene, camera.setPosition([0, 0, 0.05]));
    });

    it('a face without normals, a nanometre wide', async () => {
      const speck = shape(quad(1e-9, { normal: undefined }), { baseColor: RED });
      const camera = frontCamera(2e-9).setPosition([0, 0, 1e-8]);
      Object.assign(camera.lens, { near: 1e-9, far: 1e-7 });
      await expectAlike(inStudio(speck), camera);
    });

    it('a face on the last vertex that 16 bits can name', async () => {
      const { attributes, indices, ...rest } = quad(0.5);
      const position = new Float32Array(3 * 2 ** 16);
      position.set(attributes.position, position.length - 12);
      const mesh = { ...rest, attributes: { position }, indices: indices.map((i) => i + 0xfffc) };
      await expectAlike(sceneOf(shape(mesh, unlit(RED))));
    });

    it('the skybox of an orthographic camera that looks away from the scene', async () => {
      const camera = frontCamera().setPosition([0, 0, -5]);
      camera.lens.near = 0;
      const skybox = panorama((u, v) => [u, v, 0.5], 64);
      await expectAlike(Object.assign(sceneOf(shape(cube)), { skybox }), camera);
    });

    it('a blended surface behind glass', async () => {
      const pane = shape(quad(0.9), { transmission: 1, roughness: 0 }, [0, 0, 1]);
      const veil = shape(quad(0.5), unlit([1, 0, 0, 0.5], { alphaMode: 'blend' }));
      await expectAlike(sceneOf(pane, veil, shape(quad(), unlit([0, 0, 1, 1]), [0, 0, -1])));
    });

    it('bloom on a dark ground', async () => {
      const lamp = shape(quad(0.1), { emissive: [4, 2, 1] });
      await expectAlike(
        sceneOf(lamp, shape(quad(), unlit([0, 0, 0, 1]), [0, 0, -1])),
        frontCamera(),
        { bloom: 0.3 },
      );
    });
  });

  describe('says once that it leaves out', () => {
    it('the dimmest of very many lights', async () => {
      const dim = Array.from({ length: 40 }, () => light({ type: 'point', intensity: 1e-6 }));
      const lamp = light({ type: 'point', intensity: 1 });
      const { picture, warnings } = await withWarnings(
        sceneOf(shape(quad(), { specular: 0 }), ...dim, lamp),
      );
      expectLight(picture.at(), 1 / Math.PI);
      expect(warnings).to.have.length(1);
      expect(warnings[0]).to.match(/^backend-limited: .* brightest lights/);
    });

    it('the morph targets that it has no room for', async () => {
      const morphTargets = Array(5000).fill({ position: new Float32Array(12) });
      const { picture, warnings } = await withWarnings(
        sceneOf(shape({ ...quad(), morphTargets }, unlit(RED))),
      );
      expectLight(picture.at(), [1, 0, 0]);
      expect(warnings.join()).to.match(/^backend-limited: [^,]* morph targets.$/);
    });

    it("a vertex's joints beyond four", async () => {
      const weights = new Float32Array(32).fill(1 / 8);
      const influences = { perVertex: 8, joints: new Uint16Array(32), weights };
      const node = shape({ ...quad(), influences }, unlit(RED));
      const inverseBindMatrices = Float32Array.from(identityMatrix());
      node.shape.skin = { joints: [node], inverseBindMatrices };
      const { picture, warnings } = await withWarnings(sceneOf(node));
      expectLight(picture.at(0.9, 0.9), [1, 0, 0]);
      expect(warnings.join()).to.match(/^backend-limited: [^,]* joints of a vertex.$/);
    });

    it('diffuse transmission, and the maps that it has no units for', async () => {
      const textures = Object.fromEntries(
        SLOT_NAMES.map((slot) => [slot, texture([[200, 128, 255, 255]])]),
      );
      const layers = {
        clearcoat: 1,
        anisotropy: 0.5,
        sheenColor: [1, 1, 1],
        iridescence: 1,
        transmission: 0.3,
      };
      const scene = sceneOf(
        shape(quad(), { ...layers, diffuseTransmission: 0.3, textures }),
        evenLight(1),
      );
      const { picture, warnings } = await withWarnings(scene);
      expect(lightAt(picture)).to.be.above(0.2);
      expect(
        warnings.filter((it) => /^backend-limited: .*diffuse transmission/.test(it)),
      ).to.have.length(1);
      const [gl] = window.webgl.contexts;
      const tooFew = gl.getParameter(gl.MAX_TEXTURE_IMAGE_UNITS) < 23;
      expect(warnings.filter((it) => it.includes('sheenRoughness'))).to.have.length(Number(tooFew));
    });
  });

  describe('with lights that cast shadows', () => {
    const lamp = (type, intensity, position) => light({ type, intensity, shadow: true }, position);
    const wall = () => shape(quad(), { specular: 0 });

    it('gives none of its few maps to those that are hidden', async () => {
      const hidden = [1, 2, 3, 4].map(() => Object.assign(lamp('spot', 9), { visible: false }));
      const blind = shape(quad(0.1), {}, [0.5, 0, 0.5]);
      const { picture, warnings } = await withWarnings(
        sceneOf(wall(), blind, ...hidden, lamp('spot', 2, [1, 0, 1])),
      );
      expectLight(picture.at(), 0);
      expect(lightAt(picture, 0.5, 0.25)).to.be.above(0.05);
      expect(warnings).to.eql([]);
    });

    it('keeps a wall that faces one squarely out of its own shadow', async () => {
      const disc = shape(cylinder(1.5, 1.5, 0.05).value, { specular: 0 });
      disc.setRotation([Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
      const spot = lamp('spot', 9, [0, 0, 3]);
      const picture = await renderScene(sceneOf(disc, spot), frontCamera(), { backend });
      spot.light.shadow = false;
      const unshadowed = await renderScene(sceneOf(disc, spot), frontCamera(), { backend });
      expect(Math.max(...blockDifferences(picture, unshadowed))).to.be.below(0.5);
    });

    it('draws bloom and an outline together, and the outline does not glow', async () => {
      const dark = Object.assign(shape(quad(0.3), { baseColor: [0, 0, 0, 1], specular: 0 }), {
        outlined: true,
      });
      const scene = sceneOf(dark, lamp('spot', 1));
      const drawer = await createBackend({ backend, bloom: 1 });
      await drawer.capture(scene, frontCamera(), 64, 64);
      const again = new Picture(await drawer.capture(scene, frontCamera(), 64, 64));
      drawer.destroy();
      expect(again.at(0.25, 0.5)[3]).to.equal(0);
    });

    it("frees a point light's cube", async () => {
      const textures = async () => {
        await renderScene(sceneOf(wall(), lamp('point', 1)), frontCamera(), { backend });
        return [...window.webgl.live.keys()].filter((it) => it instanceof WebGLTexture).length;
      };
      expect(await textures()).to.equal(await textures());
    });
  });

  it('leaves no shader for a WebXR frame to compile', async () => {
    const context = sharedContext();
    const renderer = new SceneRenderer(context, defaultSettings(), console.warn, () => {});
    const scene = sceneOf(shape(quad(), unlit([1, 0, 0, 0.5], { alphaMode: 'blend' })));
    renderer.forXr = true;
    await Promise.all(renderer.sync(scene));
    const compiled = context.renderer.info.programs.map(({ id }) => id);
    const layer = new WebGLRenderTarget(1, 1, { colorSpace: SRGBColorSpace });
    renderer.draw(
      { x: 0, y: 0, width: 1, height: 1 },
      Object.assign(layer, { isXRRenderTarget: true }),
    );
    expect(context.renderer.info.programs.map(({ id }) => id)).to.eql(compiled);
    layer.dispose();
    renderer.release();
  });

  it('captures a picture in tiles without a seam', async () => {
    const color = Float32Array.of(0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1);
    const ramp = shape(quad(1, { color }), unlit([1, 1, 1, 1])).setScale([4200 / 4, 1, 1]);
    const picture = await renderScene(sceneOf(ramp), frontCamera(), {
      backend,
      width: 4200,
      height: 4,
    });
    for (const x of [200, 2099, 2100, 4000])
      expectLight(picture.pixel(x, 2), [(x + 0.5) / 4200, 0, 0], 1);
  });

  describe('with views on the page', () => {
    const views = [];
    afterEach(() =>
      views.splice(0).forEach(({ drawer, holder }) => (drawer.destroy(), holder.remove())),
    );

    async function view(color, size = 32, options = {}) {
      const holder = document.body.appendChild(document.createElement('div'));
      const canvas = holder.appendChild(
        Object.assign(document.createElement('canvas'), { width: size, height: size }),
      );
      const node = shape(quad(), unlit(color));
      const [scene, camera, drawer] = [
        sceneOf(node),
        frontCamera(),
        await createBackend({ backend, ...options }),
      ];
      await drawer.prepare(scene);
      const render = () => drawer.render(scene, camera, canvas);
      const recolor = (baseColor) => (updateMaterial(materialOf(node), { baseColor }), render());
      const own = () => new Picture(canvas.getContext('2d').getImageData(0, 0, size, size)).at();
      const move = (last) =>
        [0.1, 0.2, 0.3, 0.4, 0.5]
          .map((grey) => [grey, grey, grey, 1])
          .concat([last])
          .map(recolor)
          .at(-1);
      views.push({ drawer, holder });
      render();
      return { drawer, holder, canvas, scene, node, render, recolor, move, own };
    }

    it('lends its canvas to one that moves alone, until that rests', async () => {
      const { holder, render, move, own } = await view(RED);
      expect(move([0, 1, 0, 1])).to.equal('refining');
      expect(holder.lastChild).to.equal(window.webgl.contexts[0].canvas);
      expect(render()).to.equal('settled');
      expect(holder.children).to.have.length(1);
      expect(holder.firstChild.style.opacity).to.equal('');
      expectLight(own(), [0, 1, 0]);
    });

    it('gives the borrower its picture back when that is read, or another view draws', async () => {
      const first = await view(RED);
      first.move([0, 1, 0, 1]);
      first.drawer.flush();
      expectLight(first.own(), [0, 1, 0]);
      first.move([1, 1, 0, 1]);
      await new Promise(requestAnimationFrame);
      const second = await view([0, 0, 1, 1], 48);
      expect(first.holder.children).to.have.length(1);
      expectLight(first.own(), [1, 1, 0]);
      expectLight(second.own(), [0, 0, 1]);
    });

    it("keeps a picture of the present scene on the borrower's own canvas", async () => {
      const { drawer, canvas, scene, render, move, own } = await view(RED);
      move([0, 1, 0, 1]);
      canvas.width = 33;
      render();
      expectLight(own(), [0, 1, 0]);
      move([0, 0, 1, 1]);
      scene.add(shape(quad(), unlit([1, 1, 0, 1]), [0, 0, 1]));
      expect(render()).to.equal('loading');
      await drawer.prepare(scene);
      render();
      expectLight(own(), [1, 1, 0]);
    });

    it("stretches a coarse picture without a rim of another view's", async () => {
      const coarse = await view([0, 0, 1, 1], 32, { movingScale: 0.5 });
      await view(RED, 48);
      coarse.recolor([0, 1, 0, 1]);
      expect([...coarse.canvas.getContext('2d').getImageData(31, 0, 1, 1).data]).to.eql([
        0, 255, 0, 255,
      ]);
    });

    it('outlives a window that the borrower took its canvas to', async () => {
      const { holder, render, move, own } = await view(RED);
      const frame = document.body.appendChild(document.createElement('iframe'));
      move([0, 1, 0, 1]);
      frame.contentDocument.body.append(holder);
      render();
      document.body.append(holder);
      frame.remove();
      move([0, 0, 1, 1]);
      expect(render()).to.equal('settled');
      expectLight(own(), [0, 0, 1]);
    });

    it('reports the loss if that window closes first', async () => {
      const lost = Promise.withResolvers();
      const { holder, render, move } = await view(RED, 32, { onLost: lost.resolve });
      const frame = document.body.appendChild(document.createElement('iframe'));
      move([0, 1, 0, 1]);
      frame.contentDocument.body.append(holder);
      frame.remove();
      expect(render()).to.equal('waiting');
      await lost.promise;
    });
  });
});
