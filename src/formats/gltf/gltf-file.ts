import type { TaosError } from '../../base/errors.js';
import type { ReadContext } from '../model-reader.js';
import { AccessorCache } from './accessor-cache.js';
import type { GltfExtension } from './extension.js';
import {
  asList,
  asObject,
  asText,
  isAbsent,
  isIndex,
  type DocumentJson,
  type Json,
  type ListName,
} from './schema.js';

/** One glTF while it is read: its JSON, which is never changed, and checked ways into it. */
export class GltfFile {
  extensions: GltfExtension[] = [];
  readonly read: AccessorCache = new AccessorCache(this);
  /** By index, once they have arrived. */
  readonly buffers = new Map<number, Uint8Array>();
  /** Views that a decoder has filled. */
  readonly decodedViews = new Map<number, Uint8Array>();
  readonly #lists = new Map<ListName, Json[]>();

  constructor(
    readonly json: DocumentJson,
    readonly context: ReadContext,
  ) {}

  /** A copy, so a decoder may add to it. */
  list(name: ListName): Json[] {
    let list = this.#lists.get(name);
    if (!list) {
      const given = this.json[name] ?? [];
      if (!Array.isArray(given)) throw this.invalid(name, 'it is not a list');
      this.#lists.set(name, (list = given.map(asObject)));
    }
    return list;
  }

  invalid(place: string, cause: string): TaosError {
    return this.context.error('invalid-model', cause, place);
  }

  repaired(place: string, cause: string): void {
    this.context.warn('repaired', cause, place);
  }

  leftOut(place: string, cause: string): void {
    this.context.warn('left-out', cause, place);
  }

  /** An index that the model cannot do without. */
  index(name: ListName, value: unknown, place: string): number {
    const { length } = this.list(name);
    if (isIndex(value, length)) return value;
    const index = asText(value).slice(0, 20) || '?';
    throw this.invalid(place, `${name}[${index}] is out of range: the file has ${length} ${name}`);
  }

  /** An index that may be absent, and whose loss leaves the rest of the model whole. */
  optionalIndex(name: ListName, value: unknown, place: string): number | undefined {
    if (isIndex(value, this.list(name).length)) return value;
    if (!isAbsent(value)) this.leftOut(place, `an index into ${name} is out of range`);
    return undefined;
  }

  /** A count, a length or an offset. */
  size(value: unknown, place: string, field: string): number {
    if (isIndex(value, Infinity)) return value;
    throw this.invalid(place, `${field} is not a whole number of 0 or more`);
  }

  number(value: unknown, fallback: number, place: string): number {
    if (value === undefined) return fallback;
    const number = typeof value === 'number' ? value : parseFloat(asText(value));
    // It has to fit in the 32 bits that the GPU gets.
    if (Number.isFinite(Math.fround(number))) return number;
    this.repaired(place, 'a value is not a number, so its default is used');
    return fallback;
  }

  /** As many numbers as `fallback` has. */
  numbers<Vector extends number[]>(value: unknown, fallback: Vector, place: string): Vector {
    const given = asList(value);
    if (value !== undefined && given.length !== fallback.length) {
      this.repaired(place, 'a vector has the wrong length, so defaults fill it');
    }
    return fallback.map((initial, at) => this.number(given[at], initial, place)) as Vector;
  }
}
