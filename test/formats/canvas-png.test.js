import assert from 'node:assert/strict';
import { it } from 'node:test';
import { constants, deflateRawSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { inflateNow } from '../../src/formats/png/inflate.js';
import { readCanvasPng } from '../../src/formats/png/read-canvas-png.js';

/** Noise, runs, and repeats of many lengths from near and far. */
function mixedBytes(length) {
  let state = 1;
  const random = (below) => (state = (state * 48271) % 2147483647) % below;
  const bytes = [];
  while (bytes.length < length) {
    for (let left = random(20) + 1; left--;) bytes.push(random(1 + random(256)));
    const distance = 1 + random(Math.min(bytes.length, 2 ** random(16)));
    for (let left = random(2 ** random(10)); left--;) bytes.push(bytes.at(-distance));
  }
  return Buffer.from(bytes.slice(0, length));
}

it("inflates zlib's stored, fixed and dynamic blocks", () => {
  const bytes = mixedBytes(200_000);
  for (const options of [{ level: 0 }, { strategy: constants.Z_FIXED }, { level: 9 }]) {
    assert.ok(bytes.equals(inflateNow(deflateRawSync(bytes, options), bytes.length)));
  }
  assert.throws(() => inflateNow(deflateRawSync(bytes).subarray(0, 999), bytes.length), RangeError);
});

it("reads pngjs's RGBA with every filter, and declines other kinds", () => {
  const image = Object.assign(new PNG({ width: 37, height: 23 }), {
    data: mixedBytes(37 * 23 * 4),
  });
  for (const filterType of [0, 1, 2, 3, 4]) {
    const pixels = readCanvasPng(PNG.sync.write(image, { filterType }));
    assert.ok(image.data.equals(Buffer.from(pixels)), `filter ${filterType}`);
  }
  assert.equal(readCanvasPng(PNG.sync.write(image, { colorType: 2 })), undefined);
});
