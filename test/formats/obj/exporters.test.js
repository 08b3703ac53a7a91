import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import { assertNear } from '../../support/model-data.js';
import { cornersOf, firstMesh, partsOf, read } from '../../support/polygon-files.js';
import { startSite } from '../../support/site.js';
import { assertWarnings, pngHeader } from '../gltf/fixture.js';

const POINTS = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\n';
const PAINTED = `mtllib a.mtl\n${POINTS}usemtl m\nf 1/1 2/1 3/1`;
const GREEN_MTL = 'newmtl m\nKd 0 1 0';
const GREEN = [0, 1, 0, 1];
const IMAGES = { 'good.png': pngHeader(), 'bad.psd': '8BPS' };

const withMtl = (mtl, obj = PAINTED) => read(obj, { 'a.mtl': mtl, ...IMAGES });
const materialOf = async (statements, header = '') =>
  (await withMtl(`${header}\nnewmtl m\n${statements}`)).materials[0];

test("finds a renamed MTL under the model's name, by URL and among files", async (context) => {
  const routes = {
    '/My #1.obj': PAINTED,
    '/My #1.mtl': GREEN_MTL,
    '/app/B.OBJ': PAINTED,
    '/app/a.mtl': '<!doctype html><title>Any path gives this page</title>',
    '/app/B.MTL': GREEN_MTL,
  };
  const site = await startSite({ routes });
  context.after(() => site.close());
  for (const source of [
    `${site.origin}/My%20%231.obj?v=2`,
    `${site.origin}/app/B.OBJ`,
    [new File([PAINTED], '50%.obj'), new File([GREEN_MTL], '50%.mtl')],
  ]) {
    const { materials, warnings } = await loadModel(source);
    assert.deepEqual([materials[0].baseColor, warnings], [GREEN, []]);
  }
});

test('a file without usemtl takes the only material, and says so if there are more', async () => {
  const bare = PAINTED.replace('usemtl m\n', '');
  assert.deepEqual((await withMtl(GREEN_MTL, bare)).materials[0].baseColor, GREEN);
  assertWarnings(await withMtl(`${GREEN_MTL}\nnewmtl n`, bare), /no "usemtl"/);
  const colored = await withMtl(GREEN_MTL, bare.replace('v 0 0 0', 'v 0 0 0 1 0 0'));
  assert.deepEqual(colored.materials[0].baseColor, [1, 1, 1, 1]);
});

test('a map that is missing or unreadable costs only that map', async () => {
  const others = 'Kd 1 0.5 0\nmap_Kd good.png\nPr 0.3\n';
  const named = (material) =>
    JSON.stringify(material, (key, value) => (key === 'image' ? value.name : value));
  const expected = named(await materialOf(others));
  for (const keyword of ['d', 'Pr', 'Pm', 'ORM', 'Ke', 'Ps', 'Pc', 'Pcr']) {
    for (const name of ['absent.png', 'bad.psd']) {
      const model = await withMtl(`newmtl m\n${others}map_${keyword} ${name}`);
      assert.equal(named(model.materials[0]), expected, `map_${keyword} ${name}`);
      assertWarnings(model, RegExp(name));
    }
  }
});

test('an MTL in UTF-16 is named as the cause', async () => {
  assertWarnings(await withMtl(Buffer.from(`\ufeff${GREEN_MTL}`, 'utf16le')), /UTF-16/);
});

test('Kd may be out of 255', async () => {
  const { baseColor, emissive } = await materialOf('Kd 255 127.5 0\nKe 0 255 0');
  assertNear([...baseColor, ...emissive], [1, 0.21404, 0, 1, 0, 1, 0], 1e-5);
  assertNear((await materialOf('Kd 10 10 10')).baseColor[0], 10 / 255 / 12.92);
});

test("Blender's colours are linear, and its Ns is 1000 (1 - roughness)²", async () => {
  for (const header of ["# Blender 4.1.0 MTL File: 'a.blend'", "# Blender MTL File: 'None'"]) {
    const material = await materialOf('Kd 0.2 0.05 0.02\nKe 0.5 0 0\nNs 250', header);
    assertNear(
      [...material.baseColor, material.emissive[0], material.roughness],
      [0.2, 0.05, 0.02, 1, 0.5, 0.5],
    );
  }
});

test("reads ZBrush's polypaint for the vertices before it, unless a map holds it", async () => {
  const paint = '#MRGB ff00ff0000FF0000\r\n#MRGB 7f0000ff\r\n';
  const model = await read(`${POINTS}f 1 2 3\n${POINTS}${paint}# End of MRGB block\nf 4 5 6`);
  assert.deepEqual(cornersOf(firstMesh(model), 'color').slice(2), [
    [1, 1, 1, 1],
    GREEN,
    [1, 0, 0, 1],
    [0, 0, 1, 1],
  ]);
  const mapped = await withMtl('newmtl m\nmap_Kd good.png', `${PAINTED}\n${paint}`);
  assert.equal(firstMesh(mapped).attributes.color, undefined);
});

/** For each part: its material's name, whether it is two-sided, and its count of triangles. */
async function sidesOf(faces, mtl = `${GREEN_MTL}\nnewmtl back\nKd 1 0 0`) {
  const model = await withMtl(mtl, `${PAINTED}\n${faces}`);
  return partsOf(model).map(({ mesh, material }) => {
    const { name, doubleSided } = model.materials[material];
    return [name, doubleSided && !mesh.oneSided, cornersOf(mesh).length / 3];
  });
}

test('faces that lie back to back each show on their own side', async () => {
  for (const back of ['f 3 2 1', `${POINTS}g other\nf 4 6 5`, 'vn 0 0 -1\nf 1//1 2//1 3//1']) {
    assert.deepEqual(await sidesOf(`usemtl back\n${back}`), [
      ['m', false, 1],
      ['back', false, 1],
    ]);
  }
  const card = await sidesOf('f 3/2 2/2 1/2', 'newmtl m\nmap_Kd good.png');
  assert.deepEqual(card, [['m', false, 2]]);
});

test('faces with nothing on their backs stay two-sided', async () => {
  assert.deepEqual(await sidesOf('v 0 0 1\nf 1 2 4\nusemtl back\nf 3 2 1'), [
    ['m', true, 1],
    ['back', false, 1],
    ['m', false, 1],
  ]);
  assert.ok((await sidesOf('usemtl back\nf 2 3 1')).every(([, doubleSided]) => doubleSided));
});

test('a material with both paired and lone faces is listed once', async () => {
  const faces = 'v 0 0 1\nf 1 2 4\nusemtl back\nf 3 2 1';
  const { materials } = await withMtl(`${GREEN_MTL}\nnewmtl back`, `${PAINTED}\n${faces}`);
  assert.deepEqual(
    materials.map(({ name }) => name),
    ['m', 'back'],
  );
});
