import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';
import { loadModel } from '../../../src/formats/load-model.js';
import { ReadContext } from '../../../src/formats/model-reader.js';
import { readObj } from '../../../src/formats/obj/read-obj.js';
import { readPly } from '../../../src/formats/ply/read-ply.js';
import { readStl } from '../../../src/formats/stl/read-stl.js';
import { encodingsOf } from '../../../src/geometry/quantization.js';
import { useServer } from '../../support/file-server.js';
import { largeObj, largePly, largeStl } from '../../support/large-files.js';
import { ply, PLY_FORMATS } from '../../support/ply-writer.js';
import { firstMesh, read, refuses, RESPELLINGS } from '../../support/polygon-files.js';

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
      await assertSameInAnyBlocks(readObj, respell(`${largeObj(3, 'o a part\n')}`), 4);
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
    it(`is read with a length, with gzip, from a blob and from memory: ${format}`, async () => {
      const zipped = gzipSync(bytes, { level: 1 });
      routes.set('/plain', (response) => response.end(bytes));
      routes.set('/zipped', (it) => it.writeHead(200, { 'content-encoding': 'gzip' }).end(zipped));
      for (const source of [`${origin}/plain`, `${origin}/zipped`, new Blob([bytes]), bytes]) {
        assert.deepEqual(lastOf(await loadModel(source)), LAST[format]);
      }
    });

    it(`needs less than a fifth more than its result: ${format}`, async () => {
      const result = { stl: 100_000 * 36, ply: 300_000 * 28 }[format];
      const model = await loadModel(bytes, { limits: { maxDecodedBytes: result * 1.2 } });
      assert.deepEqual(lastOf(model), LAST[format]);
    });
  }

  it('is read from a body that is no byte stream, and leaves its pieces whole', async (t) => {
    const pieces = [0, 1, 2, 3, 4, 5].map((i) => files.stl.subarray(i * 1e6, (i + 1) * 1e6));
    const headers = { 'content-length': files.stl.length };
    t.mock.method(
      globalThis,
      'fetch',
      async () => new Response(ReadableStream.from(pieces), { headers }),
    );
    assert.deepEqual(lastOf(await loadModel(`${origin}/a.stl`)), LAST.stl);
    assert.ok(Buffer.concat(pieces).equals(largeStl()));
  });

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
      'mesh.ply': [largePly(8000, 8000, 'element face 200000000\nproperty list uchar int a\n')],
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

describe('a large mesh', () => {
  const SIDE = 400;
  const points = Array.from({ length: SIDE * SIDE }, (_, i) => [i % SIDE, i / SIDE, Math.sin(i)]);
  const triangles = points.slice(SIDE + 1).flatMap((_, i) => [
    [i, i + 1, i + SIDE + 1],
    [i, i + SIDE + 1, i + SIDE],
  ]);
  const plyOf = (format, type) =>
    ply(format, [
      ['vertex', [...'xyz'].map((axis) => `${type} ${axis}`), points],
      ['face', ['list uchar int vertex_indices'], triangles.map((it) => [it])],
    ]);
  const some = triangles.slice(0, 60_000);
  const facetOf = (corners) =>
    `${corners.map((i) => `vertex ${points[i].join(' ')}\n`).join('')}endfacet\n`;
  const vertexOf = (point) => `v ${point.join(' ')}\n`;
  const faceOf = (corners) => `f ${corners.map((i) => i + 1).join(' ')}\n`;
  const files = {
    OBJ: () => [...points.map(vertexOf), ...triangles.map(faceOf)].join(''),
    'binary PLY of doubles': () => plyOf('binary_little_endian', 'double'),
    'text PLY': () => plyOf('ascii', 'float'),
    'text STL': () => `solid\nfacet normal 0 0 1\n${some.map(facetOf).join('')}endsolid\n`,
  };

  for (const [name, write] of Object.entries(files)) {
    it(`has every corner in its place, and needs under twice its result: ${name}`, async () => {
      const bytes = Buffer.from(write());
      const { attributes, indices } = firstMesh(await loadModel(bytes));
      const expected = (indices ? triangles : some).flat();
      assert.equal(indices?.length ?? attributes.position.length / 3, expected.length);
      const isInPlace = (point, corner) =>
        points[point].every(
          (value, axis) =>
            Math.fround(value) === attributes.position[(indices?.[corner] ?? corner) * 3 + axis],
        );
      assert.ok(expected.every(isInPlace));
      const result = attributes.position.byteLength + (indices?.byteLength ?? 0);
      await loadModel(bytes, { limits: { maxDecodedBytes: result * 2 } });
      const tooFew = { limits: { maxDecodedBytes: result - 1 } };
      await refuses(loadModel(bytes, tooFew), 'limit-exceeded', /maxDecodedBytes/);
    });
  }
});

it('keeps the detail of a distant cloud, though its first points show no size', async () => {
  const far = (i) => [5e6 + i * 1e-3, 4e6, 0];
  const points = Array.from({ length: 120_000 }, (_, i) => far(Math.max(i - 60_000, 0)));
  const vertices = ['vertex', ['double x', 'double y', 'double z'], points];
  const model = await loadModel(ply('binary_little_endian', [vertices]));
  const { position } = firstMesh(model).attributes;
  const [origin] = model.nodes[0].position;
  assert.ok(points.every(([x], i) => Math.abs(origin + position[i * 3] - x) < 1e-5));
});

it('has the GPU keep colours as bytes only where they are bytes', async () => {
  const kindOf = async (text) => encodingsOf(firstMesh(await read(text))).color?.kind;
  assert.equal(await kindOf('v 0 0 0 255 128 0\nv 1 0 0 3 2 1\n'), 'srgb8');
  assert.equal(await kindOf('v 0 0 0 1 0.5 0\nv 1 0 0 0 0 0\n'), undefined);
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
