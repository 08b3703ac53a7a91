import wasmUrl from 'three/examples/jsm/libs/draco/draco_decoder.wasm?url';
import type { Sliced } from '../../../base/sliced.js';
import { DecoderPool, type Outcome } from '../../decoder-pool.js';
import { accessorAt } from '../accessors.js';
import { bytesOfView } from '../buffers.js';
import { readDracoCounts } from '../decoders/draco-header.js';
import type { DracoArray, DracoJob, DracoResult } from '../decoders/draco.worker.js';
import workerUrl from '../decoders/draco.worker.js?worker';
import type { GltfExtension } from '../extension.js';
import type { GltfFile } from '../gltf-file.js';
import { POINTS, TRIANGLES, type PrimitivePlan } from '../primitive-plan.js';
import { asObject, extensionOf, isAbsent, type Json } from '../schema.js';

const pool = new DecoderPool<DracoJob, DracoResult>('Draco', workerUrl, wasmUrl);

/** All that the decoder can address. */
const WASM_MEMORY = 2 ** 31;
const TYPES = ['', 'SCALAR', 'VEC2', 'VEC3', 'VEC4'];

/** One compressed stream, and the primitives that are drawn from it. */
interface Stream {
  job: DracoJob;
  semantics: string[];
  plans: PrimitivePlan[];
}

function* findStreams(file: GltfFile, plans: PrimitivePlan[]): Sliced<Stream[]> {
  const streams = new Map<string, Stream>();
  let total = 0;
  for (const plan of plans) {
    const json = extensionOf(plan.json, 'KHR_draco_mesh_compression');
    if (!json) continue;
    const { place } = plan;
    const attributes = asObject(json.attributes);
    const semantics = Object.keys(attributes).filter(
      (name) => !isAbsent(plan.attributes[name]) && name[0] !== '_',
    );
    const ids = semantics.map((name) => file.size(attributes[name], place, 'a Draco attribute'));
    const bytes = bytesOfView(file, json.bufferView, place);
    const key = `${json.bufferView} ${semantics} ${ids}`;
    if (!streams.has(key)) {
      const counts = readDracoCounts(bytes);
      const accessors = semantics.map((name) => accessorAt(file, plan.attributes[name], place));
      const vertexBytes = accessors.reduce((sum, { components }) => sum + components * 4, 0);
      const size = counts && counts.vertices * vertexBytes + counts.faces * 6;
      if (size === undefined || size > WASM_MEMORY) {
        throw file.invalid(place, 'its Draco data is corrupt: the header makes no sense');
      }
      file.context.check('maxDecodedBytes', (total += size), place);
      const job = { bytes, ids, maxBytes: file.context.limits.maxDecodedBytes };
      streams.set(key, { job, semantics, plans: [] });
    }
    streams.get(key)!.plans.push(plan);
    yield;
  }
  return [...streams.values()];
}

/** Adds an accessor for a decoded array. Its count and type win over those that were declared. */
function addAccessor(file: GltfFile, array: DracoArray, declared: Json = {}): number {
  const { bytes, count, componentType } = array;
  const bufferView = file.list('bufferViews').push({}) - 1;
  file.decodedViews.set(bufferView, bytes);
  const normalized =
    declared.normalized || (componentType !== declared.componentType && array.normalized);
  const { min, max } = declared;
  const type = TYPES[array.components];
  return (
    file.list('accessors').push({ bufferView, count, type, componentType, normalized, min, max }) -
    1
  );
}

function* useResults(file: GltfFile, streams: Stream[], results: Outcome<DracoResult>[]): Sliced {
  for (const [index, { semantics, plans }] of streams.entries()) {
    const result = results[index];
    const [{ place, attributes }] = plans;
    if ('failure' in result)
      throw file.invalid(place, `its Draco data is corrupt (${result.failure})`);
    file.context.check('maxDecodedBytes', result.byteLength, place);
    const decoded = semantics.map((name, at) => [
      name,
      addAccessor(file, result.attributes[at], accessorAt(file, attributes[name], place).json),
    ]);
    const indices = result.indices && addAccessor(file, result.indices);
    for (const plan of plans) {
      plan.attributes = { ...plan.attributes, ...Object.fromEntries(decoded) };
      plan.indices = indices;
      // Strips decode to lists too.
      if (plan.mode !== POINTS) plan.mode = result.indices ? TRIANGLES : POINTS;
    }
    yield;
  }
}

export default {
  start: () => pool.warmUp(),
  async decode(file, plans) {
    const { context } = file;
    const streams = await context.run(findStreams(file, plans));
    const results = await pool.decode(
      streams.map(({ job }) => job),
      context.options.signal,
    );
    await context.run(useResults(file, streams, results));
  },
} satisfies GltfExtension;
