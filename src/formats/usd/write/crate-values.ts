import { ByteList } from '../../export/byte-list.js';
import { Memo } from '../../export/memo.js';
import { IS_ARRAY, IS_INLINE, TYPE } from '../usdc/format.js';
import type { Property, Value } from './prim.js';

/** Crate's ValueRep as two words: a small value or an offset, then the type and the flags. */
export type Rep = [low: number, high: number];

type TypeName = keyof typeof TYPE;

const ROLES: Record<string, TypeName> = {
  point3f: 'float3',
  normal3f: 'float3',
  vector3f: 'float3',
  color3f: 'float3',
  texCoord2f: 'float2',
};
const SIZES: Record<string, number> = { matrix4d: 16, quatf: 4, float2: 2, float3: 3, half3: 3 };

/** Little-endian, 64 bits each. */
export function longs(...values: number[]): BigUint64Array {
  return BigUint64Array.from(values, (value) => BigInt(value));
}

/** The values of a usdc file, which come first in it, and the tokens that they name. */
export class CrateValues {
  readonly file = new ByteList();
  /** A path marks a property by negating its token, so the first must be no name. */
  readonly tokens = new Map([['', 0]]);
  /** The token of each string. */
  readonly strings: number[] = [];
  /** Meshes that share an array share its place in the file. */
  readonly #stored = new Memo();

  token(text: string): number {
    if (!this.tokens.has(text)) this.tokens.set(text, this.tokens.size);
    return this.tokens.get(text)!;
  }

  inlined(type: TypeName, bits: number): Rep {
    return [bits, IS_INLINE | (TYPE[type] << 16)];
  }

  tokenVector(texts: readonly string[]): Rep {
    return this.#store('tokenVector', longs(texts.length), this.#tokensOf(texts));
  }

  listOp(type: 'tokenListOp' | 'pathListOp', header: number, indices: number[]): Rep {
    return this.#store(
      type,
      Uint8Array.of(header),
      longs(indices.length),
      Uint32Array.from(indices),
    );
  }

  /** The times and the values each follow the distance to them, which here is its own size. */
  timeSamples(typeName: string, { times, values }: NonNullable<Property['samples']>): Rep {
    const timesRep = this.#stored.once('times', times, () =>
      this.#store('doubleVector', longs(times.length), times),
    );
    const reps = Uint32Array.from(values.flatMap((value) => this.value(typeName, value)));
    const head = [longs(8), Uint32Array.from(timesRep), longs(8, values.length)];
    return this.#store('timeSamples', ...head, reps);
  }

  value(typeName: string, value: Value): Rep {
    const bare = typeName.replace('[]', '');
    const type = ROLES[bare] ?? (bare as TypeName);
    if (bare !== typeName) return this.#stored.once(type, value, () => this.#array(type, value));
    if (typeof value === 'object') {
      const numbers = (type === 'matrix4d' ? Float64Array : Float32Array).from(value as number[]);
      return this.#store(type, numbers);
    }
    if (type === 'string') return this.inlined(type, this.strings.push(this.token(`${value}`)) - 1);
    if (typeof value === 'string') return this.inlined(type, this.token(value));
    if (type === 'double') return this.#store(type, Float64Array.of(+value));
    if (type !== 'float') return this.inlined(type, +value);
    return this.inlined(type, new Uint32Array(Float32Array.of(+value).buffer)[0]);
  }

  #array(type: TypeName, value: Value): Rep {
    const items = ArrayBuffer.isView(value) ? value : this.#tokensOf(value as string[]);
    const [offset, high] = this.#store(type, longs(items.length / (SIZES[type] ?? 1)), items);
    return [offset, high | IS_ARRAY];
  }

  #tokensOf(texts: readonly string[]): Uint32Array {
    return Uint32Array.from(texts, (text) => this.token(text));
  }

  /** Aligned, so that a reader can use the numbers where they lie. */
  #store(type: TypeName, ...pieces: ArrayBufferView[]): Rep {
    this.file.align(8);
    const offset = this.file.length;
    for (const piece of pieces) this.file.add(piece);
    return [offset, TYPE[type] << 16];
  }
}
