import { expect } from 'chai';
import { deflateSync } from 'fflate';
import { joined } from '../../../src/formats/polygons/joined.js';
import { inflate } from '../../../src/formats/zip/inflate.js';

const TEXT = Array.from({ length: 30_000 }, (_, at) => Math.sin(at)).join();
const PACKED = deflateSync(new TextEncoder().encode(TEXT));

async function textOf(packed) {
  const pieces = [];
  for await (const piece of inflate(packed, 2 ** 14)) pieces.push(piece);
  return new TextDecoder().decode(joined(pieces));
}

describe('deflated data', () => {
  it('is unpacked in pieces', async () => expect(await textOf(PACKED)).to.equal(TEXT));

  it('may have a checksum left after its end', async () => {
    expect(await textOf(joined([PACKED, new Uint8Array([1, 2, 3, 4])]))).to.equal(TEXT);
  });

  it('is unpacked by a browser that has no decoder', async () => {
    const { DecompressionStream } = globalThis;
    globalThis.DecompressionStream = undefined;
    try {
      expect(await textOf(PACKED)).to.equal(TEXT);
    } finally {
      globalThis.DecompressionStream = DecompressionStream;
    }
  });

  it('fails if it is cut short', async () => {
    expect(await textOf(PACKED.subarray(0, -100)).catch((error) => error)).to.be.an('error');
  });
});
