import { expect } from 'chai';
import { loadPanorama } from '../../../src/formats/panorama/load-panorama.js';
import { encodeImage } from '../../support/encode-image.js';
import { byteToLinear } from '../../support/picture.js';
import { radiance } from '../../support/radiance-writer.js';

const urlOf = (...parts) => URL.createObjectURL(new Blob(parts, { type: 'text/plain' }));
const sky = () => urlOf(radiance('-Y 1 +X 1', [1, 2, 3, 136]));
const failureOf = (loading) =>
  loading.then(
    () => expect.fail('It loaded.'),
    (error) => error,
  );

function expectPixel({ width, data }, x, y, expected, tolerance = 0.02) {
  expected.forEach((level, i) =>
    expect(data[(y * width + x) * 4 + i]).to.be.closeTo(level, level * tolerance),
  );
}

function withSegment(jpeg, marker, ...parts) {
  const body = new Blob(parts);
  const start = Uint8Array.of(0xff, marker, (body.size + 2) >> 8, body.size + 2);
  return new Blob([jpeg.slice(0, 2), start, body, jpeg.slice(2)]);
}

/** A grey of 128 with a half-size map that is black but for a grey of 204 at the bottom right. */
async function ultraHdr(marker, ...description) {
  const base = await encodeImage(64, 600, () => [128, 128, 128], 'jpeg');
  const map = await encodeImage(
    32,
    300,
    (x, y) => Array(3).fill(x >= 16 && y > 200 ? 204 : 0),
    'jpeg',
  );
  // A thumbnail inside a segment must not pass for the second image.
  const first = withSegment(
    base,
    0xe1,
    'Exif\0\0',
    await encodeImage(1, 1, () => [0, 0, 0], 'jpeg'),
  );
  return loadPanorama(urlOf(first, withSegment(map, marker, ...description)));
}

describe('loadPanorama', () => {
  const SDR = byteToLinear(128);

  it('tells Radiance and EXR by their bytes', async () => {
    expect([...(await loadPanorama(sky())).data]).to.eql([1, 2, 3, 1]);
    const exr = await fetch(new URL('exr-samples/zips.exr', import.meta.url));
    expectPixel(await loadPanorama(urlOf(await exr.blob())), 8, 32, [0.5, 4, 0.8125], 0);
  });

  it('reads ordinary images as sRGB, top row first', async () => {
    for (const type of ['png', 'jpeg', 'webp']) {
      const image = await encodeImage(
        16,
        300,
        (x, y) => (y < 280 ? [255, 128, 128] : [128, 128, 255]),
        type,
      );
      const panorama = await loadPanorama(urlOf(image));
      expectPixel(panorama, 3, 0, [1, SDR, SDR], 0.04);
      expectPixel(panorama, 3, 299, [SDR, SDR, 1], 0.04);
    }
  });

  it('applies a gain map described by XMP attributes', async () => {
    const panorama = await ultraHdr(
      0xe1,
      '<rdf:Description hdrgm:GainMapMin="-1" hdrgm:GainMapMax="19"/>',
    );
    expectPixel(panorama, 60, 10, [(SDR + 1 / 64) / 2 - 1 / 64]);
    expectPixel(panorama, 60, 590, [(SDR + 1 / 64) * 2 ** 15 - 1 / 64]);
  });

  it('applies a gain map with a curve for each channel', async () => {
    const list = [1, 2, 3].map((stops) => `<rdf:li>${stops}</rdf:li>`).join('\n');
    const xmp = `<rdf:Description hdrgm:Gamma='2' hdrgm:OffsetSDR="0" hdrgm:OffsetHDR="0">
      <hdrgm:GainMapMax><rdf:Seq>${list}</rdf:Seq></hdrgm:GainMapMax></rdf:Description>`;
    expectPixel(
      await ultraHdr(0xe1, xmp),
      60,
      590,
      [1, 2, 3].map((stops) => SDR * 2 ** (stops * Math.sqrt(0.8))),
    );
  });

  it('applies a gain map described as in ISO 21496-1', async () => {
    // Headrooms, then min, max, gamma and the two offsets, in halves.
    const numbers = [0, 8, -2, 8, 2, 1, 0].flatMap((numerator) => [numerator, 2]);
    const fields = new DataView(new ArrayBuffer(numbers.length * 4));
    numbers.forEach((number, i) => fields.setInt32(i * 4, number));
    const panorama = await ultraHdr(0xe2, 'urn:iso:std:iso:ts:21496:-1\0\0\0\0\0\x40', fields);
    expectPixel(panorama, 60, 590, [(SDR + 0.5) * 8]);
  });

  it('shares one download and one panorama, even if a caller gives up', async () => {
    const url = sky();
    const stopper = new AbortController();
    const abandoned = failureOf(loadPanorama(url, { signal: stopper.signal }));
    const others = [loadPanorama(url), loadPanorama(url)];
    stopper.abort('gone');
    const [first, second] = await Promise.all(others);
    URL.revokeObjectURL(url);
    expect(await abandoned).to.equal('gone');
    expect(second).to.equal(first);
    expect(await loadPanorama(url)).to.equal(first);
  });

  it('lets the signal of requestInit abort its own caller alone', async () => {
    const url = sky();
    const stopper = new AbortController();
    const options = { requestInit: { signal: stopper.signal } };
    const abandoned = failureOf(loadPanorama(url, options));
    const other = loadPanorama(url);
    stopper.abort('gone');
    expect(await abandoned).to.equal('gone');
    expect((await other).width).to.equal(1);
    expect(await failureOf(loadPanorama(url, options))).to.equal('gone');
  });

  it('tries again after an abort or a failure', async () => {
    const url = sky();
    const stopper = new AbortController();
    const abandoned = failureOf(loadPanorama(url, { signal: stopper.signal }));
    stopper.abort();
    await abandoned;
    expect((await loadPanorama(url)).width).to.equal(1);

    const missing = '/test/formats/panorama/missing.hdr';
    const failure = await failureOf(loadPanorama(missing));
    expect(failure.code).to.equal('network');
    expect(await failureOf(loadPanorama(missing))).not.to.equal(failure);
  });

  it('gives typed errors for other content, damage and size', async () => {
    const png = await encodeImage(8, 8, () => [0, 0, 0]);
    const cases = [
      [urlOf('<!doctype html>'), {}, 'not-a-model', /starts with "<!doctype/],
      [urlOf(), {}, 'not-a-model', /not a Radiance/],
      [urlOf(png.slice(0, 40)), {}, 'invalid-model', /PNG/],
      [urlOf(radiance('-Y 9 +X 9', [])), {}, 'invalid-model', /cut off/],
      [urlOf(png), { maxImagePixels: 63 }, 'limit-exceeded', /maxImagePixels/],
    ];
    for (const [url, limits, code, message] of cases) {
      const error = await failureOf(loadPanorama(url, { limits }));
      expect([error.name, error.code]).to.eql(['TaosError', code]);
      expect(error.message).to.match(message);
    }
  });

  it('refuses a large file of no known kind from its start', async () => {
    const megabyte = new Uint8Array(2 ** 20).fill(0x55);
    let sent = 0;
    const pull = (stream) => (++sent > 400 ? stream.close() : stream.enqueue(megabyte));
    const { fetch } = window;
    window.fetch = async () => new Response(new ReadableStream({ pull }));
    const error = await failureOf(loadPanorama('/large.hdr')).finally(() => (window.fetch = fetch));
    expect(error.code).to.equal('not-a-model');
    expect(sent).to.be.below(4);
  });
});
