import type { Sliced } from '../../base/sliced.js';
import { asObject } from './schema.js';

const PIECE_BYTES = 2 ** 17;
const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Follows the nesting of JSON without parsing it. */
class Scanner {
  at = 0;
  depth = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Steps past the next bracket of a top-level value, or its next comma beyond `pieceEnd`. */
  nextBoundary(pieceEnd: number): number | undefined {
    const { bytes } = this;
    let { at, depth } = this;
    let boundary: number | undefined;
    while (boundary === undefined && at < bytes.length) {
      const byte = bytes[at++];
      if (byte === QUOTE) {
        while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
        at++;
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (++depth === 2) boundary = byte;
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (depth-- === 2) boundary = byte;
      } else if (byte === COMMA && depth === 2 && at > pieceEnd) boundary = byte;
    }
    this.at = at;
    this.depth = depth;
    return boundary;
  }
}

/**
 * `JSON.parse` for an object whose bulk is in lists, without one long task: each list is parsed a
 * piece at a time, and the rest with a number in the place of each list.
 */
export function* parseInSlices(bytes: Uint8Array): Sliced<unknown> {
  const decoder = new TextDecoder();
  const scanner = new Scanner(bytes);
  const lists: unknown[][] = [];
  let list: unknown[] | undefined;
  let outline = '';
  let taken = 0;
  const take = (end: number): string => decoder.decode(bytes.subarray(taken, (taken = end)));

  for (let boundary; (boundary = scanner.nextBoundary(list ? taken + PIECE_BYTES : Infinity));) {
    if (boundary === OPEN_LIST) {
      outline += take(scanner.at) + lists.length;
      lists.push((list = []));
    } else if (list) {
      const piece = take(scanner.at - 1);
      yield;
      for (const item of JSON.parse(`[${piece}]`)) list.push(item);
      if (boundary === COMMA) taken++;
      else list = undefined;
    }
    yield;
  }
  const document = asObject(JSON.parse(outline + take(bytes.length)));
  for (const [field, value] of Object.entries(document)) {
    if (Array.isArray(value)) document[field] = lists[value[0]];
  }
  return document;
}
