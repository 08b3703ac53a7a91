import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear } from '../../support/model-data.js';
import {
  areaVectorsOf,
  assertSameHoweverSpelled,
  cornersOf,
  firstMesh,
  partsOf,
  read,
  refuses,
} from '../../support/polygon-files.js';

const POINTS = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const TRIANGLE = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
];
/** sRGB 0.5 as a linear level. */
const MID_GREY = 0.21404;

async function materialOf(statements, siblings) {
  const obj = `mtllib a.mtl\n${POINTS}vt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3`;
  const model = await read(obj, { 'a.mtl': `newmtl m\n${statements}`, ...siblings });
  return { ...model.materials[0], mesh: firstMesh(model) };
}

test('reads a bare triangle as flat, two-sided and not metal', async () => {
  const model = await read(`${POINTS}f 1 2 3`);
  assert.deepEqual(cornersOf(firstMesh(model)), TRIANGLE);
  assert.deepEqual(Object.keys(firstMesh(model).attributes), ['position']);
  assert.deepEqual([model.materials[0].metallic, model.materials[0].doubleSided], [0, true]);
});

test('takes negative indices, later vertices, weights and continued lines', async () => {
  for (const text of [
    `${POINTS}f -3 -2 -1\nv 9 9 9`,
    `f 1 2 3\n${POINTS}`,
    `${POINTS.replaceAll('\n', ' 1\n')}f 1/ 2// \\\r\n 3`,
  ]) {
    assert.deepEqual(cornersOf(firstMesh(await read(text))), TRIANGLE);
  }
});

test('flips V, normalizes normals, and shares only equal corners', async () => {
  const mesh = firstMesh(
    await read(`${POINTS}vt 0.5 0.25\nvt 1\nvn 0 0 2\nf 1/1/1 2/1/1 3/-1/-1\nf 1/1/1 2/1/1 3/1/1`),
  );
  assert.deepEqual(cornersOf(mesh, 'uv0').slice(1, 3), [
    [0.5, 0.75],
    [1, 1],
  ]);
  assert.deepEqual(cornersOf(mesh, 'normal')[0], [0, 0, 1]);
  assert.deepEqual([...mesh.indices], [0, 1, 2, 0, 1, 3]);
});

test('fills concave faces exactly, from any first corner and in either winding', async () => {
  const dart = [
    [0, 0],
    [2, 1],
    [4, 0],
    [2, 3],
  ];
  const cup = [
    [0, 0],
    [1.5, 0],
    [3, 0],
    [3, 3],
    [2, 3],
    [2, 1],
    [1, 1],
    [1, 3],
    [0, 3],
  ];
  for (const [outline, area] of [
    [dart, 4],
    [cup, 7],
    [dart.toReversed(), -4],
    [cup.toReversed(), -7],
  ]) {
    for (const shift of outline.keys()) {
      const face = outline.map((_, i) => ((i + shift) % outline.length) + 1).join(' ');
      const model = await read(`${outline.map(([y, z]) => `v 5 ${y} ${z}\n`).join('')}f ${face}`);
      const areas = areaVectorsOf(firstMesh(model)).map(([x]) => x);
      assert.ok(areas.every((part) => part * area >= 0));
      assertNear(
        areas.reduce((sum, part) => sum + part),
        area,
      );
    }
  }
});

test('smooths within a smoothing group, across materials, and not between groups', async () => {
  const fold = async (first, second) => {
    const model = await read(`${POINTS}v 0 0 1\n${first}\nf 1 2 3\n${second}\nf 1 3 4`);
    return cornersOf(firstMesh(model), 'normal')[0];
  };
  assertNear(await fold('s 1', 'usemtl other'), [Math.SQRT1_2, 0, Math.SQRT1_2]);
  assertNear(await fold('s 1', 's 2'), [0, 0, 1]);
  assertNear(await fold('s off', 's 1'), [0, 0, 1]);
});

test('replaces missing and zero normals, and winds faces to agree with given ones', async () => {
  const mesh = firstMesh(
    await read(
      `${POINTS}vn 0 0 -1\nvn 0 0 0\nf 1//1 2//1 3//1\nf 1//2 2//2 3//2\nf 1//3 2//3 3//3`,
    ),
  );
  assertNear(
    cornersOf(mesh, 'normal').map(([, , z]) => z),
    [-1, -1, -1, 1, 1, 1, 1, 1, 1],
  );
  assertNear(
    areaVectorsOf(mesh).map(([, , z]) => z),
    [-0.5, 0.5, 0.5],
  );
});

