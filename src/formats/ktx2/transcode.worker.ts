import createBasis from 'three/examples/jsm/libs/basis/basis_transcoder.js';
import type { Compression, DecodeTarget, PixelLevels } from '../../scene/texture.js';
import type { DecoderJob } from '../decoder-pool.js';
import { fetchWasm, serveDecoder } from '../decoder-server.js';

export type TranscodeJob = DecoderJob & DecodeTarget;

interface Ktx2File {
  isValid(): boolean;
  isETC1S(): boolean;
  isUASTC(): boolean;
  getWidth(): number;
  getHeight(): number;
  getLevels(): number;
  getHasAlpha(): boolean;
  getDFDChannelID0(): number;
  getDFDChannelID1(): number;
  startTranscoding(): boolean;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  transcodeImage(
    out: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    ...flags: number[]
  ): boolean;
  close(): void;
  delete(): void;
}

interface Basis {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

/** The transcoder's number for a format, and WebGPU's name. */
type Format = [id: number, name: GPUTextureFormat];

const UNCOMPRESSED: Format = [13, 'rgba8unorm'];
const OPAQUE_ETC: Format = [0, 'etc2-rgb8unorm'];
const FORMATS: Record<Compression, Format> = {
  astc: [10, 'astc-4x4-unorm'],
  bc: [6, 'bc7-rgba-unorm'],
  etc2: [1, 'etc2-rgba8unorm'],
};
/** Each encoding is a subset of the first format in its list. */
const FOR_ETC1S: Compression[] = ['etc2', 'bc', 'astc'];
const FOR_UASTC: Compression[] = ['astc', 'bc', 'etc2'];
const BLOCK = 4;
/** The channel ids of two-channel images that keep green where alpha goes. */
const ETC1S_GGG = 4;
const UASTC_RRRG = 5;

function compressedFormat(file: Ktx2File, compressions: Compression[]): Format {
  const best = (file.isETC1S() ? FOR_ETC1S : FOR_UASTC).find((name) => compressions.includes(name));
  if (best === 'etc2' && !file.getHasAlpha()) return OPAQUE_ETC;
  return best ? FORMATS[best] : UNCOMPRESSED;
}

/** For an image that is too large and has no smaller level. */
function halved({ format, width, height, levels }: PixelLevels): PixelLevels {
  const half = { format, width: width >> 1 || 1, height: height >> 1 || 1 };
  const source = levels[0];
  const right = width > 1 ? 4 : 0;
  const below = height > 1 ? width * 4 : 0;
  const texels = new Uint8Array(half.width * half.height * 4);
  for (let y = 0, to = 0; y < half.height; y++) {
    for (let x = 0; x < half.width * 4; x++) {
      const at = y * width * 8 + x * 2 - (x % 4);
      const sum = source[at] + source[at + right] + source[at + below] + source[at + below + right];
      texels[to++] = (sum + 2) >> 2;
    }
  }
  return { ...half, levels: [texels] };
}

function transcode(file: Ktx2File, { maxSize, compressions }: DecodeTarget): PixelLevels {
  if (!file.isValid() || !(file.isETC1S() || file.isUASTC()) || !file.startTranscoding()) {
    throw new Error('it is corrupt, or is not encoded as ETC1S or UASTC.');
  }
  const longest = Math.max(file.getWidth(), file.getHeight());
  const levelCount = Math.min(file.getLevels(), Math.floor(Math.log2(longest)) + 1);
  let first = 0;
  while (longest >> first > maxSize && first < levelCount - 1) first++;
  const width = file.getWidth() >> first || 1;
  const height = file.getHeight() >> first || 1;
  const greenInAlpha = file.isETC1S()
    ? file.getDFDChannelID1() === ETC1S_GGG
    : file.getDFDChannelID0() === UASTC_RRRG;
  // WebGPU takes a compressed texture only if its first level is whole blocks.
  const compressible =
    width % BLOCK === 0 && height % BLOCK === 0 && longest >> first <= maxSize && !greenInAlpha;
  const [id, format] = compressible ? compressedFormat(file, compressions) : UNCOMPRESSED;

  let pixels: PixelLevels = { format, width, height, levels: [] };
  for (let level = first; level < levelCount; level++) {
    const texels = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, id));
    if (!file.transcodeImage(texels, level, 0, 0, id, 0, -1, -1)) {
      throw new Error(`its level ${level} is corrupt.`);
    }
    for (let at = 0; greenInAlpha && at < texels.length; at += 4) {
      texels[at + 1] = texels[at + 3];
      texels[at + 2] = texels[at + 3] = 255;
    }
    pixels.levels.push(texels);
  }
  while (Math.max(pixels.width, pixels.height) > Math.max(maxSize, 1)) pixels = halved(pixels);
  return pixels;
}

serveDecoder(
  async (wasmUrl) => {
    const basis = await createBasis<Basis>({ wasmBinary: await fetchWasm(wasmUrl) });
    basis.initializeBasis();
    return basis;
  },
  (basis, job: TranscodeJob, transfer) => {
    const file = new basis.KTX2File(job.bytes);
    const pixels = transcode(file, job);
    file.close();
    file.delete();
    transfer.push(...pixels.levels.map(({ buffer }) => buffer));
    return pixels;
  },
);
