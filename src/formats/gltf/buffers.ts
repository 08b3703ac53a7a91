import { lazy } from '../../base/lazy.js';
import type { BinaryChunk } from './container.js';
import type { GltfFile } from './gltf-file.js';
import { asText, isIndex, type Json } from './schema.js';

/** The most padding that can follow a last vertex. */
const MAX_STRIDE = 252;

async function loadBuffer(
  file: GltfFile,
  index: number,
  binaryChunk?: Promise<Uint8Array | undefined>,
): Promise<void> {
  const json = file.list('buffers')[index];
  const place = `buffers[${index}]`;
  const uri = asText(json.uri);
  const declared = isIndex(json.byteLength, Infinity) ? json.byteLength : 0;
  const bytes = await (uri ? file.context.sibling(uri, declared) : binaryChunk);
  if (!bytes) throw file.invalid(place, 'it has no uri, and the file has no binary chunk');
  if (uri && Math.abs(bytes.length - declared) > 3) {
    const standIn = (await lazy(() => import('../sniff.js'))).describeStandIn(bytes);
    if (standIn) throw file.invalid(`${place} (${uri.slice(0, 80)})`, standIn);
  }
  if (bytes.length < declared) file.repaired(place, 'it is shorter than its byteLength');
  file.buffers.set(index, bytes);
}

/** Gets the buffers that some view is stored in, which leaves out the fallbacks of compressed ones. */
export async function loadBuffers(
  file: GltfFile,
  binaryChunk?: Promise<Uint8Array | undefined>,
): Promise<void> {
  const needed = new Set<number>();
  for (const view of file.list('bufferViews')) {
    let range: Json | undefined;
    for (const extension of file.extensions) range ??= extension.storedRange?.(view);
    const { buffer } = range ?? view;
    if (isIndex(buffer, file.list('buffers').length)) needed.add(buffer);
  }
  await Promise.all([binaryChunk, ...[...needed].map((at) => loadBuffer(file, at, binaryChunk))]);
}

/** The bytes that a `{ buffer, byteOffset, byteLength }` names. */
export function bytesOfRange(file: GltfFile, range: Json, place: string): Uint8Array {
  const index = file.index('buffers', range.buffer, place);
  const buffer = file.buffers.get(index)!;
  const start = file.size(range.byteOffset ?? 0, place, 'byteOffset');
  const end = start + file.size(range.byteLength, place, 'byteLength');
  if (end > buffer.length) {
    // What is missing may be only padding. An accessor that needs more will fail.
    if (end > buffer.length + MAX_STRIDE || start > buffer.length) {
      const uri = asText(file.list('buffers')[index].uri).slice(0, 80);
      const cause = `it ends at byte ${end}, but ${uri || `buffers[${index}]`} has ${buffer.length}`;
      throw file.invalid(place, `${cause}. The buffer may be cut off`);
    }
    file.repaired(place, 'it runs past the end of its buffer');
  }
  return buffer.subarray(start, end);
}

export function bytesOfView(file: GltfFile, value: unknown, place: string): Uint8Array {
  const index = file.index('bufferViews', value, place);
  return (
    file.decodedViews.get(index) ??
    bytesOfRange(file, file.list('bufferViews')[index], `bufferViews[${index}]`)
  );
}

/** A view's bytes as soon as they have come, which in a GLB may be long before the rest. */
export async function arrivalOfView(
  file: GltfFile,
  value: unknown,
  place: string,
  buffersLoaded: Promise<void>,
  binaryChunk?: BinaryChunk,
): Promise<Uint8Array> {
  const {
    buffer,
    byteOffset = 0,
    byteLength,
  } = file.list('bufferViews')[file.index('bufferViews', value, place)];
  const inChunk = buffer === 0 && !file.list('buffers')[0]?.uri;
  if (inChunk && isIndex(byteOffset, Infinity) && isIndex(byteLength, Infinity)) {
    const end = byteOffset + byteLength;
    const start = await binaryChunk?.start(end);
    if (start && start.length >= end) return start.subarray(byteOffset, end);
  }
  await buffersLoaded;
  return bytesOfView(file, value, place);
}

/** For bytes that outlive the vertex arrays: a view would keep the whole download in memory. */
export function lasting<Values extends Uint8Array | Float32Array>(
  file: GltfFile,
  values: Values,
): Values {
  const shared = values.byteLength < values.buffer.byteLength;
  return file.context.options.keepCpuData === false && shared ? (values.slice() as Values) : values;
}