test('makes nodes of objects and their groups, and parts of materials', async () => {
  const lines = [
    'g loose',
    'f',
    'o car',
    'g empty',
    'g left wheel',
    'f',
    'g door',
    'f',
    'g left wheel',
    'usemtl a',
    'f',
    'o tree',
    'f',
  ];
  const model = await read(
    POINTS + lines.map((line) => (line === 'f' ? 'f 1 2 3' : line)).join('\n'),
  );
  const outline = model.nodes.map(({ name, children, mesh }) => [
    name,
    children,
    model.meshes[mesh]?.parts.length,
  ]);
  assert.deepEqual(outline, [
    ['loose', [], 1],
    ['car', [2, 3], undefined],
    ['left wheel', [], 2],
    ['door', [], 1],
    ['tree', [], 1],
  ]);
  assert.deepEqual(model.scenes[0].nodes, [0, 1, 4]);
});

test('converts vertex colours from sRGB, on either scale, over a white material', async () => {
  for (const full of [1, 255]) {
    const model = await read(`v 0 0 0\nv 1 0 0 ${full} ${full / 2} 0\nv 0 1 0\nf 1 2 3`);
    assertNear(
      cornersOf(firstMesh(model), 'color').flat(),
      [1, 1, 1, 1, 1, MID_GREY, 0, 1, 1, 1, 1, 1],
      1e-5,
    );
    assert.deepEqual(model.materials[0].baseColor, [1, 1, 1, 1]);
  }
});

test('reads lines and points, and a file of bare vertices as a cloud', async () => {
  const [lines, points] = partsOf(await read(`${POINTS}l 1 2 3\np 3 1`)).map(({ mesh }) => mesh);
  assert.deepEqual(
    [lines.topology, cornersOf(lines)],
    ['lines', [0, 1, 1, 2].map((i) => TRIANGLE[i])],
  );
  assert.deepEqual([points.topology, cornersOf(points)], ['points', [TRIANGLE[2], TRIANGLE[0]]]);
  const cloud = firstMesh(await read(POINTS));
  assert.deepEqual([cloud.topology, cornersOf(cloud)], ['points', TRIANGLE]);
});

test('keeps millimetres 1,000 km from the origin', async () => {
  const model = await read('v 1000000.001 0 0\nv 1000000.003 0 0\nv 1000000.002 1 0\nf 1 2 3');
  const xs = cornersOf(firstMesh(model)).map(([x]) => x + model.nodes[0].position[0]);
  assertNear(xs, [1000000.001, 1000000.003, 1000000.002]);
});

test('gives the same model however the text is spelled', () =>
  assertSameHoweverSpelled(
    'mtllib a.mtl\no Thing\nv 0.25 -1.5 0 1 0.5 0\nv 1 0 0\nv 0 1.125 0\nvt 0.5 0.25\nusemtl Red\ns 1\nf 1/1 2/1 3/1\nl 1 2\n',
    { 'a.mtl': 'newmtl Red\nKd 1 0.5 0.25\nNs 12.5\nd 0.5\n' },
  ));

test('warns of what it leaves out', async () => {
  const model = await read(
    `mtllib gone.mtl\n${POINTS}v nan -1.#IND00 1e99\nusemtl a\nf 1 2 3\nf 1 2 4\nf 1 2\ncurv 0 1 1 2`,
  );
  assert.deepEqual(cornersOf(firstMesh(model)), TRIANGLE);
  const messages = model.warnings.map(({ message }) => message).join('\n');
  for (const cause of [/line 9: a face/, /line 10: free-form/, /gone\.mtl/, /not finite/])
    assert.match(messages, cause);
});

