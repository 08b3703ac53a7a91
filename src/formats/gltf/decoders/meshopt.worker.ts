import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { DecoderJob } from '../../decoder-pool.js';
import { serveDecoder } from '../../decoder-server.js';

export interface MeshoptJob extends DecoderJob {
  count: number;
  stride: number;
  mode: string;
  filter: string;
}

serveDecoder(
  () => MeshoptDecoder.ready.then(() => MeshoptDecoder),
  (decoder, { bytes, count, stride, mode, filter }: MeshoptJob, transfer) => {
    const decoded = new Uint8Array(count * stride);
    decoder.decodeGltfBuffer(decoded, count, stride, bytes, mode, filter);
    transfer.push(decoded.buffer);
    return decoded;
  },
);
