// A crate file's values. Each is named by 64 bits: three flags, a type, and the value or its place.
import {
  asNumbers,
  ListOp,
  TimeSamples,
  type Deferred,
  type LayerOffset,
  type ListEdit,
  type ListItem,
  type Numbers,
  type Reference,
  type Value,
} from '../layer.js';
import type { Cursor } from './cursor.js';
import {
  IS_ARRAY,
  IS_ARRAY_EDIT,
  IS_COMPRESSED,
  IS_EXPLICIT,
  IS_INLINE,
  LIST_EDITS,
  TYPE,
} from './format.js';

/** Shorter arrays are stored plainly, whatever their flag says. */
const MIN_COMPRESSED = 16;

interface Scalar {
  bytes: number;
  isInteger?: boolean;
  at(view: DataView, byteOffset: number): number;
  from(buffer: ArrayBufferLike, byteOffset: number, length: number): Numbers;
}

function floatFromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return (bits >> 15 ? -1 : 1) * (exponent === 31 ? Infinity : size);
}

const BYTE: Scalar = {
  bytes: 1,
  at: (view, at) => view.getUint8(at),
  from: (...range) => new Int32Array(new Uint8Array(...range)),
};
const INT: Scalar = {
  bytes: 4,
  isInteger: true,
  at: (view, at) => view.getInt32(at, true),
  from: (...range) => new Int32Array(...range),
};
const INT64: Scalar = {
  bytes: 8,
  isInteger: true,
  at: (view, at) => Number(view.getBigInt64(at, true)),
  from: (...range) => Float64Array.from(new BigInt64Array(...range), Number),
};
const HALF: Scalar = {
  bytes: 2,
  at: (view, at) => floatFromHalf(view.getUint16(at, true)),
  from: (...range) => new Float32Array(new Uint16Array(...range)).map(floatFromHalf),
};
const FLOAT: Scalar = {
  bytes: 4,
  at: (view, at) => view.getFloat32(at, true),
  from: (...range) => new Float32Array(...range),
};
const DOUBLE: Scalar = {
  bytes: 8,
  at: (view, at) => view.getFloat64(at, true),
  from: (...range) => new Float64Array(...range),
};

type Numeric = [scalar: Scalar, size: number, matrixSide?: number];

const run = (first: number, types: Numeric[]): [number, Numeric][] =>
  types.map((type, index) => [first + index, type]);
const tuples = (size: number, scalars: Scalar[]): Numeric[] => scalars.map((one) => [one, size]);

const NUMERIC_TYPES = new Map<number, Numeric>([
  ...run(1, tuples(1, [BYTE, BYTE, INT, INT, INT64, INT64, HALF, FLOAT, DOUBLE])),
  ...run(
    13,
    [2, 3, 4].map((side) => [DOUBLE, side * side, side]),
  ),
  // Quaternions, then vectors.
  ...run(16, tuples(4, [DOUBLE, FLOAT, HALF])),
  ...run(
    19,
    [2, 3, 4].flatMap((size) => tuples(size, [DOUBLE, FLOAT, HALF, INT])),
  ),
  // A specifier, and a time code.
  [TYPE.specifier, [INT, 1]],
  [56, [DOUBLE, 1]],
]);

export interface Tables {
  /** The minor number of the file's version. */
  version: number;
  tokens: string[];
  strings: string[];
  paths: string[];
}

const inlineBits = new DataView(new ArrayBuffer(4));

export class ValueReader {
  /** By place. A file stores equal values once, and meshes that share arrays can be shared. */
  readonly #known = new Map<number, Value | undefined>();
  /** The lists of times that have been checked. Most attributes share one. */
  readonly #rising = new Set<number[]>();

  constructor(
    private readonly cursor: Cursor,
    private readonly tables: Tables,
  ) {}

