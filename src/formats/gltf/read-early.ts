import type { ModelData } from '../../scene/model-data.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfReading } from './read-gltf.js';
import { isIndex, type Json } from './schema.js';

/** How much of a GLB's binary chunk holds all but images. Undefined if other buffers are in use. */
function geometryLength(file: GltfFile): number | undefined {
  if (file.list('buffers').some(({ uri }) => uri)) return undefined;
  const images = new Set(file.list('images').map(({ bufferView }) => bufferView));
  for (const { bufferView } of file.list('accessors')) images.delete(bufferView);
  let length = 0;
  for (const [index, view] of file.list('bufferViews').entries()) {
    if (images.has(index)) continue;
    let range: Json | undefined;
    for (const extension of file.extensions) range ??= extension.storedRange?.(view);
    const { buffer, byteOffset = 0, byteLength } = range ?? view;
    const isPlain = buffer === 0 && isIndex(byteOffset, Infinity) && isIndex(byteLength, Infinity);
    if (!isPlain) return undefined;
    length = Math.max(length, byteOffset + byteLength);
  }
  return length;
}

/** The model as soon as all but its images has come. It is the one that the load will end with. */
export async function readEarly(reading: GltfReading): Promise<ModelData> {
  const { file, binaryChunk, buffersLoaded } = reading;
  const length = geometryLength(file);
  const start = length && (await binaryChunk?.start(length));
  if (!start || start.length < length) await buffersLoaded;
  else if (!file.buffers.has(0)) file.buffers.set(0, start);
  return reading.readRest();
}
