import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TGALoader } from 'three/addons/loaders/TGALoader.js';
import { inspectImage } from '../../src/formats/image-header.js';
import { limitsOf } from '../../src/formats/load-options.js';
import { decodeTga } from '../../src/formats/tga.js';
import { tga, TGA_KINDS, TGA_PATTERN } from '../support/tga-writer.js';

const LAYOUTS = Array.from({ length: 8 }, (_, i) => ({
  packed: !!(i & 1),
  fromTop: !!(i & 2),
  fromRight: !!(i & 4),
}));

for (const [name, kind] of Object.entries(TGA_KINDS)) {
  test(`reads a ${name} TGA, packed or not, from each corner`, async () => {
    const expected = TGA_PATTERN.flat().flatMap((color) => kind.rgba[color]);
    for (const layout of LAYOUTS) {
      const bytes = tga(kind, layout);
      const { type, width, height } = inspectImage(bytes, 'map', limitsOf({}));
      assert.deepEqual([type, width, height], ['tga', 3, 2]);
      assert.deepEqual([...(await decodeTga(bytes))], expected, JSON.stringify(layout));
    }
  });
}

test('agrees with three on the kinds that it reads', async () => {
  for (const name of ['24-bit', '32-bit', 'grey', 'grey with alpha', 'paletted']) {
    for (const layout of LAYOUTS) {
      const bytes = new Uint8Array(tga(TGA_KINDS[name], layout));
      const { data } = new TGALoader().parse(bytes.buffer);
      assert.deepEqual([...(await decodeTga(bytes))], [...data]);
    }
  }
});

test('refuses a TGA that is cut off or has too many pixels', async () => {
  for (const packed of [false, true]) {
    await assert.rejects(decodeTga(tga(TGA_KINDS.grey, { packed }).subarray(0, -1)), /cut off/);
  }
  const limits = limitsOf({ limits: { maxImagePixels: 5 } });
  assert.throws(() => inspectImage(tga(TGA_KINDS.grey), 'map', limits), /maxImagePixels/);
});
