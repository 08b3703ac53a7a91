import type { TaosError } from '../../base/errors.js';
import type { Reading } from '../reading.js';

const [LINE_FEED, RETURN, SPACE, HASH, PLUS, COMMA, MINUS, DOT, SLASH, ZERO, BACKSLASH] = [
  ...'\n\r #+,-./0\\',
].map((character) => character.charCodeAt(0));
const [CAPITAL_A, CAPITAL_Z] = [...'AZ'].map((character) => character.charCodeAt(0));
const EXPONENT_MARKS = new Set([...'eEdD'].map((character) => character.charCodeAt(0)));
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** Further digits are beyond a double's precision. */
const MAX_MANTISSA = 1e17;
const MAX_WORD_LENGTH = 64;
const MAX_TEXT_LENGTH = 2 ** 16;
const BYTES_BETWEEN_PAUSES = 2 ** 14;

/** How C runtimes print what is not a number. */
const NOT_FINITE = /^[-+]?(nan|inf|1\.#)/;

const decoder = new TextDecoder();

/** Every line that starts before this ends before it, whatever comes after `bytes`. */
export function lastLineStart(bytes: Uint8Array): number {
  for (let at = bytes.length - 1; at >= 0; at--) {
    // A last CR may be half of a CR LF.
    if (bytes[at] !== LINE_FEED && (bytes[at] !== RETURN || at === bytes.length - 1)) continue;
    const start = at + 1;
    while (at > 0 && bytes[at - 1] <= SPACE) at--;
    if (bytes[at - 1] !== BACKSLASH) return start;
  }
  return 0;
}

/** Reads words and numbers from lines of text, straight from the bytes. `#` starts a comment. */
export class TextScanner {
  at = 0;
  line = 1;
  #pauseAt = BYTES_BETWEEN_PAUSES;

  constructor(
    public bytes: Uint8Array,
    protected readonly context: Reading,
  ) {
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) this.at = 3;
  }

  /** Goes on at the start of other bytes. */
  moveTo(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.at = 0;
    this.#pauseAt = BYTES_BETWEEN_PAUSES;
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  /** True every few kilobytes: `if (scanner.due) yield;` */
  get due(): boolean {
    if (this.at < this.#pauseAt) return false;
    this.#pauseAt = this.at + BYTES_BETWEEN_PAUSES;
    return true;
  }

  get place(): string {
    return `line ${this.line}`;
  }

  error(cause: string): TaosError {
    return this.context.error('invalid-model', cause, this.place);
  }

  /** Skips blanks, and says whether the line holds more. A final backslash joins the next line. */
  hasMore(): boolean {
    const { bytes } = this;
    for (; this.at < bytes.length; this.at++) {
      const byte = bytes[this.at];
      if (byte === LINE_FEED || byte === RETURN || byte === HASH) return false;
      if (byte === BACKSLASH && this.#joinNextLine()) this.at--;
      else if (byte > SPACE) return true;
    }
    return false;
  }

  nextLine(): void {
    const end = this.#lineEnd();
    this.at = end + (this.bytes[end] === RETURN && this.bytes[end + 1] === LINE_FEED ? 2 : 1);
    this.line++;
  }

  /** In lower case; empty at the end of a line. */
  word(): string {
    if (!this.hasMore()) return '';
    let word = '';
    for (let byte; (byte = this.bytes[this.at]) > SPACE; this.at++) {
      const lower = byte >= CAPITAL_A && byte <= CAPITAL_Z ? byte + SPACE : byte;
      if (word.length < MAX_WORD_LENGTH) word += String.fromCharCode(lower);
    }
    return word;
  }

  /** The rest of the line, with any comment, less the blanks at its end. */
  restBytes(): Uint8Array {
    const start = this.at;
    this.at = this.#lineEnd();
    let end = Math.min(this.at, start + MAX_TEXT_LENGTH);
    while (end > start && this.bytes[end - 1] <= SPACE) end--;
    return this.bytes.subarray(start, end);
  }

  /** The same as text. `names.ts` tells a comment from a name that holds a `#`. */
  rest(): string {
    return decoder.decode(this.restBytes());
  }

  /** Steps over a slash, if one comes next. */
  slash(): boolean {
    if (this.bytes[this.at] !== SLASH) return false;
    this.at++;
    return true;
  }

  /** Whether a word ends here. */
  get atBreak(): boolean {
    const byte = this.bytes[this.at];
    return !(byte > SPACE) || byte === SLASH || byte === HASH || byte === BACKSLASH;
  }

  /** Takes a decimal comma too, as some locales write it. Gives NaN only for a printed NaN. */
  number(): number {
    if (!this.hasMore()) throw this.error('a number is missing');
    const { bytes, at: start } = this;
    const sign = this.#sign();
    let mantissa = 0;
    let power = 0;
    let digits = 0;
    let inFraction = false;
    let { at } = this;
    for (; ; at++) {
      const byte = bytes[at];
      const digit = byte - ZERO;
      if (digit >= 0 && digit <= 9) {
        digits++;
        if (mantissa < MAX_MANTISSA) mantissa = mantissa * 10 + digit;
        else power++;
        if (inFraction) power--;
      } else if (!inFraction && (byte === DOT || byte === COMMA)) inFraction = true;
      else break;
    }
    this.at = at;
    if (bytes[at] > ZERO && EXPONENT_MARKS.has(bytes[at])) power += this.#exponent();
    if (bytes[this.at] === COMMA && !(bytes[this.at + 1] > SPACE)) this.at++;
    const printedByWindows = bytes[at] === HASH && bytes[at - 1] === DOT;
    if (digits === 0 || !this.atBreak || printedByWindows) return this.#notANumber(start);
    const scale = POWERS_OF_TEN[Math.abs(power)] ?? 10 ** Math.abs(power);
    return mantissa && sign * (power < 0 ? mantissa / scale : mantissa * scale);
  }

  /** As `number`, but quicker where bare digits come next, as most indices are. */
  index(): number {
    const { bytes, at: start } = this;
    let value = 0;
    let at = start;
    let byte = bytes[at];
    for (; byte >= ZERO && byte <= ZERO + 9; byte = bytes[++at]) value = value * 10 + byte - ZERO;
    if (at === start || !(byte <= SPACE || byte === SLASH)) return this.number();
    this.at = at;
    return value;
  }

  #sign(): number {
    const byte = this.bytes[this.at];
    if (byte === MINUS || byte === PLUS) this.at++;
    return byte === MINUS ? -1 : 1;
  }

  #exponent(): number {
    const mark = this.at++;
    const sign = this.#sign();
    const first = this.at;
    let exponent = 0;
    for (let digit; (digit = this.bytes[this.at] - ZERO) >= 0 && digit <= 9; this.at++) {
      exponent = exponent * 10 + digit;
    }
    if (this.at === first) this.at = mark;
    return sign * exponent;
  }

  #notANumber(start: number): number {
    this.at = start;
    const word = this.word();
    if (NOT_FINITE.test(word)) return NaN;
    throw this.error(`${JSON.stringify(word)} is not a number`);
  }

  #lineEnd(): number {
    const { bytes } = this;
    let end = this.at;
    while (end < bytes.length && bytes[end] !== LINE_FEED && bytes[end] !== RETURN) end++;
    return end;
  }

  #joinNextLine(): boolean {
    for (let at = this.at + 1; this.bytes[at] <= SPACE; at++) {
      if (this.bytes[at] !== LINE_FEED && this.bytes[at] !== RETURN) continue;
      this.nextLine();
      return true;
    }
    return false;
  }
}
