// Exports corpus models and USD files, and loads the results. With TAOS_WHOLE_CORPUS it takes all
// of them. The USDZ files are left in out/exports/, for usdchecker.
import assert from 'node:assert/strict';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { writeContactSheet } from '../../scripts/contact-sheet.mjs';
import { hasTestData, ROOT, TEST_DATA } from '../../scripts/paths.mjs';
import { assertValidGltf, jsonOfGlb } from '../formats/export/validator.js';
import { Outline } from '../formats/outlines/outline.js';
import { needsTestData, Screenshot, useSite } from '../support/site.js';

const SIZE = 96;
const TILES_PER_SHEET = 144;
/** Draco with a skin, meshopt with specular-glossiness, an OBJ with maps, and a clip that outlasts its keys. */
const SAMPLE = /CesiumMan-Draco|japanese-bridge|obj-spider|teapot\.usdz/;
/** The root mean square of two pictures' differences, out of 255, that rounding may cause. */
const SAME = 1;
/** A USDZ also has other tangents, and its clips are sampled. */
const ALIKE = 4;
/** The share of an outline that may lie over a pixel from the other. */
const MOST_ASTRAY = 0.01;
/** A filter with a higher number uses mipmaps. */
const LINEAR = 9729;
/** Geometry is written uncompressed. */
const DECODED = /draco|meshopt/;
/** The extensions whose looks UsdPreviewSurface can hold. */
const IN_USD = /_texture_|_mesh_|variants|xmp|emissive_strength|ior/;

async function modelsIn(folder) {
  const index = hasTestData
    ? JSON.parse(await readFile(join(TEST_DATA, folder, 'index.json')))
    : [];
  return index.filter(({ mustRefuse }) => !mustRefuse).map(({ path }) => `${folder}/${path}`);
}

const paths = [
  ...(await modelsIn('corpus')),
  ...(await modelsIn('formats')).filter((path) => path.startsWith('formats/usd/')),
].filter((path) => process.env.TAOS_WHOLE_CORPUS || SAMPLE.test(path));

/** Runs in the page. Pictures are of a source at rest and, if it has a clip, part of the way through. */
async function roundTrip(src) {
  const element = document.querySelector('taos-model');
  const picture = async () => (await element.whenSettled(), element.toDataURL());
  const dataUrlOf = (blob) =>
    new Promise((resolve) => {
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result) });
      reader.readAsDataURL(blob);
    });
  const look = async () => {
    const { availableAnimations: clips, availableVariants: variants, availableCameras } = element;
    const pictures = [await picture()];
    if (clips.length > 0) {
      element.currentTime = element.duration * 0.4;
      pictures.push(await picture());
    }
    return { pictures, lists: { clips, variants, cameras: availableCameras.toSorted() } };
  };
  const show = async (source, view) => {
    await Object.assign(element, view).load(source);
    element.jumpCameraToGoal();
  };
  const framed = { cameraOrbit: '20deg 75deg auto', cameraTarget: 'auto', fieldOfView: 'auto' };

  await show(src, framed);
  const glb = await element.exportScene();
  const json = element.originalGltfJson;
  const original = await look();
  // A USDZ has no lines, points or other clips, so it might be framed otherwise.
  const held = {
    cameraOrbit: `${element.getCameraOrbit()}`,
    cameraTarget: `${element.getCameraTarget()}`,
    fieldOfView: `${element.getFieldOfView()}deg`,
  };
  const { currentTime } = element;
  if (original.lists.clips.length > 0) element.play();
  const url = await element.prepareUSDZ().catch(({ message }) => ({ refusal: message }));
  element.pause();

  await show(glb, framed);
  const copy = await look();
  const shown = { json, original, copy, glb: await dataUrlOf(glb) };
  if (url.refusal) return { ...shown, ...url };
  const usdz = await (await fetch(url)).blob();
  await show(usdz, held);
  element.currentTime = currentTime;
  return { ...shown, fromUsdz: await picture(), usdz: await dataUrlOf(usdz) };
}

