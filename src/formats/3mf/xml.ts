// Reads the tags of UTF-8 XML as its pieces come. A worker has no DOMParser, and a tree of a
// million vertices would take many times the time and memory of the mesh.
import { joined } from '../polygons/joined.js';

const [
  SPACE,
  BANG,
  QUOTE,
  APOSTROPHE,
  MINUS,
  DOT,
  SLASH,
  ZERO,
  COLON,
  LESS,
  EQUALS,
  MORE,
  QUESTION,
] = [...' !"\'-./0:<=>?'].map((character) => character.charCodeAt(0));
const CUT_SHORT = -1;
const MAX_EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: MAX_EXACT_DIGITS + 1 }, (_, power) => 10 ** power);
const MAX_INTERNED_LENGTH = 32;

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
const decoder = new TextDecoder();

function unescaped(text: string): string {
  return text.replace(
    /&(?:(lt|gt|amp|quot|apos)|#(x[\da-fA-F]{1,5}|\d{1,6}));/g,
    (_, name?: string, code?: string) =>
      name ? ENTITIES[name] : String.fromCodePoint(Number(`0${code}`)),
  );
}

const interned = new Array<string>(1024).fill('');

/** The few names in a file repeat millions of times, so each is decoded once. */
function textBetween(bytes: Uint8Array, start: number, end: number): string {
  if (end - start > MAX_INTERNED_LENGTH) return decoder.decode(bytes.subarray(start, end));
  let slot = 0;
  for (let at = start; at < end; at++) slot = (slot * 31 + bytes[at]) & 1023;
  const known = interned[slot];
  let isSame = known.length === end - start;
  for (let at = start; isSame && at < end; at++) {
    isSame = bytes[at] < 0x80 && known.charCodeAt(at - start) === bytes[at];
  }
  return isSame ? known : (interned[slot] = decoder.decode(bytes.subarray(start, end)));
}

/** Where `ending` next ends, from `from` on. */
function after(bytes: Uint8Array, from: number, ending: string): number {
  for (let at = bytes.indexOf(MORE, from); at >= 0; at = bytes.indexOf(MORE, at + 1)) {
    if (textBetween(bytes, at + 1 - ending.length, at + 1) === ending) return at + 1;
  }
  return CUT_SHORT;
}

/** The tag that is being visited. Names have no prefix, since a writer may choose any. */
export class Tag {
  name = '';
  #bytes: Uint8Array = new Uint8Array();
  #count = 0;
  readonly #names: string[] = [];
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  get attributeCount(): number {
    return this.#count;
  }

  text(name: string): string | undefined {
    const index = this.#indexOf(name);
    if (index < 0) return undefined;
    const text = textBetween(this.#bytes, this.#starts[index], this.#ends[index]);
    return text.includes('&') ? unescaped(text) : text;
  }

  /** NaN if the attribute is not a number. */
  number(name: string, absent = NaN): number {
    const index = this.#indexOf(name);
    if (index < 0) return absent;
    const bytes = this.#bytes;
    const end = this.#ends[index];
    let at = this.#starts[index];
    const sign = bytes[at] === MINUS ? -1 : 1;
    if (sign < 0) at++;
    let whole = 0;
    let digits = 0;
    let point = -1;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        whole = whole * 10 + digit;
        digits++;
      } else if (bytes[at] === DOT && point < 0) point = digits;
      else break;
    }
    if (at === end && digits > 0 && digits <= MAX_EXACT_DIGITS) {
      return point < 0 ? sign * whole : (sign * whole) / POWERS_OF_TEN[digits - point];
    }
    const text = this.text(name)!.trim();
    return text ? Number(text.replace(',', '.')) : absent;
  }

  /** Of a list that is split by white space. */
  words(name: string): string[] {
    return this.text(name)?.match(/\S+/g) ?? [];
  }

  /** Reads from just after a `<`, and gives the place after the `>`. */
  read(bytes: Uint8Array, from: number): number {
    const { length } = bytes;
    this.#bytes = bytes;
    this.#count = 0;
    let start = from;
    let at = from;
    for (let byte; at < length && (byte = bytes[at]) > SPACE; at++) {
      if (byte === MORE || byte === SLASH) break;
      if (byte === COLON) start = at + 1;
    }
    this.name = textBetween(bytes, start, at);
    let end = (start = at);
    for (; at < length; at++) {
      const byte = bytes[at];
      if (byte === MORE) return at + 1;
      if (byte === QUOTE || byte === APOSTROPHE) {
        this.#names[this.#count] = textBetween(bytes, start, end);
        this.#starts[this.#count] = ++at;
        while (at < length && bytes[at] !== byte) at++;
        this.#ends[this.#count++] = at;
      } else if (byte > SPACE && byte !== EQUALS && byte !== COLON) {
        if (end !== at) start = at;
        end = at + 1;
      }
    }
    return CUT_SHORT;
  }

  #indexOf(name: string): number {
    for (let index = 0; index < this.#count; index++) if (this.#names[index] === name) return index;
    return -1;
  }
}

export interface TagVisitor {
  open(tag: Tag): void;
  close?(name: string): void;
}

class Scanner {
  depth = 0;
  readonly #tag = new Tag();

  constructor(private readonly visitor: TagVisitor) {}

  /** Visits the whole tags, and gives what is left. */
  scan(bytes: Uint8Array): Uint8Array {
    for (let at = 0; at < bytes.length;) {
      if (bytes[at++] !== LESS) continue;
      const end = this.#markup(bytes, at);
      if (end === CUT_SHORT) return bytes.subarray(at - 1);
      at = end;
    }
    return new Uint8Array();
  }

  #markup(bytes: Uint8Array, at: number): number {
    const first = bytes[at];
    if (first === QUESTION) return after(bytes, at, '?>');
    if (first === BANG) {
      const second = String.fromCharCode(bytes[at + 1]);
      return after(bytes, at, second === '-' ? '-->' : second === '[' ? ']]>' : '>');
    }
    const closes = first === SLASH;
    const end = this.#tag.read(bytes, closes ? at + 1 : at);
    if (end === CUT_SHORT) return end;
    if (!closes) {
      this.depth++;
      this.visitor.open(this.#tag);
    }
    if (closes || bytes[end - 2] === SLASH) {
      this.depth--;
      this.visitor.close?.(this.#tag.name);
    }
    return end;
  }
}

export type Pieces = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Gives whether every tag that was opened was closed. */
export async function visitTags(pieces: Pieces, visitor: TagVisitor): Promise<boolean> {
  const scanner = new Scanner(visitor);
  let waiting: Uint8Array[] = [];
  let missing = 0;
  for await (const piece of pieces) {
    waiting.push(piece);
    // A long tag is tried again only with twice the bytes, which keeps the time linear.
    if ((missing -= piece.length) > 0) continue;
    waiting = [scanner.scan(joined(waiting))];
    missing = waiting[0].length;
  }
  return scanner.scan(joined(waiting)).length === 0 && scanner.depth === 0;
}