  deferred(low: number, high: number): Deferred {
    let value: Value | undefined;
    return () => (value ??= this.#value(low, high));
  }

  #value(low: number, high: number): Value | undefined {
    const type = (high >> 16) & 0xff;
    if (type === TYPE.block) return null;
    if (high & IS_ARRAY_EDIT) return undefined;
    if (high & IS_INLINE) return this.#inline(type, low);
    const place = low + (high & 0xffff) * 2 ** 32;
    if (place === 0) return new Float32Array();
    const numeric = high & IS_ARRAY ? undefined : NUMERIC_TYPES.get(type);
    if (numeric) return this.#tuple(numeric[0], numeric[1], place);
    if (!this.#known.has(place)) {
      this.cursor.at = place;
      const value = high & IS_ARRAY ? this.#array(type, !!(high & IS_COMPRESSED)) : this.#one(type);
      this.#known.set(place, value);
    }
    return this.#known.get(place);
  }

  #inline(type: number, bits: number): Value | undefined {
    const { cursor, tables } = this;
    if (type === TYPE.string) return cursor.entry(tables.strings, bits);
    if (type === TYPE.token || type === TYPE.asset) return cursor.entry(tables.tokens, bits);
    const numeric = NUMERIC_TYPES.get(type);
    if (!numeric) return undefined;
    const [scalar, size, side] = numeric;
    inlineBits.setUint32(0, bits, true);
    if (size === 1) {
      const narrow = scalar === DOUBLE ? FLOAT : scalar === INT64 ? INT : scalar;
      return narrow.at(inlineBits, 0);
    }
    if (scalar.bytes * size === 4) return [scalar.at(inlineBits, 0), scalar.at(inlineBits, 2)];
    // Small whole numbers, a byte each: a vector's, or those on a matrix's diagonal.
    const values = new Array<number>(size).fill(0);
    for (let i = 0; i < (side ?? size); i++) {
      values[side ? i * (side + 1) : i] = (bits << (24 - i * 8)) >> 24;
    }
    return values;
  }

  #array(type: number, isCompressed: boolean): Value | undefined {
    const { cursor, tables } = this;
    // The array's rank, which is always 1.
    if (tables.version < 5) cursor.uint32();
    const count = tables.version < 7 ? cursor.uint32() : cursor.uint64();
    if (type === TYPE.token) return cursor.list(this.#token, count);
    if (type === TYPE.string || type === TYPE.asset) return cursor.list(this.#string, count);
    const numeric = NUMERIC_TYPES.get(type);
    if (!numeric) return undefined;
    const [scalar, size] = numeric;
    if (!isCompressed || count < MIN_COMPRESSED) return this.#numbers(scalar, count * size);
    if (scalar.isInteger) return cursor.integers(count, scalar.bytes as 4 | 8);
    // Floats that are all whole, or that are few enough for a table.
    const coding = String.fromCharCode(cursor.uint8());
    if (coding === 'i') return cursor.integers(count);
    if (coding !== 't') throw cursor.corrupt('an array has an unknown compression');
    const table = this.#numbers(scalar, cursor.uint32());
    const indices = cursor.integers(count);
    const values = scalar === DOUBLE ? new Float64Array(count) : new Float32Array(count);
    for (let i = 0; i < count; i++) values[i] = cursor.entry(table, indices[i]);
    return values;
  }

  #tuple(scalar: Scalar, size: number, place: number): Value {
    const { cursor } = this;
    cursor.at = place;
    cursor.skip(size * scalar.bytes);
    const { view } = cursor;
    if (size === 1) return scalar.at(view, place);
    // Animation has these by the million.
    if (size === 3 && scalar === DOUBLE) {
      return [
        view.getFloat64(place, true),
        view.getFloat64(place + 8, true),
        view.getFloat64(place + 16, true),
      ];
    }
    if (size === 3 && scalar === FLOAT) {
      return [
        view.getFloat32(place, true),
        view.getFloat32(place + 4, true),
        view.getFloat32(place + 8, true),
      ];
    }
    const values = new Array<number>(size);
    for (let i = 0; i < size; i++) values[i] = scalar.at(view, place + i * scalar.bytes);
    return values;
  }

  #one(type: number): Value | undefined {
    const { cursor } = this;
    switch (type) {
      case TYPE.tokenListOp:
        return this.#listOp(this.#token);
      case TYPE.stringListOp:
        return this.#listOp(this.#string);
      case TYPE.pathListOp:
        return this.#listOp(this.#path);
      case TYPE.referenceListOp:
        return this.#listOp(this.#reference);
      case TYPE.payloadListOp:
        return this.#listOp(this.#payload);
      case TYPE.int64ListOp:
        return this.#listOp(() => cursor.uint64());
      case TYPE.payload: {
        const list = new ListOp();
        list.edits.explicit = [this.#payload()];
        return list;
      }
      case TYPE.tokenVector:
        return cursor.list(this.#token);
      case TYPE.stringVector:
        return cursor.list(this.#string);
      case TYPE.doubleVector:
        return cursor.list(() => cursor.float64());
      case TYPE.layerOffsetVector:
        return cursor.list(this.#layerOffset);
      case TYPE.variantSelections:
        return new Map(cursor.list(() => [this.#string(), this.#string()]));
      case TYPE.timeSamples:
        return this.#timeSamples();
      default:
        return undefined;
    }
  }

  #numbers(scalar: Scalar, count: number): Numbers {
    const bytes = this.cursor.bytes(count * scalar.bytes);
    this.cursor.reading.reserve(bytes.length);
    // Writers align their arrays, so most are read in place.
    const { buffer, byteOffset } = bytes.byteOffset % scalar.bytes ? new Uint8Array(bytes) : bytes;
    return scalar.from(buffer, byteOffset, count);
  }

  #listOp(read: () => ListItem): ListOp {
    const list = new ListOp();
    const header = this.cursor.uint8();
    if (header & IS_EXPLICIT) list.edits.explicit = [];
    for (const [edit, bit] of Object.entries(LIST_EDITS))
      if (header & bit) list.edits[edit as ListEdit] = this.cursor.list(read);
    return list;
  }

  #timeSamples(): TimeSamples {
    const { cursor } = this;
    cursor.jump();
    const [low, high] = [cursor.uint32(), cursor.uint32()];
    cursor.jump();
    const count = cursor.uint64();
    const start = cursor.skip(count * 8);
    const isNested = ((high >> 16) & 0xff) === TYPE.timeSamples;
    const times = isNested ? undefined : count ? asNumbers(this.#value(low, high)) : [];
    if (times?.length !== count || !Array.isArray(times) || !this.#rises(times)) {
      throw cursor.corrupt('the times of its samples are corrupt');
    }
    cursor.reading.reserve(count * 8);
    const { view } = cursor;
    return new TimeSamples(times, (index) => {
      const at = start + index * 8;
      return this.#value(view.getUint32(at, true), view.getInt32(at + 4, true));
    });
  }

  #rises(times: number[]): boolean {
    const follows = (time: number, index: number): boolean =>
      Number.isFinite(time) && !(index > 0 && time < times[index - 1]);
    if (!this.#rising.has(times) && times.every(follows)) this.#rising.add(times);
    return this.#rising.has(times);
  }

  readonly #token = (): string => this.cursor.entry(this.tables.tokens);
  readonly #string = (): string => this.cursor.entry(this.tables.strings);
  /** The empty path has an index but no entry. */
  readonly #path = (): string => this.tables.paths[this.cursor.uint32()] ?? '';

  readonly #layerOffset = (): LayerOffset => ({
    offset: this.cursor.float64(),
    scale: this.cursor.float64(),
  });

  readonly #payload = (hasOffset = this.tables.version >= 8): Reference => ({
    asset: this.#string(),
    path: this.#path(),
    ...(hasOffset ? this.#layerOffset() : { offset: 0, scale: 1 }),
  });

  readonly #reference = (): Reference => {
    const { cursor } = this;
    const reference = this.#payload(true);
    // Its custom data: for each entry a key, and an offset to its value.
    cursor.list(() => {
      cursor.uint32();
      cursor.jump();
      cursor.skip(8);
    });
    return reference;
  };
}
