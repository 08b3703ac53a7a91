import assert from 'node:assert/strict';
import { test } from 'node:test';
import sharp from 'sharp';
import { findGainMap, gainsOf } from '../../../src/formats/panorama/gain-map.js';
import { LINEAR_FROM_SRGB_BYTE } from '../../../src/formats/srgb.js';
import { assertNear } from '../../support/model-data.js';

const SIDE = 64;
const halves = Uint8Array.from({ length: SIDE * SIDE * 3 }, (_, i) =>
  i < SIDE * SIDE * 1.5 ? 90 : 250,
);
const picture = () => sharp(halves, { raw: { width: SIDE, height: SIDE, channels: 3 } });

test('an ordinary JPEG has no gain map', async () => {
  assert.equal(findGainMap(await picture().jpeg().toBuffer()), undefined);
});

test('gives the levels that libultrahdr does, for a file that it wrote', async () => {
  const file = await picture().withGainMap().jpeg({ quality: 100 }).toBuffer();
  const theirs = await sharp(file).withGainMap().raw({ depth: 'float' }).toBuffer();
  const { jpeg, curves } = findGainMap(file);
  const [base, map] = await Promise.all(
    [file, jpeg].map((bytes) => sharp(bytes, { ignoreIcc: true }).resize(SIDE).raw().toBuffer()),
  );
  for (const pixel of [0, SIDE * SIDE - 1]) {
    const { offsetSdr, offsetHdr } = curves[0];
    const ours =
      (LINEAR_FROM_SRGB_BYTE[base[pixel * 3]] + offsetSdr) * gainsOf(curves[0])[map[pixel * 3]] -
      offsetHdr;
    const expected = theirs.readFloatLE((pixel * theirs.length) / SIDE ** 2);
    assertNear(ours, expected, expected * 0.02);
  }
});
