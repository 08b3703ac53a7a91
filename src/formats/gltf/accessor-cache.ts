import { inBlocks, type Sliced } from '../../base/sliced.js';
import type { Indices } from '../../geometry/mesh.js';
import {
  FLOAT,
  readAccessor,
  UNSIGNED_SHORT,
  WIDE_INDICES,
  type Accessor,
  type Reading,
} from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import type { Json } from './schema.js';

export interface IndexList {
  values: Indices;
  lowest: number;
  highest: number;
}

export interface FloatOptions {
  fill?: number;
  /** For colours and weights, whose integers are fractions whether or not the file says so. */
  fractions?: boolean;
  /** Leaves NaN and Infinity for the caller to deal with. */
  unchecked?: boolean;
}

const NARROW_INDICES: Reading<Uint16Array> = {
  ...WIDE_INDICES,
  Type: Uint16Array,
  componentType: UNSIGNED_SHORT,
};

export function areFinite(values: Float32Array, start: number, end: number): boolean {
  let sum = 0;
  for (let i = start; i < end; i++) sum += values[i];
  return Number.isFinite(sum);
}

/** Reads each accessor once, so whatever shares one in the file shares an array in the model. */
export class AccessorCache {
  readonly #floats = new Map<number, Map<Json, Float32Array>>();
  readonly #indices = new Map<Json, IndexList>();

  constructor(private readonly file: GltfFile) {}

  *floats(accessor: Accessor, size: number, options: FloatOptions = {}): Sliced<Float32Array> {
    const { fill = 0, fractions = false, unchecked = false } = options;
    const way = size * 8 + fill * 4 + +fractions * 2 + +unchecked;
    const cache = this.#floats.get(way) ?? new Map<Json, Float32Array>();
    this.#floats.set(way, cache);
    let values = cache.get(accessor.json);
    if (values) return values;
    const normalized = fractions || Boolean(accessor.json.normalized);
    const reading = { Type: Float32Array, componentType: FLOAT, size, fill, normalized };
    values = yield* readAccessor<Float32Array>(this.file, accessor, reading);
    if (!unchecked) values = yield* this.#finite(values, accessor.place);
    cache.set(accessor.json, values);
    return values;
  }

  *indices(accessor: Accessor): Sliced<IndexList> {
    let list = this.#indices.get(accessor.json);
    if (list) return list;
    const reading = accessor.componentBytes < 4 ? NARROW_INDICES : WIDE_INDICES;
    const values = yield* readAccessor<Indices>(this.file, accessor, reading);
    const range = { values, lowest: Infinity, highest: -1 };
    yield* inBlocks(values.length, (start, end) => {
      let lowest = values[start];
      let highest = lowest;
      for (let i = start; i < end; i++) {
        const index = values[i];
        if (index < lowest) lowest = index;
        if (index > highest) highest = index;
      }
      range.lowest = Math.min(range.lowest, lowest);
      range.highest = Math.max(range.highest, highest);
    });
    this.#indices.set(accessor.json, (list = range));
    return list;
  }

  *#finite(given: Float32Array, place: string): Sliced<Float32Array> {
    let values = given;
    yield* inBlocks(given.length, (start, end) => {
      if (areFinite(given, start, end)) return;
      this.file.repaired(place, 'it holds NaN or Infinity, which is read as 0');
      if (values === given) values = given.slice();
      for (let i = start; i < end; i++) if (!Number.isFinite(values[i])) values[i] = 0;
    });
    return values;
  }
}
