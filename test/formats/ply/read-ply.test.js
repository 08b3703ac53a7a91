import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../../support/model-data.js';
import { ply, PLY_FORMATS } from '../../support/ply-writer.js';
import {
  areaVectorsOf,
  assertSameHoweverSpelled,
  cornersOf,
  firstMesh,
  partsOf,
  read,
  refuses,
} from '../../support/polygon-files.js';

const XYZ = ['float x', 'float y', 'float z'];
const RGB = ['uchar red', 'uchar green', 'uchar blue'];
const CORNERS = 'list uchar int vertex_indices';
const SQUARE = [
  [0, 0, 0],
  [1.5, 0, 0],
  [1.5, 2, 0],
  [0, 2, 0],
];
const VERTICES = ['vertex', XYZ, SQUARE];
const FACE = ['face', [CORNERS], [[[0, 1, 2, 3]]]];
const areasOf = (model) => areaVectorsOf(firstMesh(model)).map(([, , z]) => z);

for (const format of PLY_FORMATS) {
  test(`${format}: reads every type, past unknown elements and properties`, async () => {
    const properties = [
      'char flag',
      'double z',
      'short y',
      'list uint16 float32 notes',
      'float x',
      ...RGB,
      'float s',
      'float t',
    ];
    const rows = SQUARE.map(([x, y, z]) => [-1, z, y, [1, 2], x, 255, 128, 0, 0.5, 0.25]);
    const model = await read(
      ply(format, [['camera', ['uint id'], [[7]]], ['vertex', properties, rows], FACE]),
    );
    const mesh = firstMesh(model);
    assertNear(areasOf(model), [1.5, 1.5]);
    assertNear(cornersOf(mesh, 'color')[2], [1, 0.2159, 0, 1], 1e-4);
    assert.deepEqual(cornersOf(mesh, 'uv0')[2], [0.5, 0.75]);
  });

  test(`${format}: faces may come first and have their own colours`, async () => {
    const faces = [
      'face',
      [CORNERS, ...RGB],
      [
        [[0, 1, 2], 255, 0, 0],
        [[0, 2, 3], 0, 0, 255],
      ],
    ];
    const colors = cornersOf(firstMesh(await read(ply(format, [faces, VERTICES]))), 'color');
    assert.deepEqual(
      [colors[0], colors[3]],
      [
        [1, 0, 0, 1],
        [0, 0, 1, 1],
      ],
    );
  });

  test(`${format}: refuses a cut-off file and a vertex out of range`, async () => {
    await refuses(
      read(ply(format, [VERTICES, FACE]).subarray(0, -4)),
      'invalid-model',
      /cut off|missing/,
    );
    const wrong = ['face', [CORNERS], [[[0, 1, 4]]]];
    await refuses(
      read(ply(format, [VERTICES, wrong])),
      'invalid-model',
      /at (line 14|face 0): vertex 4 is out of range/,
    );
  });
}

test('gives the same model however the text is spelled', () =>
  assertSameHoweverSpelled(`${ply('ascii', [VERTICES, FACE])}`));

test('a file without faces is a point cloud, less its points that are not finite', async () => {
  const properties = [
    ...XYZ,
    'float nx',
    'float ny',
    'float nz',
    'ushort r',
    'ushort g',
    'ushort b',
  ];
  const rows = [
    [NaN, 0, 0, 0, 0, 1, 0, 0, 0],
    [1, 2, 3, 0, 0, 0, 0, 65535, 0],
  ];
  const model = await read(
    ply('binary_little_endian', [
      ['vertex', properties, rows],
      ['face', [], []],
    ]),
  );
  const { topology, attributes } = firstMesh(model);
  assert.deepEqual(
    [topology, attributes],
    ['points', { position: Float32Array.of(1, 2, 3), color: Float32Array.of(0, 1, 0, 1) }],
  );
  assert.equal(model.warnings.length, 1);
});

test('alpha blends, unless it is all zero', async () => {
  for (const [alpha, mode, shown] of [
    [255, 'opaque', 1],
    [51, 'blend', 0.2],
    [0, 'opaque', 1],
  ]) {
    const rows = SQUARE.map((point) => [...point, 9, 9, 9, alpha]);
    const model = await read(
      ply('ascii', [['vertex', [...XYZ, ...RGB, 'uchar alpha'], rows], FACE]),
    );
    assert.equal(model.materials[0].alphaMode, mode);
    assertNear(firstMesh(model).attributes.color[3], shown);
  }
});

test('reads strips and edges', async () => {
  const strips = ['tristrips', ['list int int vertex_indices'], [[[0, 1, 3, 2, -1, 0, 1, 2]]]];
  const model = await read(
    ply('ascii', [VERTICES, strips, ['edge', ['int vertex1', 'int vertex2'], [[0, 2]]]]),
  );
  assertNear(areasOf(model), [1.5, 1.5, 1.5]);
  const lines = partsOf(model)[1].mesh;
  assert.deepEqual([lines.topology, cornersOf(lines)], ['lines', [SQUARE[0], SQUARE[2]]]);
});

test("follows MeshLab's texture comment and corner UVs", async () => {
  const faces = [
    'face',
    [CORNERS, 'list uchar float texcoord'],
    [
      [
        [0, 1, 2],
        [0, 0, 1, 0, 1, 1],
      ],
    ],
  ];
  const text = `${ply('ascii', [VERTICES, faces])}`.replace(
    'element',
    'comment TextureFile My Scan.png\nelement',
  );
  const model = await read(text);
  assert.match(model.materials[0].textures.baseColor.image.name, /^My Scan\.png/);
  assert.deepEqual(cornersOf(firstMesh(model), 'uv0'), [
    [0, 1],
    [1, 1],
    [1, 0],
  ]);
});

test('refuses a bad header, and a huge count before it allocates', async () => {
  const text = `${ply('ascii', [VERTICES])}`;
  await refuses(
    read(text.replace('float y', 'real y')),
    'invalid-model',
    /line 5: "real" is not a type/,
  );
  await refuses(read(text.replace('float y', 'float w')), 'invalid-model', /no x, y, z/);
  await refuses(read(text.replace('end_header', '')), 'invalid-model', /no "end_header"/);
  await refuses(
    read(text.replace('vertex 4', 'vertex 4000000000')),
    'limit-exceeded',
    /maxDecodedBytes/,
  );
});

test('a binary cloud whose CR LF became LF loses only the points that held one', async () => {
  const rows = Array.from({ length: 60 }, (_, i) => [
    Math.sin(i),
    i / 7,
    1 / (i + 3),
    ...(i % 20 === 19 ? [13, 10, 0] : [10, i, 99]),
  ]);
  const whole = ply('binary_little_endian', [['vertex', [...XYZ, ...RGB], rows]]);
  const model = await read(
    Buffer.from(whole.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'),
  );
  const kept = rows.filter((row) => row[3] !== 13).flatMap((row) => row.slice(0, 3));
  assertNear(firstMesh(model).attributes.position, kept);
  assert.match(model.warnings[0].message, /ruined 3 points/);
  await refuses(read(whole.subarray(0, -20)), 'invalid-model', /cut off after 58 of its 60/);
});
