// The entity instances of an ISO 10303-21 file. Most are geometry that is only passed on, so an
// instance's values are parsed when they are asked for.
import { entryOf } from '../../../base/maps.js';
import type { Reading } from '../../reading.js';

const [HASH, QUOTE, STAR, SLASH, SEMICOLON] = [..."#'*/;"].map((sign) => sign.charCodeAt(0));
const INSTANCE = /#(\d+)\s*=\s*(?:\/\*[^]*?\*\/\s*)?(\w*)/y;
/** Some writers do not double an apostrophe, so one ends a string only where an attribute may end. */
const STRING = /'[^']*(?:(?:''|'(?!\s*[,)/]))[^']*)*'/y;
const PLAIN_STRING = /^'[\w ]*'$/;
const COMMENT = /\/\*[^]*?\*\//;
const REFERENCE = new RegExp(`${STRING.source}|${COMMENT.source}|#(\\d+)`, 'g');
const TOKEN = new RegExp(`${STRING.source}|${COMMENT.source}|[(),]|[^\\s'(),/]+`, 'g');
/** About what the index takes for each instance. */
const INSTANCE_BYTES = 64;

function unescaped(text: string): string {
  return text.replace(
    /''|\\\\|\\X([24])\\([\dA-F]*)\\X0\\|\\X\\([\dA-F]{2})|\\S\\(.)|\\P[A-I]\\/gi,
    (escape, width?: string, run?: string, byte?: string, low?: string) => {
      if (low) return String.fromCharCode(low.charCodeAt(0) + 128);
      const codes = byte ? [byte] : run?.match(width === '2' ? /.{4}/g : /.{8}/g);
      if (!codes) return escape.length === 2 ? escape[0] : '';
      const points = codes.map((code) => Math.min(parseInt(code, 16), 0x10ffff));
      return points.map((point) => String.fromCodePoint(point)).join('');
    },
  );
}

/** An instance. A complex one has several types, and their attributes one after another. */
export class Entity {
  readonly types: string[] = [];
  /** The tokens of each attribute, with lists flattened. */
  readonly #attributes: string[][] = [];

  constructor(
    readonly id: number,
    record: string,
    private readonly file: ExchangeFile,
  ) {
    const tokens = (record.match(TOKEN) ?? []).filter((token) => !token.startsWith('/*'));
    // The attributes of a complex instance lie one pair of brackets deeper.
    let depth = tokens[0] === '(' ? -1 : 0;
    let attribute: string[] | undefined;
    for (const [at, token] of tokens.entries()) {
      if (token === '(') depth++;
      else if (token === ')') depth--;
      if (depth <= 0 || (depth === 1 && token === ',')) attribute = undefined;
      else if (!attribute && (depth > 1 || token !== '(')) this.#attributes.push((attribute = []));
      if ('(),'.includes(token)) continue;
      if (tokens[at + 1] !== '(') attribute?.push(token);
      else if (depth <= 0) this.types.push(token.toUpperCase());
    }
  }

  is(type: RegExp): boolean {
    return this.types.some((own) => type.test(own));
  }

  /** Of one attribute, or of all. */
  tokens(index?: number): string[] {
    return index === undefined ? this.#attributes.flat() : (this.#attributes[index] ?? []);
  }

  text(index?: number): string {
    const quoted = this.tokens(index).find((token) => token[0] === "'");
    return unescaped(quoted?.slice(1, -1) ?? '').trim();
  }

  numbers(index?: number): number[] {
    return this.tokens(index).map(Number).filter(Number.isFinite);
  }

  links(index?: number): Entity[] {
    const references = this.tokens(index).filter((token) => token[0] === '#');
    return references.flatMap((token) => this.file.entity(Number(token.slice(1))) ?? []);
  }

  link(index?: number): Entity | undefined {
    return this.links(index)[0];
  }
}

