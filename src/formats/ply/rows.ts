import type { TaosError } from '../../base/errors.js';
import type { Sliced } from '../../base/sliced.js';
import type { StreamScanner } from '../polygons/stream-scanner.js';
import type { Reading } from '../reading.js';
import type { Element, NumberType } from './header.js';

const VALUES_BETWEEN_PAUSES = 2 ** 13;

/** One instance of an element, by the index of each property. It is reused for the next. */
export interface Row {
  values: Float64Array;
  lists: number[][];
}

/** Reads the data of a PLY file, as text or in either byte order. */
export class RowReader {
  readonly #isText: boolean;
  readonly #littleEndian: boolean;
  #element?: Element;
  #index = 0;

  constructor(
    private readonly scanner: StreamScanner,
    format: string,
    private readonly context: Reading,
  ) {
    this.#isText = format === 'ascii';
    this.#littleEndian = format === 'binary_little_endian';
  }

  /** An error at the row that is being read. */
  error(cause: string): TaosError {
    if (this.#isText) return this.scanner.error(cause);
    return this.context.error('invalid-model', cause, `${this.#element?.name} ${this.#index}`);
  }

  *read(element: Element, use: (row: Row) => void): Sliced {
    const { count, properties } = element;
    const row = {
      values: new Float64Array(properties.length),
      lists: properties.map((): number[] => []),
    };
    const { scanner } = this;
    /** Of a binary row, less the items of its lists. */
    const size = properties.reduce((sum, it) => sum + (it.lengthType ?? it.type).size, 0);
    let work = 0;
    this.#element = element;
    for (this.#index = 0; this.#index < count && properties.length > 0; this.#index++) {
      if (this.#isText) while (!this.#findRow()) yield;
      else if (scanner.lacks(size)) yield;
      for (let i = 0; i < properties.length; i++) {
        const { type, lengthType } = properties[i];
        const value = (row.values[i] = this.#next(lengthType ?? type));
        if (!lengthType) continue;
        if (!Number.isInteger(value) || value < 0)
          throw this.error(`${value} is not a list's length`);
        this.context.check('maxDecodedBytes', value * 8);
        if (!this.#isText && scanner.lacks(value * type.size + size)) yield;
        const list = row.lists[i];
        for (let item = 0; item < value; item++) {
          list[item] = this.#next(type);
          if (++work % VALUES_BETWEEN_PAUSES === 0) yield;
        }
        if (list.length > value) list.length = value;
      }
      use(row);
      if (this.#isText) this.#endRow();
      work += properties.length;
      if (work < VALUES_BETWEEN_PAUSES) continue;
      work = 0;
      yield;
    }
  }

  #next(type: NumberType): number {
    const { scanner } = this;
    if (this.#isText) return scanner.number();
    const { at } = scanner;
    scanner.at += type.size;
    if (scanner.at > scanner.bytes.length) throw this.#cutOff();
    return type.read(scanner.view, at, this.#littleEndian);
  }

  /** Skips blank lines and comments. False if more of the file must come first. */
  #findRow(): boolean {
    const { scanner } = this;
    for (; !scanner.lacksLine(); scanner.nextLine()) {
      if (scanner.done) throw this.#cutOff();
      if (!scanner.hasMore()) continue;
      const { at } = scanner;
      const isLetter = scanner.bytes[at] > 64;
      if (isLetter && scanner.word() === 'comment') continue;
      scanner.at = at;
      return true;
    }
    return false;
  }

  #endRow(): void {
    const { scanner } = this;
    if (scanner.hasMore() && scanner.word() !== 'comment') {
      this.context.warn('left-out', 'a line has more values than the header lists', scanner.place);
    }
    scanner.nextLine();
  }

  #cutOff(): TaosError {
    const { name, count } = this.#element!;
    const cause = `it is cut off after ${this.#index} of its ${count} "${name}" elements`;
    return this.context.error('invalid-model', cause);
  }
}
