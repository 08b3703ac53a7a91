import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import sharp from 'sharp';
import { useSite } from '../support/site.js';
import { tga, TGA_KINDS } from '../support/tga-writer.js';

const [WIDTH, HEIGHT] = [32, 16];

/** Green on the left and red on the right, with a Display P3 profile and turned by EXIF. */
function tagged(format, channels = 3) {
  const texels = Array.from({ length: WIDTH * HEIGHT }, (_, i) =>
    (i % WIDTH < WIDTH / 2 ? [20, 220, 40, 255] : [220, 20, 40, 200]).slice(0, channels),
  );
  return sharp(Buffer.from(texels.flat()), { raw: { width: WIDTH, height: HEIGHT, channels } })
    .withMetadata(format === 'avif' ? {} : { orientation: 3 })
    .withIccProfile('p3')
    .toFormat(format, { quality: 100 })
    .toBuffer();
}

/** Spreads a JPEG's profile over two segments, as a profile of over 64 kB must be. */
function splitProfile(jpeg) {
  const name = Buffer.from('ICC_PROFILE\0');
  const start = jpeg.indexOf(name) - 4;
  const end = start + 2 + jpeg.readUInt16BE(start + 2);
  const profile = jpeg.subarray(start + 18, end);
  const segments = [profile.subarray(0, 200), profile.subarray(200)].map((piece, i) => {
    const length = piece.length + 16;
    return Buffer.of(0xff, 0xe2, length >> 8, length & 255, ...name, i + 1, 2, ...piece);
  });
  return Buffer.concat([jpeg.subarray(0, start), ...segments, jpeg.subarray(end)]);
}

describe('maps, in a browser that applies colour profiles whatever it is asked', () => {
  const site = useSite();

  /** The top left texel of an OBJ's colour map. */
  async function firstTexel(bytes, statements = '') {
    const page = await site.show('');
    return page.evaluate(
      async (image, more) => {
        const decode = window.createImageBitmap;
        window.createImageBitmap = (source, options) =>
          decode(source, { ...options, colorSpaceConversion: 'default' });
        const { loadModel } = await import('/dist/engine.js');
        const { materials } = await loadModel([
          new File(['mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3'], 'a.obj'),
          new File([`newmtl a\nmap_Kd map\n${more}`], 'a.mtl'),
          new File([Uint8Array.from(image)], 'map'),
          new File([Uint8Array.from(image)], 'mask'),
          new File([Uint8Array.from(image.slice(0, 24))], 'broken'),
        ]);
        const target = { maxSize: 8192, compressions: [] };
        const pixels = await materials[0].textures.baseColor.image.decode(target);
        if (pixels.levels) return [...pixels.levels[0].subarray(0, 3)];
        const context = new OffscreenCanvas(1, 1).getContext('2d');
        context.drawImage(pixels, 0, 0);
        return [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
      },
      [...bytes],
      statements,
    );
  }

  async function assertStoredTexel(bytes, statements) {
    const stored = await sharp(bytes, { ignoreIcc: true }).raw().toBuffer();
    const texel = await firstTexel(bytes, statements);
    // Two decoders of a lossy format round differently.
    const agree = texel.every((level, i) => Math.abs(level - stored[i]) <= 3);
    assert.ok(agree, `${texel} is not ${[...stored.subarray(0, 3)]}`);
  }

  for (const format of ['png', 'jpeg', 'webp', 'avif']) {
    it(`keeps the stored texels of ${format}`, async () => assertStoredTexel(await tagged(format)));
  }
  it('keeps those of a WebP with alpha', async () => assertStoredTexel(await tagged('webp', 4)));
  it('keeps those of a JPEG with a profile in pieces', async () =>
    assertStoredTexel(splitProfile(await tagged('jpeg'))));
  it('keeps those of a map that is packed with a mask', async () =>
    assertStoredTexel(await tagged('jpeg'), 'map_d mask'));

  it('keeps those of a map whose mask does not decode', async () =>
    assertStoredTexel(await tagged('png'), 'map_d broken'));

  it('reads a TGA, by itself and packed with a mask', async () => {
    for (const statements of ['', 'map_d mask']) {
      assert.deepEqual(await firstTexel(tga(TGA_KINDS['24-bit']), statements), [255, 128, 0]);
    }
  });
});