export class ExchangeFile {
  /** No instance has this id or a higher one. */
  freeId = 1;
  readonly #text: string;
  /** Where each instance starts, by id. */
  readonly #starts = new Map<number, number>();
  /** Complex instances are under the empty name. */
  readonly #idsByType = new Map<string, number[]>();
  readonly #entities = new Map<number, Entity>();

  constructor(bytes: Uint8Array, reading: Reading) {
    // Line breaks mean nothing, and some writers put them in the middle of a word.
    const text = (this.#text = new TextDecoder().decode(bytes).replace(/[\r\n]+/g, ''));
    let lastEnd = 0;
    for (let at = this.#next(HASH, 0); at >= 0; at = this.#next(HASH, at + 1)) {
      INSTANCE.lastIndex = at;
      const [, digits, type] = INSTANCE.exec(text) ?? [];
      if (!digits) continue;
      const id = Number(digits);
      reading.reserve(INSTANCE_BYTES);
      this.#starts.set(id, at);
      entryOf(this.#idsByType, type.toUpperCase(), () => []).push(id);
      this.freeId = Math.max(this.freeId, id + 1);
      if ((lastEnd = at = this.#next(SEMICOLON, at)) < 0) break;
    }
    if (lastEnd < 0 || !/ENDSEC/i.test(text.slice(lastEnd))) {
      throw reading.error('invalid-model', 'it is a STEP file that is cut short');
    }
  }

  entity(id: number): Entity | undefined {
    if (!this.#starts.has(id)) return undefined;
    return entryOf(this.#entities, id, () => {
      const statement = this.#statement(id);
      return new Entity(id, statement.slice(statement.indexOf('=') + 1, -1), this);
    });
  }

  /** The simple instances whose type matches. */
  all(type: RegExp): Entity[] {
    const lists = [...this.#idsByType].filter(([name]) => type.test(name));
    return lists.flatMap(([, ids]) => ids.map((id) => this.entity(id)!));
  }

  allComplex(type: string): Entity[] {
    const ids = (this.#idsByType.get('') ?? []).filter((id) => this.#statement(id).includes(type));
    return ids.map((id) => this.entity(id)!).filter(({ types }) => types.includes(type));
  }

  /**
   * The statements of `roots` and of all that they refer to, without comments or any but plain
   * strings: Open CASCADE needs the names of units and colours, and stumbles over some others.
   */
  collect(roots: Entity[]): Iterable<string> {
    const statements = new Map<number, string>();
    const waiting = roots.map(({ id }) => id);
    for (let id; (id = waiting.pop()) !== undefined;) {
      if (statements.has(id) || !this.#starts.has(id)) continue;
      const statement = this.#statement(id).replace(REFERENCE, (found, digits?: string) => {
        if (digits) waiting.push(Number(digits));
        if (digits || PLAIN_STRING.test(found)) return found;
        return found[0] === "'" ? "''" : ' ';
      });
      statements.set(id, statement);
    }
    return statements.values();
  }

  #statement(id: number): string {
    const start = this.#starts.get(id)!;
    return this.#text.slice(start, this.#next(SEMICOLON, start) + 1);
  }

  /** Where `sign` next stands outside strings and comments, or -1. */
  #next(sign: number, from: number): number {
    const text = this.#text;
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === sign) return at;
      if (code === QUOTE) {
        STRING.lastIndex = at;
        at = STRING.test(text) ? STRING.lastIndex - 1 : -1;
      } else if (code === SLASH && text.charCodeAt(at + 1) === STAR) {
        at = text.indexOf('*/', at + 2) + 1 || -1;
      }
      if (at < 0) break;
    }
    return -1;
  }
}

/** The entities by what `keysOf` gives for each. */
export function groupedBy(
  entities: Entity[],
  keysOf: (entity: Entity) => Entity[] | undefined,
): (key: Entity | undefined) => Entity[] {
  const groups = new Map<Entity | undefined, Entity[]>();
  for (const entity of entities) {
    for (const key of keysOf(entity) ?? []) entryOf(groups, key, () => []).push(entity);
  }
  return (key) => groups.get(key) ?? [];
}
