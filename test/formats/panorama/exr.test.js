import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { limitsOf } from '../../../src/formats/load-options.js';
import { decodeExr } from '../../../src/formats/panorama/exr/decode-exr.js';
import { decodeWith } from '../../../src/formats/panorama/panorama-file.js';

const sample = (name) => readFileSync(new URL(`exr-samples/${name}.exr`, import.meta.url));
const decode = (bytes) => decodeWith(decodeExr, { bytes, name: 'sky.exr', limits: limitsOf({}) });

/** What exr-samples/make.py gave OpenEXR to write. */
const colorAt = (x, y) => [0.25 + x / 32, 2 ** (y / 8 - 2), 0.5 + ((x >> 3) + (y >> 3)) / 16, 1];

const HALF_PRECISION = 2 ** -11;
/** The greatest error, in proportion, of the samples that lose more than a half does. */
const LOSSES = { b44: 0.01, b44a: 0.01, dwaa: 0.03, dwab: 0.03, 'piz-float': 2 ** -7 };
const LOSSLESS = [
  'none',
  'rle',
  'zips',
  'zip',
  'piz',
  'pxr24',
  'pxr24-float',
  'tiled',
  'bottom-up',
  'window',
  'layers',
  'multipart',
];

for (const name of [...LOSSLESS, ...Object.keys(LOSSES)]) {
  test(`reads ${name}.exr`, async () => {
    const { width, height, data } = await decode(sample(name));
    assert.deepEqual([width, height], [21, 35]);
    const errors = data.map((value, i) =>
      Math.abs(value / colorAt((i >> 2) % 21, Math.floor(i / 84))[i % 4] - 1),
    );
    assert.ok(
      Math.max(...errors) <= (LOSSES[name] ?? HALF_PRECISION),
      `off by ${Math.max(...errors)}`,
    );
  });
}

test('reads a lone Y channel as grey', async () => {
  assert.deepEqual([...(await decode(sample('grey'))).data.subarray(32, 36)], [0.5, 0.5, 0.5, 1]);
});

test('makes infinity finite, and NaN and negative values black', async () => {
  const bytes = sample('none');
  // The file ends with the red of its last three pixels.
  [0x7c00, 0x7e00, 0xbc00].forEach((half, i) =>
    bytes.writeUInt16LE(half, bytes.length - 6 + i * 2),
  );
  const { data } = await decode(bytes);
  assert.deepEqual(
    [-12, -8, -4].map((at) => data.at(at)),
    [Math.fround(1e12), 0, 0],
  );
});

test('refuses what it cannot read, with the cause', async () => {
  const patched = (marker, offset, ...values) => {
    const bytes = sample('zip');
    bytes.set(values, bytes.indexOf(marker) + marker.length + offset);
    return bytes;
  };
  const cases = [
    [
      sample('zip').subarray(0, -9),
      'invalid-model',
      /^sky\.exr: its pixel data is damaged or cut off/,
    ],
    [sample('zip').subarray(0, 60), 'invalid-model', /header is damaged/],
    [patched('compression\0compression\0', 4, 10), 'invalid-model', /compression, number 10/],
    [patched('v/1\x01', 1, 8), 'invalid-model', /deep/],
    [
      patched('dataWindow\0box2i\0', 12, 0, 0, 1, 0, 0, 0, 1, 0),
      'limit-exceeded',
      /maxImagePixels/,
    ],
  ];
  for (const [bytes, code, message] of cases)
    await assert.rejects(decode(bytes), { code, message });
});