const bytesOf = (dataUrl) => Buffer.from(dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64');

async function distanceBetween(...pictures) {
  const [a, b] = await Promise.all(pictures.map((url) => Screenshot.fromPng(bytesOf(url))));
  return a.distanceTo(b);
}

/** The extensions that a glTF's objects really have, whatever it lists. */
function extensionsIn(json, found = new Set()) {
  if (typeof json !== 'object' || !json) return found;
  for (const name in json.extensions) found.add(name.replace(/^KHR_xmp$/, 'KHR_xmp_json_ld'));
  for (const value of Object.values(json)) extensionsIn(value, found);
  return found;
}

/** How much of a glTF a USDZ holds, by the table in docs/exporting.md. */
function reachOfUsd(json) {
  const { meshes = [], materials, samplers = [], extensionsUsed = [] } = json;
  const primitives = meshes.flatMap((mesh) => mesh.primitives);
  const losesColors = ({ attributes, material }) => {
    const { pbrMetallicRoughness, alphaMode } = materials[material];
    return 'COLOR_0' in attributes && (pbrMetallicRoughness?.baseColorTexture || alphaMode);
  };
  if (primitives.every(({ mode }) => mode !== undefined)) return 'nothing';
  if (primitives.some(({ mode }) => mode !== undefined)) return 'part';
  const isSmooth = ({ magFilter, minFilter }) => magFilter === LINEAR && minFilter > LINEAR;
  const isPlain = extensionsUsed.every((name) => IN_USD.test(name)) && samplers.every(isSmooth);
  return isPlain && !primitives.some(losesColors) ? 'picture' : 'outline';
}

describe('exports of the corpus', needsTestData, () => {
  const site = useSite();
  const tiles = [];
  let page;
  before(async () => {
    const style = `width: ${SIZE}px; height: ${SIZE}px`;
    page = site.keep(await site.show(`<taos-model quality="fast" style="${style}"></taos-model>`));
    await mkdir(join(ROOT, 'out/exports'), { recursive: true });
  });

  after(async () => {
    for (let sheet = 1; tiles.length > 0; sheet++) {
      const file = join(ROOT, `out/pictures/exports-${sheet}.png`);
      await writeContactSheet(file, tiles.splice(0, TILES_PER_SHEET), { columns: 18, size: SIZE });
    }
  });

  it('has models', () => assert.ok(paths.length >= 3));

  for (const path of paths) {
    it(`writes ${path} as a valid GLB and a USDZ that read back alike`, async (test) => {
      const shown = await page.evaluate(roundTrip, `/test-data/${path}`);
      const { original, copy, json, fromUsdz } = shown;
      const posed = original.pictures.at(-1);
      tiles.push(
        { image: bytesOf(posed), label: basename(path).slice(-20) },
        { image: bytesOf(copy.pictures.at(-1)), label: 'GLB' },
        { image: bytesOf(fromUsdz ?? posed), label: fromUsdz ? 'USDZ' : 'no USDZ' },
      );

      const glb = bytesOf(shown.glb);
      await assertValidGltf(glb);
      assert.deepEqual(copy.lists, original.lists);
      const kept = extensionsIn(jsonOfGlb(glb));
      const lost = [...extensionsIn(json)].filter((each) => !kept.has(each) && !DECODED.test(each));
      assert.deepEqual(lost, []);
      for (const [at, picture] of original.pictures.entries()) {
        const distance = await distanceBetween(picture, copy.pictures[at]);
        if (distance > 0) test.diagnostic(`the GLB is ${distance.toFixed(2)} apart`);
        assert.ok(distance <= SAME, `the GLB's picture ${at} is ${distance} apart`);
      }

      const reach = reachOfUsd(jsonOfGlb(glb));
      if (reach === 'nothing') return assert.match(shown.refusal, /only triangles/);
      assert.equal(shown.refusal, undefined);
      const name = `${path.replace(/\W/g, '_')}.usdz`;
      await writeFile(join(ROOT, 'out/exports', name), bytesOf(shown.usdz));
      const distance = await distanceBetween(posed, fromUsdz);
      const verdict = `the USDZ, which holds the ${reach}, is ${distance.toFixed(2)} apart`;
      test.diagnostic(verdict);
      if (reach === 'picture') assert.ok(distance <= ALIKE, verdict);
      const [whole, read] = await Promise.all([posed, fromUsdz].map(Outline.fromDataUrl));
      const astray = read.pixelsBeyond(whole) + (reach === 'part' ? 0 : whole.pixelsBeyond(read));
      assert.ok(astray <= MOST_ASTRAY * whole.area, `${astray} of ${whole.area} pixels lie apart`);
    });
  }
});
