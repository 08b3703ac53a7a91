import type { ErrorCode, TaosError } from '../../base/errors.js';
import { serve } from '../../base/worker-server.js';
import type { Panorama } from '../../scene/scene.js';
import { decodeWith, type PanoramaDecoder, type PanoramaFile } from './panorama-file.js';

/** A failure comes as a value, because an error would lose its code on the way. */
export type DecoderReply = Panorama | { code: ErrorCode; message: string };

export function servePanoramaDecoder(decode: PanoramaDecoder): void {
  serve<PanoramaFile, DecoderReply>((file, transfer) =>
    decodeWith(decode, file).then(
      (panorama) => {
        transfer.push(panorama.data.buffer);
        return panorama;
      },
      ({ code, message }: TaosError) => ({ code, message }),
    ),
  );
}
