import { messageOf, TaosError } from '../../base/errors.js';
import { OwnFileError } from '../../base/lazy.js';
import { WorkerClient } from '../../base/worker-client.js';
import type { Panorama } from '../../scene/scene.js';
import { startsLikeImage } from '../image-header.js';
import exrUrl from './exr.worker.js?worker';
import type { PanoramaFile } from './panorama-file.js';
import pictureUrl from './picture.worker.js?worker';
import radianceUrl from './radiance.worker.js?worker';
import type { DecoderReply } from './serve-decoder.js';

type Decoder = WorkerClient<PanoramaFile, DecoderReply>;

/** By how a file starts. A worker's script is fetched at its first call. */
const HDR_DECODERS: [start: RegExp, worker: Decoder][] = [
  [/^\s*#\?/, new WorkerClient(radianceUrl)],
  [/^v\/1\cA/, new WorkerClient(exrUrl)],
];
const pictureDecoder: Decoder = new WorkerClient(pictureUrl);

function hdrDecoderOf(bytes: Uint8Array): Decoder | undefined {
  const start = new TextDecoder().decode(bytes.subarray(0, 16));
  return HDR_DECODERS.find(([pattern]) => pattern.test(start))?.[1];
}

export function startsLikePanorama(start: Uint8Array): boolean {
  return !!hdrDecoderOf(start) || startsLikeImage(start);
}

/** Decodes off the main thread, and takes the bytes away from the caller. */
export async function decodePanorama(file: PanoramaFile): Promise<Panorama> {
  const worker = hdrDecoderOf(file.bytes) ?? pictureDecoder;
  const reply = await worker.call(file, [file.bytes.buffer]).catch((cause: unknown) => {
    const message = `${file.name}: its decoder did not run: ${messageOf(cause)}`;
    throw new OwnFileError(message, cause);
  });
  if ('code' in reply) throw new TaosError(reply.code, reply.message);
  return reply;
}
