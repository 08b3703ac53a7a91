import { ByteList } from '../../export/byte-list.js';
import type { Capture } from '../../export/capture.js';
import { Memo } from '../../export/memo.js';
import type { GltfOptions } from '../../export/options.js';
import { FLOAT } from '../accessors.js';
import { isKnown } from '../extension-table.js';
import { asObject, isObject, type Json, type ListName } from '../schema.js';

export type Numbers = ArrayBufferView & ArrayLike<number> & { BYTES_PER_ELEMENT: number };

interface AccessorOptions {
  use?: keyof typeof VIEW_TARGETS;
  /** Gives it a min and a max. */
  ranged?: boolean;
  /** For a quantised attribute, whose values are padded to `length` integers. */
  encoding?: { length: number; componentType: number; normalized: boolean };
}

const TYPES: Record<number, string> = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };
const UNSIGNED: Record<number, number> = { 1: 5121, 2: 5123, 4: 5125 };
const VIEW_TARGETS = { vertices: 34962, indices: 34963 };

function rangeOf(values: Numbers, size: number, stride: number): Json {
  const [min, max]: number[][] = [[], []];
  for (let component = 0; component < size; component++) {
    let [low, high] = [Infinity, -Infinity];
    for (let at = component; at < values.length; at += stride) {
      const value = values[at];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    min.push(low);
    max.push(high);
  }
  return { min, max };
}

/** One glTF while it is written. */
export class GltfDocument extends Memo {
  readonly json: Json = { asset: { version: '2.0', generator: 'Taos' } };
  readonly binary = new ByteList();
  readonly used = new Set<string>();
  readonly required = new Set<string>();

  constructor(
    readonly data: Capture,
    readonly options: GltfOptions,
  ) {
    super();
  }

  list(name: ListName): Json[] {
    return (this.json[name] ??= []) as Json[];
  }

  add(name: ListName, item: Json): number {
    return this.list(name).push(item) - 1;
  }

  /** The object at a path such as `extensions/KHR_x/spot`, made if need be. Lists its extensions. */
  objectAt(owner: Json, path: string[]): Json {
    return path.reduce((json, field, at) => {
      if (path[at - 1] === 'extensions') this.used.add(field);
      return (json[field] ??= {}) as Json;
    }, owner);
  }

  extend(owner: Json, name: string, fields: Json): void {
    Object.assign(this.objectAt(owner, ['extensions', name]), fields);
  }

  /** Without this extension, a viewer could not show the file. */
  require(name: string): void {
    this.used.add(name);
    this.required.add(name);
  }

  /** Gives `json` the name and the custom data of the item that it stands for. */
  describe(json: Json, item: object): Json {
    const source = this.data.sources.get(item);
    const name = 'name' in item ? item.name : source?.name;
    if (name && typeof name === 'string') json.name = name;
    if (source) this.copyCustom(source, json);
    return json;
  }

  copyCustom(source: Json, json: Json): void {
    if (source.extras !== undefined && source.extras !== null) json.extras ??= source.extras;
    if (!this.options.includeCustomExtensions) return;
    for (const [name, fields] of Object.entries(asObject(source.extensions))) {
      if (isKnown(name) || !isObject(fields)) continue;
      json.extensions = { [name]: fields, ...json.extensions };
      this.used.add(name);
    }
  }

  addView(bytes: ArrayBufferView, fields?: Json): number {
    const byteOffset = this.binary.add(bytes);
    this.binary.align(4);
    return this.add('bufferViews', {
      buffer: 0,
      byteOffset,
      byteLength: bytes.byteLength,
      ...fields,
    });
  }

  addAccessor(
    values: Numbers,
    size: number,
    { use, ranged, encoding }: AccessorOptions = {},
  ): number {
    const stride = encoding?.length ?? size;
    const bytes = values.BYTES_PER_ELEMENT;
    return this.add('accessors', {
      bufferView: this.addView(values, {
        target: use && VIEW_TARGETS[use],
        byteStride: stride > size ? stride * bytes : undefined,
      }),
      componentType:
        encoding?.componentType ?? (values instanceof Float32Array ? FLOAT : UNSIGNED[bytes]),
      normalized: encoding?.normalized || undefined,
      count: values.length / stride,
      type: TYPES[size],
      ...(ranged && rangeOf(values, size, stride)),
    });
  }
}
