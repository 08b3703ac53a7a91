// The grammar of USD's text format.
import { entryOf } from '../../../base/maps.js';
import type { Reading } from '../../reading.js';
import { ArrayPool } from '../array-pool.js';
import {
  asNumber,
  createSpec,
  ListOp,
  TimeSamples,
  tupleSizeOf,
  type Fields,
  type ListEdit,
  type ListItem,
  type PrimSpec,
  type Reference,
  type Value,
} from '../layer.js';
import { absolutePath, childPath } from '../paths.js';
import { Scanner } from './scanner.js';

const SPECIFIERS = ['def', 'over', 'class'];
const EDITS = new Set(['add', 'prepend', 'append', 'delete', 'reorder']);
const QUALIFIERS = new Set(['custom', 'uniform', 'varying', 'config']);
/** The metadata that are lists to edit, and the names of their fields. */
const LISTS = new Map([
  ['references', 'references'],
  ['payload', 'payload'],
  ['inherits', 'inheritPaths'],
  ['specializes', 'specializes'],
  ['variantSets', 'variantSetNames'],
  ['inactiveIds', 'inactiveIds'],
]);

interface ValueType {
  /** How many numbers a tuple has, or 0 if that is not known. */
  size: number;
  storage: Float32ArrayConstructor | Float64ArrayConstructor | Int32ArrayConstructor;
  isQuaternion: boolean;
}

function valueTypeOf(name: string): ValueType {
  const isQuaternion = name.startsWith('quat');
  const size = isQuaternion ? 4 : tupleSizeOf(name);
  const isWide = /^(double|u?int64|uint|timecode)|[\dt]d$/.test(name);
  const storage = isWide
    ? Float64Array
    : /^(int|bool|uchar)/.test(name)
      ? Int32Array
      : Float32Array;
  return { size, storage, isQuaternion };
}

class Parser {
  readonly #types = new Map<string, ValueType>();
  readonly #arrays = new ArrayPool();
  /** Attributes mostly have the same times, and tracks that share them are sampled together. */
  #lastTimes: number[] = [];

  constructor(
    private readonly scanner: Scanner,
    private readonly reading: Reading,
  ) {}

  layer(): PrimSpec {
    const root = createSpec();
    this.#metadata(root.fields, '/');
    while (this.scanner.peek()) this.#statement(root, '/', 0);
    return root;
  }

