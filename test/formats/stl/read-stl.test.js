import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../../support/model-data.js';
import {
  assertSameHoweverSpelled,
  cornersOf,
  firstMesh,
  read,
  refuses,
} from '../../support/polygon-files.js';

const TRIANGLE = [
  [0, 0, 0],
  [1.5, 0, 0],
  [0, -2.25, 3],
];
const FACET = `facet normal 0 0 0\nouter loop\n${TRIANGLE.map((point) => `vertex ${point.join(' ')}\n`).join('')}endloop\nendfacet\n`;
const solid = (name) => `solid ${name}\n${FACET}endsolid ${name}\n`;

/** One triangle for each colour word. */
function binary(header, words, count = words.length) {
  const bytes = Buffer.alloc(84 + words.length * 50);
  bytes.write(header, 'latin1');
  bytes.writeUInt32LE(count, 80);
  words.forEach((word, triangle) => {
    TRIANGLE.flat().forEach((value, i) => bytes.writeFloatLE(value, 96 + triangle * 50 + i * 4));
    bytes.writeUInt16LE(word, 132 + triangle * 50);
  });
  return bytes;
}

test('reads text, with a node for each solid', async () => {
  const model = await read(solid('Left vertex') + solid('Right'));
  assert.deepEqual(
    model.nodes.map(({ name }) => name),
    ['Left vertex', 'Right'],
  );
  assert.deepEqual(cornersOf(firstMesh(model)), TRIANGLE);
  assert.deepEqual([model.materials.length, model.materials[0].metallic], [1, 0]);
});

test('gives the same model however the text is spelled', () =>
  assertSameHoweverSpelled(solid('Part')));

test('reads binary, whatever its header says and with bytes after its end', async () => {
  const padded = Buffer.concat([binary('solid part', [0]), Buffer.from('\r\n')]);
  for (const bytes of [binary('', [0]), binary('solid part\nfacet normal', [0x2020]), padded]) {
    const mesh = firstMesh(await read(bytes));
    assert.deepEqual([cornersOf(mesh), mesh.attributes.color], [TRIANGLE, undefined]);
  }
});

test('reads both kinds of facet colour', async () => {
  const colorsOf = async (bytes) =>
    cornersOf(firstMesh(await read(bytes)), 'color')
      .filter((_, i) => i % 3 === 0)
      .flat();
  assertNear(
    await colorsOf(binary('', [0x8000 | 31, 0x8000 | (31 << 10), 0])),
    [0, 0, 1, 1, 1, 0, 0, 1, 0.4, 0.4, 0.4, 1],
    0.01,
  );
  const header = 'COLOR=\x00\xff\x80\xff';
  assertNear(await colorsOf(binary(header, [31, 0x8000])), [1, 0, 0, 1, 0, 1, 0.2159, 1], 1e-4);
  assertNear(await colorsOf(binary(header, [0])), [0, 1, 0.2159, 1], 1e-4);
});

test('repairs a count of zero and a missing end, and refuses a cut-off file', async () => {
  for (const content of [binary('', [0, 0], 0), `solid\n${FACET}${FACET}`]) {
    const model = await read(content);
    assert.deepEqual([cornersOf(firstMesh(model)).length, model.warnings[0].code], [6, 'repaired']);
  }
  await refuses(
    read(binary('', [0, 0], 4e9)),
    'invalid-model',
    /4000000000 triangles, but it holds 2/,
  );
  await refuses(read(solid('a').split('endloop')[0]), 'invalid-model', /cut off/);
  await refuses(
    read(solid('a').replace('vertex 0 0 0\n', '')),
    'invalid-model',
    /line 6: a facet has only 2/,
  );
  await refuses(read('solid a\nendsolid a'), 'invalid-model', /nothing to draw/);
});