test('refuses broken files with the line and the cause, and keeps to the limits', async () => {
  await refuses(
    read(`${POINTS}f 1 2 7\nf 1 2 3`),
    'invalid-model',
    /line 4: vertex 7 is out of range/,
  );
  await refuses(read(`${POINTS}f 0 1 2`), 'invalid-model', /line 4: vertex 0/);
  await refuses(read('v 1 2 x3'), 'invalid-model', /line 1: "x3" is not a number/);
  await refuses(read(`${POINTS}v 1 2`), 'invalid-model', /line 4: a number is missing/);
  await refuses(
    read(`${POINTS}o a\np 1\no b\np 2`, {}, { limits: { maxNodes: 1 } }),
    'limit-exceeded',
    /maxNodes/,
  );
  await refuses(
    read(POINTS.repeat(5000), {}, { limits: { maxDecodedBytes: 1e5 } }),
    'limit-exceeded',
    /maxDecodedBytes/,
  );
});

test('MTL: colour, opacity and roughness from Ns', async () => {
  const material = await materialOf('Kd 0.5 1 0\nNs 30\nTr 0.25\nKe 4 2 0\nNi 1.33');
  assertNear(material.baseColor, [MID_GREY, 1, 0, 0.75], 1e-5);
  assertNear([material.roughness, material.metallic, material.ior], [0.5, 0, 1.33]);
  assertNear([...material.emissive, material.emissiveStrength], [1, MID_GREY, 0, 4], 1e-5);
  assert.equal(material.alphaMode, 'blend');
  for (const opaque of ['d 1\nTr 0.5', 'Tr 1', 'Tr 0'])
    assert.equal((await materialOf(opaque)).alphaMode, 'opaque');
});

test('MTL: the PBR keywords', async () => {
  const m = await materialOf(
    'Pr 0.2\nNs 900\nPm 0.9\nPs 0.3\nPc 0.4\nPcr 0.1\naniso 0.6\nanisor 0.25',
  );
  assertNear(
    [
      m.roughness,
      m.metallic,
      m.sheenColor[0],
      m.clearcoat,
      m.clearcoatRoughness,
      m.anisotropy,
      m.anisotropyRotation,
    ],
    [0.2, 0.9, 0.3, 0.4, 0.1, 0.6, Math.PI / 2],
  );
});

test('MTL: every spelling of the normal map, with tangents', async () => {
  for (const keyword of [
    'norm',
    'bump',
    'map_Bump',
    'map_bump',
    'map_Kn',
    'map_norm',
    'map_Normal',
    'normal',
  ]) {
    const { textures, normalScale, mesh } = await materialOf(`${keyword} -bm 0.5 n.png`);
    assert.match(textures.normal.image.name, /^n\.png/);
    assert.equal(normalScale, 0.5);
    // U runs along +X and the image's top is at +Y.
    assertNear(cornersOf(mesh, 'tangent')[0], [1, 0, 0, 1], 1e-3);
  }
});

test('MTL: map options, and names with backslashes and spaces', async () => {
  const { textures, baseColor } = await materialOf(
    'Kd 0 0 0\nmap_Kd -blendu off -s 2 3 1 -o 0.5 0.25 -clamp on -mm 0 1 .\\old maps\\2 wood.png',
  );
  const { image, scale, offset, sampler } = textures.baseColor;
  assert.match(image.name, /^\.\\old maps\\2 wood\.png/);
  // The file's v = 0 is 1 here, and must land on its 0.25, which is 0.75 here.
  assert.deepEqual(
    [scale, offset[0], scale[1] + offset[1], sampler.wrapV],
    [[2, 3], 0.5, 0.75, 'clamp-to-edge'],
  );
  assert.deepEqual(baseColor, [1, 1, 1, 1]);
});

test('MTL: several libraries, in folders, with untidy material names', async () => {
  const model = await read(
    `mtllib my first.mtl sub\\second.mtl\n${POINTS}usemtl Material #25\nf 1 2 3\nusemtl dark_WOOD\nf 1 2 3\nusemtl lost\nf 1 2 3`,
    {
      'my first.mtl': 'newmtl Material #2\nPr 0.9\nnewmtl Material #25\nPr 0.25',
      'sub/second.mtl': 'newmtl Dark wood\nPr 0.75\nmap_Kd wood.png',
    },
  );
  assert.deepEqual(
    model.materials.map(({ roughness }) => roughness),
    [0.25, 0.75, 0.5],
  );
  assert.match(model.materials[1].textures.baseColor.image.name, /^sub\\wood\.png/);
  assert.match(model.warnings[0].message, /"lost" is not in/);
});
