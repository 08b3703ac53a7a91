import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FloatType } from 'three';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { listFiles, TEST_DATA } from '../../../scripts/paths.mjs';
import { limitsOf } from '../../../src/formats/load-options.js';
import { decodeWith } from '../../../src/formats/panorama/panorama-file.js';
import { decodeRadiance } from '../../../src/formats/panorama/radiance.js';
import { assertNear } from '../../support/model-data.js';
import { radiance } from '../../support/radiance-writer.js';
import { needsTestData } from '../../support/site.js';

const decode = (bytes, limits) =>
  decodeWith(decodeRadiance, { bytes, name: 'sky.hdr', limits: limitsOf({ limits }) });
const redsOf = ({ data }) => [...data.filter((_, i) => i % 4 === 0)];
/** With the exponent 136, a mantissa is its own value. */
const red = (value) => [value, 0, 0, 136];

test('flat pixels and both run-length encodings give the same picture', async () => {
  const reds = [5, 6, 7, 7, 7, 7, 7, 7];
  const encodings = [
    reds.map(red),
    [red(5), red(6), red(7), [1, 1, 1, 5]],
    [
      [2, 2, 0, 8],
      [2, 5, 6, 128 + 6, 7],
      [128 + 8, 0],
      [128 + 8, 0],
      [128 + 8, 136],
    ],
  ];
  assert.deepEqual(redsOf(await decode(radiance('-Y 3 +X 8', encodings))), [
    ...reds,
    ...reds,
    ...reds,
  ]);
});

test('old runs in a row count in units of 256', async () => {
  const panorama = await decode(
    radiance('-Y 1 +X 516', [red(3), [1, 1, 1, 2], [1, 1, 1, 2], red(9)]),
  );
  assert.deepEqual(redsOf(panorama), [...Array(515).fill(3), 9]);
});

test('reads all eight orientations', async () => {
  const orders = {
    '-Y 2 +X 3': '123456',
    '-Y 2 -X 3': '321654',
    '+Y 2 +X 3': '456123',
    '+Y 2 -X 3': '654321',
    '+X 3 -Y 2': '142536',
    '+X 3 +Y 2': '415263',
    '-X 3 -Y 2': '362514',
    '-X 3 +Y 2': '635241',
  };
  for (const [size, order] of Object.entries(orders)) {
    const panorama = await decode(radiance(size, [...order].map(Number).map(red)));
    assert.deepEqual([panorama.width, redsOf(panorama).join('')], [3, '123456'], size);
  }
});

test('undoes EXPOSURE and COLORCORR, and converts XYZE', async () => {
  const header = ['EXPOSURE=2\r', '# EXPOSURE=9', 'EXPOSURE= 4e0', 'COLORCORR=1 2 4'];
  assertNear((await decode(radiance('-Y 1 +X 1', [64, 64, 64, 136], header))).data, [8, 4, 2, 1]);
  // D65 white.
  const white = await decode(
    radiance('-Y 1 +X 1', [190, 200, 218, 136], ['FORMAT=32-bit_rle_xyze']),
  );
  assertNear(white.data, [200, 200, 200, 1], 0.5);
});

test('keeps a sun beyond half floats, and keeps any value finite', async () => {
  const panorama = await decode(
    radiance(
      '-Y 1 +X 2',
      [
        [128, 0, 0, 149],
        [255, 0, 0, 255],
      ],
      ['EXPOSURE=0.5'],
    ),
  );
  assert.deepEqual(redsOf(panorama), [2 ** 21, Math.fround(1e12)]);
});

test('averages a very wide picture down', async () => {
  const panorama = await decode(
    radiance(
      '-Y 2 +X 8192',
      Array.from({ length: 16384 }, (_, i) => red(i % 2 ? 30 : 10)),
    ),
  );
  assert.deepEqual(
    [panorama.width, panorama.height, new Set(redsOf(panorama))],
    [4096, 1, new Set([20])],
  );
});

test('refuses broken and oversized files with the cause', async () => {
  const cases = [
    [radiance('-Y 2 +X 1', [red(1)]), 'invalid-model', /^sky\.hdr: it is cut off/],
    [radiance('-Y 1 +X 8', [2, 2, 0, 8, 128 + 9, 1]), 'invalid-model', /run is longer/],
    [radiance('-Y 1 +X 8', [2, 2, 0, 8, 128 + 8, 1]), 'invalid-model', /cut off/],
    [radiance('-Y 1 +Y 1', [red(1)]), 'invalid-model', /no size/],
    [radiance('-Y 0 +X 1', []), 'invalid-model', /no pixels/],
    [radiance('-Y 1 +X 1', [red(1)], ['FORMAT=ascii']), 'invalid-model', /ascii/],
    [radiance('-Y 99999 +X 99999', []), 'limit-exceeded', /maxImagePixels/],
  ];
  for (const [bytes, code, message] of cases)
    await assert.rejects(decode(bytes), { code, message });
});

test("agrees with three on the corpus's environments", needsTestData, async () => {
  for (const path of listFiles(join(TEST_DATA, 'corpus/env'), '.hdr')) {
    const bytes = new Uint8Array(readFileSync(path));
    const theirs = new HDRLoader().setDataType(FloatType).parse(bytes.buffer).data;
    const { data } = await decode(bytes);
    // Three divides mantissas by 255, and the format by 256.
    assert.ok(
      data.length === theirs.length &&
        data.every((value, i) => Math.abs(value - theirs[i]) <= value / 250 + 1e-30),
      path,
    );
  }
});
