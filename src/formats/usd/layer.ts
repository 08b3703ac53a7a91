// One USD file as it was written, before composition. The text and binary parsers both give this,
// with the binary format's names for fields.

export type Numbers = Float32Array | Float64Array | Int32Array | number[];

/** Takes a layer's time codes to those of the layer that names it. */
export interface LayerOffset {
  offset: number;
  scale: number;
}

/** A reference or a payload. Without an asset it is internal, and without a path it means the default prim. */
export interface Reference extends LayerOffset {
  asset: string;
  path: string;
}

export type ListItem = string | number | Reference;
export type ListEdit = 'explicit' | 'add' | 'prepend' | 'append' | 'delete' | 'reorder';

/** One layer's edits to a list that weaker layers began. */
export class ListOp {
  readonly edits: { [Edit in ListEdit]?: ListItem[] } = {};
}

export class TimeSamples {
  constructor(
    /** Rising. */
    readonly times: number[],
    /** A binary file's samples are decoded only if they are asked for. */
    readonly valueAt: (index: number) => Value | undefined,
  ) {}
}

/**
 * Tuples, matrices and arrays of them are flat, booleans are numbers, and quaternions are x, y, z, w.
 * Null blocks weaker opinions. Values are shared, so never change one.
 */
export type Value =
  | number
  | string
  | null
  | Numbers
  | string[]
  | LayerOffset[]
  | Map<string, string>
  | ListOp
  | TimeSamples;

/** A binary file's values are decoded only if they are asked for. */
export type Deferred = Value | undefined | (() => Value | undefined);

export type Fields = Map<string, Deferred>;

/** A prim, a variant, or a layer's root, whose fields are the layer's metadata. */
export interface PrimSpec {
  fields: Fields;
  properties: Map<string, Fields>;
  children: Map<string, PrimSpec>;
  /** By "set=variant". */
  variants?: Map<string, PrimSpec>;
}

export function createSpec(fields: Fields = new Map()): PrimSpec {
  return { fields, properties: new Map(), children: new Map() };
}

export function fieldOf(fields: Fields, name: string): Value | undefined {
  const value = fields.get(name);
  return typeof value === 'function' ? value() : value;
}

/** 3 for "point3f[]", and 0 for a type that has no such digit. */
export function tupleSizeOf(typeName: string): number {
  return Number(/\D([234])[dfh]?(\[\])?$/.exec(typeName)?.[1] ?? 0);
}

// A file may give any field any type, so each use says which it needs.

export function asNumber(value: unknown): number | undefined {
  return Number.isFinite(value) ? (value as number) : undefined;
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumbers(value: unknown): Numbers | undefined {
  const fits = Array.isArray(value) ? typeof value[0] === 'number' : ArrayBuffer.isView(value);
  return fits ? (value as Numbers) : undefined;
}

export function asTexts(value: unknown): string[] {
  return Array.isArray(value) && typeof value[0] === 'string' ? (value as string[]) : [];
}

/** Exactly `size` finite numbers. */
export function asTuple(value: unknown, size: number): number[] | undefined {
  const numbers = typeof value === 'number' ? [value] : asNumbers(value);
  if (numbers?.length !== size) return undefined;
  return tupleAt(numbers, 0, size);
}

/** The element at `index` of an array of tuples. */
export function tupleAt(
  values: Numbers | undefined,
  index: number,
  size: number,
): number[] | undefined {
  if (!values || index < 0) return undefined;
  const tuple: number[] = [];
  for (let at = index * size; tuple.length < size; at++) {
    if (!Number.isFinite(values[at])) return undefined;
    tuple.push(values[at]);
  }
  return tuple;
}

/** Applies the list edits of `opinions`, which come strongest first. */
export function composeList<Opinion, Item>(
  opinions: Opinion[],
  listOf: (opinion: Opinion) => Value | undefined,
  convert: (item: ListItem, opinion: Opinion) => [key: unknown, item: Item] | undefined,
): Item[] {
  let list: Map<unknown, Item> | undefined;
  for (let index = opinions.length - 1; index >= 0; index--) {
    const op = listOf(opinions[index]);
    if (!(op instanceof ListOp)) continue;
    const entries = (edit: ListEdit): [unknown, Item][] =>
      (op.edits[edit] ?? []).map((item) => convert(item, opinions[index])).filter((is) => !!is);
    if (op.edits.explicit) {
      list = new Map(entries('explicit'));
      continue;
    }
    const [first, last] = [entries('prepend'), entries('append')];
    for (const [key] of [...entries('delete'), ...first, ...last]) list?.delete(key);
    list = new Map([...first, ...(list ?? []), ...entries('add'), ...last]);
  }
  return list ? [...list.values()] : [];
}
