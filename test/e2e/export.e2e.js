// exportScene(), prepareUSDZ(), and the viewers that get files.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { unzipSync } from 'fflate';
import sharp from 'sharp';
import { ROOT } from '../../scripts/paths.mjs';
import { assertValidGltf, jsonOfGlb } from '../formats/export/validator.js';
import { Fixture } from '../formats/gltf/fixture.js';
import { io } from '../formats/gltf/oracle.js';
import { ANDROID, IPHONE } from '../support/user-agents.js';
import { screenshotOf, useSite } from '../support/site.js';
import { zipOf } from '../support/zip-writer.js';

const SMALL = 'quality="fast" style="width: 96px; height: 96px"';
const plain = (width, height, background) =>
  sharp({
    create: { width, height, channels: background.alpha === undefined ? 3 : 4, background },
  });
const JPEG = await plain(64, 32, { r: 0, g: 90, b: 200 }).jpeg().toBuffer();
const CLEAR_WEBP = await plain(8, 8, { r: 200, g: 100, b: 50, alpha: 0.02 })
  .webp({ lossless: true })
  .toBuffer();
const CHAIR = await readFile(join(ROOT, 'demo/models/chair.glb'));

function triangleGlb(required) {
  const file = new Fixture();
  file.show();
  return (required ? file.require(required) : file).glb();
}

/** Runs in the page. */
async function bytesAt(source) {
  const blob = source instanceof Blob ? source : await (await fetch(source)).blob();
  return {
    type: blob.type,
    text: Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) =>
      String.fromCharCode(byte),
    ).join(''),
  };
}

/** The file that a function of the element resolves to, as a Blob or a URL. */
async function fileFrom(page, make) {
  const source = await page.evaluateHandle(make, await page.$('taos-model'));
  const { type, text } = await page.evaluate(bytesAt, source);
  return { type, bytes: Buffer.from(text, 'latin1') };
}

