import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadModel } from '../../../src/formats/load-model.js';
import { ReadContext } from '../../../src/formats/model-reader.js';
import { readPly } from '../../../src/formats/ply/read-ply.js';
import { readStl } from '../../../src/formats/stl/read-stl.js';
import { useServer } from '../../support/file-server.js';
import { largePly, largeStl } from '../../support/large-files.js';
import { ply, PLY_FORMATS } from '../../support/ply-writer.js';
import { firstMesh, refuses, RESPELLINGS } from '../../support/polygon-files.js';

const { origin, routes } = await useServer();

/** Gives the model, or the message of the error. After `first` bytes, they come `step` at a time. */
function readInBlocks(reader, content, first, step) {
  const bytes = Buffer.from(content);
  let at = 0;
  const next = async () =>
    at < bytes.length ? bytes.subarray(at, (at += at ? step : first)) : undefined;
  const stream = { leastSize: 0, isExact: false, next };
  return reader(stream, new ReadContext('model', {})).catch(({ message }) => message);
}

async function assertSameInAnyBlocks(reader, content, first) {
  const whole = await readInBlocks(reader, content, Infinity);
  assert.equal(typeof whole, 'object', whole);
  const cut = Buffer.from(content).subarray(0, -20);
  const cutWhole = await readInBlocks(reader, cut, Infinity);
  for (const step of [1, 2, 7, 64]) {
    assert.deepEqual(await readInBlocks(reader, content, first, step), whole);
    assert.deepEqual(await readInBlocks(reader, cut, first, step), cutWhole);
  }
}

describe('a file that comes in small blocks', () => {
  const points = Array.from({ length: 30 }, (_, i) => [i + 0.5, (i * i) % 11, i % 3, i, 2, 3]);
  const vertices = [
    'vertex',
    ['float x', 'float y', 'float z', 'uchar red', 'uchar green', 'uchar blue'],
    points,
  ];
  const corners = points.slice(4).map((_, i) => [[i, i + 1, i + 2, i + 3].slice(i % 2), 9]);
  const faces = ['face', ['list uchar int vertex_indices', 'short flags'], corners];

  it('gives the same binary STL', () => assertSameInAnyBlocks(readStl, largeStl(9), 140));

  it('gives the same PLY, whatever its format and the order of its elements', async () => {
    for (const format of PLY_FORMATS) {
      for (const elements of [[vertices], [vertices, faces], [faces, vertices]]) {
        await assertSameInAnyBlocks(readPly, ply(format, elements), 4);
      }
    }
  });

  it('gives the same text, and the same line in an error, however its lines end', async () => {
    const facet =
      'facet\nouter loop\nvertex 0.5 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n';
    const stl = `solid a part\n${facet.repeat(5)}endsolid\n`;
    const text = ply('ascii', [vertices, faces]).toString();
    const joinLines = (lines) => lines.replaceAll(' 0', ' \\ \r\n0');
    const oneLine = stl.replace(/(?<!part)\n/g, ' ');
    await assertSameInAnyBlocks(readStl, oneLine, 140);
    for (const respell of [...Object.values(RESPELLINGS), joinLines]) {
      await assertSameInAnyBlocks(readStl, respell(stl), 140);
      await assertSameInAnyBlocks(readPly, respell(text), 4);
      const broken = respell(`${stl}vertex 1 x 1\n`);
      const message = await readInBlocks(readStl, broken, Infinity);
      assert.match(message, /at line \d+/);
      assert.equal(await readInBlocks(readStl, broken, 140, 1), message);
    }
  });
});

describe('a large file', () => {
  const files = { stl: largeStl(), ply: largePly() };
  const lastOf = (model) => [...firstMesh(model).attributes.position.slice(-3)];
  const LAST = { stl: [99_999, 0, 1], ply: [299_999, 299_999 % 7, 0] };

  for (const [format, bytes] of Object.entries(files)) {
    it(`is read with a length, with gzip and from memory: ${format}`, async () => {
      const zipped = gzipSync(bytes, { level: 1 });
      routes.set('/plain', (response) => response.end(bytes));
      routes.set('/zipped', (it) => it.writeHead(200, { 'content-encoding': 'gzip' }).end(zipped));
      for (const source of [`${origin}/plain`, `${origin}/zipped`, bytes]) {
        assert.deepEqual(lastOf(await loadModel(source)), LAST[format]);
      }
    });

    it(`needs less than a fifth more than its result: ${format}`, async () => {
      const result = { stl: 100_000 * 36, ply: 300_000 * 28 }[format];
      const model = await loadModel(bytes, { limits: { maxDecodedBytes: result * 1.2 } });
      assert.deepEqual(lastOf(model), LAST[format]);
    });
  }

  it('is read again from its start if the connection drops, as it may have changed', async () => {
    routes.set('/a.stl', (response, count) => {
      if (count > 1) return response.end(largeStl(90_000));
      response.writeHead(200, { 'content-length': files.stl.length });
      response.write(files.stl.subarray(0, 3e6), () => response.socket.end());
    });
    assert.deepEqual(lastOf(await loadModel(`${origin}/a.stl`)), [89_999, 0, 1]);
  });

  it('is refused by name from its header, though the rest never comes', async () => {
    const starts = {
      'a.stl': [largeStl(2000, 2e7), { maxDecodedBytes: 1e8 }],
      'cloud.ply': [largePly(8000, 8e7)],
      'mesh.ply': [largePly(8000, 8000, 'element face 50000000\nproperty list uchar int a\n')],
    };
    for (const [name, [start, limits]] of Object.entries(starts)) {
      routes.set(`/${name}`, (it) => it.writeHead(200, { 'content-length': 1e9 }).write(start));
      const message = RegExp(`^${name}: it needs \\d+ or more, but limits.maxDecodedBytes is`);
      await refuses(loadModel(`${origin}/${name}`, { limits }), 'limit-exceeded', message);
    }
  });

  it('says how much it holds if it is cut off', async () => {
    routes.set('/short.stl', largeStl(90_000, 90_001));
    await refuses(loadModel(`${origin}/short.stl`), 'invalid-model', /90001 .* holds 90000/);
  });
});

it('numbers the vertices of an STL without those of a facet that is not finite', async () => {
  const bytes = largeStl(4);
  bytes.writeFloatLE(NaN, 96 + 50 + 16);
  for (const facet of [0, 1, 2, 3])
    bytes.writeUInt16LE(0x8000 | (facet === 2 ? 31 : 0), 132 + facet * 50);
  const { position, color } = firstMesh(await loadModel(bytes)).attributes;
  assert.deepEqual([...position.filter((_, i) => i % 9 === 0)], [0, 2, 3]);
  assert.deepEqual([...color.filter((_, i) => i % 4 === 2)], [0, 0, 0, 1, 1, 1, 0, 0, 0]);
});