  #body(spec: PrimSpec, path: string, depth: number): void {
    const { scanner } = this;
    this.reading.check('maxDepth', depth);
    this.#metadata(spec.fields, path);
    scanner.expect('{');
    while (!scanner.take('}')) this.#statement(spec, path, depth);
  }

  #statement(parent: PrimSpec, path: string, depth: number): void {
    const { scanner } = this;
    if (scanner.take(';')) return;
    const start = scanner.at;
    const word = scanner.word();
    const specifier = SPECIFIERS.indexOf(word);
    if (specifier >= 0) {
      const typeName = scanner.atString ? undefined : scanner.word();
      const name = scanner.string();
      const spec = entryOf(parent.children, name, createSpec);
      spec.fields.set('specifier', specifier).set('typeName', typeName);
      this.#body(spec, childPath(path, name), depth + 1);
    } else if (word === 'variantSet') {
      const set = scanner.string();
      scanner.expect('=');
      scanner.expect('{');
      while (!scanner.take('}')) {
        const spec = createSpec();
        (parent.variants ??= new Map()).set(`${set}=${scanner.string()}`, spec);
        this.#body(spec, path, depth + 1);
      }
    } else if (depth > 0 || word === 'reorder') {
      this.#property(parent, path, word);
    } else {
      scanner.at = start;
      scanner.peek();
      throw scanner.unexpected('"def", "over" or "class"');
    }
  }

  #property(prim: PrimSpec, path: string, first: string): void {
    const { scanner } = this;
    const edit = EDITS.has(first) ? (first as ListEdit) : 'explicit';
    let typeName = edit === 'explicit' ? first : scanner.word();
    // The order of children or of properties, which changes nothing that is drawn.
    if (edit === 'reorder' && scanner.take('=')) return void this.#value();
    while (QUALIFIERS.has(typeName)) typeName = scanner.word();
    const isArray = scanner.take('[');
    if (isArray) scanner.expect(']');
    const type = entryOf(this.#types, typeName, () => valueTypeOf(typeName));
    const fields = entryOf(prim.properties, scanner.word(), () => new Map());
    fields.set('typeName', isArray ? `${typeName}[]` : typeName);
    const suffix = scanner.take('.') ? scanner.word() : '';
    if (scanner.take('=')) {
      if (typeName === 'rel') this.#list(fields, 'targetPaths', edit, path);
      else if (suffix === 'connect') this.#list(fields, 'connectionPaths', edit, path);
      else if (suffix === 'timeSamples') fields.set(suffix, this.#timeSamples(type));
      else fields.set(suffix || 'default', this.#value(type));
    }
    this.#metadata(fields, path);
  }

  #timeSamples(type: ValueType): TimeSamples {
    const { scanner } = this;
    const samples = new Map<number, Value>();
    scanner.expect('{');
    while (!scanner.take('}')) {
      const time = scanner.number();
      scanner.expect(':');
      samples.set(time, this.#value(type));
      scanner.take(',');
    }
    const times = [...samples.keys()].filter(Number.isFinite);
    if (times.some((time, index) => index > 0 && time < times[index - 1])) {
      times.sort((a, b) => a - b);
    }
    const last = this.#lastTimes;
    const isSame = times.length === last.length && times.every((time, at) => time === last[at]);
    if (!isSame) this.#lastTimes = times;
    const values = times.map((time) => samples.get(time));
    return new TimeSamples(this.#lastTimes, (index) => values[index]);
  }

  /** Reads the brackets after a layer's header, a prim's name or a property, if there are any. */
  #metadata(fields: Fields, path: string): void {
    const { scanner } = this;
    if (!scanner.take('(')) return;
    while (!scanner.take(')')) {
      if (scanner.take(';')) continue;
      if (scanner.atString) {
        scanner.string();
        continue;
      }
      const first = scanner.word();
      const edit = EDITS.has(first) ? (first as ListEdit) : 'explicit';
      const key = edit === 'explicit' ? first : scanner.word();
      scanner.expect('=');
      const list = LISTS.get(key);
      if (list) this.#list(fields, list, edit, path);
      else if (key === 'variants') fields.set('variantSelection', this.#selections());
      else if (key === 'subLayers') {
        const layers = this.#items(() => this.#reference(path));
        const assets = layers.map(({ asset }) => asset);
        fields.set(key, assets).set('subLayerOffsets', layers);
      } else fields.set(key, this.#value());
    }
  }

  #selections(): Map<string, string> {
    const { scanner } = this;
    const selections = new Map<string, string>();
    scanner.expect('{');
    while (!scanner.take('}')) {
      scanner.word();
      const set = scanner.atString ? scanner.string() : scanner.word();
      scanner.expect('=');
      selections.set(set, scanner.string());
      scanner.take(';');
    }
    return selections;
  }

  #list(fields: Fields, name: string, edit: ListEdit, path: string): void {
    const { scanner } = this;
    const known = fields.get(name);
    const list = known instanceof ListOp ? known : new ListOp();
    fields.set(name, list);
    list.edits[edit] = this.#items((): ListItem => {
      if (name === 'references' || name === 'payload') return this.#reference(path);
      if (scanner.peek() === '<') return absolutePath(scanner.path(), path);
      return scanner.atString ? scanner.string() : scanner.number();
    });
  }

  /** None, one item, or a list of them. */
  #items<Item>(read: () => Item): Item[] {
    const { scanner } = this;
    if (scanner.peek() === 'N' && scanner.word()) return [];
    if (!scanner.take('[')) return [read()];
    const items: Item[] = [];
    while (!scanner.take(']')) {
      items.push(read());
      if (scanner.peek() !== ']') scanner.expect(',');
    }
    return items;
  }

  #reference(anchor: string): Reference {
    const { scanner } = this;
    const { at } = scanner;
    const asset = scanner.peek() === '@' ? scanner.asset() : undefined;
    const path = scanner.peek() === '<' ? absolutePath(scanner.path(), anchor) : undefined;
    if ((asset ?? path) === undefined) {
      scanner.at = at;
      throw scanner.unexpected('an @asset@ or a <path>');
    }
    const timing = new Map<string, Value>();
    if (scanner.take('(')) {
      while (!scanner.take(')')) {
        const key = scanner.word();
        scanner.expect('=');
        timing.set(key, this.#value());
        scanner.take(';');
      }
    }
    const [offset = 0, scale = 1] = ['offset', 'scale'].map((key) => asNumber(timing.get(key)));
    return { asset: asset ?? '', path: path ?? '', offset, scale };
  }

  /** Metadata have no `type`. Nothing that is drawn needs their lists or dictionaries. */
  #value(type?: ValueType): Value {
    const { scanner } = this;
    const next = scanner.peek();
    if (next === '{' || (!type && (next === '[' || next === '('))) {
      scanner.skipBrackets();
      return null;
    }
    if (next === '[' || next === '(') return this.#sequence(type!);
    if (next === '@' || next === '<' || scanner.atString) return this.#text();
    if (/[a-z]/i.test(next)) {
      const { at } = scanner;
      const word = scanner.word();
      if (word === 'None' || word === 'AnimationBlock') return null;
      if (!type && !/^(true|false)$/i.test(word)) return word;
      scanner.at = at;
    }
    return scanner.number();
  }

  #text(): string {
    const { scanner } = this;
    const next = scanner.peek();
    return next === '@' ? scanner.asset() : next === '<' ? scanner.path() : scanner.string();
  }

  #sequence({ size, storage, isQuaternion }: ValueType): Value {
    const { scanner } = this;
    const { at } = scanner;
    const isArray = scanner.take('[');
    const isText = scanner.atString || scanner.peek() === '@';
    scanner.at = at;
    if (isText) return this.#items(() => this.#text());
    const numbers = scanner.numbers(size);
    for (let i = 0; isQuaternion && i + 3 < numbers.length; i += 4) {
      const real = numbers[i];
      numbers.copyWithin(i, i + 1, i + 4)[i + 3] = real;
    }
    this.reading.reserve(numbers.length * storage.BYTES_PER_ELEMENT);
    if (isArray) {
      const array = this.#arrays.make<InstanceType<typeof storage>>(storage, numbers.length);
      array.set(numbers);
      return array;
    }
    const tuple: number[] = [];
    for (let i = 0; i < numbers.length; i++) tuple.push(numbers[i]);
    return tuple;
  }
}

export function parseUsda(bytes: Uint8Array, reading: Reading, label: string): PrimSpec {
  const scanner = new Scanner(bytes, reading, label);
  // The header is a comment, and a byte order mark may come before it.
  scanner.at = bytes.indexOf('#'.charCodeAt(0));
  return new Parser(scanner, reading).layer();
}