describe('exports', () => {
  const site = useSite({
    routes: {
      '/blue.jpg': JPEG,
      '/clear.webp': CLEAR_WEBP,
      '/plain.glb': triangleGlb(),
      '/other.glb': triangleGlb(),
      '/cut-off.glb': triangleGlb().subarray(0, 40),
      '/webp.glb': triangleGlb('EXT_texture_webp'),
      '/archive': zipOf({ 'plain.glb': triangleGlb() }),
      '/download': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
    },
  });

  it('writes what is on screen: the variant, edits, hidden parts, primitives, assets and lights', async () => {
    const { nodes, extensions } = jsonOfGlb(CHAIR);
    const variant = extensions.KHR_materials_variants.variants.at(-1).name;
    const hidden = nodes.findLast(({ mesh }) => mesh !== undefined).name;
    const view = `${SMALL} camera-target="0m 0.4m 0m" camera-orbit="30deg 70deg 4m" min-camera-orbit="auto auto 0m" max-camera-orbit="auto auto 9m"`;
    const page = await site.show(
      `<taos-model src="/models/chair.glb" variant-name="${variant}" orientation="0 0 40deg" scale="1 1.2 1" ${view}>
        <taos-node name="${hidden}" hidden></taos-node>
        <taos-primitive size="0.4" position="0.7 0.2 0" map="/blue.jpg" edges></taos-primitive>
        <taos-primitive size="0.3" position="0 1 0" hidden></taos-primitive>
        <taos-asset src="/download" position="-1 0 0" scale="0.5"></taos-asset>
        <taos-light color="orange"></taos-light>
      </taos-model><taos-model id="copy" ${view}></taos-model>`,
    );
    const { type, bytes } = await fileFrom(page, async (element) => {
      await element.whenSettled();
      const texture = element.createCanvasTexture();
      const context = texture.source.element.getContext('2d');
      context.fillStyle = '#0c0';
      context.fillRect(0, 0, 300, 150);
      texture.source.update();
      const material = element.model.materials.findLast(({ isActive }) => isActive);
      material.pbrMetallicRoughness.baseColorTexture.setTexture(texture);
      material.pbrMetallicRoughness.setRoughnessFactor(0.2);
      const blob = await element.exportScene();
      await document.querySelector('#copy').load(blob);
      return blob;
    });
    assert.equal(type, 'model/gltf-binary');
    await assertValidGltf(bytes);
    assert.ok(bytes.includes(JPEG), 'the JPEG was encoded again');
    assert.ok(!jsonOfGlb(bytes).nodes.some(({ name }) => name === hidden));
    const [shown, copy] = [await screenshotOf(page), await screenshotOf(page, '#copy')];
    await copy.save('export-copy');
    assert.ok(shown.coverage > 0.1);
    assert.ok(shown.distanceTo(copy) < 1, `${shown.distanceTo(copy)} apart`);
  });

  it('loads an element that nobody sees, and rejects with its error', async () => {
    const page = await site.show(
      '<taos-model hidden src="/plain.glb" reveal="manual"></taos-model>',
    );
    const { bytes } = await fileFrom(page, (element) => element.exportScene());
    assert.equal(jsonOfGlb(bytes).meshes.length, 1);
    const codes = await page.$eval('taos-model', (element) => {
      element.src = '/missing.glb';
      const calls = [element.exportScene(), element.prepareUSDZ()];
      return Promise.all(calls.map((call) => call.catch(({ code }) => code)));
    });
    assert.deepEqual(codes, ['network', 'network']);
  });

  it('scales images down when asked, and gives a USDZ only PNG and JPEG', async () => {
    const page = await site.show(
      `<taos-model ${SMALL}><taos-primitive map="/blue.jpg" emissive-map="/clear.webp"></taos-primitive></taos-model>`,
    );
    const glb = await fileFrom(page, (element) => element.exportScene({ maxTextureSize: 16 }));
    const textures = (await io.readBinary(new Uint8Array(glb.bytes))).getRoot().listTextures();
    assert.deepEqual(
      textures.map((texture) => `${texture.getMimeType()} ${texture.getSize()}`),
      ['image/jpeg 16,8', 'image/webp 8,8'],
    );

    const usdz = await fileFrom(page, (element) => element.prepareUSDZ());
    assert.equal(usdz.type, 'model/vnd.usdz+zip');
    const files = unzipSync(usdz.bytes);
    assert.deepEqual(Object.keys(files), ['model.usdc', 'textures/0.jpg', 'textures/1.png']);
    assert.deepEqual(Buffer.from(files['textures/0.jpg']), JPEG);
    const texels = await sharp(files['textures/1.png']).raw().toBuffer();
    assert.deepEqual([...texels.subarray(0, 4)], [200, 100, 50, 5]);

    const small = await fileFrom(page, (element) => {
      element.setAttribute('ar-usdz-max-texture-size', '32');
      return element.prepareUSDZ();
    });
    const { width, height } = await sharp(unzipSync(small.bytes)['textures/0.jpg']).metadata();
    assert.deepEqual([width, height], [32, 16]);
  });

  /** Links are noted in `links`, and not followed. */
  async function openAs(userAgent, attributes) {
    const page = await site.open();
    await page.setUserAgent({ userAgent });
    await page.evaluateOnNewDocument(() => {
      window.links = [];
      HTMLAnchorElement.prototype.click = function () {
        window.links.push({ href: this.href, rel: this.rel, download: this.download });
      };
    });
    site.routes['/ar.html'] = `<!doctype html><script type="module" src="/dist/taos.js"></script>
      <taos-model ar ${SMALL} ${attributes}></taos-model>`;
    await page.goto(`${site.origin}/ar.html`);
    await page.waitForSelector('taos-model[ar-status]');
    return page;
  }

  it('gives Quick Look the scene as it is at the tap, unless there is an ios-src', async () => {
    const page = await openAs(IPHONE, 'src="/models/chair.glb#callToAction=Buy" ar-scale="fixed"');
    const materialsIn = async (variant) => {
      await page.$eval(
        'taos-model',
        async (element, at) => {
          await element.whenSettled();
          element.variantName = element.availableVariants.at(at);
          // The second tap comes while the file is being written.
          await Promise.all([element.activateAR(), element.activateAR()]);
        },
        variant,
      );
      const links = await page.evaluate(() => window.links);
      assert.equal(links.length, 1);
      assert.match(links[0].href, /^blob:.*#callToAction=Buy&allowsContentScaling=0$/);
      assert.deepEqual([links[0].rel, links[0].download], ['ar', 'model.usdz']);
      const { bytes } = await fileFrom(page, () => window.links.pop().href);
      const names = jsonOfGlb(CHAIR).materials.map(({ name }) => name);
      return names.filter((name) => bytes.includes(`\0${name.replace(/\W/g, '_')}\0`));
    };
    const { materials, meshes } = jsonOfGlb(CHAIR);
    const fabrics = meshes
      .flatMap(({ primitives }) => primitives)
      .find(({ extensions }) => extensions)
      .extensions.KHR_materials_variants.mappings.map(({ material }) => materials[material].name);
    for (const at of [0, -1]) {
      const written = await materialsIn(at);
      assert.deepEqual(
        written.filter((name) => fabrics.includes(name)),
        [fabrics.at(at)],
      );
    }

    const after = await page.$eval('taos-model', async (element) => {
      element.arModes = 'webxr';
      const unlisted = element.canActivateAR;
      element.iosSrc = '/own.usdz';
      await element.activateAR();
      return { unlisted, links: window.links };
    });
    const href = `${site.origin}/own.usdz#allowsContentScaling=0`;
    assert.deepEqual(after, { unlisted: false, links: [{ href, rel: 'ar', download: '' }] });
  });

  it('offers Scene Viewer only a file that it can open', async () => {
    const page = await openAs(ANDROID, 'src="/chair.OBJ?v=2" reveal="manual"');
    const offers = await page.$eval('taos-model', async (element) => {
      const button = element.shadowRoot.querySelector('[part=default-ar-button]');
      const offer = async () => {
        await element.updateComplete;
        if (button.checkVisibility() !== element.canActivateAR) return 'The button disagrees.';
        await element.activateAR();
        const link = window.links.pop();
        return link ? new URL(new URL(link.href).searchParams.get('file')).pathname : null;
      };
      const offers = [await offer()];
      element.reveal = 'auto';
      for (const src of ['/download', '/archive', '/webp.glb', '/plain.glb']) {
        element.src = src;
        await element.whenSettled();
        offers.push(await offer());
      }
      for (const source of ['/other.glb', await (await fetch('/plain.glb')).blob()]) {
        await element.load(source);
        offers.push(await offer());
      }
      await element.load('/cut-off.glb').catch(() => {});
      return [...offers, await offer()];
    });
    assert.deepEqual(offers, [null, null, null, null, '/plain.glb', '/other.glb', null, null]);
  });
});
