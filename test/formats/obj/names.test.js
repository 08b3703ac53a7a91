import assert from 'node:assert/strict';
import { test } from 'node:test';
import { areaVectorsOf, partsOf, read } from '../../support/polygon-files.js';

const POINTS = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 2 0 1\nv 0 2 1\n';
const RED = [1, 0, 0, 1];
const GREEN = [0, 1, 0, 1];
/** Each character stands for one byte. */
const bytes = (text) => Buffer.from(text, 'latin1');

const PAIRS = {
  GBK: ['\xba\xec\xc9\xab', '\xc2\xcc\xc9\xab'],
  'Windows-1251': ['\xea\xf0\xe0\xf1\xed\xfb\xe9', '\xe7\xe5\xeb\xe5\xed\xfb\xe9'],
  'CP866, ending in what Latin-1 calls a space': ['\xe0\xa0', '\xe0'],
  'Shift JIS, ending in a backslash': ['\x95\\', '\x94\\'],
  'Shift JIS, differing as if in case': ['\x83A', '\x83a'],
  'hex colours': ['Color #ff0000', 'Color #a0a0ff'],
  'words after a hash': ['Wood #light', 'Wood #dark'],
  'numbers after a hash and a blank': ['Paint # 1', 'Paint # 2'],
};

const colorsOf = (model) =>
  partsOf(model).map(({ material }) => model.materials[material].baseColor);
const areasOf = (model) =>
  partsOf(model).map(({ mesh }) => areaVectorsOf(mesh).map(([, , z]) => z));

function twoMaterials([first, second], defined = [first, second]) {
  return read(bytes(`mtllib a.mtl\n${POINTS}usemtl ${first}\nf 1 2 3\nusemtl ${second}\nf 4 5 6`), {
    'a.mtl': bytes(`newmtl ${defined[0]}\nKd 1 0 0\nnewmtl ${defined[1]}\nKd 0 1 0`),
  });
}

for (const [kind, names] of Object.entries(PAIRS)) {
  test(`tells materials apart by their bytes: ${kind}`, async () => {
    const model = await twoMaterials(names);
    assert.deepEqual(colorsOf(model), [RED, GREEN]);
    assert.deepEqual(areasOf(model), [[0.5], [2]]);
    assert.deepEqual(model.warnings, []);
  });
}

test('a comment after either name does not part them', async () => {
  for (const [used, defined] of [
    [
      ['a #first', 'b # second'],
      ['a', 'b'],
    ],
    [
      ['a', 'b #fff # white'],
      ['a #first', 'b #fff'],
    ],
  ]) {
    assert.deepEqual(colorsOf(await twoMaterials(used, defined)), [RED, GREEN]);
  }
});

test('a name that is not defined does not borrow from one that only looks alike', async () => {
  for (const kind of ['GBK', 'hex colours', 'Shift JIS, differing as if in case']) {
    const model = await twoMaterials(PAIRS[kind], [PAIRS[kind][0], 'other']);
    assert.notDeepEqual(colorsOf(model)[1], RED, kind);
    assert.match(model.warnings[0].message, /is not in a\.mtl/);
  }
});

test('tells groups apart by their bytes, and numbers the later one last', async () => {
  for (const [first, second] of [PAIRS.GBK, PAIRS['hex colours']]) {
    const groups = `g ${first}\nf 1 2 3\ng ${second}\nusemtl b\nf 4 5 6\ng last\nf 1 3 2`;
    const model = await read(bytes(POINTS + groups));
    assert.deepEqual(model.scenes[0].nodes, [0, 1, 2]);
    assert.equal(model.nodes[1].name, 'last');
    assert.deepEqual(areasOf(model), [[0.5], [0], [-0.5], [2]]);
  }
  const { nodes } = await read(`${POINTS}o Car #f00\ng Car #a0f # door\nf 1 2 3`);
  assert.deepEqual(
    nodes.map(({ name }) => name),
    ['Car #f00', 'Car #a0f'],
  );
});

test('the first of two look-alike materials keeps the vertices of both, for stored hotspots', async () => {
  const [{ mesh }] = partsOf(await twoMaterials(PAIRS.GBK));
  assert.deepEqual([...mesh.attributes.position], POINTS.match(/\d/g).map(Number));
});

test('a hash may be part of a file name', async () => {
  const model = await read(`mtllib my #best.mtl # old.mtl\n${POINTS}usemtl a\nf 1 2 3`, {
    'my #best.mtl': 'newmtl a\nmap_Kd wood #a.png #was b.png',
  });
  assert.match(model.materials[0].textures.baseColor.image.name, /^wood #a\.png of/);
});
