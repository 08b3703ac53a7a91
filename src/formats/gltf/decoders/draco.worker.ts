import createDraco from 'three/examples/jsm/libs/draco/draco_wasm_wrapper.js';
import type { DecoderJob } from '../../decoder-pool.js';
import { fetchWasm, serveDecoder } from '../../decoder-server.js';

export interface DracoJob extends DecoderJob {
  /** The unique ids of the attributes to get. */
  ids: number[];
  /** Output beyond this is measured but not made. */
  maxBytes: number;
}

/** Tightly packed numbers, typed as in a glTF accessor. */
export interface DracoArray {
  bytes: Uint8Array;
  count: number;
  components: number;
  componentType: number;
  normalized: boolean;
}

export interface DracoResult {
  byteLength: number;
  attributes: DracoArray[];
  indices?: DracoArray;
}

interface Geometry {
  num_points(): number;
  num_faces(): number;
}

interface Attribute {
  ptr: number;
  data_type(): number;
  num_components(): number;
  normalized(): boolean;
}

interface Status {
  ok(): boolean;
  error_msg(): string;
}

interface Decoder {
  DecodeArrayToMesh(bytes: Int8Array, length: number, out: Geometry): Status;
  DecodeArrayToPointCloud(bytes: Int8Array, length: number, out: Geometry): Status;
  GetAttributeByUniqueId(geometry: Geometry, id: number): Attribute;
  GetAttributeDataArrayForAllPoints(
    geometry: Geometry,
    attribute: Attribute,
    type: number,
    length: number,
    pointer: number,
  ): boolean;
  GetTrianglesUInt16Array(geometry: Geometry, length: number, pointer: number): boolean;
  GetTrianglesUInt32Array(geometry: Geometry, length: number, pointer: number): boolean;
}

interface Draco {
  Decoder: new () => Decoder;
  Mesh: new () => Geometry;
  PointCloud: new () => Geometry;
  HEAPU8: Uint8Array;
  _malloc(length: number): number;
  _free(pointer: number): void;
  destroy(object: unknown): void;
}

const UINT16 = 4;
const UINT32 = 6;
const FLOAT32 = 9;
/** By Draco's data type: glTF's component type, and its size. */
const TYPES: Record<number, [componentType: number, bytes: number]> = {
  1: [5120, 1],
  2: [5121, 1],
  3: [5122, 2],
  [UINT16]: [5123, 2],
  [UINT32]: [5125, 4],
  [FLOAT32]: [5126, 4],
};
const GEOMETRY_TYPE_AT = 7;

function decode(
  draco: Draco,
  { bytes, ids, maxBytes }: DracoJob,
  transfer: Transferable[],
): DracoResult {
  const decoder = new draco.Decoder();
  const isMesh = bytes[GEOMETRY_TYPE_AT] !== 0;
  const geometry = isMesh ? new draco.Mesh() : new draco.PointCloud();
  const method = isMesh ? 'DecodeArrayToMesh' : 'DecodeArrayToPointCloud';
  const status = decoder[method](new Int8Array(bytes.buffer), bytes.length, geometry);
  if (!status.ok()) throw new Error(status.error_msg());

  const result: DracoResult = { byteLength: 0, attributes: [] };
  const copyOut = (
    count: number,
    components: number,
    type: number,
    write: (length: number, pointer: number) => boolean,
  ): DracoArray => {
    const [componentType, size] = TYPES[type];
    const length = count * components * size;
    const array = { bytes: new Uint8Array(), count, components, componentType, normalized: false };
    if ((result.byteLength += length) > maxBytes || length === 0) return array;
    const pointer = draco._malloc(length);
    if (!pointer || !write(length, pointer)) throw new Error('Its values could not be read.');
    array.bytes = draco.HEAPU8.slice(pointer, pointer + length);
    draco._free(pointer);
    transfer.push(array.bytes.buffer);
    return array;
  };

  const points = geometry.num_points();
  for (const id of ids) {
    const attribute = decoder.GetAttributeByUniqueId(geometry, id);
    if (!attribute.ptr) throw new Error(`It has no attribute ${id}.`);
    const type = attribute.data_type() in TYPES ? attribute.data_type() : FLOAT32;
    const array = copyOut(points, attribute.num_components(), type, (length, pointer) =>
      decoder.GetAttributeDataArrayForAllPoints(geometry, attribute, type, length, pointer),
    );
    result.attributes.push({ ...array, normalized: attribute.normalized() });
  }
  if (isMesh) {
    const narrow = points <= 0xffff;
    result.indices = copyOut(
      geometry.num_faces() * 3,
      1,
      narrow ? UINT16 : UINT32,
      (length, pointer) =>
        decoder[narrow ? 'GetTrianglesUInt16Array' : 'GetTrianglesUInt32Array'](
          geometry,
          length,
          pointer,
        ),
    );
  }
  draco.destroy(geometry);
  draco.destroy(decoder);
  return result;
}

serveDecoder(
  async (wasmUrl) => createDraco<Draco>({ wasmBinary: await fetchWasm(wasmUrl) }),
  decode,
);
