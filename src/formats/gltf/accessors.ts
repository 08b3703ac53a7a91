import { inBlocks, type Sliced } from '../../base/sliced.js';
import { bytesOfView } from './buffers.js';
import type { GltfFile } from './gltf-file.js';
import { asText, isAbsent, isIndex, type Json } from './schema.js';

const BYTE = 5120;
const UNSIGNED_BYTE = 5121;
const SHORT = 5122;
export const UNSIGNED_SHORT = 5123;
/** Not in glTF, but written for indices by some. */
const INT = 5124;
const UNSIGNED_INT = 5125;
export const FLOAT = 5126;

/** The bytes of one number, and the value that stands for 1 when it is normalised. */
const COMPONENT_TYPES = new Map<unknown, [bytes: number, one: number]>([
  [BYTE, [1, 127]],
  [UNSIGNED_BYTE, [1, 255]],
  [SHORT, [2, 32767]],
  [UNSIGNED_SHORT, [2, 65535]],
  [INT, [4, 2 ** 31 - 1]],
  [UNSIGNED_INT, [4, 2 ** 32 - 1]],
  [FLOAT, [4, 1]],
]);

const COMPONENT_COUNTS = new Map([
  ['SCALAR', 1],
  ['VEC2', 2],
  ['VEC3', 3],
  ['VEC4', 4],
  ['MAT2', 4],
  ['MAT3', 9],
  ['MAT4', 16],
]);

export interface Accessor {
  json: Json;
  place: string;
  count: number;
  components: number;
  componentType: number;
  componentBytes: number;
}

export type Numbers = Float32Array | Uint16Array | Uint32Array;

/** The shape that an accessor is read into. */
export interface Reading<Values extends Numbers = Numbers> {
  Type: {
    new (length: number): Values;
    new (buffer: ArrayBufferLike, offset: number, length: number): Values;
    BYTES_PER_ELEMENT: number;
  };
  /** The component type that `Type` can view without a copy. */
  componentType: number;
  /** Numbers for each element. More are dropped, and fewer are made up with `fill`. */
  size: number;
  fill?: number;
  normalized?: boolean;
  /** Ignores the view's stride. */
  packed?: boolean;
}

export function describeAccessor(file: GltfFile, json: Json, place: string): Accessor {
  const components = COMPONENT_COUNTS.get(asText(json.type).toUpperCase());
  const componentBytes = COMPONENT_TYPES.get(json.componentType)?.[0];
  if (!components || !componentBytes) {
    throw file.invalid(place, `its ${components ? 'componentType' : 'type'} is not one of glTF's`);
  }
  const count = file.size(json.count, place, 'count');
  const componentType = json.componentType as number;
  return { json, place, count, components, componentType, componentBytes };
}

export function accessorAt(file: GltfFile, value: unknown, place: string): Accessor {
  const index = file.index('accessors', value, place);
  return describeAccessor(file, file.list('accessors')[index], `accessors[${index}]`);
}

/** Refuses a file from its JSON alone, however its accessors are stored. */
export function checkDeclaredSize(file: GltfFile): void {
  let bytes = 0;
  for (const { count, type, componentType } of file.list('accessors')) {
    const components = COMPONENT_COUNTS.get(type as string) ?? 0;
    const narrow =
      components === 1 && (componentType === UNSIGNED_SHORT || componentType === UNSIGNED_BYTE);
    if (isIndex(count, Infinity)) bytes += count * components * (narrow ? 2 : 4);
  }
  file.context.check('maxDecodedBytes', bytes, 'accessors');
}

/** A DataView reads any alignment, and this switch is faster than a table of functions. */
function numberAt(view: DataView, at: number, componentType: number): number {
  switch (componentType) {
    case FLOAT:
      return view.getFloat32(at, true);
    case UNSIGNED_SHORT:
      return view.getUint16(at, true);
    case SHORT:
      return view.getInt16(at, true);
    case UNSIGNED_BYTE:
      return view.getUint8(at);
    case BYTE:
      return view.getInt8(at);
    default:
      return view.getUint32(at, true);
  }
}

/** An accessor's bytes from its first element on, and the distance between elements. */
function locate(file: GltfFile, accessor: Accessor, packed?: boolean): [Uint8Array, number] {
  const { json, place, count } = accessor;
  const view = bytesOfView(file, json.bufferView, place);
  const elementBytes = accessor.components * accessor.componentBytes;
  const given = !packed && file.list('bufferViews')[json.bufferView as number].byteStride;
  const stride = isIndex(given, Infinity) && given > elementBytes ? given : elementBytes;
  if (given && given !== stride)
    file.repaired(place, 'its byteStride is too small, and is ignored');
  const start = file.size(json.byteOffset ?? 0, place, 'byteOffset');
  // No padding is asked of the last element.
  const end = start + stride * (count - 1) + elementBytes;
  if (end > view.length) {
    const cause = `it reads up to byte ${end} of bufferViews[${json.bufferView}]`;
    throw file.invalid(place, `${cause}, which has ${view.length}`);
  }
  return [view.subarray(start), stride];
}

export const WIDE_INDICES: Reading<Uint32Array> = {
  Type: Uint32Array,
  componentType: UNSIGNED_INT,
  size: 1,
  packed: true,
};

/** A view on the file's bytes where they are already as wanted, and otherwise a converted copy. */
export function* readAccessor<Values extends Numbers>(
  file: GltfFile,
  accessor: Accessor,
  reading: Reading<Values>,
): Sliced<Values> {
  const { json, count, componentType, componentBytes } = accessor;
  const { Type, size, fill = 0 } = reading;
  if (count === 0) return new Type(0);
  // Views count too: each is checked and uploaded, and many accessors may share the same bytes.
  file.context.reserve(count * size * Type.BYTES_PER_ELEMENT, accessor.place);
  const [bytes, stride = 0] = isAbsent(json.bufferView)
    ? []
    : locate(file, accessor, reading.packed);
  const tight = accessor.components === size && stride === size * componentBytes;
  const aligned = bytes && bytes.byteOffset % componentBytes === 0;
  if (aligned && tight && componentType === reading.componentType && !json.sparse) {
    return new Type(bytes.buffer, bytes.byteOffset, count * size);
  }

  const values = new Type(count * size);
  const view = bytes && new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const given = Math.min(size, accessor.components);
  const one = reading.normalized ? COMPONENT_TYPES.get(componentType)![1] : 1;
  const lowest = one > 1 ? -1 : -Infinity;
  yield* inBlocks(count, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let part = 0; view && part < given; part++) {
        const value = numberAt(view, i * stride + part * componentBytes, componentType) / one;
        values[i * size + part] = value < lowest ? lowest : value;
      }
      for (let part = given; part < size; part++) values[i * size + part] = fill;
    }
  });
  for (const { applySparse } of json.sparse ? file.extensions : []) {
    if (applySparse) yield* applySparse(file, accessor, reading, values);
  }
  return values;
}
