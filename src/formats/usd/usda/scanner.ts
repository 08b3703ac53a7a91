// The tokens of USD's text format, read straight from its bytes.
import type { TaosError } from '../../../base/errors.js';
import type { Reading } from '../../reading.js';

const code = (character: string): number => character.charCodeAt(0);
const [NEWLINE, RETURN, SPACE, HASH, SLASH, STAR, BACKSLASH] = [...'\n\r #/*\\'].map(code);
const [ZERO, NINE, MINUS, PLUS, DOT, COMMA, LOWER_E] = [...'09-+.,e'].map(code);
const [OPEN_LIST, CLOSE_LIST, OPEN_TUPLE, CLOSE_TUPLE] = [...'[]()'].map(code);
const LOWER_CASE = 0x20;

const IN_WORD = new Uint8Array(256).map((_, byte) =>
  Number(byte > 127 || /[\w:]/.test(String.fromCharCode(byte))),
);
/** Those that a double holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const NAMED_NUMBERS = new Map([
  ['inf', Infinity],
  ['nan', NaN],
  ['true', 1],
  ['false', 0],
]);
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

const decoder = new TextDecoder();

export class Scanner {
  at = 0;
  #numbers = new Float64Array(64);
  /** The words met so far, by hash. Most recur, and decoding one is slow. */
  readonly #words = new Map<number, string>();

  constructor(
    private readonly bytes: Uint8Array,
    private readonly reading: Reading,
    /** Names the layer in messages, unless it is the model's own file. */
    private readonly label: string,
  ) {}

  get place(): string {
    const { bytes } = this;
    let line = 1;
    for (let at = 0; at < this.at; at++) if (bytes[at] === NEWLINE) line++;
    return this.label ? `line ${line} of ${this.label}` : `line ${line}`;
  }

  unexpected(wanted: string): TaosError {
    const [found] = this.#text(this.at, this.at + 20).split(/[\r\n]/);
    const cause =
      this.at < this.bytes.length
        ? `${wanted} was expected, but it has ${JSON.stringify(found)}`
        : `it is cut off where ${wanted} was expected`;
    return this.reading.error('invalid-model', cause, this.place);
  }

  /** The next character that is no space or comment, or '' at the end. */
  peek(): string {
    const byte = this.#skipSpace();
    return byte === undefined ? '' : String.fromCharCode(byte);
  }

  take(character: string): boolean {
    const found = this.#skipSpace() === code(character);
    if (found) this.at++;
    return found;
  }

  expect(character: string): void {
    if (!this.take(character)) throw this.unexpected(`"${character}"`);
  }

  get atString(): boolean {
    const next = this.peek();
    return next === '"' || next === "'";
  }

  /** A keyword or a name, with any namespaces. */
  word(): string {
    this.#skipSpace();
    const { bytes, at: start } = this;
    let end = start;
    let hash = 0;
    while (end < bytes.length && IN_WORD[bytes[end]]) hash = (hash * 31 + bytes[end++]) & 0xffffff;
    if (end === start) throw this.unexpected('a name');
    this.at = end;
    let word = this.#words.get(hash);
    let same = word?.length === end - start;
    for (let at = start; same && at < end; at++) same = word!.charCodeAt(at - start) === bytes[at];
    if (!same) this.#words.set(hash, (word = this.#text(start, end)));
    return word!;
  }

  string(): string {
    if (!this.atString) throw this.unexpected('a quoted name');
    const text = this.#quoted(true);
    return text.includes('\\')
      ? text.replace(/\\(.)/gs, (_, letter: string) => ESCAPES[letter] ?? letter)
      : text;
  }

  /** At an @. */
  asset(): string {
    return this.#quoted(false).replaceAll('\\@@@', '@@@');
  }

  /** At a <. */
  path(): string {
    const end = this.bytes.indexOf(code('>'), this.at);
    if (end < 0) throw this.unexpected('a path that ends');
    const path = this.#text(this.at + 1, end);
    this.at = end + 1;
    return path;
  }

  number(): number {
    const { bytes } = this;
    let byte = this.#skipSpace()!;
    let { at } = this;
    const sign = byte === MINUS ? -1 : 1;
    if (byte === MINUS || byte === PLUS) byte = bytes[++at];
    const start = at;
    let digits = 0;
    let power = 0;
    for (; byte >= ZERO && byte <= NINE; byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
    if (byte === DOT) {
      for (byte = bytes[++at]; byte >= ZERO && byte <= NINE; byte = bytes[++at], power++) {
        digits = digits * 10 + (byte - ZERO);
      }
      if (at === start + 1) throw this.unexpected('a number');
    }
    if (at === start) return sign * this.#namedNumber(at);
    const hasExponent = (byte | LOWER_CASE) === LOWER_E;
    if (hasExponent) {
      byte = bytes[++at];
      if (byte === MINUS || byte === PLUS) byte = bytes[++at];
      while (byte >= ZERO && byte <= NINE) byte = bytes[++at];
    }
    this.at = at;
    const isPlain = !hasExponent && power < POWERS_OF_TEN.length;
    return sign * (isPlain ? digits / POWERS_OF_TEN[power] : Number(this.#text(start, at)));
  }

  /**
   * At a bracket. Gives all the numbers up to its partner, however they nest, in memory that the
   * next call reuses. Each innermost tuple must have `size` of them.
   */
  numbers(size: number): Float64Array {
    let out = this.#numbers;
    let count = 0;
    let depth = 0;
    let tupleStart = -1;
    let separated = true;
    do {
      const byte = this.#skipSpace();
      if (byte === OPEN_TUPLE || byte === OPEN_LIST) {
        depth++;
        if (byte === OPEN_TUPLE) tupleStart = count;
      } else if (byte === CLOSE_TUPLE || byte === CLOSE_LIST) {
        depth--;
        if (size && tupleStart >= 0 && count - tupleStart !== size) {
          throw this.unexpected(`a tuple of ${size} numbers`);
        }
        tupleStart = -1;
      } else if (byte === COMMA) {
        if (separated) throw this.unexpected('a number');
        separated = true;
      } else {
        if (!separated) throw this.unexpected('a comma');
        if (count === out.length) {
          this.reading.check('maxDecodedBytes', count * 4);
          out = new Float64Array(count * 2);
          out.set(this.#numbers);
          this.#numbers = out;
        }
        out[count++] = this.number();
        separated = false;
        continue;
      }
      this.at++;
    } while (depth > 0);
    return out.subarray(0, count);
  }

  /** At a bracket. Passes all up to its partner. */
  skipBrackets(): void {
    let depth = 0;
    do {
      const next = this.peek();
      if (!next) throw this.unexpected('a closing bracket');
      if (next === '@' || this.atString) this.#quoted(next !== '@');
      else {
        if ('([{'.includes(next)) depth++;
        else if (')]}'.includes(next)) depth--;
        this.at++;
      }
    } while (depth > 0);
  }

  #namedNumber(at: number): number {
    this.at = at;
    const value = IN_WORD[this.bytes[at]]
      ? NAMED_NUMBERS.get(this.word().toLowerCase())
      : undefined;
    if (value !== undefined) return value;
    this.at = at;
    throw this.unexpected('a number');
  }

  /** What lies between one or three of the character that comes next. */
  #quoted(escapes: boolean): string {
    const { bytes } = this;
    const quote = bytes[this.at];
    const isTriple = (at: number): boolean => bytes[at + 1] === quote && bytes[at + 2] === quote;
    const width = isTriple(this.at) ? 3 : 1;
    const start = this.at + width;
    for (let at = start; at < bytes.length && (width === 3 || bytes[at] !== NEWLINE); at++) {
      const isEscape = bytes[at] === BACKSLASH;
      if (isEscape && escapes) at++;
      else if (isEscape && width === 3 && isTriple(at) && bytes[at + 3] === quote) at += 3;
      else if (bytes[at] === quote && (width === 1 || isTriple(at))) {
        this.at = at + width;
        return this.#text(start, at);
      }
    }
    throw this.unexpected('a quotation that ends');
  }

  #skipSpace(): number | undefined {
    const { bytes } = this;
    for (let { at } = this; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte <= SPACE) continue;
      if (byte === HASH || (byte === SLASH && bytes[at + 1] === SLASH)) {
        while (at < bytes.length && bytes[at] !== NEWLINE && bytes[at] !== RETURN) at++;
      } else if (byte === SLASH && bytes[at + 1] === STAR) {
        for (at += 3; at < bytes.length && (bytes[at] !== SLASH || bytes[at - 1] !== STAR);) at++;
      } else {
        this.at = at;
        return byte;
      }
    }
    this.at = bytes.length;
    return undefined;
  }

  #text(start: number, end: number): string {
    return decoder.decode(this.bytes.subarray(start, end));
  }
}
