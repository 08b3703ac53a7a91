import wasmUrl from 'three/examples/jsm/libs/basis/basis_transcoder.wasm?url';
import type { DecodeTarget, PixelLevels } from '../../scene/texture.js';
import { DecoderPool } from '../decoder-pool.js';
import type { TranscodeJob } from './transcode.worker.js';
import workerUrl from './transcode.worker.js?worker';

const pool = new DecoderPool<TranscodeJob, PixelLevels>('KTX2', workerUrl, wasmUrl);

export function startTranscoder(): void {
  pool.warmUp();
}

export async function transcodeKtx2(
  bytes: Uint8Array,
  { maxSize, compressions }: DecodeTarget,
): Promise<PixelLevels> {
  const [outcome] = await pool.decode([{ bytes, maxSize, compressions: [...compressions] }]);
  if ('failure' in outcome) throw new Error(outcome.failure);
  return outcome;
}
