// The KTX2 encoder runs in Node. The other kinds of image are in test/elements/content/.
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { encodeToKTX2 } from 'ktx2-encoder';
import sharp from 'sharp';
import { settle, useSite } from '../support/site.js';

/** Not whole blocks, so that it is drawn uncompressed: software is slow to sample the other kind. */
const SIDE = 18;

function clearOnTheLeft(isUASTC) {
  const data = new Uint8Array(SIDE * SIDE * 4).map((_, i) => ((i >> 2) % SIDE < 8 ? 0 : 255));
  const imageDecoder = async () => ({ width: SIDE, height: SIDE, data });
  return encodeToKTX2(new Uint8Array(1), { isUASTC, generateMipmap: true, imageDecoder });
}

describe('picking through a KTX2 image', () => {
  const site = useSite({ routes: {} });

  it('passes where UASTC or ETC1S is clear', async () => {
    site.routes['/uastc.ktx2'] = Buffer.from(await clearOnTheLeft(true));
    site.routes['/etc1s.ktx2'] = Buffer.from(await clearOnTheLeft(false));
    const page = await site.show(`
      <taos-model quality="fast" projection="orthographic" camera-orbit="0deg 90deg 1m"
        field-of-view="90deg" style="width:64px; height:64px">
        <taos-primitive size="2 1 0.1" position="0 0.5 0" map="/uastc.ktx2" alpha-cutoff="0.5"></taos-primitive>
        <taos-primitive size="2 1 0.1" position="0 -0.5 0" map="/etc1s.ktx2" opacity="1"></taos-primitive>
      </taos-model>`);
    await settle(page);
    const hits = await page.$eval('taos-model', (viewer) =>
      [16, 48].map((y) => [16, 48].map((x) => !!viewer.positionAndNormalFromPoint(x, y))),
    );
    assert.deepEqual(hits, [
      [false, true],
      [false, true],
    ]);
  });
});

describe('an image that is wholly transparent', () => {
  const site = useSite({ routes: {} });

  async function warningsOf(others) {
    const create = { width: 4, height: 4, channels: 4, background: '#f000' };
    site.routes['/clear.png'] = await sharp({ create }).png().toBuffer();
    const page = await site.show(`<taos-model quality="fast" style="width:64px; height:64px">
      <taos-primitive map="/clear.png" alpha-cutoff="0.5"></taos-primitive>${others}</taos-model>`);
    await settle(page);
    return page.logs.splice(0).join();
  }

  it('is warned of if nothing else shows', async () => {
    assert.match(await warningsOf(''), /wholly transparent/);
    assert.equal(await warningsOf('<taos-primitive position="2 0 0"></taos-primitive>'), '');
  });
});
