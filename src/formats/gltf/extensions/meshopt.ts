import { DecoderPool } from '../../decoder-pool.js';
import { bytesOfRange } from '../buffers.js';
import type { MeshoptJob } from '../decoders/meshopt.worker.js';
import workerUrl from '../decoders/meshopt.worker.js?worker';
import type { GltfExtension } from '../extension.js';
import type { GltfFile } from '../gltf-file.js';
import { asText, extensionOf, type Json } from '../schema.js';

const pool = new DecoderPool<MeshoptJob, Uint8Array>('meshopt', workerUrl);

const isWholeWords = (stride: number): boolean => stride > 0 && stride <= 256 && stride % 4 === 0;
const isIndexSize = (stride: number): boolean => stride === 2 || stride === 4;
const isFourSmallNumbers = (stride: number): boolean => stride === 4 || stride === 8;

/** The strides that each mode and filter allows. The decoder itself does not check. */
const STRIDES = new Map([
  ['ATTRIBUTES NONE', isWholeWords],
  ['ATTRIBUTES EXPONENTIAL', isWholeWords],
  ['ATTRIBUTES OCTAHEDRAL', isFourSmallNumbers],
  ['ATTRIBUTES COLOR', isFourSmallNumbers],
  ['ATTRIBUTES QUATERNION', (stride) => stride === 8],
  ['TRIANGLES NONE', isIndexSize],
  ['INDICES NONE', isIndexSize],
]);

function storedRange(view: Json): Json | undefined {
  return (
    extensionOf(view, 'KHR_meshopt_compression') ?? extensionOf(view, 'EXT_meshopt_compression')
  );
}

interface CompressedView extends Omit<MeshoptJob, 'bytes'> {
  index: number;
  range: Json;
}

function compressedViews(file: GltfFile): CompressedView[] {
  return file.list('bufferViews').flatMap((view, index) => {
    const range = storedRange(view);
    if (!range) return [];
    const place = `bufferViews[${index}]`;
    const count = file.size(range.count, place, 'count');
    const stride = file.size(range.byteStride, place, 'byteStride');
    const mode = asText(range.mode);
    const filter = asText(range.filter) || 'NONE';
    if (!STRIDES.get(`${mode} ${filter}`)?.(stride) || (mode === 'TRIANGLES' && count % 3 > 0)) {
      throw file.invalid(
        place,
        'its meshopt mode, filter, byteStride and count do not go together',
      );
    }
    return { index, range, count, stride, mode, filter };
  });
}

export default {
  storedRange,
  start(file) {
    const bytes = compressedViews(file).reduce((sum, { count, stride }) => sum + count * stride, 0);
    file.context.check('maxDecodedBytes', bytes, 'its meshopt data');
    pool.warmUp();
  },
  async decode(file) {
    const views = compressedViews(file);
    const jobs = views.map(({ index, range, ...job }) => ({
      ...job,
      bytes: bytesOfRange(file, range, `bufferViews[${index}]`),
    }));
    const outcomes = await pool.decode(jobs, file.context.options.signal);
    outcomes.forEach((outcome, at) => {
      const { index } = views[at];
      if ('failure' in outcome)
        throw file.invalid(`bufferViews[${index}]`, 'its meshopt data is corrupt');
      file.decodedViews.set(index, outcome);
    });
  },
} satisfies GltfExtension;
